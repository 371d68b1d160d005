"""The reference page of job types and methods, written from their specs."""

from typing import Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from stylolib.options import Options
from stylolib.questions import specs
from stylolib.questions.registry import DEFAULT_METHOD, EXPERIMENTS, METHODS

INTRODUCTION = f"""# Options

`stylosite options` prints this page. Each option is a field of the job form and a `--set KEY=VALUE` of
the command line; a list is written with commas. The default method is `{DEFAULT_METHOD.name}`.
"""


def reference_page() -> str:
    entries = [(f"Job type `{name}`: {kind.question}", kind) for name, kind in EXPERIMENTS.items()]
    methods = [(f"Method `{name}`: {method.title}", method) for name, method in METHODS.items()]
    described: set[str] = set()
    return "\n".join(
        [INTRODUCTION, *(_entry(title, spec, described) for title, spec in [*entries, *methods])]
    )


def _entry(title: str, spec: type[Options], described: set[str]) -> str:
    rows, repeated = [], []
    for name, field in specs.fields_of(spec).items():
        row = f"| `{name}` | {_shown(field.default)} | {field.description}{_choices(field)} |"
        if row in described:
            repeated.append(f"`{name}`")
        else:
            rows.append(row)
        described.add(row)
    parts = [f"## {title}", spec.description()]
    if rows:
        parts.append("\n".join(["| option | default | meaning |", "| --- | --- | --- |", *rows]))
    if repeated:
        parts.append(f"As above: {', '.join(repeated)}.")
    return "\n\n".join(parts) + "\n"


def _shown(value: object) -> str:
    text = ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    return f"`{text.lower()}`" if text else ""


def _choices(field: FieldInfo) -> str:
    kind = get_args(field.annotation)[0] if specs.is_list(field) else field.annotation
    return f" Values: {', '.join(map(_shown, get_args(kind)))}." if get_origin(kind) is Literal else ""
