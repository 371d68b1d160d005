"""The base of every spec. Forms, commands and reference pages are all derived from its fields."""

from inspect import cleandoc
from typing import ClassVar

from pydantic import BaseModel, ConfigDict


class Options(BaseModel):
    """Give each field a default, a `title`, a one-line `description` and, for a number, its bounds."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    # Templates show these classes, and must not call them.
    do_not_call_in_templates: ClassVar[bool] = True

    @classmethod
    def description(cls) -> str:
        return cleandoc(cls.__doc__ or "")
