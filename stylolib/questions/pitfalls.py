"""What, in these particular texts, could make an attribution misleading."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import regex

from stylolib.editions.levelling import Levelling
from stylolib.editions.typists import Typing
from stylolib.methods.answers import Answer, Doubt
from stylolib.questions.base import Study
from stylolib.questions.groups import value_of
from stylolib.reports.schema import Block, Cell, Paragraph, Section, Table
from stylolib.text.documents import Document
from stylolib.text.works import COPIED_SHARE, Works, find_copies
from stylolib.wording import listed

SHORT_TEXT = 500
LITTLE_KNOWN = 5000
KNOWN_SAMPLED = 50
CHARACTERS_SAMPLED = 20_000
# The longest stretch of punctuated prose that one expects to hold a single mark, in characters.
LONGEST_CLAUSE = 500
# Fields for what marks a text whoever wrote it.
CIRCUMSTANCES = ("genre", "subject", "topic", "translator", "editor", "edition")
MARK = regex.compile(r"(?!['’-])\p{P}")


class Pitfalls:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.copies = find_copies(study.documents)
        # Set once the method has been fitted, if it levels editions and can read the typing.
        self.levelling: Levelling | None = None
        self.typing: Typing | None = None

    @cached_property
    def cautions(self) -> list[str]:
        return [
            *self._editions(),
            *self._shared_passages(),
            *self._languages(),
            *self._conventions(),
            *self._unrepresented(),
            *self._thinly_known(),
            *self._short(),
        ]

    def add_cautions(self, answers: Iterable[tuple[Document, Answer]]) -> None:
        titles: dict[str, dict[str, None]] = defaultdict(dict)
        for document, answer in answers:
            if answer.caution and not answer.closed_set:
                titles[answer.caution][document.title] = None
        self.cautions += [f"{listed(list(own))}: {caution}" for caution, own in titles.items()]

    def sections(self) -> list[Section]:
        blocks: list[Block] = [Paragraph(text=text, caution=True) for text in self.cautions]
        clear = Paragraph(
            text="No shared passage, mixture of languages, short text or thinly known author was found. Genre, "
            "period, translators and editors also leave marks on a text, and those are for you to weigh."
        )
        if conventions := self.levelling.survey.conventions() if self.levelling else []:
            rows: list[list[Cell]] = [[listed(authors), *rest] for authors, *rest in conventions]
            columns = ["Texts of", "Convention", "Examples"]
            blocks.insert(
                1, Table(title="Differences between the editions", columns=columns, rows=rows, holds="words")
            )
        typing = [Paragraph(text=self.typing.in_words())] if self.typing else []
        return [Section(title="What could mislead", blocks=[*(blocks or [clear]), *typing])]

    def doubt(self, document: Document, candidate: str = "") -> Doubt | None:
        """Why no calibration can speak for this text. Given a candidate, only a copy of theirs is a reason."""
        if not document.word_count:
            return Doubt("no words", "The text has no words, so its ranking means nothing.", "A longer text.")
        if all(known.language != document.language for known in self.study.known):
            return Doubt(
                "in another language",
                f"“{document.title}” is not in the language of any known text, so its ranking means nothing.",
                "Known texts in its language.",
            )
        if sources := [n.title for n in self._sources.get(document, []) if candidate in ("", n.author)]:
            return Doubt(
                "copied in a known text",
                f"Much of “{document.title}” also stands in the known text {listed(sources)}, so the answer is "
                "circular: remove that copy and ask again.",
                "The known texts without that copy.",
            )
        if habit := self._unmatched_habits.get(document):
            return Doubt(
                f"written {habit}",
                f"“{document.title}” is written {habit}, unlike the known texts, and that hides its style: "
                "give it their conventions and ask again.",
                "The text in the known texts' conventions.",
            )
        return None

    def confounded(self, document: Document, author: str) -> Doubt | None:
        """Where the text has a genre, translator or the like in common with this candidate alone."""
        for field, holders in self._circumstances.items():
            if (value := value_of(document, field)) and holders.get(value.casefold()) == {author}:
                return Doubt(
                    f"no rival with this {field}",
                    f"Only {author}'s known texts have the {field} “{value}”, which could pass for style, and "
                    f"outsiders who have it are untested: add texts with that {field} by other authors.",
                    f"Rivals with the {field} “{value}”.",
                )
        return None

    def tempered(self, document: Document, answer: Answer, *, closed_set: bool = False) -> Answer:
        if doubt := self.doubt(document):
            return replace(answer.voided(doubt), judges=answer.judges or not document.word_count)
        if answer.outsider != "likely" and (doubt := self.confounded(document, answer.author)):
            answer = replace(answer, choice_doubt=answer.choice_doubt or doubt, outsider="untested")
        return replace(answer, closed_set=closed_set)

    @cached_property
    def _circumstances(self) -> dict[str, dict[str, set[str | None]]]:
        """For each field that the known texts of several authors have: who has each value."""
        found: dict[str, dict[str, set[str | None]]] = {}
        for field in CIRCUMSTANCES if any(text.fields for text in self.study.questioned) else ():
            holders = defaultdict(set)
            for text in self.study.known:
                if value := value_of(text, field):
                    holders[value.casefold()].add(text.author)
            if len(set().union(*holders.values())) > 1:
                found[field] = holders
        return found

    def _unrepresented(self) -> list[str]:
        cautions = []
        for field, holders in self._circumstances.items():
            # A mail's subject line names no kind of subject, and is nearly always new.
            asked = (text for text in self.study.questioned if field != "subject" or not _is_message(text))
            values = {value for text in asked if (value := value_of(text, field))}
            if field in ("genre", "subject", "topic") and (
                absent := sorted(v for v in values if v.casefold() not in holders)
            ):
                cautions.append(
                    f"No known text has the {field} {listed(absent)}, so outsiders who write in it are untested: add "
                    "such texts, by the candidates and by others."
                )
        return cautions

    @cached_property
    def _sources(self) -> dict[Document, list[Document]]:
        sources = defaultdict(list)
        for text, other, share in self.copies:
            if other.author and share >= COPIED_SHARE:
                sources[text].append(other)
        return sources

    @cached_property
    def _unmatched_habits(self) -> dict[Document, str]:
        """Such a text fits no candidate, and would pass for an outsider's. A writer's own capitals are evidence."""
        if self.typing and self.typing.is_writers:
            return {}
        habits = {text: habit for text in self.study.questioned if (habit := _habit(text))}
        known = self.study.known[:: len(self.study.known) // KNOWN_SAMPLED + 1] if habits else []
        usual = set(map(_habit, known))
        if self.levelling and not self.levelling.punctuation:
            usual.add("without punctuation")
        return {text: habit for text, habit in habits.items() if habit not in usual}

    def _editions(self) -> list[str]:
        if self.levelling is None:
            return []
        summary = self.levelling.survey.summary()
        cautions = [f"{summary} {self.levelling.what_was_done()}"] if summary else []
        if self.levelling.stripped:
            cautions.append("Some known texts have lost their punctuation, so it was ignored in every text.")
        return cautions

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


def _is_message(text: Document) -> bool:
    return bool(text.fields.keys() & {"address", "recipient", "thread"})


def _opening(text: str) -> str:
    """Without the white space that stands for what a question leaves out."""
    return " ".join(text.lstrip()[:CHARACTERS_SAMPLED].split())


def _habit(document: Document) -> str:
    text = _opening(document.text) if document.is_running_text else ""
    if sum(map(str.isupper, text)) > sum(map(str.islower, text)):
        return "in capitals"
    return "without punctuation" if len(MARK.findall(text)) < len(text) // LONGEST_CLAUSE else ""
