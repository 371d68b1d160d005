"""E-mail addresses. Only a confirmed one can reset a password, and a new one replaces the old once confirmed."""

from typing import Any

from allauth.account import forms, views
from allauth.account.models import EmailAddress
from django.http import Http404, HttpRequest


class ResetPasswordForm(forms.ResetPasswordForm):
    users: list[Any]

    def clean_email(self) -> str:
        """allauth falls back on addresses that are not confirmed."""
        typed = super().clean_email()
        confirmed = EmailAddress.objects.get_users_for(typed)
        self.users = [user for user in self.users if user in confirmed]
        return typed


class ChangeAddressForm(forms.AddEmailForm):
    def save(self, request: HttpRequest) -> EmailAddress:
        """allauth would drop the present address at once if that is not confirmed."""
        self.user.emailaddress_set.exclude(email__iexact=self.user.email).delete()
        return EmailAddress.objects.add_email(request, self.user, self.cleaned_data["email"], confirm=True)


class ConfirmAddress(views.ConfirmEmailView):
    def get_object(self, queryset: Any = None) -> Any:
        """Only the account's holder confirms, or whoever got the link by a slip of the pen could."""
        confirmation = super().get_object()
        if confirmation.email_address.user != self.request.user:
            raise Http404
        return confirmation
