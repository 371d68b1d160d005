"""The job form, derived from the specs."""

from collections.abc import Mapping
from functools import cached_property
from itertools import filterfalse
from typing import Any, Literal, get_args, get_origin

from django import forms
from django.db.models import Exists, OuterRef, QuerySet
from pydantic.fields import FieldInfo

from analysis.runs.submitting import chosen_texts
from corpora.models import Annotation, Author, Corpus, Text
from corpora.tagging import taggers
from projects.models import Project
from stylolib.editions.options import EditionOptions, SpellingOptions
from stylolib.errors import Refusal
from stylolib.features.catalogue import SetOptions
from stylolib.features.sampling import SamplingOptions
from stylolib.features.selection import SelectionOptions
from stylolib.features.terms import TermOptions
from stylolib.options import Options
from stylolib.questions import specs
from stylolib.questions.base import Experiment, MethodExperiment
from stylolib.questions.limits import LimitOptions
from stylolib.questions.registry import DEFAULT_METHOD, METHODS
from stylolib.reading.decoding import decode
from stylolib.reading.metadata.joint import sole_author
from stylolib.text.documents import MemoryStore
from stylolib.wording import listed

PLAIN_FIELDS: dict[Any, type[forms.Field]] = {
    bool: forms.BooleanField,
    int: forms.IntegerField,
    float: forms.FloatField,
}
LARGEST_LIST_FILE = 2**21
MOST_GROUPS = 500
GROUPS: dict[type[Options], str] = {
    LimitOptions: "Verse, speech and speakers",
    TermOptions: "What to count",
    SelectionOptions: "Which terms to use",
    SpellingOptions: "Editions",
    EditionOptions: "Editions",
    SamplingOptions: "Sampling",
    SetOptions: "Syntax, rhymes and affixes",
}
BLANKS = {"authors": "(each in turn)", "fields": "author", "groups": "(the default)"}


class Disabling(forms.widgets.ChoiceWidget):
    unavailable: frozenset[str] = frozenset()

    def create_option(self, name: str, value: Any, *arguments: Any, **options: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *arguments, **options)
        option["attrs"]["disabled"] = value in self.unavailable
        return option


class Menu(Disabling, forms.Select):
    pass


class Checkboxes(Disabling, forms.CheckboxSelectMultiple):
    pass


class JobForm(forms.Form):
    """It only gathers values: `specs.parse` judges them, as it does for the API and the command line."""

    def __init__(
        self,
        data: Any = None,
        files: Any = None,
        *,
        project: Project,
        experiment: type[Experiment],
        initial: Mapping[str, Any],
    ) -> None:
        super().__init__(data, files, initial=dict(initial))
        self.experiment, self.available = experiment, Corpus.objects.for_project(project)
        boxes: dict[str, Any] = {"widget": forms.CheckboxSelectMultiple, "required": False}
        own = self.available.filter(project=project)
        self.fields["corpora"] = forms.ModelMultipleChoiceField(
            self.available, initial=own, label="Corpora", **boxes
        )
        self.fields["selections"] = forms.ModelMultipleChoiceField(
            project.selections.all(),
            label="Saved selections",
            help_text="Their texts join those of any ticked corpus.",
            **boxes,
        )
        self.fields["run_name"] = forms.CharField(
            required=False, max_length=200, label="Name of this run (optional)"
        )
        self.chosen_method = None
        self.spec = specs.fields_of(experiment)
        if issubclass(experiment, MethodExperiment):
            self.chosen_method = METHODS.get((data or initial).get("method", ""), DEFAULT_METHOD)
            choices = [(name, method.title) for name, method in METHODS.items()]
            self.fields["method"] = forms.ChoiceField(choices=choices, initial=self.chosen_method.name)
            self.spec = specs.fields_of(self.chosen_method) | self.spec
        for name, field in self.spec.items():
            self.fields[name] = self._field(name, field)
            if specs.hint(field, "file"):
                self.fields[f"{name}_file"] = forms.FileField(
                    required=False,
                    label=f"{field.title}, from a file",
                    help_text="It replaces what is typed above.",
                )
        self.has_selections = project.selections.exists()

    def main_fields(self) -> list[forms.BoundField]:
        """A choice among the corpus's own authors or groups is part of the question, not an expert's option."""
        menus = [name for name in self.spec if self._is_main(name)]
        return [self[name] for name in ["corpora", *["selections"] * self.has_selections, *menus, "run_name"]]

    def expert_groups(self) -> list[tuple[str, list[forms.BoundField], bool]]:
        """Each group's title, its fields, and whether to unfold it. The first, untitled, is never folded."""
        groups: dict[str, list[str]] = {title: [] for title in ["", *GROUPS.values()]}
        owners = self.experiment, self.chosen_method or self.experiment
        used = {spec: title for spec, title in GROUPS.items() if any(issubclass(own, spec) for own in owners)}
        for name in filterfalse(self._is_main, self.spec):
            groups[next((title for spec, title in used.items() if name in spec.model_fields), "")].append(
                name
            )
        return [
            (
                title,
                [self[key] for name in names for key in (name, f"{name}_file") if key in self.fields],
                bool(self.errors)
                or any(self.fields[name].initial != self.spec[name].default for name in names),
            )
            for title, names in groups.items()
            if names
        ]

    def options(self) -> dict[str, Any]:
        """A number that was left blank takes its default."""
        given = {name: self.cleaned_data.get(name) for name in [*self.spec, "method"]}
        for name in self.spec:
            if file := self.cleaned_data.get(f"{name}_file"):
                if file.size > LARGEST_LIST_FILE:
                    raise Refusal(
                        f"{file.name} is larger than {LARGEST_LIST_FILE // 2**20} MB, too large for a list."
                    )
                given[name] = decode(file.read())
                # A form that comes back with an error has lost its files, so it shows their text.
                self.data = self.data.copy()  # type: ignore[attr-defined]
                self.data[name] = given[name]
        return {name: value for name, value in given.items() if value is not None}

    def texts(self) -> QuerySet[Text]:
        if not self.cleaned_data["corpora"] and not self.cleaned_data["selections"]:
            raise Refusal("Tick at least one corpus.")
        return chosen_texts(self.cleaned_data["corpora"], self.cleaned_data["selections"])

    def _is_main(self, name: str) -> bool:
        field = self.spec[name]
        return specs.hint(field, "main") or specs.hint(field, "choices") in ("authors", "groups")

    def _field(self, name: str, field: FieldInfo) -> forms.Field:
        common: dict[str, Any] = {"label": field.title, "help_text": field.description, "required": False}
        common["initial"] = self.initial.pop(name, field.default)
        item = get_args(field.annotation)[0] if specs.is_list(field) else field.annotation
        if menu := specs.hint(field, "choices"):
            return forms.ChoiceField(
                choices=[("", BLANKS[menu]), *((value, value) for value in self._menu(menu))], **common
            )
        if get_origin(item) is Literal:
            common["choices"] = [(value, str(value).replace("-", " ")) for value in get_args(item)]
            widget = common["widget"] = Checkboxes() if specs.is_list(field) else Menu()
            if self._untaggable:
                widget.unavailable = frozenset(
                    value for value in get_args(item) if self._needs_tagger(name, value)
                )
            if widget.unavailable:
                common["help_text"] += (
                    f" Some need a tagger, and there is none for {listed(self._untaggable)}."
                )
            if specs.is_list(field):
                return forms.MultipleChoiceField(**common)
            return forms.TypedChoiceField(empty_value=None, **common)
        if specs.is_list(field):
            common["initial"] = ", ".join(map(str, common["initial"]))
        if specs.hint(field, "file"):
            common["widget"] = forms.Textarea({"rows": 2})
        return PLAIN_FIELDS.get(field.annotation, forms.CharField)(**common)

    def _menu(self, menu: str) -> list[str]:
        if menu == "fields":
            return sorted({*self._metadata, "work", "language", "corpus"})
        names = Author.objects.filter(corpus__in=self.available).values_list("name", flat=True)
        authors = sorted(set(filter(sole_author, names)))
        pairs = sorted(f"{key}={value}" for key, values in self._metadata.items() for value in values)
        return authors if menu == "authors" else [*authors, *pairs[:MOST_GROUPS]]

    @cached_property
    def _metadata(self) -> dict[str, set[str]]:
        values: dict[str, set[str]] = {}
        for fields in (
            Text.objects.filter(corpus__in=self.available)
            .order_by()
            .values_list("fields", flat=True)
            .distinct()
        ):
            for key, value in fields.items():
                values.setdefault(key, set()).add(value)
        return values

    @cached_property
    def _untaggable(self) -> list[str]:
        """The project's languages, if no text in any of them has or can get tags."""
        texts = Text.objects.filter(corpus__in=self.available).order_by()
        languages = sorted(texts.values_list("language", flat=True).distinct())
        tags = Annotation.objects.filter(version=OuterRef("version"), layer=Annotation.Layer.TAGGED)
        return [] if taggers().keys() & languages or texts.filter(Exists(tags)).exists() else languages

    def _needs_tagger(self, name: str, value: str) -> bool:
        method = {"method": self.chosen_method.name} if self.chosen_method else {}
        try:
            experiment = specs.parse(self.experiment.name, {**method, name: value})
        except Refusal:
            return False
        return bool(experiment.to_tag([MemoryStore().add("", name="", author="", language="en")]))
