"""The reference page of job types and methods, written from their specs."""

from typing import Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from stylolib.editions.options import EditionOptions
from stylolib.features.catalogue import SetOptions
from stylolib.features.options import VectorOptions
from stylolib.features.selection import SelectionOptions
from stylolib.features.terms import TermOptions
from stylolib.methods.machine import MachineOptions
from stylolib.options import Options
from stylolib.questions import specs
from stylolib.questions.base import Experiment
from stylolib.questions.blockwise.base import BlockExperiment
from stylolib.questions.registry import DEFAULT_METHOD, EXPERIMENTS, METHODS
from stylolib.wording import listed

INTRODUCTION = f"""# Options

`stylosite options` prints this page. Each option is a field of the job form, a key in the API, a keyword in the library
and a `--set KEY=VALUE` of the command line, where a list is written with commas. Defaults follow the equals sign, and
the default method is `{DEFAULT_METHOD.name}`. Shared options come first, in groups, and every job type takes the
general ones. An option that is only named has the meaning last given above.
"""
# A group comes after those that it includes.
GROUPS: dict[str, type[Options]] = {
    "general": Experiment,
    "edition": EditionOptions,
    "term": TermOptions,
    "selection": SelectionOptions,
    "feature": SetOptions,
    "vector": VectorOptions,
    "machine": MachineOptions,
    "block": BlockExperiment,
}


def reference_page() -> str:
    entries = {f"{name.capitalize()} options": group for name, group in GROUPS.items()}
    entries |= {f"Job type `{name}`: {kind.question}": kind for name, kind in EXPERIMENTS.items()}
    entries |= {f"Method `{name}`: {method.title}": method for name, method in METHODS.items()}
    page = _Page()
    return "\n".join([INTRODUCTION, *(page.entry(title, spec) for title, spec in entries.items())])


class _Page:
    """Remembers what has been said, so that each option and each list of values is given once."""

    def __init__(self) -> None:
        self.described: dict[str, FieldInfo] = {}
        self.first_with: dict[tuple[object, ...], str] = {}

    def entry(self, title: str, spec: type[Options]) -> str:
        groups = _groups_of(spec)
        inherited = {name: field for group in groups.values() for name, field in group.model_fields.items()}
        taken = [f"the [{name} options](#{name}-options)" for name in groups if name != "general"]
        items = []
        for name, field in specs.fields_of(spec).items():
            earlier = inherited.get(name) or self.described.get(name)
            if not earlier or (earlier.description, _values(earlier)) != (field.description, _values(field)):
                items.append(f"- {_setting(name, field)}: {field.description}{self._choices(name, field)}")
                self.described[name] = field
            elif earlier.default != field.default:
                taken.append(_setting(name, field))
            elif name not in inherited:
                taken.append(f"`{name}`")
        summary = "" if spec in GROUPS.values() else spec.description()
        verb = "It takes" if summary else "They include"
        opening = f"{summary} {verb} {listed(taken, most=len(taken))}.".lstrip() if taken else summary
        return "\n\n".join(filter(None, [f"## {title}", opening, "\n".join(items)])) + "\n"

    def _choices(self, name: str, field: FieldInfo) -> str:
        if not (values := _values(field)):
            return ""
        if values in self.first_with:
            return f" Values: as for `{self.first_with[values]}` above."
        self.first_with[values] = name
        return f" Values: {', '.join(f'`{value}`' for value in values)}."


def _groups_of(spec: type[Options]) -> dict[str, type[Options]]:
    """Those that the spec takes, less any that another of them includes."""
    taken = {name: group for name, group in GROUPS.items() if group in spec.__mro__[1:]}
    included = {base for group in taken.values() for base in group.__mro__[1:]}
    return {name: group for name, group in taken.items() if group not in included}


def _setting(name: str, field: FieldInfo) -> str:
    value = field.default
    text = ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    return f"`{name}={text.lower()}`" if text else f"`{name}`"


def _values(field: FieldInfo) -> tuple[object, ...]:
    kind = get_args(field.annotation)[0] if specs.is_list(field) else field.annotation
    return get_args(kind) if get_origin(kind) is Literal else ()
