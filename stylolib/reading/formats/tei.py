"""TEI, as running text or with an element for each token. Other XML is read as its text alone."""

import re

from stylolib.reading.cleaning.cuts import HEADING
from stylolib.reading.cleaning.wrapping import BREAK_HYPHEN
from stylolib.reading.formats.markup import Attributes, one_line
from stylolib.reading.formats.writer import BLOCK, HIDDEN, INLINE, LINE, SPACE, Role, Writer, stated
from stylolib.reading.reading import Cut, Reading, disjoint

_ROLES = {
    **dict.fromkeys(("p", "ab", "div", "lg", "sp", "text", "list", "table", "opener", "closer", "u"), BLOCK),
    **dict.fromkeys(("l", "item", "row", "salute", "signed", "dateline"), LINE),
    **dict.fromkeys(("s", "cell"), SPACE),
    **dict.fromkeys(("teiHeader", "standOff", "facsimile", "sourceDoc", "fw", "del", "rdg", "desc"), HIDDEN),
    **dict.fromkeys(("figDesc", "index", "interpGrp", "spanGrp", "fs"), HIDDEN),
    "front": Role("\n\n", "Front matter"),
    "back": Role("\n\n", "Closing matter"),
    "trailer": Role("\n\n", "Closing matter"),
    "head": Role("\n\n", HEADING),
    "argument": Role("\n\n", HEADING),
    "epigraph": Role("\n\n", "Epigraph"),
    "castList": Role("\n\n", "List of characters"),
    "speaker": Role("\n", "Speaker"),
    "stage": Role(" ", "Stage direction"),
    "note": Role(cut="Note"),
    "figure": Role(" ", "Illustration note"),
}
# Of the alternatives in a <choice>, the editor's is read, since spelling is often the printer's.
_UNCHOSEN = ("sic", "orig", "abbr")
_OUTSIDE_DIVISIONS = {
    "notes": "Note",
    "titlepage": "Front matter",
    "liminal": "Front matter",
    "contents": "Contents",
}
_AUTHOR_ASIDES = re.compile(r" ?(?:\([^()]*\)|\[[^\[\]]*\])\.?")
_HYPHEN_AT_BREAK = re.compile(r"[-¬⸗](?<=[^\W\d].)\s*+<lb\b[^<>]*+>\s*+(?=\w)")
_TOKEN_ELEMENT = re.compile(r"<(?:\w+:)?w[ >]")
_TOKEN_ELEMENTS = ("w", "pc", "c")


class _Tei(Writer):
    def __init__(self) -> None:
        super().__init__()
        self._stated: dict[str, list[str]] = {}
        self._field: list[str] | None = None
        self._joining = False

    def role(self, name: str, attributes: Attributes) -> Role:
        if len(self.path) <= 2 and "lang" in attributes:
            self.header["language"] = one_line(attributes["lang"])
        if "teiHeader" in self.path[:4]:
            self._note_header(name, attributes)
            return HIDDEN
        if name in _UNCHOSEN and self.path[-2:-1] == ["choice"]:
            return HIDDEN
        if name in ("lb", "pb", "cb") and not self.hidden:
            if attributes.get("break") == "no":
                self._gap, self._joining = "", True
            elif name == "lb":
                return SPACE
        if re.fullmatch(r"div\d?", name):
            return Role("\n\n", _OUTSIDE_DIVISIONS.get(attributes.get("type", "").lower(), ""))
        return _ROLES.get(name, INLINE)

    def _note_header(self, name: str, attributes: Attributes) -> None:
        if name == "language" and "ident" in attributes:
            self.header.setdefault("language", one_line(attributes["ident"]))
        elif self.path[-2:-1] == ["titleStmt"]:
            is_first = name in ("title", "author") and name not in self._stated
            self._field = self._stated.setdefault(name, []) if is_first else None
        elif self._field is not None and name in ("forename", "surname"):
            self._field.append(" ")

    def data(self, text: str) -> None:
        if self.hidden:
            if self._field is not None and "titleStmt" in self.path[:6] and self.path[-1] != "idno":
                self._field.append(text)
        elif self.path[-1:] != ["choice"]:
            if self._joining:
                text = text.lstrip()
                self._joining = not text
            super().data(text)

    def read(self, markup: str) -> None:
        self.parse_xml(markup)
        author, title = (one_line("".join(self._stated.get(name, []))[:500]) for name in ("author", "title"))
        self.header |= {"author": _AUTHOR_ASIDES.sub("", author), "title": title.partition(" : ")[0]}


class _TaggedTei(_Tei):
    def __init__(self) -> None:
        from stylolib.reading.layers import LayerBuilder

        super().__init__()
        self.layer = LayerBuilder()
        self.cuts: list[Cut] = []
        self.untagged = 0
        self._token: Attributes = {}
        self._token_depth = 0
        self._form: list[str] = []

    def role(self, name: str, attributes: Attributes) -> Role:
        if name in _TOKEN_ELEMENTS and not self._token_depth and not self.hidden:
            self._token, self._token_depth, self._form = attributes, len(self.path), []
        return super().role(name, attributes)

    def data(self, text: str) -> None:
        if self.hidden:
            super().data(text)
        elif self._token_depth:
            self._form.append(text)
        else:
            for form in re.findall(r"\w+|\S", text):
                self.untagged += form.isalpha()
                self.layer.add(form)

    def leave(self, name: str) -> None:
        if self._token_depth == len(self.path) + 1:
            self._token_depth = 0
            self._add_token(self._token)
        elif name in ("s", "p", "head", "sp", "speaker", "lg"):
            self.layer.end_sentence()
        super().leave(name)

    def _add_token(self, token: Attributes) -> None:
        join, pos = token.get("join"), token.get("pos", "")
        if join in ("left", "both"):
            self.layer.part("")
        tag = token.get("xpos") or pos or token.get("ana", "").lstrip("#") or token.get("type", "")
        # Some taggers leave their doubts in the lemma, as in "begin|beginning".
        self.layer.add("".join(self._form), token.get("lemma", "").partition("|")[0], tag, pos)
        if join in ("right", "both"):
            self.layer.part("")

    def part(self, gap: str) -> None:
        if "\n" in gap:
            self.layer.part(gap)

    def mark(self, reason: str | None) -> None:
        opened = Cut(self.layer.length, 0, reason) if reason else self.cuts.pop()
        self.cuts.append(Cut(opened.start, self.layer.length, opened.reason))


class _AnyXml(Writer):
    """With no schema to go by, every element is a block but those with the usual names for emphasis."""

    def role(self, name: str, attributes: Attributes) -> Role:
        if name.lower() in ("head", "header", "meta", "metadata", "info", "teiheader"):
            return HIDDEN
        return INLINE if name in ("i", "b", "u", "em", "hi", "emph", "emphasis", "span", "a") else BLOCK


def read_tei(markup: str) -> Reading:
    if _TOKEN_ELEMENT.search(markup):
        tagged = _TaggedTei()
        tagged.read(markup)
        source, tokens = tagged.layer.finish()
        # An edition may mark a few words only, and has then no tokens of its own.
        if tagged.untagged < len(tokens) / 10:
            return Reading(source, disjoint(tagged.cuts), stated(tagged.header), tokens)
    document = _Tei()
    document.read(_HYPHEN_AT_BREAK.sub(BREAK_HYPHEN, markup))
    return document.reading()


def read_xml(markup: str) -> Reading:
    document = _AnyXml()
    document.parse_xml(markup)
    return document.reading()
