"""The conventions that divide a set of texts along their authors, and how a report or a corpus page tells them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from stylolib.editions.marks import MissingMark, missing_marks, without_capitals
from stylolib.editions.spelling import Spelling
from stylolib.editions.substitutions import ANYWHERE, END, START, Edit
from stylolib.editions.usage import Usage
from stylolib.text.words import is_word
from stylolib.wording import listed

EXAMPLES = 4


class Convention(NamedTuple):
    authors: list[str]
    description: str
    examples: str


@dataclass(frozen=True)
class Survey:
    spelling: Spelling
    missing_marks: list[MissingMark]
    without_capitals: list[str]

    @classmethod
    def of(
        cls, tokens: Usage, *, several_languages: bool = False, printed_sides: Sequence[list[str]] = ()
    ) -> Self:
        words = tokens.as_terms([parts(term) if is_word(term) else [] for term in tokens.terms])
        spelling = Spelling(words, printed_sides=printed_sides)
        if several_languages and spelling.is_pervasive and spelling.share_left < 0.5:
            # What divides these authors is their language, which no levelling mends.
            spelling = Spelling(words, level=False)
        return cls(spelling, missing_marks(tokens), without_capitals(tokens))

    def conventions(self) -> list[Convention]:
        found = [
            Convention(
                self.spelling.words.named(rule.side),
                f"{_described(rule.edit)}, in {len(rule.pairs):,} common words",
                ", ".join(f"{own} for {other}" for own, other in rule.pairs[:EXAMPLES]),
            )
            for rule in self.spelling.examples()
        ]
        found += [
            Convention([author], "next to none of many common words", f"such as {listed(words[:EXAMPLES])}")
            for author, words in self.spelling.lacking.items()
        ]
        if sides := self.spelling.printed_sides:
            found.append(
                Convention(min(sides, key=len), "a spelling of their own, as printed", "respelt by table")
            )
        found += [
            Convention(authors, f"next to no “{mark}”", f"the others have {rate:.1f} in 1,000 words")
            for mark, authors, rate in self.missing_marks
        ]
        if self.without_capitals:
            found.append(Convention(self.without_capitals, "no capital initials", "the others have them"))
        return found

    def summary(self) -> str:
        """It quotes no word of the texts."""
        spelt = self.spelling.examples() or self.spelling.lacking or self.spelling.printed_sides
        kinds = ["spelling"] * bool(spelt) + ["punctuation"] * bool(
            self.missing_marks or self.without_capitals
        )
        if not kinds:
            return ""
        authors = sorted({author for convention in self.conventions() for author in convention.authors})
        return (
            f"Conventions of {listed(kinds)} divide the known texts along their authors ({listed(authors)}). "
            "They may be an editor's or a printer's, and could pass for style."
        )


def parts(word: str) -> list[str]:
    """A word as spellings are compared: in lower case, and divided at its hyphens."""
    return word.casefold().replace("’", "'").split("-")


def _described(edit: Edit) -> str:
    where = {ANYWHERE: "", START: " at the start", END: " at the end"}.get(
        edit.place, f" after “{edit.place}”"
    )
    if edit.old and edit.new:
        return f"“{edit.old}” for “{edit.new}”{where}"
    return f"an added “{edit.old}”{where}" if edit.old else f"no “{edit.new}”{where}"
