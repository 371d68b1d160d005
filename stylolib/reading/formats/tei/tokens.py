"""TEI with an element for each token."""

import re

from stylolib.reading.cleaning.wrapping import HYPHENS
from stylolib.reading.formats.markup import Attributes
from stylolib.reading.formats.tei.text import TeiText
from stylolib.reading.formats.writer import Role
from stylolib.reading.layers import LayerBuilder
from stylolib.reading.reading import Cut
from stylolib.text.structure import REGULAR_FORM, Span

_TOKEN_ELEMENTS = ("w", "pc", "c")


class TeiTokens(TeiText):
    def __init__(self) -> None:
        super().__init__()
        self.layer = LayerBuilder()
        self.cuts: list[Cut] = []
        self.untagged = 0
        self._token: dict[str, str] = {}
        self._token_depth = 0
        self._form = ""
        self._is_broken = False
        self._analysis = ""  # TXM gives a token's lemma and tag as elements
        self._awaits_rest = False
        self._regular: list[tuple[int, int, str]] = []  # places in the token's form, and what stands for them
        self._regular_depth = 0
        self._of_regular_token: Attributes = {}

    def role(self, name: str, attributes: Attributes) -> Role:
        if name in _TOKEN_ELEMENTS and not self._token_depth and not self.hidden:
            if not (self._awaits_rest and (name != "w" or attributes.get("part") in ("M", "F"))):
                self._add_token()
                self._token, self._of_regular_token = {**self._of_regular_token, **attributes}, {}
            self._token_depth = len(self.path)
            if name == "w":
                self._awaits_rest = attributes.get("part") in ("I", "M")
        elif name == "ana":
            kind = attributes.get("type", "").lower()
            self._analysis = "lemma" if "lem" in kind else "pos" if "pos" in kind else ""
            if self._analysis in self._token:
                self._analysis = ""
        return super().role(name, attributes)

    def regularise(self, form: str, token: Attributes) -> None:
        if not self._token_depth:
            self._of_regular_token = token
            super().regularise(form, token)
        elif not self._regular_depth:
            # The token has no place in the text until it ends.
            self._regular.append((len(self._form), len(self._form), form))
            self._regular_depth = len(self.path)

    def add_text(self, text: str) -> None:
        if not self._token_depth:
            for form in re.findall(r"\w+|\S", text):
                self._add_token()
                self.untagged += form.isalpha()
                self.layer.add(form)
        elif self.path[-1] == "ana":
            if self._analysis:
                self._token[self._analysis] = self._token.get(self._analysis, "") + text.strip()
        elif self.path[-1] != "note":
            self._form += text.lstrip() if self._is_broken else text
            self._is_broken &= text.isspace()

    def end_printed_line(self, *, inside_word: bool = False) -> None:
        if not self.hidden and self._form:
            self._form, self._is_broken = self._form.rstrip().rstrip(HYPHENS) or self._form, True

    def leave(self, name: str) -> None:
        if self._regular_depth == len(self.path) + 1:
            start, _, form = self._regular.pop()
            self._regular.append((start, len(self._form), form))
            self._regular_depth = 0
        elif name == "choice":
            self._of_regular_token = {}
        if self._token_depth == len(self.path) + 1:
            self._token_depth = 0
            if not self._awaits_rest:
                self._add_token()
        elif name in ("s", "p", "head", "sp", "speaker", "lg", "body", "text") and not self.hidden:
            self._add_token()
            self.layer.end_sentence()
        super().leave(name)

    def _add_token(self) -> None:
        token, form, start = self._token, self._form, self.layer.length
        regular, self._regular, self._regular_depth = self._regular, [], 0
        self._form, self._awaits_rest, self._is_broken = "", False, False
        if not form:
            return
        join, pos = token.get("join"), token.get("pos", "")
        if join in ("left", "both"):
            self.layer.part("")
        tag = token.get("xpos") or pos or token.get("ana", "").lstrip("#") or token.get("type", "")
        # Some taggers leave their doubts in the lemma, as in "begin|beginning".
        self.layer.add(form, token.get("lemma", "").strip("|").partition("|")[0], tag, pos)
        if regular and self.spans is not None:
            for first, stop, own in reversed(regular):
                form = form[:first] + own + form[stop:]
            self.spans.append(Span(start, self.layer.length, REGULAR_FORM, title=form.strip()))
        if join in ("right", "both"):
            self.layer.part("")

    def position(self) -> int:
        return self.layer.length

    def part(self, gap: str) -> None:
        if "\n" in gap:
            self.layer.part(gap)

    def mark(self, reason: str | None) -> None:
        opened = Cut(self.layer.length, 0, reason) if reason else self.cuts.pop()
        self.cuts.append(Cut(opened.start, self.layer.length, opened.reason))
