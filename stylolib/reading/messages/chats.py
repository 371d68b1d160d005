"""What the exports of all chat programs share."""

from collections.abc import Sequence

from stylolib.reading.messages.dates import read_dates
from stylolib.reading.messages.message import Message, MessageFile
from stylolib.reading.reading import apply_cuts, not_read
from stylolib.wording import counted

PLACEHOLDER = "Placeholder of the chat program"


def chat_file(chats: Sequence[tuple[str, Sequence[Message]]], dates: Sequence[str]) -> MessageFile:
    """From each chat's name and entries, and the dates of all those. The program's own entries are left out."""
    read, notices = read_dates(dates)
    dated = iter(read)
    kept = []
    for title, entries in chats:
        for entry in entries:
            entry.date(next(dated))
        messages = list(filter(_has_text, entries))
        senders = list(dict.fromkeys(message.sender for message in messages))
        others = dict(zip(senders, reversed(senders), strict=True)) if len(senders) == 2 else {}
        for message in messages:
            fields = {"thread": title, "recipient": others.get(message.sender, title)}
            message.fields |= {name: value for name, value in fields.items() if value}
        kept += messages
    left_out = len(dates) - len(kept)
    unread = [f"{counted(left_out, 'line')} for media, calls, deleted messages and the program's own notices"]
    return MessageFile(kept, [*notices, *not_read(unread if left_out else [])])


def _has_text(message: Message) -> bool:
    placeholders = [cut for cut in message.cuts if cut.reason == PLACEHOLDER]
    return bool(apply_cuts(message.body, placeholders) if placeholders else message.body.strip())
