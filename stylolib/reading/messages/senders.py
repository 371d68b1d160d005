"""Who wrote a file's messages, and in which language."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from stylolib.reading.language import detect_language
from stylolib.reading.messages.message import Message
from stylolib.reading.reading import apply_cuts

# In characters. Less text does not show a language, or that a sender writes another than the rest.
LEAST_FOR_A_FILE, LEAST_FOR_A_SENDER = 300, 1500
MOST_MESSAGES_SAMPLED = 2000

_NOT_LANGUAGE = re.compile(r"(?:https?://|www\.|[@#])\S+")


def name_authors(messages: Sequence[Message], known: Mapping[str, str]) -> None:
    """An address is one author, under its commonest name. `known` has the authors of earlier uploads' addresses."""
    names: dict[str, Counter[str]] = defaultdict(Counter)
    for message in messages:
        if message.address:
            names[message.address].update([message.sender] if "@" not in (message.sender or "@") else [])
    usual = {
        address: known.get(address)
        or min(own, key=lambda name: (-own[name], -len(name), name), default=address)
        for address, own in names.items()
    }
    namesakes = Counter({**known, **usual}.values())
    for message in messages:
        if address := message.address:
            message.fields["address"] = address
            is_shared = namesakes[usual[address]] > 1 and address not in known
            message.sender = f"{usual[address]} <{address}>" if is_shared else usual[address]
        elif message.sender and not any(map(str.isalnum, message.sender)) and message.sender.strip("?-–—. "):
            # A label without letters would mean that the author is unknown.
            message.sender = f"Sender {message.sender}"


def by_sender(messages: Iterable[Message]) -> dict[str, list[Message]]:
    groups = defaultdict(list)
    for message in messages:
        groups[message.sender].append(message)
    return groups


def name_languages(files: Sequence[Sequence[Message]], usual: str) -> None:
    """A file's as a whole, unless it is short or a sender clearly writes another. `usual` is the corpus's."""
    everything = [message for messages in files for message in messages]
    sample = _sample(everything)
    overall = usual if usual and len(sample) < LEAST_FOR_A_FILE else detect_language(sample) or usual or "en"
    samples = {sender: _sample(own) for sender, own in by_sender(everything).items() if sender}
    clear = {
        sender: _clear_language(own) for sender, own in samples.items() if len(own) >= LEAST_FOR_A_SENDER
    }
    for messages in files:
        is_long = len(files) > 1 and len(sample := _sample(messages)) >= LEAST_FOR_A_FILE
        language = (is_long and _clear_language(sample)) or overall
        for message in messages:
            # A sender who writes in two languages has neither clearly, and so takes each file's.
            message.language = message.language or clear.get(message.sender) or language


def _sample(messages: Sequence[Message]) -> str:
    chosen = messages[:: len(messages) // MOST_MESSAGES_SAMPLED + 1]
    texts = (apply_cuts(own.body, own.cuts) if own.cuts else own.body for own in chosen)
    return _NOT_LANGUAGE.sub("", "\n".join(text[:5000] for text in texts))


def _clear_language(text: str) -> str:
    """The language on which the two halves agree."""
    first, second = (detect_language(half) for half in (text[: len(text) // 2], text[len(text) // 2 :]))
    return first if first == second else ""
