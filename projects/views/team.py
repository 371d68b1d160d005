from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from projects import mail, members
from projects.access import Request, get_project, require
from projects.activity import mark_read
from projects.forms import InvitationForm
from projects.models import Membership
from projects.views import refusal_shown


def team(request: Request, pk: int) -> HttpResponse:
    project = get_project(request, pk)
    is_owner = project.is_owner(request.user)
    require(is_owner or request.method != "POST")
    mark_read(user=request.user, path=request.path)
    form = InvitationForm(request.POST or None)
    context = {"project": project, "is_owner": is_owner, "roles": Membership.Role.choices}
    if form.is_valid():
        with refusal_shown(request):
            invitation, path = members.invite(project=project, user=request.user, **form.cleaned_data)
            # No redirect: the link must not be kept anywhere, not even in the session.
            mailed = bool(invitation.email) and mail.is_set_up()
            context |= {"invitation": invitation, "link": request.build_absolute_uri(path), "mailed": mailed}
            form = InvitationForm()
    context |= {
        "form": form,
        "memberships": project.memberships.select_related("user").order_by("user__username"),
        "invitations": project.invitations.pending().select_related("invited_by"),
    }
    return render(request, "projects/team.html", context)


@require_POST
def set_role(request: Request, pk: int, member: int) -> HttpResponse:
    membership = get_object_or_404(get_project(request, pk).memberships, pk=member)
    with refusal_shown(request):
        members.set_role(membership=membership, user=request.user, role=request.POST.get("role", ""))
        messages.success(request, f"{membership.user} now has the role of {membership.role}.")
    return redirect("members", pk)


@require_POST
def remove_member(request: Request, pk: int, member: int) -> HttpResponse:
    project = get_project(request, pk)
    membership = get_object_or_404(project.memberships, pk=member)
    with refusal_shown(request):
        members.remove_member(membership=membership, user=request.user)
        if membership.user == request.user:
            messages.success(request, f"You have left “{project}”.")
            return redirect("home")
        messages.success(request, f"{membership.user} is no longer in the project.")
    return redirect("members", pk)


@require_POST
def withdraw_invitation(request: Request, pk: int, invitation: int) -> HttpResponse:
    invitations = get_project(request, pk, to_manage=True).invitations
    members.withdraw(invitation=get_object_or_404(invitations, pk=invitation), user=request.user)
    messages.success(request, "The invitation's link no longer works.")
    return redirect("members", pk)
