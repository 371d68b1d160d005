from typing import NoReturn

from allauth.account.decorators import secure_admin_login
from allauth.account.models import EmailAddress
from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import Group
from django.http import Http404, HttpRequest
from django.urls import include, path

admin.autodiscover()
# One sign-in page, so that the admin's is throttled too.
admin.site.login = login_not_required(secure_admin_login(admin.site.login))  # type: ignore[method-assign]
admin.site.unregister([Group, EmailAddress])


def nothing_here(request: HttpRequest, anything: str) -> NoReturn:
    raise Http404


urlpatterns = [
    path("", include("projects.urls")),
    path("", include("corpora.urls")),
    path("", include("analysis.urls")),
    path("", include("stylosite.api.urls")),
    path("accounts/", include("allauth.urls")),
    # The admin's "view on site" would tell any curator which projects exist.
    path("admin/r/<path:anything>", nothing_here, name="admin-shortcut"),
    path("admin/", admin.site.urls),
    path("", include("stylosite.operating.urls")),
]
handler500 = "stylosite.operating.views.server_error"
