"""From the files of one upload to a record for each message. Senders are compared across all the files."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from stylolib.errors import Refusal
from stylolib.reading.language import detect_language, language_code
from stylolib.reading.messages.columns import Choices
from stylolib.reading.messages.message import Message, MessageFile, record
from stylolib.reading.reading import apply_cuts

LONGEST_ID = 100
# Less text than this does not show that a sender writes another language than the rest.
LEAST_FOR_A_LANGUAGE = 1500


def read_messages(name: str, data: bytes, texts: Collection[str], choices: Choices) -> MessageFile | None:
    """None for a sheet that holds no messages, and so may describe the `texts`."""
    from stylolib.reading.messages.sheets import read_message_sheet

    read = read_message_sheet(name, data, texts, choices)
    if read and not read.messages:
        raise Refusal(" ".join(["The file holds no messages.", *read.notices]))
    return read


def records(files: Mapping[str, MessageFile]) -> Iterator[tuple[str, str, bytes]]:
    """For each message, its file's name, its own, and its record."""
    for file, read in files.items():
        languages = _languages(read.messages)
        for name, message in zip(_names(file, read.messages), read.messages, strict=True):
            header = {
                **message.fields,
                "author": message.sender or message.address,
                "title": message.thread or message.day or name,
                "language": language_code(message.language) or languages[message.sender],
            }
            yield file, name, record(message, header)


def _names(file: str, messages: Sequence[Message]) -> Iterator[str]:
    """An id that is missing or comes again gives way to the message's number."""
    ids = Counter(message.id[:LONGEST_ID] for message in messages)
    for number, message in enumerate(messages, 1):
        own = message.id[:LONGEST_ID]
        if own and ids[own] > 1:
            own = f"{own} (row {number})"
        yield f"{file}#{own or (f'row {number}' if str(number) in ids else number)}"


def _languages(messages: Sequence[Message]) -> dict[str, str]:
    """By sender."""
    texts = defaultdict(list)
    for message in messages:
        texts[message.sender].append(apply_cuts(message.body, message.cuts) if message.cuts else message.body)
    joined = {sender: "\n".join(own) for sender, own in texts.items()}
    whole = detect_language("\n".join(joined.values()))
    return dict.fromkeys(joined, whole)
