from datetime import datetime
from typing import Any, Literal

from django.db import transaction
from django.db.models import F
from django.http import HttpResponse, HttpResponseBase
from ninja import File, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate

from analysis.runs import removal
from analysis.views import archives
from projects import members, services
from projects.access import Request, get_project
from projects.models import Project
from stylosite.api.common import (
    IfMatch,
    Input,
    Name,
    Note,
    Paged,
    answers,
    change_answers,
    require_match,
    set_etag,
)

router = Router(tags=["Projects"])
Role = Literal["owner", "editor", "viewer"]
ZIP_FILE = {"responses": {200: {"description": "The archive", "content": {"application/zip": {}}}}}


class ProjectIn(Input):
    name: Name
    question: Note = ""


class ProjectChange(Input):
    name: Name | None = None
    question: Note | None = None


class ProjectOut(Schema):
    id: int
    name: str
    question: str
    created: datetime


class Member(Schema):
    username: str
    role: Role


class InvitationIn(Input):
    role: Role


class InvitationOut(Schema):
    link: str
    expires: datetime


def _editable(project: Project) -> list[Any]:
    return [project.name, project.question]


@router.get("/projects", response=answers(list[ProjectOut]))
@paginate(Paged)
def list_projects(request: Request) -> Any:
    return Project.objects.for_user(request.user)


@router.post("/projects", response=answers(ProjectOut, 201))
def create_project(request: Request, body: ProjectIn) -> Status:
    return Status(201, services.create_project(owner=request.user, **body.model_dump()))


@router.get("/projects/{int:pk}", response=answers(ProjectOut))
def read_project(request: Request, response: HttpResponse, pk: int) -> Project:
    project = get_project(request, pk)
    set_etag(response, _editable(project))
    return project


@router.patch("/projects/{int:pk}", response=change_answers(ProjectOut))
@transaction.atomic
def change_project(
    request: Request, response: HttpResponse, pk: int, body: ProjectChange, if_match: IfMatch = ""
) -> Project:
    """Only the values given are changed."""
    project = get_project(request, pk, to_edit=True)
    project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
    require_match(if_match, _editable(project))
    values = {"name": project.name, "question": project.question} | body.model_dump(exclude_none=True)
    services.update_project(project=project, user=request.user, **values)
    set_etag(response, _editable(project))
    return project


@router.delete("/projects/{int:pk}", response=answers(None, 204))
def delete_project(request: Request, pk: int) -> Status:
    """With its runs and its own corpora. It cannot be undone."""
    removal.delete_project(project=get_project(request, pk), user=request.user)
    return Status(204, None)


@router.get("/projects/{int:pk}/members", response=answers(list[Member]))
@paginate(Paged)
def list_members(request: Request, pk: int) -> Any:
    return get_project(request, pk).memberships.order_by("id").values("role", username=F("user__username"))


@router.post("/projects/{int:pk}/invitations", response=answers(InvitationOut, 201))
def invite(request: Request, pk: int, body: InvitationIn) -> Status:
    invitation, path = members.invite(project=get_project(request, pk), user=request.user, role=body.role)
    return Status(201, {"link": request.build_absolute_uri(path), "expires": invitation.expires})


@router.get("/projects/{int:pk}/archive", response=answers(None), openapi_extra=ZIP_FILE)
def export_project(request: Request, pk: int) -> HttpResponseBase:
    return archives.archive_of_project(request, pk)


@router.post("/archives", response=answers(ProjectOut, 201))
def import_project(request: Request, archive: File[UploadedFile]) -> Status:
    return Status(201, archives.imported(archives.importing(request, archive)))
