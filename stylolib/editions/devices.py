"""What a keyboard or a mail program does to typing. Where that divides the authors, it is undone in every text."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import regex

from stylolib.text.documents import Document

# An author shows a habit if this share of at least so many cases follow it.
NEARLY_ALWAYS, FEWEST_CASES = 0.9, 5
PROGRAM_FIELDS = ("program", "device")
_SENTENCE_START = r"(?<=^|[.!?]\s+|\n)"


class Convention(NamedTuple):
    """`made` matches what a program writes, `plain` what is typed without it, and `undo` replaces the first.

    Some writers do by hand what `is_also_habit`, so only a field that names their programs can tell them apart.
    """

    name: str
    made: str
    plain: str
    undo: str | Callable[[regex.Match[str]], str]
    is_also_habit: bool = False

    def undone(self, text: str) -> str:
        return regex.sub(self.made, self.undo, text)


CONVENTIONS = (
    Convention("curly quotation marks", "[‘’‚“”„]", "['\"]", lambda mark: "'" if mark[0] in "‘’‚" else '"'),
    Convention("an ellipsis in one character", "…", r"\.\.\.", "..."),
    Convention("long dashes", "[–—]", r"--|\s-\s", lambda dash: "-" if dash[0] == "–" else "--"),
    Convention(
        "capitals at the start of sentences",
        _SENTENCE_START + r"\p{Lu}(?!\p{Lu})|\bI\b",
        _SENTENCE_START + r"\p{Ll}",
        lambda letter: letter[0].lower(),
        is_also_habit=True,
    ),
    Convention("apostrophes", r"(?<=\p{L})['’](?=\p{L})", "", "", is_also_habit=True),
    Convention("the spacing of sentences and lines", r"\s{2,}|\n", "", " ", is_also_habit=True),
)


def dividing_conventions(samples: Mapping[str, str], known: Sequence[Document]) -> list[Convention]:
    """`samples` hold some typing of each author."""
    by_program = _programs_divide(known)
    return [
        convention
        for convention in CONVENTIONS
        if by_program or (not convention.is_also_habit and _divides(convention, samples))
    ]


def _divides(convention: Convention, samples: Mapping[str, str]) -> bool:
    """It is harmless only if those who have it also type without it, as a person with two devices does."""
    counts = [
        (len(regex.findall(convention.made, text)), len(regex.findall(convention.plain, text)))
        for text in samples.values()
    ]
    shares = [made / (made + plain) for made, plain in counts if made + plain >= FEWEST_CASES]
    return bool(shares) and (max(shares) >= NEARLY_ALWAYS or min(shares) <= 1 - NEARLY_ALWAYS < max(shares))


def _programs_divide(known: Sequence[Document]) -> bool:
    """Whether some author nearly always used a program that another hardly ever did."""
    programs: dict[str | None, list[str]] = defaultdict(list)
    for text in known:
        for field, value in text.fields.items():
            if field.casefold() in PROGRAM_FIELDS and value:
                # Versions of one program type alike.
                programs[text.author].append(regex.sub(r"[\W\d]+", "", value).casefold())
    usual = {max(set(own), key=own.count) for own in programs.values()}
    shares = ([own.count(program) / len(own) for own in programs.values()] for program in usual)
    return any(max(own) >= NEARLY_ALWAYS and min(own) <= 1 - NEARLY_ALWAYS for own in shares)
