"""Where sentences begin, by punctuation. An abbreviation's stop is already part of its token."""

import numpy as np
import regex

from stylolib.text.tokens import Ints, Tokens

BLANK_LINE = regex.compile(r"\n[^\S\n]*\n|\u2029")
_STOP = regex.compile(r"[\p{Sentence_Terminal}…]+")
_PAUSE = regex.compile(r"[,;:\p{Sentence_Terminal}…]+")
_BRACKET = regex.compile(r"\p{Pe}")
_QUOTE = regex.compile(r"\p{Quotation_Mark}")
_DOUBLE_QUOTES = set('"«»“”„')
_LOOK_AHEAD = 6  # marks that may stand between two sentences


def sentence_starts(text: str, tokens: Tokens) -> Ints:
    if not len(tokens):
        return np.zeros(0, np.int32)
    forms = tokens["form"].values()
    paragraphs = np.searchsorted(tokens.starts, [match.start() for match in BLANK_LINE.finditer(text)])
    # Before each token, and after the last: 0 for nothing, 1 for white space, 2 for a blank line.
    gaps = np.r_[2, tokens.starts[1:] > tokens.ends[:-1], 2]
    gaps[paragraphs] = 2
    closers = _closing_quotes(forms, _where(_QUOTE, tokens), gaps.tolist()) | set(_where(_BRACKET, tokens))

    stops = _where(_STOP, tokens)
    after_full_stops = [_next_letter(forms, stop + 1) for stop in stops if forms[stop] == "."]
    all_lower_case = sum(map(str.islower, after_full_stops)) > sum(map(str.isupper, after_full_stops))
    starts = set(np.flatnonzero(gaps[:-1] == 2).tolist())
    for stop in stops:
        start = stop + 1
        while start in closers and gaps[start] < 2:
            start += 1
        if start == len(forms) or _PAUSE.fullmatch(forms[start]):
            continue
        if all_lower_case or not _next_letter(forms, start).islower():
            starts.add(start)
    return np.array(sorted(starts), np.int32)


def _where(pattern: regex.Pattern, tokens: Tokens) -> list[int]:
    forms = tokens["form"]
    fits = np.array([not form.isalpha() and bool(pattern.fullmatch(form)) for form in forms.strings], bool)
    return np.flatnonzero(fits[forms.ids]).tolist()


def _closing_quotes(forms: list[str], quotes: list[int], gaps: list[int]) -> set[int]:
    """A quotation mark belongs to its nearer neighbour. Between equals, it closes what is open."""
    closers = set()
    is_open = {True: False, False: False}
    for quote in quotes:
        double = forms[quote] in _DOUBLE_QUOTES
        before, after = gaps[quote], gaps[quote + 1]
        if before != after:
            closes = before < after
        elif forms[quote] in "«»":
            closes = forms[quote] == "»"  # only French sets them between spaces
        elif forms[quote - 1] == ":" or forms[quote + 1 : quote + 2] in ([","], ["."]):
            closes = forms[quote - 1] != ":"
        else:
            closes = is_open[double]
        is_open[double] = not closes
        if closes:
            closers.add(quote)
    return closers


def _next_letter(forms: list[str], start: int) -> str:
    return next((c for form in forms[start : start + _LOOK_AHEAD] for c in form if c.isalnum()), "")
