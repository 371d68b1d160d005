from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from projects.access import Request, get_project
from projects.accounts import SignInTokens
from projects.forms import ProjectForm
from projects.models import Job, Project, User
from projects.services import create_project


def home(request: Request) -> HttpResponse:
    return render(request, "projects/home.html", {"projects": Project.objects.for_user(request.user)})


def new_project(request: Request) -> HttpResponse:
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        return redirect(create_project(owner=request.user, **form.cleaned_data))
    return render(request, "projects/project_form.html", {"form": form})


def edit_project(request: Request, pk: int) -> HttpResponse:
    project = get_project(request, pk, to_edit=True)
    form = ProjectForm(request.POST or None, instance=project)
    if form.is_valid():
        return redirect(form.save())
    return render(request, "projects/project_form.html", {"form": form, "project": project})


@login_not_required
@transaction.atomic
def sign_in_link(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    user = User.objects.select_for_update(no_key=True).filter(pk=pk, is_active=True).first()
    if SignInTokens().check_token(user, token):
        login(request, user)
    elif not request.user.is_authenticated:
        messages.error(
            request, "That link has been used or has expired. Run “stylosite sign-in” for a new one."
        )
    return redirect("home")


def progress_or_refresh(request: Request, job: Job) -> HttpResponse:
    """The answer to a page that polls its job: the progress bar, or once the job has ended, a reload."""
    return (
        HttpResponseClientRefresh()
        if job.is_finished
        else render(request, "projects/_progress.html", {"job": job})
    )
