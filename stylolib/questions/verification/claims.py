"""Whom each questioned text is to be tested against. It reads only labels."""

from collections import defaultdict
from collections.abc import Sequence

from stylolib.methods.verification.known import words_by_author
from stylolib.questions.groups import value_of
from stylolib.text.documents import Document, authors_of

FEWEST_WORDS = 30


class Claims:
    """Writers in another language would make any text in the candidate's look like the candidate's. So `known`
    and `writers` are kept by language, for those in which two writers or more have words enough.
    """

    def __init__(self, documents: Sequence[Document], candidate: str) -> None:
        self._documents, self._candidate, self._authors = documents, candidate, set(authors_of(documents))
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for author in self._authors:
            self._spellings[_plain(author)].append(author)
        by_language: dict[str, list[Document]] = defaultdict(list)
        for text in documents:
            if text.author and text.word_count:
                by_language[text.language].append(text)
        self.known: dict[str, list[Document]] = {}
        self.writers: dict[str, dict[str, int]] = {}  # with their words
        for language, texts in by_language.items():
            words = {name: n for name, n in sorted(words_by_author(texts).items()) if n >= FEWEST_WORDS}
            if len(words) > 1:
                self.writers[language] = words
                self.known[language] = [text for text in texts if text.author in words]

    @property
    def usable(self) -> list[Document]:
        asked = [text for text in self._documents if not text.author and self.is_testable(text)]
        languages = dict.fromkeys(text.language for text in asked)
        return [text for language in languages for text in self.known[language]] + asked

    def is_testable(self, text: Document) -> bool:
        return text.word_count >= FEWEST_WORDS and text.language in self.writers

    def candidates(self, text: Document) -> list[str]:
        claimed = self._candidate or (value_of(text, "claimed") or "").strip()
        if not claimed:
            return list(self.writers.get(text.language) or sorted(self._authors))
        spellings = self._spellings.get(_plain(claimed), [])
        return spellings if len(spellings) == 1 else [claimed]

    def obstacle(self, text: Document, candidate: str) -> str:
        """Why this pair cannot be tested at all, if that is so."""
        if candidate not in self._authors:
            return (
                f"“{text.title}” is claimed for “{candidate}”, but no known text is by an author of that name: "
                "correct its field “claimed”, or add their texts."
            )
        if text.word_count < FEWEST_WORDS:
            return f"“{text.title}” was not tested, as it has under {FEWEST_WORDS} words."
        if candidate not in self.writers.get(text.language, ()):
            return (
                f"“{text.title}” was not tested: that takes {FEWEST_WORDS} known words in its language "
                f"({text.language}) by {candidate}, and as many by another author."
            )
        return ""


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())
