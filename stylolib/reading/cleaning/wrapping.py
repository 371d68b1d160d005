"""Undoes hard wraps: paragraphs become single lines, parted by a blank one, and verse keeps its lines."""

import re
from collections import Counter
from itertools import pairwise

from stylolib.reading.cleaning.headings import LONGEST_HEADING, heading_title

SENTENCE_ENDS = tuple(".!?…\"'”’»«“)。！？")
# A non-character that stands for a hyphen at a line's end until it is kept or dropped.
BREAK_HYPHEN = "\ufdd1"

# Fraktur's double hyphen is transcribed in several ways.
HYPHENS = "-¬⸗="

_BROKEN_WORD = re.compile(rf"{BREAK_HYPHEN}(\w*)")
_WORD_END = re.compile(r"\w*")
_AFTER_SUSPENDED_HYPHEN = frozenset(("and", "or", "und", "oder", "bzw", "sowie"))
_PUNCTUATION = ",.;:!?…\"'“”‘’«»()[]_—"
SPACELESS = re.compile("[\u0e00-\u0eff\u3001-\u9fff\uff01-\uff60]")
_PAUSES = ",.;:!?"
_WIDEST_WRAP, _WIDEST_VERSE = 160, 60


def unwrap(text: str, *, dense: bool = False) -> str:
    """`dense` says that the text does not part its paragraphs by blank lines."""
    lines = list(map(str.strip, text.split("\n")))
    lengths = sorted(filter(None, map(len, lines)))
    if not lengths:
        return ""
    width = lengths[len(lengths) * 9 // 10]
    if _double_spaced(lines, width):
        lines = [line for above, line in pairwise(["", *lines]) if line or not above]
    wrapped = _is_wrapped(lines, width)
    # Without blank lines to go by, a line that ends a sentence and is not full ends a paragraph.
    blank_lines = bytes(map(bool, lines)).count(b"\1\0")
    dense |= blank_lines <= 1 + len(lengths) // (25 if wrapped else 4) and (wrapped or width > 80)
    if dense:
        lines = _set_off_headings(lines, width)
    full, nearly_full = (width * 0.9, width * 0.6) if wrapped else (float("inf"), float("inf"))

    pieces: list[str] = []
    hyphenated = []
    for line, below in pairwise([*lines, ""]):
        if not line:
            continue
        if not below:
            gap = "\n\n"
        elif len(line) >= nearly_full and (
            below[0].islower()
            or (len(line) + len(below.partition(" ")[0]) >= full and not (dense and _new_turn(line, below)))
        ):
            gap = " "
            if line[-1] in HYPHENS and line[-2].isalpha() and below[0].isalpha():
                line, gap = line[:-1], BREAK_HYPHEN
            elif line[-1] > "\u0dff" and SPACELESS.match(line[-1]) and line.count(" ") * 8 < len(line):
                gap = ""
        else:
            gap = "\n\n" if dense and line.endswith(SENTENCE_ENDS) else "\n"
        if gap != " " and line[-1] in HYPHENS:
            hyphenated.append(len(pieces))
        pieces += (line, gap)
    # A word may also break off in a short line, or before the blank lines between two pages or columns.
    for at in hyphenated:
        if at + 2 < len(pieces) and ends_in_hyphen(pieces[at]) and pieces[at + 2][0].islower():
            pieces[at : at + 2] = pieces[at][:-1], BREAK_HYPHEN
    return mend_hyphens("".join(pieces[:-1]))


def ends_in_hyphen(line: str) -> bool:
    return len(line) > 1 and line[-1] in HYPHENS and line[-2].isalpha()


def _set_off_headings(lines: list[str], width: int) -> list[str]:
    """Make a paragraph of each heading, together with the lines in capitals that continue it."""
    result = [""]
    in_heading = False
    for line, below in pairwise([*lines, ""]):
        if (
            in_heading
            and line.isupper()
            and line[0].isalpha()
            and len(result[-2]) + len(line) < LONGEST_HEADING
        ):
            result[-2] += f" {line}"
            continue
        above = result[-1]
        stands_apart = (len(above) < width * 0.6 or above.endswith(SENTENCE_ENDS)) and not below[:1].islower()
        in_heading = stands_apart and heading_title(line) is not None
        result += ("", line, "") if in_heading else (line,)
        in_heading = in_heading and not line.isdigit()
    return result


def _new_turn(line: str, below: str) -> bool:
    return line.endswith(SENTENCE_ENDS) and below[0] in "\"'“‘«»„—–"


def _is_wrapped(lines: list[str], width: int) -> bool:
    """Wrapped prose has full lines that break off in mid-sentence; verse begins its lines with capitals."""
    step = len(lines) // 500 + 1
    pairs = zip(lines[::step], lines[1::step], strict=False)
    full = [(line, below) for line, below in pairs if below and len(line) >= width * 0.8]
    broken = [not line.endswith(SENTENCE_ENDS) and not below[0].isupper() for line, below in full]
    narrowest = 15 if SPACELESS.search("".join(lines[:50])) else 36
    is_broken = narrowest <= width <= _WIDEST_WRAP and sum(broken) > len(broken) * 0.35
    return is_broken and not (width <= _WIDEST_VERSE and _end_with_clauses([line for line, _ in full]))


def _end_with_clauses(lines: list[str]) -> bool:
    """Verse in lower case, as Latin is printed. A wrap falls after a mark no more often than a space does."""
    at_ends, inner = sum(line[-1] in _PAUSES for line in lines), "\n".join(lines)
    if len(lines) < 40 or at_ends < 0.4 * len(lines):
        return False
    return at_ends * inner.count(" ") > 2.5 * len(lines) * sum(inner.count(f"{mark} ") for mark in _PAUSES)


def _double_spaced(lines: list[str], width: int) -> bool:
    sample = lines[:500]
    return (
        not any(map(all, pairwise(sample)))
        and len(sample) > 8
        and _is_wrapped([*filter(None, sample)], width)
    )


def mend_hyphens(text: str) -> str:
    """Keep a line-end hyphen or drop it, as the text spells that word elsewhere."""
    if BREAK_HYPHEN not in text:
        return text
    vocabulary = {word.strip(_PUNCTUATION).lower() for word in set(text.split())}

    def attested(match: re.Match[str]) -> str | None:
        backwards = _WORD_END.match(text[max(match.start() - 40, 0) : match.start()][::-1])
        head, tail = backwards[0][::-1].lower() if backwards else "", match[1].lower()
        if head + tail in vocabulary:
            return ""
        if f"{head}-{tail}" in vocabulary or match[1].istitle():
            return "-"
        if tail in _AFTER_SUSPENDED_HYPHEN:
            return "- "
        return None if head in vocabulary and tail in vocabulary else ""

    joints = [attested(match) for match in _BROKEN_WORD.finditer(text)]
    # Two words that are never joined elsewhere: a compound, unless this text breaks words as a habit.
    tally = Counter(joints)
    usual = "" if tally[""] > 0.75 * len(joints) else "-"
    remaining = iter(usual if joint is None else joint for joint in joints)
    return _BROKEN_WORD.sub(lambda match: next(remaining) + match[1], text)
