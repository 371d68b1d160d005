"""Which messages answer each other, by their headers or else by their subjects."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from stylolib.reading.messages.message import Message

# A sender's share of a thread that is larger than this is a running chat, and is held out day by day.
LONGEST_THREAD = 50

_PREFIXES = re.compile(
    r"(?i)(?:\s*+(?:re|fwd?|aw|wg|tr|sv|vs|rv|r|antw|odp|ответ|回复|转发) ?(?:\[\d+\])?[:：])+\s*"
)


def find_threads(messages: Sequence[Message]) -> None:
    """Name each message's thread, unless its file did. A message that stands alone belongs to its day."""
    loose = [own for own in messages if not own.thread and (own.links or "subject" in own.fields)]
    loose.sort(key=lambda message: message.fields.get("date", ""))
    titles: Counter[str] = Counter()
    for thread in _threads(loose):
        title = _topic(thread[0]) or "(no subject)"
        titles[title] += 1
        title += f" ({titles[title]})" if titles[title] > 1 else ""
        for message in thread:
            message.thread = title if len(thread) > 1 else ""
            if message.thread or message.links:
                message.fields.setdefault("thread", title)
    sizes = Counter((message.sender, message.thread) for message in messages)
    for message in messages:
        if message.day and sizes[message.sender, message.thread] > LONGEST_THREAD:
            message.thread = ""


def _topic(message: Message) -> str:
    subject = message.fields.get("subject", "")
    return subject[prefixes.end() :] if (prefixes := _PREFIXES.match(subject)) else subject


def _threads(messages: Sequence[Message]) -> list[list[Message]]:
    parents = list(range(len(messages)))

    def root(at: int) -> int:
        while parents[at] != at:
            parents[at] = parents[parents[at]]
            at = parents[at]
        return at

    holders: dict[str, int] = {}
    latest: dict[str, int] = {}
    for at, message in enumerate(messages):
        related = [holders.setdefault(link, at) for link in message.links]
        topic = _topic(message)
        is_reply = topic != message.fields.get("subject", "")
        if topic and is_reply and len(message.links) < 2:
            related.append(latest.get(topic.casefold(), at))
        latest[topic.casefold()] = at
        for other in related:
            parents[root(other)] = root(at)
    threads = defaultdict(list)
    for at, message in enumerate(messages):
        threads[root(at)].append(message)
    return list(threads.values())
