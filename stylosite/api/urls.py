from typing import cast

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from ninja import NinjaAPI
from ninja.errors import ValidationError

from corpora.search.segments import StillIndexing
from stylolib.errors import Refusal
from stylosite.api import corpora, court, projects, runs, structure, tokens
from stylosite.api.common import Stale

api = NinjaAPI(
    title="Stylosite",
    version="1",
    description="Send a personal token, made on your account's API page, as `Authorization: Bearer TOKEN`.",
    auth=tokens.PersonalToken(),
    urls_namespace="api",
)
for module in (projects, corpora, structure, runs, court):
    api.add_router("", module.router)


@api.exception_handler(Refusal)
def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return api.create_response(
        request, {"detail": str(refusal)}, status=412 if isinstance(refusal, Stale) else 409
    )


@api.exception_handler(StillIndexing)
def not_yet(request: HttpRequest, error: StillIndexing) -> HttpResponse:
    return refused(request, Refusal("The corpus is still being indexed: ask again shortly."))


@api.exception_handler(PermissionDenied)
def forbidden(request: HttpRequest, error: PermissionDenied) -> HttpResponse:
    return api.create_response(request, {"detail": "Your role does not allow this."}, status=403)


@api.exception_handler(ValidationError)
def malformed(request: HttpRequest, invalid: ValidationError) -> HttpResponse:
    detail = "; ".join(f"{error['loc'][-1]}: {error['msg']}" for error in invalid.errors[:5])
    return api.create_response(request, {"detail": detail}, status=422)


api_urls = api.urls
for operation in api_urls[0]:
    # A token takes the place of a session.
    login_not_required(cast(URLPattern, operation).callback)

urlpatterns = [
    path("api/v1/", api_urls),
    path("account/tokens/", tokens.tokens, name="api-tokens"),
    path("account/tokens/<int:pk>/revoke/", tokens.revoke_token, name="revoke-token"),
]
