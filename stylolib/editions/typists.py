"""Who did the typing. A writer's is the best evidence in a message; an editor's tells only of the edition."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from statistics import median
from typing import Literal

import regex

from stylolib.editions.as_typed import AsTyped
from stylolib.editions.devices import dividing_conventions
from stylolib.text.cutting import spread
from stylolib.text.documents import Document
from stylolib.text.samples import Sample
from stylolib.wording import listed

Typist = Literal["auto", "writer", "editor"]

# What no editor leaves in, and no scanner makes: links, addresses, handles, emoji, smileys, “!!” and “sooooo”.
_UNEDITED = regex.compile(
    r"https?://|www\.|(?<!\S)[@#]\p{L}\w|\w@\w+\.\w|\p{Emoji_Presentation}|(?<!\S)[:;=]-?[()DPp]+(?!\w)"
    r"|[!?]{2,}+|(?<=\p{Ll})(?![ivxcm])(\p{Ll})\1{3}"
)
# In a thousand words. Novels, plays, news and essays have up to 0.1 for the median author, office mail 1.5.
LEAST_UNEDITED = 0.7
LEAST_AUTHORS = 1 / 3
BOOK_WORDS = 20_000
CHARACTERS_A_TEXT, CHARACTERS_AN_AUTHOR = 6000, 36_000


class Typing:
    """The known texts decide, for the questioned ones too. `reason` finishes a sentence of the result."""

    def __init__(self, known: Sequence[Document], typist: Typist) -> None:
        by_author = defaultdict(list)
        for text in known:
            by_author[text.author or ""].append(text)
        sampled = {author: list(_sampled(own)) for author, own in by_author.items()}
        if typist == "auto":
            self.is_writers, self.reason = _judged(known, list(sampled.values()))
        else:
            self.is_writers, self.reason = typist == "writer", "you said so"
        self.conventions = []
        # If only some files keep the typing, the format would pass for a habit.
        self.from_files = self.is_writers and all(text.as_typed for text in known if text.word_count)
        if self.is_writers:
            samples = {author: "\n".join(self.of(own)) for author, own in sampled.items()}
            self.conventions = dividing_conventions(samples, known)

    def of(self, samples: Iterable[Sample]) -> Iterator[str]:
        for document, own in groupby(samples, lambda sample: sample.document):
            text = document.text
            typed = AsTyped.of(text, (self.from_files and document.as_typed) or text)
            for sample in own:
                characters = typed.between(sample.start, sample.end)
                for convention in self.conventions:
                    characters = convention.undone(characters)
                yield characters

    def is_lost_in(self, document: Document) -> bool:
        return self.from_files and not document.as_typed

    def summary(self) -> dict[str, object]:
        return {
            "by": "writer" if self.is_writers else "editor",
            "levelled": [own.name for own in self.conventions],
        }

    def in_words(self) -> str:
        if not self.is_writers:
            return f"The typing was taken to be an editor's, and ignored, because {self.reason}."
        text = f"The typing was taken to be the writers' own, and counts as evidence, because {self.reason}."
        if not self.from_files:
            text += (
                " Some files are in a format that loses spacing and shapes of marks, so those were left out."
            )
        if names := [convention.name for convention in self.conventions]:
            text += (
                f" A device or program could explain differences in {listed(names)}, so those were levelled."
            )
        return text


def _sampled(texts: list[Document]) -> Iterator[Sample]:
    usual = min(int(median(text.characters for text in texts)), CHARACTERS_A_TEXT)
    for text in spread(texts, CHARACTERS_AN_AUTHOR // usual):
        yield Sample(text, 0, min(text.characters, CHARACTERS_A_TEXT))


def _judged(known: Sequence[Document], sampled: list[list[Sample]]) -> tuple[bool, str]:
    if median(text.word_count for text in known) >= BOOK_WORDS:
        return False, "the known texts are as long as books"
    if all("thread" in text.fields for text in known):
        return True, "the known texts are messages"
    unedited = sum(
        sum(len(_UNEDITED.findall(sample.text)) for sample in own)
        >= max(LEAST_UNEDITED * sum(sample.word_count for sample in own) / 1000, 2)
        for own in sampled
    )
    signs = "links, addresses, emoji, smileys or repeated marks"
    if unedited >= max(LEAST_AUTHORS * len(sampled), 2):
        return True, f"the known texts of {unedited} of {len(sampled)} authors have {signs}"
    return False, f"the known texts show too little sign of unedited writing, such as {signs}"
