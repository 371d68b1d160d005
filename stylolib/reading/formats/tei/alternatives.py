"""A first pass over a TEI file, which settles what only later elements can: which alternative is read."""

import re
from dataclasses import dataclass, field

from stylolib.reading.formats.markup import Attributes, Handler, one_line

_NEEDED = re.compile(r"<(?:\w+:)?(?:choice|app|delSpan)\b")
# Of the alternatives in a <choice>, the editor's is read. A regular spelling is only kept beside the printed one.
_RANKS = {
    **dict.fromkeys(("corr", "expan", "ex", "lem"), 0),
    "reg": 3,
    **dict.fromkeys(("sic", "abbr", "am"), 4),
}
_BASE_WITNESS, _ORDINARY = 1, 2
_NO_PART_OF_A_FORM = frozenset(("note", "del", "fw", "ana"))


@dataclass(order=True)
class _Branch:
    rank: int
    number: int
    text: list[str] = field(default_factory=list)
    token: Attributes = field(default_factory=dict)  # those of its first <w>


@dataclass
class _Fork:
    depth: int
    branches: list[_Branch] = field(default_factory=list)


class Alternatives(Handler):
    """Elements go by their number in the document, from 1."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.rejected: set[int] = set()
        self.regular: dict[int, tuple[str, Attributes]] = {}  # the <reg> of an element that is read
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
            self._forks[-1].branches.append(_Branch(self._rank(name, attributes), self._number))
        if name == "w" and (branch := self._branch()) and not branch.token:
            branch.token = attributes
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
            if not self._witness and not any(own.rank == 0 for own in self._forks[-1].branches):
                self._witness = witnesses[0]
            return _BASE_WITNESS if self._witness in witnesses else _ORDINARY
        return _RANKS.get(name, _ORDINARY)

    def leave(self, name: str) -> None:
        ends_fork = self._forks and self._forks[-1].depth == len(self.path) + 1
        if ends_fork and (branches := self._forks.pop().branches):
            self._settle(*sorted(branches))

    def _settle(self, read: _Branch, *others: _Branch) -> None:
        self.rejected.update(own.number for own in others)
        regular = next((own for own in others if own.rank == _RANKS["reg"]), None)
        if regular and (form := one_line("".join(regular.text))):
            self.regular[read.number] = form, regular.token
        if outer := self._branch():
            outer.text += (regular or read).text

    def data(self, text: str) -> None:
        inside = self.path[self._forks[-1].depth :] if self._forks else []
        if inside and _NO_PART_OF_A_FORM.isdisjoint(inside) and (branch := self._branch()):
            branch.text.append(text)

    def _branch(self) -> _Branch | None:
        return self._forks[-1].branches[-1] if self._forks and self._forks[-1].branches else None
