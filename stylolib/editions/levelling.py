"""Texts as they read once their editions are levelled. Only the tokens change, so links still reach the original."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from stylolib.editions.marks import STAND_INS, have_lost_punctuation
from stylolib.editions.options import EditionOptions
from stylolib.editions.respelling import Respelt
from stylolib.editions.survey import Survey, parts
from stylolib.editions.usage import Usage
from stylolib.features.terms import Terms
from stylolib.text.documents import Document
from stylolib.text.tokens import Column, Tokens
from stylolib.text.words import is_word

# Stands for a word that must not count. It is a letter, so that a text keeps its number of words.
HIDDEN = "\ua78f"
# Levelling leaves 75 to 90% of the words of old plays, respelt novels and poor OCR.
LEAST_SHARE_LEFT = 0.6
TOO_LITTLE_LEFT = (
    "The known texts' editions differ so much that too few words are left to compare: use editions of one kind, or "
    "choose a table under “Old spelling”."
)


class Levelling:
    """It is learned from the known texts alone, and applies to the questioned ones too."""

    def __init__(self, known: Sequence[Document], options: EditionOptions) -> None:
        self.stop_words, self.names = options.stop_words(), options.masked_names()
        self.usage = Usage.of(known)
        several = len({text.language for text in known}) > 1
        sides: list[list[str]] = []
        if printed := [text.original for text in known if isinstance(text, Respelt)]:
            self.usage = self.usage.as_terms([term.split() for term in self.usage.terms])
            # No table mends an edition's rarer words, its marks, or the tagger's errors on it.
            before = Survey.of(Usage.of(printed), several_languages=several).spelling
            sides = before.sides if before.is_pervasive else []
        self.survey = Survey.of(self.usage, several_languages=several, printed_sides=sides)
        self.pervasive = self.survey.spelling.is_pervasive
        self.stripped = have_lost_punctuation(known)
        self.punctuation = options.use_punctuation and not self.stripped and not self.pervasive
        self.capitals = not self.pervasive and not self.survey.without_capitals
        self._marks = {missing.mark: STAND_INS.get(missing.mark, "") for missing in self.survey.missing_marks}
        self._forms: dict[str, str] = {}

    @cached_property
    def changes_nothing(self) -> bool:
        rules = self.survey.spelling.rules + self.survey.spelling.accent_rules
        changes = self.stop_words, self.names, rules, self._marks
        return self.punctuation and self.capitals and not any(changes)

    @property
    def too_little_left(self) -> bool:
        return self.pervasive and self.survey.spelling.share_left < LEAST_SHARE_LEFT

    def what_was_done(self) -> str:
        if self.pervasive:
            return (
                "The spellings were levelled. As the editions differ so widely, punctuation, capitals, parts of "
                "speech and every word that one side lacks were left out."
            )
        return "They were levelled in every text, the questioned ones too."

    def __repr__(self) -> str:
        """It keys the counts of levelled terms."""
        return f"Levelling({self._digest})"

    def terms(self) -> Terms:
        """What counts the levelled words."""
        return Terms() if self.changes_nothing else LevelledTerms(levelling=self)

    def form(self, form: str) -> str:
        """What stands for a token: nothing, for a mark that is dropped."""
        if (new := self._forms.get(form)) is None:
            new = self._forms[form] = form if self.changes_nothing else self._levelled(form)
        return new

    def tokens(self, tokens: Tokens) -> Tokens:
        if self.changes_nothing:
            return tokens
        forms = tokens["form"]
        spelt = Column.of(list(map(self.form, forms.strings)))
        columns = {**tokens.columns, "form": Column(spelt.strings, spelt.ids[forms.ids])}
        if "" not in spelt.strings:
            return replace(tokens, columns=columns)
        kept = np.flatnonzero(columns["form"].ids != spelt.strings.index(""))
        sentences = np.unique(np.searchsorted(kept, tokens.sentences)).astype(np.int32)
        columns = {name: Column(own.strings, own.ids[kept]).compacted() for name, own in columns.items()}
        return Tokens(tokens.starts[kept], tokens.ends[kept], columns, sentences[sentences < len(kept)])

    @cached_property
    def _digest(self) -> str:
        counts = self.usage.counts
        lists = sorted(self.stop_words), sorted(self.names), self.usage.terms
        digest = hashlib.sha256(repr([self.punctuation, self.survey.spelling.printed_sides, *lists]).encode())
        for array in (counts.data, counts.indices, counts.indptr):
            digest.update(array.tobytes())
        return digest.hexdigest()[:24]

    def _levelled(self, form: str) -> str:
        if not is_word(form):
            if form[:1].isdigit():
                return form
            # Where each of two marks stands in for the other, both become one.
            new = self._marks.get(form, form)
            return (min(form, new) if self._marks.get(new) == form else new) if self.punctuation else ""
        new = " ".join(map(self._word, form.split()))
        if not self.capitals:
            return new
        return form if new == form.casefold() else new.capitalize() if form[0].isupper() else new

    def _word(self, word: str) -> str:
        spelling, plain = self.survey.spelling, word.casefold().replace("’", "'")
        folded = [spelling.fold(part) for part in parts(word)]
        is_name = (word[0].isupper() or word == word.upper()) and not self.names.isdisjoint(
            [plain, *plain.split("'")]
        )
        if is_name or plain in self.stop_words or "-".join(folded) in self.stop_words:
            return HIDDEN
        if self.pervasive:
            return " ".join(part if part in spelling.shared else HIDDEN for part in folded)
        return "-".join(folded)


@dataclass(frozen=True, kw_only=True)
class LevelledTerms(Terms):
    levelling: Levelling

    def _source(self, document: Document) -> Column:
        forms = document.words["form"]
        return Column([self.levelling.form(form).replace(HIDDEN, "") for form in forms.strings], forms.ids)
