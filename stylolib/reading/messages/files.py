"""Which files hold messages, and which reader each needs."""

import re
from collections.abc import Collection
from typing import Literal

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.decoding import decode
from stylolib.reading.formats import grids, unsupported
from stylolib.reading.messages import whatsapp
from stylolib.reading.messages.columns import Choices
from stylolib.reading.messages.message import MessageFile, is_record, unix_lines

Format = Literal["sheet", "mail", "json", "whatsapp", "telegram"]

_OPENING = 20_000
_MAIL = re.compile(f"{unsupported.MAILBOX}|(?i:{unsupported.MAIL})")
_JSON = re.compile(r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_TELEGRAM = re.compile(r'<div class="history">\s*(?:<a [^>]*>[^<]*</a>\s*)?<div class="message ')


def format_of(name: str, data: bytes) -> Format | None:
    """A quick look at the file's name and opening. A sheet may yet prove to be metadata."""
    name = name.lower()
    if is_record(data) or not data or name.endswith((".mht", ".mhtml", ".ipynb", ".frequencies")):
        return None
    if name.endswith(grids.SUFFIXES):
        return "sheet"
    opening = unix_lines(_rough_text(data[:_OPENING])).lstrip()
    if name.endswith((".eml", ".mbox", ".mbx")) or _MAIL.match(opening):
        return "mail"
    if name.endswith((".json", ".jsonl", ".ndjson")) or _JSON.match(opening):
        return "json"
    if opening.startswith("<"):
        return "telegram" if _TELEGRAM.search(opening) else None
    return "whatsapp" if whatsapp.is_chat(name, opening) else None


def _rough_text(data: bytes) -> str:
    return data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "ignore")


def read_messages(name: str, data: bytes, texts: Collection[str], choices: Choices) -> MessageFile | None:
    """None for a sheet that holds no messages, and so may describe the `texts`."""
    from stylolib.reading.messages import json_files, mail, sheets, telegram

    limits.check_size(len(data))
    match format_of(name, data):
        case "mail":
            read = mail.read_mail(decode(data).encode() if b"\0" in data[:20] else data)
        case "json":
            read = json_files.read_json(name, _text(data), choices)
        case "whatsapp":
            read = whatsapp.read_chat(name, _text(data))
        case "telegram":
            read = telegram.read_page(_text(data))
        case _:
            if not (found := sheets.read_message_sheet(name, data, texts, choices)):
                return None
            read = found
    if not read.messages:
        raise Refusal(" ".join(["The file holds no messages.", *read.notices]))
    return read


def _text(data: bytes) -> str:
    return unix_lines(decode(data)).lstrip("\ufeff").replace("\0", "").rstrip("\x1a")
