from django.contrib.auth.decorators import login_required
from django.urls import path
from django.views.generic import TemplateView

from projects.addresses import ConfirmAddress
from projects.resending import held_form
from projects.views import entering, projects, team

urlpatterns = [
    path("", projects.home, name="home"),
    path("account/", TemplateView.as_view(template_name="projects/account.html"), name="account"),
    # In place of allauth's.
    path(
        "accounts/confirm-email/<str:key>/",
        login_required(ConfirmAddress.as_view()),
        name="account_confirm_email",
    ),
    path("account/held-form/", held_form, name="held-form"),
    path("notices/", projects.notices, name="notices"),
    path("projects/new/", projects.new_project, name="new-project"),
    path("projects/<int:pk>/settings/", projects.project_settings, name="project-settings"),
    path("projects/<int:pk>/activity/", projects.activity, name="activity"),
    path("projects/<int:pk>/team/", team.team, name="members"),
    path("projects/<int:pk>/team/<int:member>/role/", team.set_role, name="set-role"),
    path("projects/<int:pk>/team/<int:member>/remove/", team.remove_member, name="remove-member"),
    path(
        "projects/<int:pk>/invitations/<int:invitation>/withdraw/",
        team.withdraw_invitation,
        name="withdraw-invitation",
    ),
    path("invitations/<slug:token>/", entering.invitation, name="invitation"),
    path("sign-in/<int:pk>/<str:token>/", entering.sign_in_link, name="sign-in-link"),
]
