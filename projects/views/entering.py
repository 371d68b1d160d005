"""The ways in: an invitation, and the link that the command line prints."""

from allauth.account.adapter import get_adapter
from allauth.account.forms import SignupForm
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from projects import members
from projects.accounts import HELD_INVITATION, SignInTokens
from projects.models import Invitation, User
from projects.views import refusal_shown


@login_not_required
@never_cache
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link spends nothing, since mail scanners and chat previews open links too."""
    invitation = members.invitation_for(token)
    if invitation is None:
        return render(request, "projects/invitation.html", {"spent": members.SPENT}, status=404)
    if not isinstance(request.user, User):
        return _make_account(request, invitation)
    if invitation.project.role_of(request.user):
        messages.info(request, "You are in this project already. The link still works for someone else.")
        return redirect(invitation.project)
    if request.method == "POST":
        with refusal_shown(request):
            members.accept(invitation=invitation, user=request.user)
            return redirect(invitation.project)
    return render(request, "projects/invitation.html", {"invitation": invitation})


def _make_account(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    request.session[HELD_INVITATION] = invitation.pk
    form = SignupForm(request.POST or None, initial={"email": invitation.email})
    if form.is_valid():
        with refusal_shown(request), transaction.atomic():
            if invitation.email.lower() == form.cleaned_data["email"].lower():
                # The link was sent there.
                get_adapter().stash_verified_email(request, invitation.email)
            user = form.save(request)
            members.accept(invitation=invitation, user=user)
            login(request, user)
            for address in user.emailaddress_set.filter(verified=False):
                address.send_confirmation(request, signup=True)
            return redirect(invitation.project)
    return render(request, "projects/invitation.html", {"invitation": invitation, "form": form})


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
