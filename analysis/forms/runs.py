from typing import Any

from django import forms
from django.db.models import Q

from analysis.models import Run, RunQuerySet
from projects.conflicts import NoOverwriting
from projects.models import Job, Project, User
from stylolib.questions.registry import EXPERIMENTS, REPLICATIONS


class RunForm(NoOverwriting, forms.ModelForm[Run]):
    tags = forms.CharField(required=False, help_text="Separate them with commas: pilot, chapter 3.")

    class Meta:
        model = Run
        fields = ["name"]

    def __init__(self, data: Any, *, instance: Run) -> None:
        super().__init__(data, instance=instance)
        self.fields["tags"].initial = ", ".join(instance.tags)


class RunFilter(forms.Form):
    """It offers only the values that the project's runs have."""

    q = forms.CharField(required=False, label="Search", widget=forms.SearchInput)
    tag = forms.ChoiceField(required=False)
    kind = forms.ChoiceField(required=False, label="Question")
    state = forms.ChoiceField(required=False, choices=[("", "Any"), *Job.State.choices])
    by = forms.ModelChoiceField(
        User.objects.none(), required=False, label="Asked by", empty_label="Anyone", to_field_name="username"
    )

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        self.project = project
        used = list(project.runs.order_by().values_list("kind", "tags").distinct())
        tags, kinds = {tag for _, own in used for tag in own}, {kind for kind, _ in used}
        questions = [
            (kind, one.question) for kind, one in (EXPERIMENTS | REPLICATIONS).items() if kind in kinds
        ]
        fields: dict[str, Any] = self.fields
        fields["tag"].choices = [("", "Any"), *((tag, tag) for tag in sorted(tags))]
        fields["kind"].choices = [("", "Any"), *questions]
        fields["by"].queryset = User.objects.filter(runs__project=project).distinct().order_by("username")

    def runs(self) -> RunQuerySet:
        runs = Run.objects.filter(project=self.project).listed()
        if not self.is_valid():
            return runs.none()
        chosen = self.cleaned_data
        for word in chosen["q"].split()[:10]:
            runs = runs.filter(Q(name__icontains=word) | Q(summary__icontains=word))
        if chosen["tag"]:
            runs = runs.filter(tags__contains=[chosen["tag"]])
        exact = {"kind": chosen["kind"], "job__state": chosen["state"], "created_by": chosen["by"]}
        return runs.filter(**{field: value for field, value in exact.items() if value})
