"""A first pass over a TEI file, which settles what only later elements can: which alternative is read."""

import re
from dataclasses import dataclass, field

from stylolib.reading.formats.markup import Attributes, Handler

_NEEDED = re.compile(r"<(?:\w+:)?(?:choice|app|delSpan)\b")
# Of the alternatives in a <choice>, the editor's is read, since spelling is often the printer's.
_RANKS = {
    **dict.fromkeys(("corr", "reg", "expan", "ex", "lem"), 0),
    **dict.fromkeys(("sic", "orig", "abbr", "am"), 3),
}
_BASE_WITNESS, _ORDINARY = 1, 2


@dataclass
class _Fork:
    depth: int
    branches: list[tuple[int, int]] = field(default_factory=list)  # rank and number


class Alternatives(Handler):
    """Elements go by their number in the document, from 1."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.rejected: set[int] = set()
        self.deleted_until: dict[int, int] = {}  # from each <delSpan> to the element at which it ends
        self._number = 0
        self._forks: list[_Fork] = []
        self._open_spans: dict[str, list[int]] = {}
        self._witness = ""
        if _NEEDED.search(markup):
            self.parse_xml(markup)

    def enter(self, name: str, attributes: Attributes) -> None:
        self._number += 1
        parent = self.path[-2] if len(self.path) > 1 else ""
        if self._forks and (parent == "choice" or (name in ("lem", "rdg") and parent in ("app", "rdgGrp"))):
            self._forks[-1].branches.append((self._rank(name, attributes), self._number))
        if name in ("choice", "app"):
            self._forks.append(_Fork(len(self.path)))
        elif name == "delSpan":
            end = (attributes.get("spanTo") or attributes.get("to", "")).lstrip("#")
            self._open_spans.setdefault(end, []).append(self._number)
        if "id" in attributes:
            self.deleted_until |= dict.fromkeys(self._open_spans.pop(attributes["id"], ()), self._number)

    def _rank(self, name: str, attributes: Attributes) -> int:
        """Without a lemma, the witness that is named first is followed throughout."""
        if name == "rdg" and (witnesses := attributes.get("wit", "").split()):
            if not self._witness and not any(rank == 0 for rank, _ in self._forks[-1].branches):
                self._witness = witnesses[0]
            return _BASE_WITNESS if self._witness in witnesses else _ORDINARY
        return _RANKS.get(name, _ORDINARY)

    def leave(self, name: str) -> None:
        if self._forks and self._forks[-1].depth == len(self.path) + 1:
            self.rejected.update(number for _, number in sorted(self._forks.pop().branches)[1:])
