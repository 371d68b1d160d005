"""How views reach objects: outsiders get 404, so they cannot learn what exists, and readers get 403."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from projects.models import Project, User


class Request(HttpRequest):
    """A request as views get it: every page but signing in requires a user."""

    user: User
    htmx: HtmxDetails


def require(allowed: bool) -> None:
    if not allowed:
        raise PermissionDenied


def get_project(request: Request, pk: int, *, to_edit: bool = False, to_manage: bool = False) -> Project:
    """Editors and owners may edit; only owners may manage."""
    project = get_object_or_404(Project.objects.for_user(request.user), pk=pk)
    require(not to_edit or project.can_edit(request.user))
    require(not to_manage or project.is_owner(request.user))
    return project
