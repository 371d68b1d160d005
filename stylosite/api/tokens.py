"""Personal tokens: the pages that manage them, and the check that the API makes."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from ninja.security import HttpBearer

from projects.access import Request
from projects.models import User
from stylosite.api.models import Token, digest_of


class PersonalToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        found = (
            Token.objects.select_related("user").filter(digest=digest_of(token), user__is_active=True).first()
        )
        if found is None:
            return None
        if found.last_used != timezone.localdate():
            Token.objects.filter(pk=found.pk).update(last_used=timezone.localdate())
        request.user = found.user
        return found.user


class TokenForm(forms.ModelForm[Token]):
    class Meta:
        model = Token
        fields = ["name"]


@never_cache
def tokens(request: Request) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        _, secret = Token.issue(user=request.user, name=form.cleaned_data["name"])
        form = TokenForm()
    return render(
        request, "api/tokens.html", {"form": form, "secret": secret, "tokens": request.user.tokens.all()}
    )


@require_POST
def revoke_token(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=pk).delete()
    return redirect("api-tokens")
