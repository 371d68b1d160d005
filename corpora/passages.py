"""A page of a text, with a stretch of it marked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from django.db.models.functions import Substr

from corpora.models import Version

PAGE_CHARACTERS = 20_000
LEAD_IN = 600


@dataclass(frozen=True)
class Passage:
    before: str
    marked: str
    after: str
    previous: int | None
    next: int | None

    @classmethod
    def asked_for(cls, version: Version, query: Mapping[str, Any]) -> Self:
        start, end = (min(_number(query.get(key)), version.characters) for key in ("start", "end"))
        end = max(start, end)
        first = max(start - LEAD_IN, 0) if end > start else start
        page = Substr("content", first + 1, PAGE_CHARACTERS)
        shown = Version.objects.values_list(page, flat=True).get(pk=version.pk)
        last = first + PAGE_CHARACTERS
        return cls(
            shown[: start - first],
            shown[start - first : end - first],
            shown[end - first :],
            max(first - PAGE_CHARACTERS, 0) if first else None,
            last if last < version.characters else None,
        )


def _number(value: str | None) -> int:
    return int(value[:12]) if value and value.isdecimal() else 0
