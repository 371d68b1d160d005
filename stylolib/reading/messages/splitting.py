"""From the files of one upload to a record for each message. Senders and threads run across the files."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from stylolib.reading.messages import senders
from stylolib.reading.messages.insertions import insertions
from stylolib.reading.messages.message import Message, MessageFile, record
from stylolib.reading.messages.quotations import borrowed
from stylolib.reading.messages.signatures import cut_signatures
from stylolib.reading.messages.threads import find_threads
from stylolib.reading.metadata.labels import is_questioned
from stylolib.reading.reading import apply_cuts
from stylolib.wording import counted

LONGEST_ID = 100

_LETTER = re.compile(r"[^\W\d_]")


def prepare(
    files: Sequence[MessageFile], *, authors: Mapping[str, str] | None = None, language: str = ""
) -> None:
    """Give the messages their cuts and labels. The corpus may have `authors` by address, and a usual `language`."""
    messages = [message for file in files for message in file.messages]
    for file in files:
        for message in file.messages:
            if not message.cuts:
                message.cuts, program = borrowed(message.body, is_mail=file.is_mail)
                if program:
                    message.fields.setdefault("program", program)
    senders.name_authors(messages, authors or {})
    for sender, own in senders.by_sender(messages).items():
        cut_signatures(own, set(re.findall(r"[^\W\d_]+", sender.partition("@")[0].lower())))
    for message in (message for file in files if file.is_mail for message in file.messages):
        message.cuts += insertions(message.body, message.cuts)
    find_threads(messages)
    senders.name_languages([file.messages for file in files], language)
    for file in files:
        if wordless := sum(not _LETTER.search(_own_text(message)) for message in file.messages):
            file.notices.append(
                f"{counted(wordless, 'message')} without words of the sender's own "
                f"{'is' if wordless == 1 else 'are'} kept, but cannot be analysed."
            )


def _own_text(message: Message) -> str:
    return apply_cuts(message.body, message.cuts) if message.cuts else message.body


def records(name: str, file: MessageFile) -> Iterator[tuple[str, bytes]]:
    """Each prepared message's name and record."""
    # As with any single file, a name such as Unknown_Letter.eml puts it in question.
    in_question = file.is_single and is_questioned(re.split(r"[_.]", name.rpartition("/")[2])[0] or "file")
    for own, message in zip(message_names(name, file), file.messages, strict=True):
        header = {
            **message.fields,
            "author": "" if in_question else message.sender,
            "title": message.thread or message.day or own,
            "language": message.language,
        }
        yield own, record(message, header)


def message_names(name: str, file: MessageFile) -> Iterator[str]:
    """An id that is missing gives way to the message's number, and one that comes again is followed by it."""
    if file.is_single:
        yield name
        return
    ids = Counter(message.id[:LONGEST_ID] for message in file.messages)
    for number, message in enumerate(file.messages, 1):
        own = message.id[:LONGEST_ID]
        if own and ids[own] > 1:
            own = f"{own} (row {number})"
        yield f"{name}#{own or (f'row {number}' if str(number) in ids else number)}"
