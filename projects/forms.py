from typing import Any

from django import forms

from projects import mail
from projects.conflicts import NoOverwriting
from projects.models import Membership, Project


class ProjectForm(forms.ModelForm[Project]):
    class Meta:
        model = Project
        fields = ["name", "question"]
        widgets = {"question": forms.Textarea({"rows": 3})}


class EditProjectForm(NoOverwriting, ProjectForm):
    pass


class InvitationForm(forms.Form):
    role = forms.ChoiceField(
        choices=[
            (Membership.Role.VIEWER.value, "Viewer: reads and comments"),
            (Membership.Role.EDITOR.value, "Editor: also adds texts and asks questions"),
            (Membership.Role.OWNER.value, "Owner: also manages the team, publishes and deletes"),
        ],
        initial=Membership.Role.EDITOR.value,
        widget=forms.RadioSelect,
    )
    email = forms.EmailField(
        label="E-mail address",
        required=False,
        max_length=254,
        help_text="Optional: the link is sent there too.",
    )

    def __init__(self, data: Any = None) -> None:
        super().__init__(data)
        if not mail.is_set_up():
            del self.fields["email"]
