"""Telegram Desktop's exports of a chat or of an account, in JSON or HTML."""

import re
from typing import Any

from stylolib.reading import limits
from stylolib.reading.formats.grids import cell_text
from stylolib.reading.formats.markup import Attributes, Handler
from stylolib.reading.messages.chats import chat_file
from stylolib.reading.messages.message import Message, MessageFile, unix_lines
from stylolib.reading.messages.quotations import FORWARDED, QUOTED
from stylolib.reading.reading import Cut

NO_NAME = "Deleted Account"


def chats_in(export: Any) -> list[dict[str, Any]]:
    """None, if this JSON is not Telegram's."""
    if not isinstance(export, dict):
        return []
    lists = [own.get("list") for name in ("chats", "left_chats") if isinstance(own := export.get(name), dict)]
    chats = [chat for own in lists if isinstance(own, list) for chat in own] or [export]
    return [chat for chat in chats if isinstance(chat, dict) and _are_entries(chat.get("messages"))]


def _are_entries(entries: Any) -> bool:
    return (
        isinstance(entries, list)
        and all(isinstance(entry, dict) and "type" in entry and "date" in entry for entry in entries)
        and any("from_id" in entry or "actor_id" in entry or "text_entities" in entry for entry in entries)
    )


def read_chats(chats: list[dict[str, Any]]) -> MessageFile:
    limits.check_messages(sum(len(chat["messages"]) for chat in chats))
    read = [(cell_text(chat.get("name")), list(map(_message, chat["messages"]))) for chat in chats]
    return chat_file(read, [cell_text(entry["date"]) for chat in chats for entry in chat["messages"]])


def _message(entry: dict[str, Any]) -> Message:
    text = entry.get("text") if entry["type"] == "message" else ""
    body, cuts = "", []
    for piece in text if isinstance(text, list) else [text or ""]:
        start = len(body)
        body += unix_lines(str(piece.get("text", "") if isinstance(piece, dict) else piece))
        if isinstance(piece, dict) and piece.get("type") == "blockquote":
            cuts.append(Cut(start, len(body), QUOTED))
    if "forwarded_from" in entry or "via_bot" in entry:
        cuts = [Cut(0, len(body), FORWARDED)]
    # A channel's posts may be signed by whoever wrote them.
    signed = cell_text(entry.get("author"))
    sender, address = (
        signed or cell_text(entry.get("from")),
        "" if signed else cell_text(entry.get("from_id")),
    )
    return Message(body, cell_text(entry.get("id")), sender or NO_NAME, address, cuts=cuts)


class _Page(Handler):
    """A message that follows another by the same sender does not name the sender again."""

    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.messages: list[Message] = []
        self.dates: list[str] = []
        self._classes: list[str] = []
        self._sender = ""
        self._is_forward = False
        self._pieces: list[str] = []
        self._quoted: list[tuple[int, int]] = []

    def enter(self, name: str, attributes: Attributes) -> None:
        own = attributes.get("class", "")
        self._classes.append(own)
        if own.startswith("message "):
            limits.check_messages(len(self.messages) + 1)
            self.messages.append(Message("", attributes.get("id", "").removeprefix("message")))
            self.dates.append("")
            self._is_forward = False
        elif own == "forwarded body":
            self._is_forward = True
        elif own == "pull_right date details" and self.dates:
            # Always with the day first.
            self.dates[-1] = re.sub(r"(\d\d)\.(\d\d)\.(\d{4})", r"\3-\2-\1", attributes.get("title", ""))
        elif own in ("text", "text bold", "from_name"):
            self._pieces, self._quoted = [], []
        elif name == "br":
            self._pieces.append("\n")
        elif name == "blockquote":
            self._quoted.append((sum(map(len, self._pieces)), 0))

    def data(self, text: str) -> None:
        if "details" not in self._classes[-1:]:
            self._pieces.append(text)

    def leave(self, name: str) -> None:
        own = self._classes.pop()
        if name == "blockquote" and self._quoted:
            self._quoted[-1] = self._quoted[-1][0], sum(map(len, self._pieces))
        elif own == "text bold" and not self.messages:
            self.title = cell_text("".join(self._pieces))
        elif own == "from_name" and not self._is_forward:
            self._sender, via, _ = cell_text("".join(self._pieces)).partition(" via @")
            self._is_forward = bool(via)
        elif own == "text" and self.messages:
            self._set_body(self.messages[-1], "".join(self._pieces))

    def _set_body(self, message: Message, text: str) -> None:
        margin = len(text) - len(text.lstrip())
        message.body, message.sender = text.strip(), self._sender or NO_NAME
        quoted = [
            Cut(max(start - margin, 0), end - margin, QUOTED) for start, end in self._quoted if end > margin
        ]
        message.cuts = [Cut(0, len(message.body), FORWARDED)] if self._is_forward else quoted


def read_page(markup: str) -> MessageFile:
    page = _Page()
    page.parse_html(markup)
    return chat_file([(page.title, page.messages)], page.dates)
