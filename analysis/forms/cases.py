from typing import Any

from django import forms

from analysis.court.case import NEEDED, Case
from projects.conflicts import NoOverwriting

LONGEST_LINE = 200


class _Text(forms.CharField):
    def to_python(self, value: Any) -> str:
        """Browsers count a line break as one character, and send it as two."""
        text = (super().to_python(value) or "").replace("\r\n", "\n")
        return text if isinstance(self.widget, forms.Textarea) else " ".join(text.split())


class CaseForm(NoOverwriting):
    def __init__(self, data: Any, *, case: Case) -> None:
        super().__init__(data, initial=case.model_dump())
        for name, field in Case.model_json_schema()["properties"].items():
            needed = " Until it is given, the report is marked as a draft." * (name in NEEDED)
            self.fields[name] = _Text(
                required=False,
                label=field["title"],
                help_text=field.get("description", "") + needed,
                max_length=field["maxLength"],
                widget=forms.Textarea({"rows": 3}) if field["maxLength"] > LONGEST_LINE else None,
            )

    def case(self) -> Case:
        return Case(**self.cleaned_data)
