"""The default method: it chooses its own features, and measures its confidence on the user's known texts."""

from collections.abc import Sequence
from typing import ClassVar, Self

from pydantic import Field

from stylolib.editions.options import EditionOptions
from stylolib.editions.typists import Typist
from stylolib.methods.auto.attributor import AutoAttributor
from stylolib.methods.auto.blocks import BLOCK_WORDS
from stylolib.methods.auto.streams import are_messages
from stylolib.methods.auto.trials import MOST_FOLDS
from stylolib.methods.base import Method
from stylolib.text.documents import Document

WORDS_IN_ALL_FOLDS = 3_000_000


class Auto(EditionOptions, Method):
    """Levels the editions, weighs vocabulary, grammar and punctuation, and says how sure it is."""

    name: ClassVar[str] = "auto"
    title: ClassVar[str] = "Auto"
    max_folds: ClassVar[int] = 10
    tested_step: ClassVar[int] = BLOCK_WORDS

    use_tags: bool = Field(
        True,
        title="Use parts of speech",
        description="Where the language has a tagger. A little more accurate, but the run waits for tagging.",
    )
    most_tagged: int = Field(
        400_000,
        ge=0,
        le=10**9,
        title="Most known words to tag",
        description="With more, word classes are learned from the known texts, which is quicker and as accurate.",
    )

    typing: Typist = Field(
        "auto",
        title="Who did the typing",
        description="Case, spacing, line breaks, shapes of marks and emoji count only if the writer typed them. "
        "With auto, the known texts decide, and the result says how.",
    )

    @classmethod
    def most_folds(cls, works: int, words: int = 0) -> int:
        """With much text, a fold that learns from less of it loses little. It has no fewer than its own calibration."""
        return max(min(cls.max_folds, WORDS_IN_ALL_FOLDS // max(words, 1)), MOST_FOLDS)

    def estimator(self, *, seed: int = 0) -> AutoAttributor:
        return AutoAttributor(self, seed)

    def needs_tags(self, documents: Sequence[Document]) -> bool:
        """The known texts alone decide, so that one questioned text cannot change another's answer."""
        known = [text for text in documents if text.author is not None]
        is_worth_it = sum(text.word_count for text in known) <= self.most_tagged and not are_messages(known)
        return self.use_tags and is_worth_it and all(text.taggable for text in known)

    def settled_on(self, documents: Sequence[Document]) -> Self:
        return self if self.needs_tags(documents) else self.model_copy(update={"use_tags": False})

    def to_tag(self, documents: Sequence[Document]) -> Sequence[Document]:
        return [document for document in super().to_tag(documents) if document.taggable]
