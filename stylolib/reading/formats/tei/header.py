"""What a <teiHeader> says of its text."""

import re

from stylolib.reading.formats.markup import Attributes, one_line

_ASIDES = re.compile(r" ?(?:\([^()]*\)|\[[^\[\]]*\])\.?")
_NOT_AUTHORS = re.compile(r"transl|trl|edit|edt|illustr|compos", re.IGNORECASE)
_NAMES = frozenset(("persName", "name"))
_NOT_OF_A_NAME = frozenset(("idno", "note", "email", "affiliation", "birth", "death"))


class Header:
    """It is given the elements of one header, with the path below <teiHeader>."""

    def __init__(self) -> None:
        self.has_parallel_apparatus = True
        self.people: dict[str, str] = {}  # the names of speakers, by their ids
        self._person = ""
        self._titles: list[list[str]] = []
        self._authors: list[list[str]] = []
        self._usage: dict[str, int] = {}
        self._field: list[str] | None = None
        self._is_named = False

    def enter(self, path: list[str], attributes: Attributes) -> None:
        name = path[-1]
        if name == "language" and (code := attributes.get("ident")):
            usage = attributes.get("usage", "").strip()
            self._usage[one_line(code)] = int(usage[:3]) if usage.isdecimal() else 0
        elif name in ("person", "personGrp"):
            self._person = attributes.get("id", "")
        elif name in _NAMES and self.people.get(self._person, "").strip():
            self._person = ""  # a second name
        elif name == "variantEncoding":
            self.has_parallel_apparatus = attributes.get("method") != "location-referenced"
        elif path[-2:-1] == ["titleStmt"]:
            self._field, self._is_named = None, False
            is_author = name == "author" and not _NOT_AUTHORS.search(attributes.get("role", ""))
            # A source's own title statement names the same people again.
            if (is_author or name == "title") and ("sourceDesc" not in path or not self._known(name)):
                self._field = []
                (self._authors if is_author else self._titles).append(self._field)
        elif self._field is not None and path[-2:] == ["author", "persName"]:
            # A second <persName> is another name of the same person.
            self._field, self._is_named = None if self._is_named else self._field, True
        elif self._field is not None and name in ("forename", "surname"):
            self._field.append(" ")

    def _known(self, name: str) -> bool:
        return bool(self._authors if name == "author" else self._titles)

    def data(self, path: list[str], text: str) -> None:
        if self._field is not None and "titleStmt" in path[:-1] and _NOT_OF_A_NAME.isdisjoint(path):
            self._field.append(text)
        elif self._person and "particDesc" in path and not _NAMES.isdisjoint(path):
            self.people[self._person] = f"{self.people.get(self._person, '')}{text}"[:200]

    @property
    def authors(self) -> list[str]:
        return [name for pieces in self._authors if (name := _ASIDES.sub("", _joined(pieces)))]

    @property
    def title(self) -> str:
        return _joined(self._titles[0]).partition(" : ")[0] if self._titles else ""

    @property
    def language(self) -> str:
        """The main one. Several without their shares leave it to be detected."""
        most = max(self._usage.values(), default=0)
        main = [code for code, usage in self._usage.items() if usage == most]
        return main[0] if len(main) == 1 else ""


def _joined(pieces: list[str]) -> str:
    return one_line("".join(pieces)[:500])
