from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from analysis import comments
from analysis.models import Comment, Run
from analysis.views.runs import get_run
from corpora.models import Corpus, Text
from projects.access import Request, get_project
from projects.models import Project
from projects.views import refusal_shown


@require_POST
def comment_on_run(request: Request, pk: int) -> HttpResponse:
    run = get_run(request, pk)
    return _add(request, run.project, run)


@require_POST
def comment_on_text(request: Request, pk: int, text: int) -> HttpResponse:
    project = get_project(request, pk)
    texts = Text.objects.filter(corpus__in=Corpus.objects.for_project(project))
    return _add(request, project, get_object_or_404(texts, pk=text))


def _add(request: Request, project: Project, subject: Run | Text) -> HttpResponse:
    with refusal_shown(request):
        body = request.POST.get("body", "")
        return redirect(comments.add_comment(project=project, user=request.user, on=subject, body=body))
    return redirect(subject)


@require_POST
def delete_comment(request: Request, pk: int) -> HttpResponse:
    comment = get_object_or_404(Comment.objects.for_user(request.user), pk=pk)
    comments.delete_comment(comment=comment, user=request.user)
    return redirect(f"{comment.subject.get_absolute_url()}#discussion")
