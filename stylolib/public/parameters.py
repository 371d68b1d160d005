"""Keyword parameters and their help, derived from the specs' fields so that each is declared once."""

from collections.abc import Callable, Mapping
from inspect import Parameter, Signature, cleandoc
from textwrap import fill
from typing import Any, Literal, get_args, get_origin

import numpy as np
from pydantic import Field
from pydantic.fields import FieldInfo

from stylolib.options import Options
from stylolib.questions import specs

Fields = Mapping[str, FieldInfo]


class TextOptions(Options):
    language: str = Field("", description="A code such as en, for all the texts. By default it is detected.")


def keywords(fields: Fields) -> list[Parameter]:
    return [Parameter(name, Parameter.KEYWORD_ONLY, default=field.default) for name, field in fields.items()]


def help_text(summary: str, fields: Fields, *, first: str = "") -> str:
    """In NumPy's layout, from which scikit-learn and editors take a parameter's help."""
    entries = [
        f"{name} : {_kind(field)}, default={field.default!r}\n"
        + fill(field.description or "", 100, initial_indent="    ", subsequent_indent="    ")
        for name, field in fields.items()
    ]
    return "\n".join(
        [cleandoc(summary), "", "Parameters", "----------", *filter(None, [cleandoc(first)]), *entries]
    )


def estimator_class(base: type, name: str, summary: str, fields: Fields, **attributes: Any) -> type:
    """A subclass, for the base's own module, whose constructor only stores these parameters."""
    fields = {**fields, **TextOptions.model_fields}
    namespace = {"__module__": base.__module__, "__doc__": help_text(summary, fields), **attributes}
    return type(name, (base,), {"__init__": _constructor(name, fields), **namespace})


def plain(options: Mapping[str, Any], fields: Fields) -> dict[str, Any]:
    """A notebook's values as a spec takes them: NumPy's scalars, ranges, and lists of words in place of files."""
    values = {}
    for name, value in options.items():
        if isinstance(value, np.generic | np.ndarray):
            value = value.tolist()
        elif isinstance(value, range):
            value = list(value)
        if (
            isinstance(value, list | tuple | set | frozenset)
            and name in fields
            and specs.hint(fields[name], "file")
        ):
            value = "\n".join(map(str, value if isinstance(value, list | tuple) else sorted(value)))
        values[name] = value
    return values


def _constructor(name: str, fields: Fields) -> Callable[..., None]:
    def __init__(self: object, **parameters: Any) -> None:
        for key in parameters.keys() - fields.keys():
            raise TypeError(f"{name} has no parameter “{key}”: choose from {', '.join(fields)}.")
        for key, field in fields.items():
            setattr(self, key, parameters.get(key, field.default))

    __init__.__qualname__ = f"{name}.__init__"
    parameters = [Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *keywords(fields)]
    __init__.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    return __init__


def _kind(field: FieldInfo) -> str:
    kind = get_args(field.annotation)[0] if specs.is_list(field) else field.annotation
    if get_origin(kind) is Literal:
        shown = f"{{{', '.join(map(repr, get_args(kind)))}}}"
    else:
        shown = getattr(kind, "__name__", str(kind))
    return f"list of {shown}" if specs.is_list(field) else shown
