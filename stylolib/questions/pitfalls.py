"""What, in these particular texts, could make an attribution misleading."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property

import regex

from stylolib.methods.base import Answer
from stylolib.questions.base import Study
from stylolib.reports.schema import Block, Paragraph, Section
from stylolib.text.documents import Document
from stylolib.text.works import COPIED_SHARE, Works, find_copies
from stylolib.wording import listed

SHORT_TEXT = 500
LITTLE_KNOWN = 5000
KNOWN_SAMPLED = 50
CHARACTERS_SAMPLED = 20_000
# The longest stretch of punctuated prose that one expects to hold a single mark, in characters.
LONGEST_CLAUSE = 500
MARK = regex.compile(r"(?!['’-])\p{P}")


class Pitfalls:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.copies = find_copies(study.documents)
        self.cautions = [
            *self._shared_passages(),
            *self._languages(),
            *self._conventions(),
            *self._thinly_known(),
            *self._short(),
        ]

    def sections(self) -> list[Section]:
        blocks: list[Block] = [Paragraph(text=text, caution=True) for text in self.cautions]
        clear = Paragraph(
            text="No shared passage, mixture of languages, short text or thinly known author was found. Genre, "
            "period, translators and editors also leave marks on a text, and those are for you to weigh."
        )
        return [Section(title="What could mislead", blocks=blocks or [clear])]

    def doubt(self, document: Document) -> str:
        """Why no calibration can speak for this text, if that is so."""
        if all(known.language != document.language for known in self.study.known):
            return (
                f"“{document.title}” is not in the language of any known text, so its ranking means nothing."
            )
        if sources := self._sources.get(document):
            return (
                f"Much of “{document.title}” also stands in the known text {listed(sources)}, so the answer is "
                "circular: remove that copy and ask again."
            )
        if habit := self._unmatched_habits.get(document):
            return (
                f"“{document.title}” is written {habit}, unlike the known texts, and that hides its style: "
                "give it their conventions and ask again."
            )
        return ""

    def tempered(self, document: Document, answer: Answer) -> Answer:
        if doubt := self.doubt(document):
            return replace(answer, probabilities=None, verdict=answer.verdict and "inconclusive", doubt=doubt)
        return answer

    @cached_property
    def _sources(self) -> dict[Document, list[str]]:
        sources = defaultdict(list)
        for text, other, share in self.copies:
            if other.author and share >= COPIED_SHARE:
                sources[text].append(other.title)
        return sources

    @cached_property
    def _unmatched_habits(self) -> dict[Document, str]:
        """Such a text fits no candidate, and would pass for an outsider's."""
        habits = {text: habit for text in self.study.questioned if (habit := _habit(text))}
        known = self.study.known[:: len(self.study.known) // KNOWN_SAMPLED + 1] if habits else []
        usual = set(map(_habit, known))
        return {text: habit for text, habit in habits.items() if habit not in usual}

    def _conventions(self) -> list[str]:
        unlike = [f"{text.title} ({habit})" for text, habit in self._unmatched_habits.items()]
        return [f"Not written to the known texts' conventions: {listed(unlike)}."] if unlike else []

    def _shared_passages(self) -> list[str]:
        questioned, known = [], []
        for text, other, share in self.copies:
            if other.author and not text.author:
                questioned.append(f"{share:.0%} of {text.title} is in {other.title}")
            elif other.author and share >= COPIED_SHARE:
                known.append(f"{share:.0%} of {text.title} is in {other.title}")
        kinds = {
            "A questioned text duplicates passages of a known one": questioned,
            "Known texts duplicate each other, so those passages weigh twice": known,
        }
        return [f"{kind}: {listed(found)}." for kind, found in kinds.items() if found]

    def _languages(self) -> list[str]:
        languages = Counter(document.language for document in self.study.documents)
        if len(languages) == 1:
            return []
        main = languages.most_common(1)[0][0]
        others = [f"{text.title} ({text.language})" for text in self.study.documents if text.language != main]
        return [
            f"The texts are not all in one language ({main}), and language outweighs style: {listed(others)}."
        ]

    def _thinly_known(self) -> list[str]:
        works = Works(self.study.known).by_author
        words: Counter[str] = Counter()
        for text in self.study.known:
            words[text.author or ""] += text.word_count
        cautions = []
        if single := sorted(author for author, number in works.items() if number == 1):
            cautions.append(f"Known from one work only, whose topic can pass for style: {listed(single)}.")
        if thin := sorted(author for author, number in words.items() if number < LITTLE_KNOWN):
            cautions.append(f"Known from fewer than {LITTLE_KNOWN:,} words: {listed(thin)}.")
        return cautions

    def _short(self) -> list[str]:
        short = [text.title for text in self.study.questioned if text.word_count < SHORT_TEXT]
        return (
            [f"Too short to show much style, at under {SHORT_TEXT} words: {listed(short)}."] if short else []
        )


def _habit(document: Document) -> str:
    text = document.text[:CHARACTERS_SAMPLED] if document.is_running_text else ""
    if sum(map(str.isupper, text)) > sum(map(str.islower, text)):
        return "in capitals"
    return "without punctuation" if len(MARK.findall(text)) < len(text) // LONGEST_CLAUSE else ""
