"""The base of every spec. Forms, commands and reference pages are all derived from its fields."""

from pydantic import BaseModel, ConfigDict


class Options(BaseModel):
    """Give each field a default, a `title`, a one-line `description` and, for a number, its bounds."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)
