from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.safestring import SafeString
from unfold.widgets import (
    UnfoldAdminCheckboxSelectMultipleWidget,
    UnfoldAdminTextareaWidget,
    UnfoldAdminTextInputWidget,
)

from corpora.curating import labelling, sharing
from corpora.forms import FilesField, FilesInput, LanguageField
from corpora.models import Author, Corpus, Text, Work
from projects.conflicts import NoOverwriting
from projects.models import Project, User
from stylolib.errors import Refusal
from stylolib.reading.metadata.labels import is_questioned

IF_QUESTIONED = "Leave it empty if questioned."


@contextmanager
def _as_error() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise forms.ValidationError(str(refusal)) from refusal


class CorpusForm(NoOverwriting, forms.ModelForm[Corpus]):
    user: User

    curators = forms.ModelMultipleChoiceField(
        User.objects.filter(is_staff=True).order_by("username"),
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="They can read, change, share and purge its texts. Whoever makes a corpus curates it.",
    )
    shared_with = forms.ModelMultipleChoiceField(
        Project.objects.none(),
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="Unticking a project stops its new runs on these texts. Its finished runs stay as they are.",
    )
    codes = forms.CharField(
        label="Share by code",
        required=False,
        max_length=2000,
        widget=UnfoldAdminTextInputWidget,
        help_text="For a project that is not listed, enter the code that its owner finds under its Settings.",
    )

    class Meta:
        model = Corpus
        fields = ["name", "description", "curators", "shared_with", "site_wide", "analyse_only"]
        widgets = {"description": UnfoldAdminTextareaWidget({"rows": 3})}

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        known = sharing.known_projects(self.instance, self.user)
        self.fields["shared_with"].queryset = known  # type: ignore[attr-defined]
        if not known.exists():
            self.fields["shared_with"].help_text = "No project yet."

    def clean_codes(self) -> list[Project]:
        with _as_error():
            return list(map(sharing.project_with_code, self.cleaned_data["codes"].replace(",", " ").split()))


class TextForm(NoOverwriting, forms.ModelForm[Text]):
    author = forms.CharField(
        required=False, max_length=200, widget=UnfoldAdminTextInputWidget, help_text=IF_QUESTIONED
    )
    title = forms.CharField(
        label="Work",
        max_length=500,
        widget=UnfoldAdminTextInputWidget,
        help_text="An author's texts with the same title here are one work, and are held out together.",
    )
    language = LanguageField(widget=UnfoldAdminTextInputWidget, help_text="Such as English, or en.")
    metadata = forms.CharField(
        required=False,
        max_length=20_000,
        widget=UnfoldAdminTextareaWidget({"rows": 4}),
        help_text="A field to a line, such as “year: 1847”.",
    )

    class Meta:
        model = Text
        fields = ["language"]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        text = self.instance
        metadata = "\n".join(f"{field}: {value}" for field, value in text.fields.items())
        self.initial = {
            **self.initial,
            "author": text.author_name,
            "title": text.work.title,
            "metadata": metadata,
        }

    def clean_metadata(self) -> dict[str, str]:
        if "metadata" not in self.changed_data:
            return self.instance.fields
        lines = [line.partition(":") for line in self.cleaned_data["metadata"].splitlines() if line.strip()]
        if not all(field.strip() and colon for field, colon, _ in lines):
            raise forms.ValidationError("Each line needs a field's name, a colon and a value.")
        with _as_error():
            return {labelling.field_name(field): value.strip() for field, _, value in lines if value.strip()}


class AuthorForm(NoOverwriting, forms.ModelForm[Author]):
    class Meta:
        model = Author
        fields = ["name"]

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if is_questioned(name):
            raise forms.ValidationError("To mark texts as questioned, tick them in the list of texts.")
        if self.instance.corpus.authors.filter(name=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(
                "The corpus has this author already: tick both in the list and merge them."
            )
        return name


class WorkForm(NoOverwriting, forms.ModelForm[Work]):
    class Meta:
        model = Work
        fields = ["title", "author"]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["author"].queryset = self.instance.corpus.authors.all()  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any] | None:
        super().clean()
        others = self.instance.corpus.works.exclude(pk=self.instance.pk)
        if not self.errors and others.filter(**self.cleaned_data).exists():
            raise forms.ValidationError(
                "The corpus has this work already: group the texts into it from their list."
            )
        return self.cleaned_data


class FilesChooser(FilesInput):
    """The theme writes a chosen file's name into the first text input within three levels of its chooser."""

    def render(self, *arguments: Any, **options: Any) -> SafeString:
        chooser = super().render(*arguments, **options)
        return format_html('<div><input type="text" hidden><div><div>{}</div></div></div>', chooser)


class UploadForm(forms.Form):
    uploads = FilesField(
        widget=FilesChooser,
        label="Files",
        allow_empty_file=True,
        help_text="Texts, files of messages, or ZIP archives. Name each Author_Title.txt, or add a "
        "metadata sheet (CSV or XLSX). A sheet alone relabels the texts that are here.",
    )
    language = LanguageField(
        required=False, help_text="Leave it empty to have each text's language detected."
    )
    questioned = forms.BooleanField(required=False, label="These texts are all questioned")


class DeletionForm(forms.Form):
    purge = forms.BooleanField(
        required=False,
        label="Purge the content everywhere",
        help_text="Without this, runs keep the copy that they read. With it, that copy goes too, unfinished runs "
        "fail, and finished ones lose their word lists and quotations of it. Neither can be undone.",
    )


class NameForm(forms.Form):
    name = forms.CharField(max_length=200, label="The name to keep")


class GiveForm(forms.Form):
    author = forms.CharField(required=False, max_length=200, help_text=IF_QUESTIONED)


class GroupForm(forms.Form):
    title = forms.CharField(max_length=500, label="The work's title")


class LanguageForm(forms.Form):
    language = LanguageField()


class FieldForm(forms.Form):
    name = forms.CharField(max_length=100, label="Field", help_text="Such as year or genre.")
    value = forms.CharField(required=False, max_length=500, help_text="Leave it empty to remove the field.")
