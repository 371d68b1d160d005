from typing import Any

from django import forms

from corpora.models import Corpus, Text


class CorpusForm(forms.ModelForm[Corpus]):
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
    uploads = FilesField(
        label="Add texts",
        allow_empty_file=True,
        help_text="Name each file Author_Title.txt, or add a metadata sheet.",
    )
    questioned = forms.BooleanField(required=False, label="These texts are all questioned")


class LabelForm(forms.Form):
    texts = forms.ModelMultipleChoiceField(
        Text.objects.none(), error_messages={"required": "Tick at least one text first."}
    )
    author = forms.CharField(required=False, max_length=200)

    def __init__(self, corpus: Corpus, data: Any) -> None:
        super().__init__(data)
        self.fields["texts"].queryset = corpus.texts.select_related("work")  # type: ignore[attr-defined]
