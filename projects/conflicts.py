"""Two people editing one record."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Model
from django.utils.text import Truncator

LONGEST_VALUE_SHOWN = 300


def revision(values: Iterable[Any]) -> str:
    """A fingerprint of the values that an editor saw."""
    return hashlib.sha256(json.dumps(list(values), sort_keys=True, default=str).encode()).hexdigest()[:16]


class NoOverwriting(forms.Form):
    """Put it first among a form's bases, and make the view atomic.

    If the initial values have changed since the page was drawn, the form comes back with what was typed
    and says what the record holds now. Saving once more then replaces that, knowingly.
    """

    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    class Media:
        css = {"all": ["stylosite/admin.css"]}

    def __init__(self, data: Any = None, *arguments: Any, **options: Any) -> None:
        if data is not None and (record := options.get("instance")) and record.pk:
            _lock_and_reload(record)
        super().__init__(data, *arguments, **options)
        # Not the value itself: a subclass may yet add fields or set their initial values.
        self.fields["seen"].initial = self._revision

    def clean(self) -> dict[str, Any] | None:
        if self.cleaned_data.pop("seen", "") not in ("", self._revision()):
            data = self.data.copy()  # type: ignore[attr-defined]
            data[self.add_prefix("seen")] = self._revision()
            self.data = data
            self.add_error(None, self._explanation())
        return super().clean()

    def _stored(self) -> dict[str, Any]:
        return {name: self[name].initial for name in self.fields if name != "seen"}

    def _revision(self) -> str:
        return revision(map(_comparable, self._stored().values()))

    def _explanation(self) -> str:
        now = [
            f"{self[name].label}: “{Truncator(_shown(value)).chars(LONGEST_VALUE_SHOWN)}”"
            for name, value in self._stored().items()
            if name in self.changed_data
        ]
        return (
            "Someone else changed this while you were editing it, so nothing was saved. "
            + (f"It now has {'; '.join(now)}. " if now else "")
            + "Your version is below: save it again to replace theirs."
        )


@transaction.atomic
def _lock_and_reload(record: Model) -> None:
    locked = type(record)._base_manager.select_for_update(of=["self"], no_key=True)
    record.refresh_from_db(from_queryset=locked)


def _comparable(value: Any) -> Any:
    if isinstance(value, list):
        return sorted(str(_comparable(item)) for item in value)
    return value.pk if isinstance(value, Model) else value


def _shown(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str("" if value is None else value)
