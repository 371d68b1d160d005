"""One message as its file gives it, and the record in which it is kept once the file is split."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.cleaning.characters import normalise_characters
from stylolib.reading.cleaning.typography import unify_typography
from stylolib.reading.formats.plain import unescaped
from stylolib.reading.messages.dates import Date
from stylolib.reading.reading import Cut, Reading

# A header with this key is a message's, whose name says nothing of its author or work.
MESSAGE = "message:"
LONGEST_FIELD = 1000

_RECORD = b'{"stylosite message": 1, '
# Most messages are such that cleaning would change nothing.
_PLAIN = re.compile(r"(?:[a-zA-Z0-9]++(?:'[a-z]++|[.,]|[!?]++)?+(?: (?=[a-zA-Z0-9])|\Z))*+")
_LINE_BREAK = re.compile(r" ?\n ?")
_BLANK_LINES = re.compile(r"\n\n\n+")


@dataclass(slots=True)
class Message:
    """`body` is as typed, but with Unix line ends. `day` and `thread` say which messages are one work."""

    body: str
    id: str = ""
    sender: str = ""
    address: str = ""
    day: str = ""
    thread: str = ""
    language: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    cuts: list[Cut] = field(default_factory=list)
    # Its own id and those of the messages that it answers.
    links: Sequence[str] = ()

    def date(self, date: Date) -> None:
        if date.shown:
            self.fields["date"], self.day = date


class Column(NamedTuple):
    heading: str
    role: str
    example: str


@dataclass
class MessageFile:
    """Only a sheet or JSON has `columns`. A file that `is_single` is one message, which takes its name."""

    messages: list[Message]
    notices: list[str] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)
    is_mail: bool = False
    is_single: bool = False


def unix_lines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def record(message: Message, header: Mapping[str, str]) -> bytes:
    cuts = [[cut.start, cut.end, cut.reason] for cut in sorted(message.cuts)]
    rest = json.dumps({"header": header, "cuts": cuts, "body": message.body}, ensure_ascii=False)
    return _RECORD + rest[1:].encode(errors="ignore")


def is_record(data: bytes) -> bool:
    return data.startswith(_RECORD)


def read_record(data: bytes) -> Reading:
    """None of a book's cleaning applies: a line in capitals or a number alone is the writer's own."""
    try:
        kept = json.loads(data)
        body, cuts = kept["body"], [Cut(start, end, f"{reason:s}") for start, end, reason in kept["cuts"]]
        header = {name: f"{value:s}" for name, value in kept["header"].items()} | {MESSAGE: ""}
        limits.check_length(len(body))
        source, position, moved = "", 0, []
        for cut in [*cuts, Cut(len(body), len(body), "")]:
            source += _cleaned(body[position : cut.start])
            start, position = len(source), cut.end
            source += _cleaned(body[cut.start : cut.end])
            if source[start:].strip():
                moved.append(Cut(start, len(source), cut.reason))
    except Refusal:
        raise
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Refusal("This message's record is damaged: import the file that held it again.") from error
    return Reading(source, tuple(moved), header, as_typed=body, is_message=True)


def _cleaned(piece: str) -> str:
    if piece == "\n\n" or _PLAIN.fullmatch(piece):
        return piece
    piece = unify_typography(unescaped(normalise_characters(piece)))
    return _BLANK_LINES.sub("\n\n", _LINE_BREAK.sub("\n", piece)) if "\n" in piece else piece
