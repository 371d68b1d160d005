"""A message in HTML, as a mail program would write it in plain text."""

import re

from stylolib.reading.formats.markup import Attributes, Handler

_BLOCKS = frozenset(("div", "p", "li", "tr", "pre", "blockquote", "hr", "h1", "h2", "h3", "h4", "h5", "h6"))
_UNSEEN = frozenset(("head", "style", "script", "title"))
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")


class _Body(Handler):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._line: list[str] = []
        self._depths = dict.fromkeys(("blockquote", "pre", "unseen"), 0)
        self._kinds: list[str] = []

    def enter(self, name: str, attributes: Attributes) -> None:
        if name in _BLOCKS or name == "br":
            self.end_line(always=name == "br")
        elif name == "td":
            self.data(" ")
        is_unseen = name in _UNSEEN or "display:none" in attributes.get("style", "").replace(" ", "")
        self._kinds.append("unseen" if is_unseen else name)
        if self._kinds[-1] in self._depths:
            self._depths[self._kinds[-1]] += 1
        if attributes.get("class") == "gmail_signature" or attributes.get("id") == "Signature":
            self.end_line()
            self.lines += [] if self._depths["blockquote"] or self.lines[-1:] == ["-- "] else ["-- "]

    def leave(self, name: str) -> None:
        if name in _BLOCKS:
            self.end_line()
        if (kind := self._kinds.pop()) in self._depths:
            self._depths[kind] -= 1

    def data(self, text: str) -> None:
        if self._depths["unseen"]:
            return
        first, *others = text.split("\n") if self._depths["pre"] else [_WHITE_SPACE.sub(" ", text)]
        self._line.append(first)
        for line in others:
            self.end_line(always=True)
            self._line.append(line)

    def end_line(self, *, always: bool = False) -> None:
        # Programs write a run of typed spaces as non-breaking ones.
        line, self._line = "".join(self._line).strip(" "), []
        if line or always:
            line = "-- " if line == "--" and always else line.replace("\xa0", " ") if line != "\xa0" else ""
            self.lines.append(f"> {line}" if self._depths["blockquote"] else line)


def as_plain_text(markup: str) -> str:
    body = _Body()
    if markup.strip():
        body.parse_html(markup)
    body.end_line()
    return "\n".join(body.lines)
