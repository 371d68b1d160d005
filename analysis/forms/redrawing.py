"""The job form drawn again, for another method, a paper's settings or a list from a file, with what was chosen."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from pydantic import TypeAdapter, ValidationError

from analysis.forms.jobs import JobForm
from analysis.forms.presets import PRESETS
from stylolib.questions import specs

# Hidden fields: the method whose options the page shows, and the choices made for methods that it showed before.
SHOWN, SET_ASIDE = "shown_method", "set_aside"
SOURCES = ("corpora", "selections", "run_name")
Choices = dict[str, list[str]]


def is_stale(data: QueryDict) -> bool:
    """Whether the options that were sent belong to another method than the one that was sent."""
    return SHOWN in data and data[SHOWN] != data.get("method")


def redrawn(make: Callable[..., JobForm], data: QueryDict, files: Any) -> tuple[JobForm, str]:
    """The new form, and the choices that it has no field for. An option that was left alone takes its new default."""
    sent = data.copy()
    sent["method"] = data.get(SHOWN, "")
    old = make(sent, files, initial={})
    old.is_valid()
    # This puts the text of any file in its field.
    old.options()
    choices: Choices = {}
    with suppress(ValidationError):
        choices = TypeAdapter(Choices).validate_json(data.get(SET_ASIDE, ""))
    choices = {name: values for name, values in choices.items() if name not in old.spec}
    choices |= {name: old.data.getlist(name) for name in old.spec if name in old.changed_data}  # type: ignore[attr-defined]
    initial = {"method": data.get("method", "")}
    if preset := PRESETS.get(data.get("preset", "")):
        # A paper's method is wholly as the paper has it.
        initial, own = preset.options, specs.fields_of(old.experiment).keys() - preset.options.keys()
        choices = {name: values for name, values in choices.items() if name in own}
    new = make(initial=initial)
    values = MultiValueDict(choices | {name: data.getlist(name) for name in SOURCES})
    for name in values.keys() & {*new.spec, *SOURCES}:
        new.fields[name].initial = new.fields[name].widget.value_from_datadict(values, MultiValueDict(), name)
    return new, json.dumps({name: own for name, own in choices.items() if name not in new.spec})
