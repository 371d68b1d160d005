from copy import copy

from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import redirect, render

from projects.access import Request, get_project
from projects.forms import EditProjectForm, ProjectForm
from projects.models import Notice, Project
from projects.services import create_project, update_project

LINES_A_PAGE = 50


def home(request: Request) -> HttpResponse:
    projects = Project.objects.for_user(request.user).annotate(role=F("memberships__role"))
    return render(request, "projects/home.html", {"projects": projects})


def new_project(request: Request) -> HttpResponse:
    form = ProjectForm(request.POST or None)
    if form.is_valid():
        return redirect(create_project(owner=request.user, **form.cleaned_data))
    return render(request, "projects/project_form.html", {"form": form})


@transaction.atomic
def project_settings(request: Request, pk: int) -> HttpResponse:
    project = get_project(request, pk, to_edit=request.method == "POST")
    if not project.can_edit(request.user):
        return render(request, "projects/settings.html", {"project": project})
    # A copy, so that a refused name does not head the page.
    form = EditProjectForm(request.POST or None, instance=copy(project))
    if form.is_valid():
        if form.cleaned_data != form.initial:
            update_project(project=project, user=request.user, **form.cleaned_data)
        return redirect(project)
    context = {"form": form, "project": project, "is_owner": project.is_owner(request.user)}
    return render(request, "projects/settings.html", context)


def activity(request: Request, pk: int) -> HttpResponse:
    project = get_project(request, pk)
    page = Paginator(project.activities.select_related("user"), LINES_A_PAGE).get_page(
        request.GET.get("page")
    )
    return render(request, "projects/activity.html", {"project": project, "page": page})


def notices(request: Request) -> HttpResponse:
    own = Notice.objects.for_user(request.user)
    if request.method == "POST":
        own.filter(read=False).update(read=True)
        return redirect("notices")
    page = Paginator(own.select_related("project"), LINES_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "projects/notices.html", {"page": page})
