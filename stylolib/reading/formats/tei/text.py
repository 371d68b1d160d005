"""TEI as running text: the last state of the author's text, in the editor's reading and the printed spelling."""

import re

from stylolib.reading.divisions import word_for
from stylolib.reading.formats.markup import Attributes, one_line
from stylolib.reading.formats.tei.alternatives import Alternatives
from stylolib.reading.formats.tei.header import Header
from stylolib.reading.formats.writer import BLOCK, HIDDEN, INLINE, LINE, NOTE, SPACE, Role, Writer, unread
from stylolib.reading.outline import MARKED
from stylolib.reading.reading import HEADING, SPEAKER, STAGE_DIRECTION
from stylolib.text.structure import BROKEN_OFF, REGULAR_FORM, SPEECH
from stylolib.text.structure import LINE as VERSE_LINE

_DELETED, _VARIANTS = "deleted words", "variant readings"
_ROLES = {
    **dict.fromkeys(("p", "ab", "div", "lg", "sp", "text", "list", "table", "opener", "closer", "u"), BLOCK),
    **dict.fromkeys(("postscript", "address"), BLOCK),
    **dict.fromkeys(("l", "item", "row", "salute", "signed", "dateline", "addrLine"), LINE),
    **dict.fromkeys(("s", "cell", "label", "space", "pause", "cit"), SPACE),
    **dict.fromkeys(("teiHeader", "standOff", "facsimile", "desc", "figDesc", "index", "fs"), HIDDEN),
    **dict.fromkeys(("interpGrp", "interp", "spanGrp", "certainty", "respons", "precision"), HIDDEN),
    **dict.fromkeys(("gap", "metamark", "am", "wit", "witDetail", "listWit", "binaryObject"), HIDDEN),
    **dict.fromkeys(("del", "surplus"), unread(_DELETED)),
    **dict.fromkeys(("front", "titlePage", "docTitle", "docImprint"), Role("\n\n", "Front matter")),
    **dict.fromkeys(("byline", "docAuthor"), Role("\n\n", "Byline")),
    **dict.fromkeys(("back", "trailer"), Role("\n\n", "Closing matter")),
    **dict.fromkeys(("head", "argument"), Role("\n\n", HEADING)),
    "listApp": unread(_VARIANTS),
    "fw": unread("running heads and catchwords"),
    "rt": unread("ruby readings"),
    "formula": unread("formulas"),
    "sourceDoc": unread("the transcription in <sourceDoc>"),
    "listBibl": Role("\n\n", "Citation"),
    "epigraph": Role("\n\n", "Epigraph"),
    "castList": Role("\n\n", "List of characters"),
    "speaker": Role("\n", SPEAKER),
    "stage": Role(" ", STAGE_DIRECTION),
    "note": NOTE,
    "figure": Role(" ", "Illustration note"),
}
_DIVISION = re.compile(r"div\d?")
_OUTSIDE_DIVISIONS = {
    "notes": "Note",
    "titlepage": "Front matter",
    "liminal": "Front matter",
    "contents": "Contents",
    "apparatus": "Note",
    "commentary": "Note",
    "bibliography": "Citation",
}
_OUTER_MATTER = frozenset(("front", "back"))
_LONGEST_NAME, _MOST_VOICES = 100, 3
_BREAKS = frozenset(("lb", "pb", "cb", "gb"))
# These hold only elements, so white space in them is the file's layout.
_WITHOUT_TEXT = frozenset(("choice", "app", "rdgGrp", "subst"))
_HOLDS_BLOCKS = re.compile(r"div\d?|body|text|sp|lg")
# TEI P4 gives the editor's reading of an element's content in an attribute.
_EDITED_AS = {"sic": "corr", "abbr": "expan"}
_REGULARISED_BY_ATTRIBUTE = frozenset(("w", "pc", "orig"))


class TeiText(Writer):
    def __init__(self) -> None:
        super().__init__()
        self.spans = []
        self._headers: list[Header] = []
        self._own_headers: list[Header] = []  # of texts, as against corpora
        self._header_depth = 0
        self._number = 0
        self._alternatives = Alternatives("")
        self._deleted_until = 0
        self._deletion_depth = 0

    def read(self, markup: str) -> None:
        self._alternatives = Alternatives(markup)
        self.parse_xml(markup)
        # A corpus's header stands in for what its text's own leaves unsaid.
        is_one_text = len(self._own_headers) <= 1
        nearest = self._headers[::-1] if is_one_text else self._headers[:1]
        authors = (
            [name for header in self._own_headers for name in header.authors],
            *(h.authors for h in nearest),
        )
        self.authors = next(filter(None, authors), [])
        self.header["title"] = next((header.title for header in nearest if header.title), "")
        self.header.setdefault(
            "language", next((header.language for header in nearest if header.language), "")
        )

    def role(self, name: str, attributes: Attributes) -> Role:
        self._number += 1
        if self._number == self._deleted_until:
            self._deletion_depth = len(self.path)
        if self._header_depth:
            self._headers[-1].enter(self.path[self._header_depth :], attributes)
        elif name == "teiHeader":
            self._header_depth = len(self.path)
            self._headers.append(Header())
            if self.path[-2:-1] != ["teiCorpus"]:
                self._own_headers.append(self._headers[-1])
        elif "lang" in attributes and self._is_outermost(name):
            self.header["language"] = one_line(attributes["lang"])
        role = HIDDEN if self.hidden else self._role_in_text(name, attributes)
        if not role.hidden and not role.cut:
            self._mark(name, attributes)
            if regular := self._alternatives.regular.get(self._number):
                self.regularise(*regular)
            elif name in _REGULARISED_BY_ATTRIBUTE and (
                form := attributes.get("reg") or attributes.get("norm")
            ):
                self.regularise(one_line(form), {})
        return role

    def regularise(self, form: str, token: Attributes) -> None:
        """The element that has just begun has this regular form, which the file may give as a `token`."""
        self.begin_span(REGULAR_FORM, title=form)

    def _mark(self, name: str, attributes: Attributes) -> None:
        if name == "l":
            self.begin_span(VERSE_LINE, BROKEN_OFF if attributes.get("part") in ("I", "M") else "")
        elif name in ("sp", "u", "said", "q"):
            ids = [who.lstrip("#") for who in attributes.get("who", "").split()[: _MOST_VOICES + 1]]
            names = [next((h.people[who] for h in self._headers if h.people.get(who)), who) for who in ids]
            speaker = " and ".join(names) if len(names) <= _MOST_VOICES else "Several"
            self.begin_span(SPEECH, one_line(speaker)[:_LONGEST_NAME])
        elif name == "lg" and self._is_poem(attributes):
            self.begin_span(MARKED, "poem", attributes.get("n", ""))
        elif _DIVISION.fullmatch(name) and _OUTER_MATTER.isdisjoint(self.path):
            self.begin_span(MARKED, attributes.get("type", ""), attributes.get("n", ""))

    def _is_poem(self, attributes: Attributes) -> bool:
        """As against a stanza, or a song in a speech."""
        return word_for(attributes.get("type", "")) == "Poem" and {"sp", "lg"}.isdisjoint(self.path[:-1])

    def _is_outermost(self, name: str) -> bool:
        return (name in ("TEI", "TEI.2", "text") and self.path.count("text") <= 1) or len(self.path) == 1

    def _role_in_text(self, name: str, attributes: Attributes) -> Role:
        parent = self.path[-2] if len(self.path) > 1 else ""
        if self._number in self._alternatives.rejected:
            return HIDDEN if parent == "choice" else unread(_VARIANTS)
        if name in _BREAKS or (name == "milestone" and "break" in attributes):
            return self._break(name, attributes)
        if edited := attributes.get(_EDITED_AS.get(name, "")):
            self.text(edited)
            return HIDDEN
        if name == "delSpan":
            until = self._alternatives.deleted_until.get(self._number, 0)
            if until > self._deleted_until:
                self._deleted_until, self._deletion_depth = until, 0
        elif name == "del" and parent == "restore":
            return INLINE
        elif name == "app" and (
            "from" in attributes or not all(h.has_parallel_apparatus for h in self._headers)
        ):
            return unread(_VARIANTS)  # it points at words that stand in the text already
        elif name == "bibl" and (parent in ("cit", "quote") or _HOLDS_BLOCKS.fullmatch(parent)):
            return Role(" ", "Citation")
        elif name in ("quote", "q", "said") and _HOLDS_BLOCKS.fullmatch(parent):
            return LINE if parent in ("sp", "lg") else BLOCK
        elif name == "ref" and attributes.get("type", "").lower() in ("noteanchor", "note", "footnote"):
            return Role(cut="Note marker")
        elif _DIVISION.fullmatch(name):
            return Role("\n\n", _OUTSIDE_DIVISIONS.get(attributes.get("type", "").lower(), ""))
        return _ROLES.get(name, INLINE)

    def _break(self, name: str, attributes: Attributes) -> Role:
        stated = attributes.get("break")
        if stated == "yes":
            return SPACE
        inside_word = stated == "no" or attributes.get("type", "").lower() in ("inword", "worddiv")
        self.end_printed_line(inside_word=inside_word)
        return SPACE if name == "lb" and not inside_word else INLINE

    def leave(self, name: str) -> None:
        depth = len(self.path) + 1
        if depth == self._header_depth:
            self._header_depth = 0
        if depth == self._deletion_depth:
            self._deleted_until = self._deletion_depth = 0
        super().leave(name)

    def data(self, text: str) -> None:
        if self._header_depth:
            self._headers[-1].data(self.path[self._header_depth :], text)
        elif self.hidden:
            super().data(text)
        elif (self.path and self.path[-1] not in _WITHOUT_TEXT) or not text.isspace():
            self.text(text)

    def text(self, text: str) -> None:
        if self._deleted_until:
            self.pass_over(text, _DELETED)
        else:
            self.add_text(text)

    def add_text(self, text: str) -> None:
        super().data(text)
