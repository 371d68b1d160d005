from hashlib import sha256
from itertools import count
from typing import Any

from django import forms

from corpora.browsing.criteria import FIELD
from corpora.curating import labelling, pooling
from corpora.models import Corpus, Selection, Text, Upload
from projects.conflicts import NoOverwriting
from stylolib.errors import Refusal
from stylolib.reading.batches import Entry
from stylolib.reading.intake import text_name
from stylolib.reading.language import language_code

AUTHOR_HELP = "Leave it empty for a questioned text. Part several authors by semicolons."


def first_error(form: forms.BaseForm) -> str:
    return str(next(iter(form.errors.values()))[0])


class LanguageField(forms.CharField):
    def to_python(self, value: Any) -> str:
        typed = super().to_python(value) or ""
        if typed and not language_code(typed):
            raise forms.ValidationError(f"“{typed[:40]}” is not a known language: give its code, such as en.")
        return language_code(typed)


class CorpusForm(NoOverwriting, forms.ModelForm[Corpus]):
    class Meta:
        model = Corpus
        fields = ["name", "description"]
        widgets = {"description": forms.Textarea({"rows": 2})}


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file) for file in data or [None]]


class UploadForm(forms.Form):
    uploads = FilesField(allow_empty_file=True, error_messages={"required": "Choose at least one file."})
    paths = forms.JSONField(required=False)
    language = LanguageField(
        required=False, widget=forms.TextInput({"placeholder": "detected for each text"})
    )
    questioned = forms.BooleanField(required=False, label="These texts are all questioned")

    def clean_paths(self) -> dict[str, object]:
        return self.cleaned_data["paths"] if isinstance(self.cleaned_data["paths"], dict) else {}


class PasteForm(forms.Form):
    title = forms.CharField(max_length=200)
    author = forms.CharField(required=False, max_length=200, help_text=AUTHOR_HELP)
    text = forms.CharField(widget=forms.Textarea({"rows": 12}))

    def entry(self, corpus: Corpus) -> Entry:
        """Named as a file would be, which gives it its labels. A number keeps it from replacing another text."""
        parts = (self.cleaned_data["author"] or "Unknown", self.cleaned_data["title"])
        stem = text_name("_".join(part.replace("_", " ").replace("/", "-") for part in parts))
        data = self.cleaned_data["text"].encode("utf-8-sig")
        others = Upload.objects.filter(batch__corpus=corpus, name__contains=stem).exclude(
            digest=sha256(data).hexdigest()
        )
        taken = {name.rpartition("/")[2] for name in others.values_list("name", flat=True)}
        names = (f"{stem} ({number}).txt" if number > 1 else f"{stem}.txt" for number in count(1))
        return Entry(next(name for name in names if name not in taken), data)


class BulkForm(forms.Form):
    CHANGES = {
        "author": "Give to an author",
        "questioned": "Mark as questioned",
        "work": "Make them one work",
        "language": "Set the language",
        "field": "Set a field",
        "pool": "Pool into samples",
        "delete": "Delete",
    }

    change = forms.ChoiceField(choices=CHANGES)
    field = forms.CharField(required=False, max_length=100)
    value = forms.CharField(required=False, max_length=500)

    def clean(self) -> None:
        change, value = self.cleaned_data.get("change"), self.cleaned_data.get("value", "")
        if change in ("author", "work", "language") and not value:
            raise forms.ValidationError(f"Type the {change} first.")
        if change == "field" and not self.cleaned_data.get("field"):
            raise forms.ValidationError("Type the field's name first, such as genre.")
        if change == "language":
            self.cleaned_data["value"] = LanguageField().clean(value)
        if change == "pool":
            size = value.replace(",", "")
            if not (size.isdecimal() and pooling.SMALLEST <= int(size) <= pooling.LARGEST):
                raise forms.ValidationError(
                    f"Give the words in a sample, from {pooling.SMALLEST} to {pooling.LARGEST:,}."
                )
            self.cleaned_data["value"] = int(size)


class TextForm(NoOverwriting, forms.Form):
    author = forms.CharField(required=False, max_length=200, help_text=AUTHOR_HELP)
    work = forms.CharField(
        max_length=500, help_text="An author's texts with the same work are held out together in validation."
    )
    language = LanguageField(help_text="A code such as en, fr or de.")

    def __init__(self, data: Any, text: Text) -> None:
        labels = {"author": text.author_name or "", "work": text.work.title, "language": text.language}
        super().__init__(data, initial=labels)
        for name, value in sorted(text.fields.items()):
            self.fields[FIELD + name] = forms.CharField(
                required=False, label=name.capitalize(), initial=value
            )
        self.fields["new_field"] = forms.CharField(
            required=False, max_length=100, label="Another field", help_text="Such as year or genre."
        )
        self.fields["new_value"] = forms.CharField(required=False, max_length=500, label="Its value")

    def clean_new_field(self) -> str:
        try:
            return labelling.field_name(self.cleaned_data["new_field"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal

    def clean_new_value(self) -> str:
        if self.cleaned_data["new_value"] and self.cleaned_data.get("new_field") == "":
            raise forms.ValidationError("Name the field that this value is for.")
        return self.cleaned_data["new_value"]

    def labels(self) -> dict[str, Any]:
        given = self.cleaned_data
        fields = {name.removeprefix(FIELD): value for name, value in given.items() if name.startswith(FIELD)}
        fields |= {given["new_field"]: given["new_value"]} if given["new_value"] else {}
        return {
            "author": given["author"],
            "work": given["work"],
            "language": given["language"],
            "fields": fields,
        }


class SelectionForm(NoOverwriting, forms.ModelForm[Selection]):
    # Not edited here: it only lets a change of the filter count as a conflict.
    filter = forms.CharField(required=False, widget=forms.HiddenInput)

    class Meta:
        model = Selection
        fields = ["name", "corpora"]
        widgets = {"corpora": forms.CheckboxSelectMultiple}
        error_messages = {"corpora": {"required": "Choose at least one corpus."}}

    def __init__(self, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["corpora"].queryset = Corpus.objects.for_project(self.instance.project)  # type: ignore[attr-defined]
        self.fields["filter"].initial = "; ".join(self.instance.rule.describe())
