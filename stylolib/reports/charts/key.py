"""How a chart names, colours and links the samples that it shows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from stylolib.reports.charts import palette
from stylolib.text.samples import Sample

QUESTIONED, UNSTATED = "(questioned)", "(not stated)"


class Key:
    """By default the groups are authors. None stands for a sample that belongs to no group."""

    def __init__(
        self,
        samples: Iterable[Sample],
        groups: Sequence[str | None] | None = None,
        *,
        title: str = "Author",
        apart: str = QUESTIONED,
    ) -> None:
        self.samples, self.title, self.apart = list(samples), title, apart
        groups = [sample.document.author for sample in self.samples] if groups is None else groups
        self.groups = [group or apart for group in groups]
        self.names = distinct([sample.document.title for sample in self.samples])

    def datum(self, row: int) -> dict[str, Any]:
        """The page opens the passage of a datum that has `document`."""
        sample = self.samples[row]
        stretch = {} if sample.is_whole else {"start": sample.start, "end": sample.end}
        questioned = {"questioned": True} if sample.document.author is None else {}
        named = {"text": self.names[row], "group": self.groups[row], "document": sample.document.id}
        return named | stretch | questioned

    def marks(self) -> dict[str, Any]:
        return palette.by_group("group", sorted(set(self.groups)), title=self.title, apart=self.apart)


def shortened(name: str, length: int) -> str:
    return name if len(name) <= length else f"{name[: length - 7]}…{name[-6:]}"


def short_names(names: Sequence[str], length: int) -> list[str]:
    """Names stay whole where shortening would make two alike."""
    short = Counter(shortened(name, length) for name in names)
    return [name if short[shortened(name, length)] > 1 else shortened(name, length) for name in names]


def distinct(names: Sequence[str]) -> list[str]:
    repeats, seen = Counter(names), Counter[str]()
    taken, result = set(names), []
    for name in names:
        numbered = name
        while repeats[name] > 1 and numbered in taken:
            seen[name] += 1
            numbered = f"{name}_{seen[name]}"
        taken.add(numbered)
        result.append(numbered)
    return result
