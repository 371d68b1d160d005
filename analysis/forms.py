"""The job form, derived from the specs."""

from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

from django import forms
from django.db.models import QuerySet
from pydantic.fields import FieldInfo

from analysis import specs
from analysis.experiments.base import Experiment, MethodExperiment
from analysis.registry import DEFAULT_METHOD, METHODS
from corpora.models import Author, Corpus, Text
from projects.models import Project


class JobForm(forms.Form):
    """It only gathers values: `specs.parse` judges them, as it does for the command line."""

    def __init__(
        self, project: Project, experiment: type[Experiment], data: Any = None, *, initial: Mapping[str, Any]
    ) -> None:
        super().__init__(data, initial=dict(initial))
        self.corpora = Corpus.objects.for_project(project)
        self.fields["corpora"] = forms.ModelMultipleChoiceField(
            self.corpora,
            initial=self.corpora,
            widget=forms.CheckboxSelectMultiple,
            label="Texts",
            error_messages={"required": "Choose at least one corpus."},
        )
        self.chosen_method = None
        fields = specs.fields_of(experiment)
        if issubclass(experiment, MethodExperiment):
            self.chosen_method = METHODS.get((data or initial).get("method", ""), DEFAULT_METHOD)
            choices = [(name, method.title) for name, method in METHODS.items()]
            self.fields["method"] = forms.ChoiceField(choices=choices, initial=self.chosen_method.name)
            fields = specs.fields_of(self.chosen_method) | fields
        self.option_names = list(fields)
        # Choices among the project's own authors are part of the question, not expert settings.
        self.upfront = [name for name, field in fields.items() if _menu(field)]
        self.fields.update({name: self._field(field) for name, field in fields.items()})
        self.fields["name"] = forms.CharField(required=False, max_length=200, label="Name of this run")

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("corpora", *self.upfront)]

    def expert_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.option_names if name not in self.upfront]

    def options(self) -> dict[str, Any]:
        """A number that was left blank takes its default."""
        names = [*self.option_names, "method"]
        return {name: self.cleaned_data[name] for name in names if self.cleaned_data.get(name) is not None}

    def texts(self) -> QuerySet[Text]:
        return (
            Text.objects.filter(corpus__in=self.cleaned_data["corpora"])
            .with_labels()
            .order_by("name", "corpus")
        )

    def _field(self, field: FieldInfo) -> forms.Field:
        common: dict[str, Any] = {
            "label": field.title,
            "help_text": field.description,
            "initial": field.default,
            "required": False,
        }
        kind = field.annotation
        if _menu(field):
            return forms.ChoiceField(
                choices=[("", "(any)"), *((name, name) for name in self._names())], **common
            )
        if specs.is_list(field):
            if get_origin(item := get_args(kind)[0]) is Literal:
                return forms.MultipleChoiceField(
                    choices=_choices(item), widget=forms.CheckboxSelectMultiple, **common
                )
            common["initial"] = ", ".join(map(str, field.default))
        if get_origin(kind) is Literal:
            return forms.TypedChoiceField(choices=_choices(kind), empty_value=None, **common)
        plain: dict[Any, type[forms.Field]] = {
            bool: forms.BooleanField,
            int: forms.IntegerField,
            float: forms.FloatField,
        }
        return plain.get(kind, forms.CharField)(**common)

    def _names(self) -> list[str]:
        return sorted(set(Author.objects.filter(corpus__in=self.corpora).values_list("name", flat=True)))


def _menu(field: FieldInfo) -> Any:
    return isinstance(field.json_schema_extra, dict) and field.json_schema_extra.get("choices")


def _choices(literal: Any) -> list[tuple[Any, Any]]:
    return [(value, value) for value in get_args(literal)]
