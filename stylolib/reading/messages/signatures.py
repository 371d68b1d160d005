"""Signatures that nothing marks: the sender's name under a message, or lines that end many of their messages."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from stylolib.reading.messages.message import Message
from stylolib.reading.messages.quotations import SIGNATURE, is_sentence
from stylolib.reading.reading import Cut, kept_stretches

MOST_LINES = 20
# Of a sender's messages, the share that must end alike. A sentence needs more, since it may only be a habit.
LEAST_SHARE, LEAST_SHARE_OF_A_SENTENCE = 0.05, 0.3

_CLOSINGS = (
    r"(?:(?:with )?(?:best|kind|warm|warmest|many|all the) )?(?:regards|wishes|thanks|best)|thank you|cheers|love"
    r"|sincerely(?: yours)?|yours(?: \w+)?|(?:(?:mit )?\w+ )?gr(?:üße|üsse|üßen|üssen|uß|uss)|lg|vg|mfg"
    r"|(?:bien )?(?:cordialement|amicalement|à vous)|(?:un )?saludos?|atentamente|(?:cordiali )?saluti"
    r"|(?:met vriendelijke )?groet(?:en)?|abraços?|с уважением"
)
_CLOSING = re.compile(rf"(?i)(?:{_CLOSINGS})[,.!]*")
_NAME = r"[A-ZÀ-ÞА-Я][\w'’-]{0,20}\.?(?: [A-ZÀ-ÞА-Я][\w'’-]{0,20}\.?){0,2}"
_SIGNED = re.compile(rf"(?:(?i:{_CLOSINGS}),? |[-–—~]+ ?)?({_NAME})")
_SIGNED_IN_LINE = re.compile(rf"(?<=[.!?] )(?:(?i:{_CLOSINGS}),? |[-–—~]+ ?){_NAME}$")
_CONTACT = re.compile(r"\S@\S+\.\w|\d[\d ()./-]{7,}\d")
_LINE = re.compile(r"\S[^\n]*")


class _Ending(NamedTuple):
    """The last stretch of a message's own text. `lines` run upwards from its end, without the message's first."""

    message: Message
    end: int
    lines: list[str]
    starts: list[int]


def cut_signatures(messages: Sequence[Message], names: set[str]) -> None:
    """These are all of one sender's messages, and `names` the words of that sender's name, in lower case."""
    endings = [ending for message in messages if "\n" in message.body and (ending := _ending(message))]
    for ending, recurring in zip(endings, _recurring(endings), strict=True):
        if depth := _with_closing(ending.lines, max(recurring, _signed(ending.lines, names))):
            ending.message.cuts.append(Cut(ending.starts[depth - 1], ending.end, SIGNATURE))
    _cut_in_line([message for message in messages if not message.cuts], len(messages))


def _ending(message: Message) -> _Ending | None:
    if not (stretches := list(kept_stretches(message.body, message.cuts))):
        return None
    _, start, end = stretches[-1]
    found = list(_LINE.finditer(message.body, start, end))[len(stretches) == 1 :][: -MOST_LINES - 1 : -1]
    lines = [" ".join(line[0].split()) for line in found]
    return _Ending(message, end, lines, [line.start() for line in found]) if lines else None


def _recurring(endings: Sequence[_Ending]) -> list[int]:
    """For each, how many of its last lines recur under messages that otherwise differ."""
    depths = [0] * len(endings)
    pending = [(list(range(len(endings))), 0)]
    while pending:
        places, depth = pending.pop()
        alike = defaultdict(list)
        for at in places:
            if depth < len(endings[at].lines):
                alike[endings[at].lines[depth]].append(at)
        for line, group in alike.items():
            above = {endings[at].message.body[: endings[at].starts[depth]].strip() for at in group}
            if len(above) > 1:
                pending.append((group, depth + 1))
                block = endings[group[0]].lines[: depth + 1]
                if is_sentence(line) and max(len(own.split()) for own in above) < 4:
                    # A letter that is sent to many differs only in its greeting.
                    for at in group:
                        depths[at] = min(depths[at], list(map(is_sentence, block)).index(True))
                elif len(above) >= _needed(block, len(endings)):
                    for at in group:
                        depths[at] = depth + 1
    return depths


def _needed(block: list[str], messages: int) -> float:
    if any(map(is_sentence, block)) and (is_sentence(block[-1]) or not any(map(_CONTACT.search, block))):
        return max(3, LEAST_SHARE_OF_A_SENTENCE * messages)
    if len(block) > 1 and any(map(_CONTACT.search, block)) and not block[-1].islower():
        return 2
    return max(2 if len(block) > 1 or messages < 5 else 3, LEAST_SHARE * messages)


def _signed(lines: list[str], names: set[str]) -> int:
    """How many lines there are from a name downwards: the sender's, or any that stands under a closing."""
    depth = 0
    for at, line in enumerate(lines[:8]):
        if is_sentence(line) or line.startswith(("PS", "P.S")):
            break
        if len(line) < 60 and (signed := _SIGNED.fullmatch(line)):
            is_closed = any(map(_CLOSING.fullmatch, lines[at + 1 : at + 2])) and not line.endswith(".")
            if is_closed or names.issuperset(re.findall(r"\w\w+", signed[1].lower()) or [""]):
                depth = at + 1
    return depth


def _with_closing(lines: list[str], depth: int) -> int:
    return depth + (0 < depth < len(lines) and bool(_CLOSING.fullmatch(lines[depth])))


def _cut_in_line(messages: Sequence[Message], among: int) -> None:
    """A sheet's cells often have lost their line breaks."""
    alike = defaultdict(list)
    for message in messages:
        if found := _SIGNED_IN_LINE.search(message.body, max(len(message.body) - 60, 0)):
            alike[found[0]].append((message, Cut(*found.span(), SIGNATURE)))
    for group in alike.values():
        if len({message.body for message, _ in group}) >= max(3, LEAST_SHARE * among):
            for message, cut in group:
                message.cuts.append(cut)
