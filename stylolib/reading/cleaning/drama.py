"""Finds the speakers' labels and stage directions of a play or an interview, and the titles of poems."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from stylolib.reading.cleaning.headings import LONGEST_HEADING, is_title
from stylolib.reading.cleaning.matter import Paragraph, cut_of
from stylolib.reading.divisions import UNNUMBERED, divisions_in
from stylolib.reading.reading import HEADING, SPEAKER, STAGE_DIRECTION, Cut
from stylolib.text.verse import LONGEST_LINE

FEWEST_LABELS, FEWEST_TURNS = 8, 3
# A play's speeches are shorter than this on average, in characters.
LONGEST_MEAN_SPEECH = 1500
_SAMPLED = 5000
_LONGEST_SETTING, _LONGEST_CAST = 1500, 5000

_TITLE = r"(?i:m|mr|mrs|ms|dr|st|mme|[a-z]|\d)\. "
_CAPITALS = r"\p{Lu}[\p{Lu}'-]*+"
_NAME = r"\p{Lu}[\p{L}'-]*+"
_LABEL = regex.compile(
    rf"\n(?:(?P<capitals>(?:{_TITLE}|\d )?{_CAPITALS}(?!\p{{L}})(?: (?:{_CAPITALS}|\d\d?|and|et|und)(?![\w'])){{0,5}}?)"
    r"(?:,[^\n.:]{1,120}(?=[.:]))?"
    rf"|(?P<name>(?:{_TITLE}|\d )?{_NAME}(?: (?:{_NAME}|\d\d?|de|du|of|von)){{0,3}}))"
    r"(?: ?[(\[][^\n()\[\]]{1,200}[)\]])?"
    r"(?P<mark>[.:](?: ?—)?(?= |\n)|：| —|(?=\n))"
    # With no mark at all, only the change of case ends the label.
    r"|\n(?P<capitals>\p{Lu}{2}[\p{Lu}'-]*+(?: \p{Lu}{2}[\p{Lu}'-]*+(?!\w)){0,4}+)(?P<mark>)(?= [^\p{Ll}\s])"
)
_NOT_A_NAME = re.compile(
    r"m|mrs?|ms|dr|st|mme|mlle|no|yes|oui|non|ja|nein|from|to|b?cc|date|sent|subject|re|fwd?|p\.? ?s|n\.? ?b|note"
    r"|[ivx]+|(?:art|article|sec|section|fig|figure|table|page|step|chapter)\b.*|exit|exeunt",
    re.IGNORECASE,
)
_DIRECTION = re.compile(
    r"\[[^\[\]]{1,1000}+\]\.?|\[(?:Exit|Exeunt)[^\n\]]*+|(?<=\n)\([^a-z()\n][^()\n]{1,1000}+(?<=\.)\)(?=\n)"
    r"|(?<=\n\n)(?:\([^()]{1,1000}+\)\.?|(?:Re-enter|Enter|Exit|Exeunt|Manet)\b(?:[^\n]|\n(?!\n)){0,500}+)(?=\n\n|\Z)"
)
_CAST = re.compile(
    r"^(?:the )?(?:dramatis person(?:ae|æ)|(?:persons|characters)(?: represented| (?:of|in) the play)?|personnages"
    r"|acteurs|personen|personaggi|personajes|действующие лица)[.:]?$",
    re.IGNORECASE | re.MULTILINE,
)
_LINE = re.compile(rf"^(?![a-z]).{{4,{2 * LONGEST_HEADING}}}$", re.MULTILINE)


class _Label(NamedTuple):
    start: int
    end: int
    name: str
    # Whether it is in capitals, its closing mark, and whether it has its line to itself.
    style: tuple[bool, str, bool]


def play_cuts(source: str, start: int, end: int) -> list[Cut]:
    """Nothing, unless the same few names take turns at the beginnings of paragraphs throughout."""
    places = [start + (end - start) * quarter // 4 for quarter in (1, 2, 3)]
    if end - start > 4 * _SAMPLED and sum(len(list(_labels(source, at, at + _SAMPLED))) for at in places) < 4:
        return []
    if len(candidates := list(_labels(source, start, end))) < FEWEST_LABELS:
        return []
    headings = list(_headings(source, start, end))
    starts = {heading.start for heading in headings}
    labels = _speakers([label for label in candidates if label.start not in starts])
    if not labels or len(labels) * LONGEST_MEAN_SPEECH < end - start:
        return []
    # Letters, lists and reports have labels too, but in few of their paragraphs.
    paragraphs = source.count("\n\n", start, end) or source.count("\n", start, end)
    stand_alone = sum(label.style[0] and label.style[2] for label in labels) > len(labels) / 2
    if len(labels) < 0.3 * paragraphs and not stand_alone and len(headings) < 2:
        return []
    cast = list(_cast_lists(source, headings, start, end))
    speakers = [Cut(label.start, label.end, SPEAKER) for label in labels]
    spoken = {cut.end + gap for cut in speakers for gap in (1, 2)}
    directions = [
        Cut(*found.span(), STAGE_DIRECTION)
        for found in _DIRECTION.finditer(source, start, end)
        if found[0][0] != "E" or found.start() not in spoken
    ]
    return [*cast, *headings, *speakers, *directions, *_settings(source, headings, speakers)]


def _labels(source: str, start: int, end: int) -> Iterator[_Label]:
    text = f"\n{source[start:end]}" if not start or source[start - 1] == "\n" else f" {source[start:end]}"
    for found in _LABEL.finditer(text):
        name, is_alone = found["capitals"] or found["name"], text[found.end() : found.end() + 1] == "\n"
        if not _NOT_A_NAME.fullmatch(name) and (found["mark"] or found["capitals"]):
            style = bool(found["capitals"]), found["mark"][:1], is_alone
            yield _Label(start + found.start(), start + found.end() - 1, name, style)


def _speakers(labels: Sequence[_Label]) -> list[_Label]:
    """Those in the edition's own style, if their names recur and take turns."""
    turns = Counter(label.name for label in labels)
    styles = Counter(label.style for label in labels if turns[label.name] >= FEWEST_TURNS)
    if not styles:
        return []
    usual = styles.most_common(1)[0][0]
    # A speech may also be a single word and a stop, so only capitals or a colon make a name that is rare a label.
    is_plain = not usual[0] and usual[1] == "."
    kept = [
        label
        for label, before in zip(labels, [None, *labels], strict=False)
        if (
            (label.style[0] == usual[0] and turns[label.name] >= FEWEST_TURNS)
            if label.style != usual
            else not (
                is_plain and usual[2] and before and label.start - before.end <= 2 and turns[label.name] < 3
            )
        )
    ]
    recurring = sum(turns[label.name] >= FEWEST_TURNS for label in kept)
    changes = sum(one.name != other.name for one, other in pairwise(kept))
    return kept if recurring >= max(FEWEST_LABELS, 0.7 * len(kept)) and changes >= 0.4 * len(kept) else []


def _headings(source: str, start: int, end: int) -> Iterator[Cut]:
    for line in _LINE.finditer(source, start, end):
        found = divisions_in(line[0], strictly=True)
        if not found or found[0].title[:1].islower():
            continue
        if found[0].kind in ("act", "scene") or (found[0].word in UNNUMBERED and not found[0].title):
            yield Cut(*line.span(), HEADING)


def _cast_lists(source: str, headings: Sequence[Cut], start: int, end: int) -> Iterator[Cut]:
    found = _CAST.search(source, start, min(end, start + 10 * _LONGEST_CAST))
    first = found.start() if found else end
    if heading := next((cut for cut in headings if 0 < cut.start - first < _LONGEST_CAST), None):
        yield Cut(first, first + len(source[first : heading.start].rstrip()), "List of characters")


def _settings(source: str, headings: Sequence[Cut], speakers: Sequence[Cut]) -> Iterator[Cut]:
    """What stands between a scene's heading and its first speech. A prologue may have no label."""
    for cut, following in pairwise(sorted([*headings, *speakers])):
        between = source[cut.end : following.start] if cut.reason == HEADING else ""
        is_numbered = between and divisions_in(source[cut.start : cut.end])[0].word not in UNNUMBERED
        if is_numbered and 0 < len(between.strip()) < _LONGEST_SETTING:
            first = following.start - len(between.lstrip())
            yield Cut(first, first + len(between.strip()), STAGE_DIRECTION)


def poem_titles(paragraphs: Sequence[Paragraph]) -> list[Cut]:
    """In a text that is mostly stanzas, each line in capitals or in title case that stands by itself above one."""
    sample = [paragraph.text for paragraph in paragraphs[:: len(paragraphs) // 100 + 1]]
    if 4 * sum(map(len, filter(_is_stanza, sample))) <= 3 * sum(map(len, sample)):
        return []
    titles = [
        paragraph
        for paragraph, below in pairwise(paragraphs)
        if "\n" not in paragraph.text and _is_stanza(below.text) and _is_poem_title(paragraph.text)
    ]
    return [cut_of([title], HEADING) for title in titles] if len({own.text for own in titles}) >= 3 else []


def _is_stanza(text: str) -> bool:
    lines = text.split("\n")
    in_lower_case = sum(line[:1].islower() for line in lines)
    return 2 * in_lower_case < len(lines) - 1 and len(text) <= len(lines) * LONGEST_LINE * 0.8


def _is_poem_title(line: str) -> bool:
    return (
        is_title(line)
        and line[0].isupper()
        and line[-1].isalpha()
        and (line.isupper() or line.count(" ") < 6)
    )
