"""The one filter for texts: lists, the concordance, exports and saved selections all use it."""

from typing import Self
from urllib.parse import urlencode

from django.db.models import Func, IntegerField, Q, TextField, Value
from django.db.models.functions import Cast, Coalesce
from django.db.models.lookups import GreaterThanOrEqual, In, LessThanOrEqual
from django.http import QueryDict
from pydantic import BaseModel, ConfigDict

FIELD = "field:"
# A text's year is read from the first of these fields that has one.
YEAR_FIELDS = ("year", "date", "jahr", "datum", "année", "annee", "reference-year")


class Criteria(BaseModel):
    """A text must meet every criterion that is given, with any one of its values."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    authors: list[str] = []  # "" stands for the questioned texts
    languages: list[str] = []
    year_from: int | None = None
    year_to: int | None = None
    fields: dict[str, list[str]] = {}
    title: str = ""
    keep_questioned: bool = False

    @classmethod
    def from_query(cls, query: QueryDict) -> Self:
        given = {
            key.replace("\0", ""): [value.replace("\0", "") for value in values]
            for key, values in query.lists()
        }
        fields = {key: list(filter(None, values)) for key, values in given.items() if key.startswith(FIELD)}
        return cls(
            authors=given.get("author", []),
            languages=given.get("language", []),
            year_from=_year(query.get("year_from", "")),
            year_to=_year(query.get("year_to", "")),
            fields={key.removeprefix(FIELD): values for key, values in fields.items() if values},
            title=given.get("title", [""])[0].strip(),
            keep_questioned="keep_questioned" in query,
        )

    def to_query(self) -> str:
        single = {"year_from": self.year_from, "year_to": self.year_to, "title": self.title or None}
        query = {
            "author": self.authors,
            "language": self.languages,
            **{FIELD + name: values for name, values in self.fields.items()},
            **{name: [value] for name, value in single.items() if value is not None},
            "keep_questioned": ["on"] * self.keep_questioned,
        }
        return urlencode(query, doseq=True)

    def condition(self) -> Q:
        condition = Q()
        if self.authors:
            condition &= Q(work__author__name__in=self.authors) | (
                Q(work__author=None) if "" in self.authors else Q()
            )
        if self.languages:
            condition &= Q(language__in=self.languages)
        if self.year_from is not None:
            condition &= Q(GreaterThanOrEqual(_stated_year(), self.year_from))
        if self.year_to is not None:
            condition &= Q(LessThanOrEqual(_stated_year(), self.year_to))
        for name, values in self.fields.items():
            condition &= Q(In(_field(name), values))
        if self.title:
            condition &= Q(name__icontains=self.title) | Q(work__title__icontains=self.title)
        return condition | Q(work__author=None) if condition and self.keep_questioned else condition

    def describe(self) -> list[str]:
        """Each criterion in words. It is empty if every text passes."""
        lists = {"author": [name or "questioned" for name in self.authors], "language": self.languages}
        said = [
            f"{name}: {' or '.join(values)}"
            for name, values in [*lists.items(), *self.fields.items()]
            if values
        ]
        said += [f"from {self.year_from}"] * (self.year_from is not None)
        said += [f"up to {self.year_to}"] * (self.year_to is not None)
        said += [f"name or work has “{self.title}”"] * bool(self.title)
        return said + ["and every questioned text"] * bool(said and self.keep_questioned)


def _year(value: str) -> int | None:
    return int(value.strip()[:6]) if value.strip().isdecimal() else None


def _field(name: str) -> Func:
    # Not a key transform, which would take a field named "1" for a position in a list.
    return Func(
        "fields", Cast(Value(name), TextField()), function="jsonb_extract_path_text", output_field=TextField()
    )


def _stated_year() -> Cast:
    first_number = Cast(Value("[0-9]{3,4}"), TextField())
    years = (
        Func(_field(name), first_number, function="substring", output_field=TextField())
        for name in YEAR_FIELDS
    )
    return Cast(Coalesce(*years), IntegerField())
