"""A source's divisions and speeches: from its markup, or else from the headings and speakers that were cut."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from stylolib.reading.cleaning.drama import play_cuts
from stylolib.reading.divisions import UNNUMBERED, Division, divisions_in, number_of, word_for
from stylolib.reading.reading import HEADING, SPEAKER, Cut, disjoint
from stylolib.text.structure import LETTER, SPEECH, Span
from stylolib.text.verse import verse_lines

# A division as the markup has it: its name is its type, and its title its number.
MARKED = "marked"

# A heading closes the open divisions of its own rank and of the later ones.
_RANKS = {"Volume": 0, "Book": 1, "Part": 2, "Prologue": 3, "Epilogue": 3, "Act": 3, "Interlude": 4}
_RANKS |= {"Chapter": 3, "Canto": 3, "Letter": 4, "Scene": 4}
_LOWEST = 5
_SAMPLED = 1500
_DIRECTION = re.compile(r"[,(\[].*", re.DOTALL)
_LONGEST_NAME = 60


@dataclass
class _Node:
    start: int
    end: int
    division: Division
    kind: str = ""
    body: int = 0  # where its heading ends
    numbers: dict[str, int] = field(default_factory=dict)  # of its latest child of each kind


def outline(source: str, cuts: Sequence[Cut], marked: Sequence[Span] = ()) -> list[Span]:
    """`marked` is what a reader found in the markup. Headings and labels stand in for a kind that it lacks."""
    if not marked and not any(cut.reason == SPEAKER for cut in cuts):
        # Earlier releases left a plain play's labels in its text.
        cuts = disjoint([*cuts, *play_cuts(source, 0, len(source))])
    headings = [cut for cut in cuts if cut.reason == HEADING]
    labels = [cut for cut in cuts if cut.reason == SPEAKER]
    nodes = list(_marked(source, [span for span in marked if span.kind == MARKED], headings))
    if len(nodes) < 2:
        nodes = _headed(source, headings)
    spans = [span for span in marked if span.kind != MARKED]
    if any(span.kind == SPEECH for span in spans):
        spans = list(_with_speakers(source, spans, labels))
    else:
        spans += _labelled(source, labels, headings)
    return [*_named(source, nodes), *spans]


def _marked(source: str, spans: Sequence[Span], headings: Sequence[Cut]) -> Iterator[_Node]:
    by_start = {_first_visible(source, heading): heading for heading in headings}
    ordered = sorted(spans, key=lambda span: (span.start, -span.end))
    for span, following in zip(ordered, [*ordered[1:], None], strict=False):
        typed, said, body = Division(word_for(span.name), number_of(span.title)), Division(), span.start
        if (heading := by_start.get(span.start)) and not (following and following.start == span.start):
            found = divisions_in(source[span.start : heading.end])
            said, body = next((own for own in found if own.kind == typed.kind), found[0]), heading.end
        # Editions count their elements, and a prologue may be the first of type "act": the heading knows better.
        agrees = not typed.word or not said.word or said.kind == typed.kind
        word = said.word if said.word and (agrees or said.word in UNNUMBERED) else typed.word
        number = (agrees and said.number) or typed.number
        if span.name.lower() != "play":
            yield _Node(span.start, span.end, Division(word, number, said.title), typed.kind, body)


def _headed(source: str, headings: Sequence[Cut]) -> list[_Node]:
    nodes: list[_Node] = []
    around: list[tuple[int, _Node]] = []
    for heading in headings:
        for division in divisions_in(source[heading.start : heading.end]):
            last = nodes[-1] if nodes and not source[nodes[-1].body : heading.start].strip() else None
            if last and not (division.word or division.number) and any(last.division[:2]):
                last.division = last.division._replace(title=last.division.title or division.title)
                last.body = heading.end
                continue
            rank = _RANKS.get(division.word, _LOWEST)
            # Some editions repeat the act in each scene's heading.
            if division.number and any(node.division[:2] == division[:2] for _, node in around[:-1]):
                continue
            while around and around[-1][0] >= rank:
                around.pop()[1].end = heading.start
            nodes.append(_Node(heading.start, len(source), division, body=heading.end))
            around.append((rank, nodes[-1]))
    return nodes


def _named(source: str, nodes: list[_Node]) -> Iterator[Span]:
    nodes = [node for node in nodes if LETTER.search(source, node.body, node.end)]
    has_chapters = any((node.kind or node.division.kind) in ("chapter", "scene") for node in nodes)
    around = [_Node(0, len(source) + 1, Division())]
    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        while around[-1].end <= node.start:
            around.pop()
        word, number, title = node.division
        if not word:
            is_innermost = not following or following.start >= node.end
            if is_innermost and _is_verse(source[node.body : min(node.end, node.body + _SAMPLED)]):
                word = "Poem"
            else:
                word = "Chapter" if is_innermost and not has_chapters else "Section"
        if word not in UNNUMBERED:
            latest = around[-1].numbers.get(word, 0)
            number = around[-1].numbers[word] = number if number and number != latest else latest + 1
        around.append(node)
        kind = node.kind or Division(word).kind
        yield Span(node.start, node.end, kind, word if word in UNNUMBERED else f"{word} {number}", title)


def _is_verse(text: str) -> bool:
    return 2 * sum(end - start for start, end in verse_lines(text)) > len(text.strip())


def _labelled(source: str, labels: Sequence[Cut], headings: Sequence[Cut]) -> Iterator[Span]:
    for cut, following in pairwise([*sorted([*labels, *headings]), Cut(len(source), 0, "")]):
        if cut.reason == SPEAKER:
            yield Span(cut.end, following.start, SPEECH, speaker_in(source[cut.start : cut.end]))


def _with_speakers(source: str, spans: Sequence[Span], labels: Sequence[Cut]) -> Iterator[Span]:
    by_start = {_first_visible(source, label): label for label in labels}
    for span in spans:
        if span.kind == SPEECH and (label := by_start.get(span.start)):
            span = span._replace(
                start=label.end, name=span.name or speaker_in(source[label.start : label.end])
            )
        yield span


def _first_visible(source: str, cut: Cut) -> int:
    return cut.end - len(source[cut.start : cut.end].lstrip())


def speaker_in(label: str) -> str:
    name = " ".join(_DIRECTION.sub("", label[:_LONGEST_NAME]).split()).strip(" .:—")
    return name.title() if name.isupper() else name
