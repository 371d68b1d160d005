"""E-mail: one message (.eml), or a mailbox of them (mbox)."""

import email
import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message as Mail
from email.utils import getaddresses
from functools import lru_cache

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.decoding import decode
from stylolib.reading.formats.grids import cell_text
from stylolib.reading.formats.unsupported import MAILBOX
from stylolib.reading.messages.dates import read_dates
from stylolib.reading.messages.message import LONGEST_FIELD, Message, MessageFile, unix_lines
from stylolib.reading.reading import not_read
from stylolib.wording import counted

# The standard library's reader of mailboxes needs a file on disk, and takes any line "From ..." for this.
FROM_LINE = re.compile(MAILBOX.encode())

_NEXT_MESSAGE = re.compile(rb"\n" + FROM_LINE.pattern)
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")
_ID = re.compile(r"<[^<>\s]+>")
# Programs name the first and write the second.
_SUPERSETS = {"iso-8859-1": "cp1252", "us-ascii": "utf-8", "gb2312": "gb18030", "ks_c_5601-1987": "cp949"}


def read_mail(data: bytes) -> MessageFile:
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip().replace(b"\r\n", b"\n")
    sources = [data]
    if first := FROM_LINE.match(data):
        sources = [_ESCAPED_FROM.sub(rb"\n\1", source) for source in _NEXT_MESSAGE.split(data[first.end() :])]
        limits.check_messages(len(sources))
    unread: set[str] = set()
    messages, automatic = [], 0
    for number, source in enumerate(sources, 1):
        mail = email.message_from_bytes(source)
        headers = {name.lower(): value for name, value in reversed(list(mail.raw_items()))}
        if len(sources) == 1 and not headers.keys() & {"from", "to", "subject", "date", "message-id"}:
            raise Refusal("The file is damaged, or no e-mail message: it has no headers. Save it again.")
        if len(sources) > 1 and _is_automatic(mail, headers):
            automatic += 1
        else:
            messages.append(_message(headers, "\n".join(_texts(mail, unread)), str(number)))
    dates, notices = read_dates([message.fields.get("date", "") for message in messages])
    for message, date in zip(messages, dates, strict=True):
        message.date(date)
    if automatic:
        unread.add(f"{counted(automatic, 'message')} that a program sent, such as a report of delivery")
    return MessageFile(messages, [*notices, *not_read(unread)], is_mail=True, is_single=not first)


def _is_automatic(mail: Mail, headers: dict[str, str]) -> bool:
    is_announced = headers.get("auto-submitted", "no").strip().lower() != "no"
    return is_announced or "x-imap" in headers or mail.get_content_type() == "multipart/report"


def _message(headers: dict[str, str], body: str, number: str) -> Message:
    name, address = next(iter(_mailboxes(headers.get("from", ""))), ("", ""))
    fields = {
        "date": _header(headers.get("date", "")),
        "subject": _header(headers.get("subject", "")),
        "recipient": ", ".join(own or called for called, own in _mailboxes(headers.get("to", ""))),
        "program": _header(headers.get("x-mailer") or headers.get("user-agent", "")),
    }
    related = " ".join(headers.get(name, "") for name in ("message-id", "in-reply-to", "references"))
    links = _ID.findall(related) + ([f"gmail {thread}"] if (thread := headers.get("x-gm-thrid")) else [])
    fields = {name: value[:LONGEST_FIELD] for name, value in fields.items() if value}
    return Message(body, number, name, address, fields=fields, links=links)


@lru_cache(maxsize=4096)
def _mailboxes(header: str) -> list[tuple[str, str]]:
    """Names and addresses. An exported message may have only a name, with a comma in it."""
    header = " ".join(header[: 10 * LONGEST_FIELD].split())
    if "@" not in header:
        return [(name, "")] if (name := _header(header.partition("<")[0]).strip('" ')) else []
    if header.count("@") == 1 and (single := re.fullmatch(r'([^<>"]*)<([^<>]+)>', header)):
        pairs = [(single[1], single[2])]
    else:
        pairs = getaddresses([header]) if header.count("(") < 100 else []
        pairs = [pair for pair in pairs if pair[1]] or [
            ("", own) for own in re.findall(r"[^\s<>\"',;]+@[\w.-]+", header)
        ]
    return [(_header(name).strip("'\" "), _header(address).lower()) for name, address in pairs]


def _header(value: str) -> str:
    if not value.isascii():
        value = _decoded(value.encode(errors="surrogateescape"), "utf-8")
    if "=?" in value:
        with suppress(HeaderParseError):
            value = "".join(
                part if isinstance(part, str) else _decoded(part, charset or "raw-unicode-escape")
                for part, charset in decode_header(" ".join(value[: 10 * LONGEST_FIELD].split()))
            )
    return cell_text(value)


def _decoded(data: bytes, charset: str) -> str:
    try:
        return data.decode(_SUPERSETS.get(charset, charset))
    except ValueError, LookupError:
        try:
            return decode(data)
        except Refusal:
            return data.decode(errors="replace")


def _texts(part: Mail, unread: set[str]) -> Iterator[str]:
    """What a mail program shows as the body. Of alternatives, plain text is nearest to what was typed."""
    kind = part.get_content_type()
    if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
        unread.add("encrypted messages")
    elif kind.startswith("multipart/") and part.is_multipart():
        parts: list[Mail] = part.get_payload()  # type: ignore[assignment]
        if kind == "multipart/alternative":
            parts = sorted(parts, key=lambda own: own.get_content_type() != "text/plain")
            yield next((text for own in parts if (text := "\n".join(_texts(own, unread))).strip()), "")
        else:
            yield from (text for own in parts for text in _texts(own, unread))
    elif kind not in ("text/plain", "text/html") or ("content-disposition" in part and _is_attached(part)):
        unread.update(() if kind.endswith("-signature") else ["attachments"])
    else:
        data = part.get_payload(decode=True)
        text = _decoded(data if isinstance(data, bytes) else b"", part.get_content_charset() or "utf-8")
        text = unix_lines(text).replace("\0", "")
        if kind == "text/html":
            from stylolib.reading.messages.html_bodies import as_plain_text

            text = as_plain_text(text)
        elif " \n" in text and str(part.get_param("format")).lower() == "flowed":
            text = _unflowed(text, str(part.get_param("delsp")).lower() == "yes")
        yield text.rstrip("\n")


def _is_attached(part: Mail) -> bool:
    return part.get_content_disposition() == "attachment" or bool(part.get_filename())


def _unflowed(text: str, deletes_space: bool) -> str:
    """Without the line breaks that the program added (RFC 3676)."""
    pieces: list[str] = []
    flowing = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        marks, content = line[: len(line) - len(content)], content.removeprefix(" ")
        if marks != flowing or content == "-- ":
            pieces.append(f"\n{marks} " if marks else "\n")
        flowing = marks if content.endswith(" ") and content != "-- " else None
        pieces.append(content[:-1] if deletes_space and flowing is not None else content)
    return "".join(pieces)[1:]
