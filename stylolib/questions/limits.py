"""Limiting any question to verse or prose, to speech or narration, or to one speaker."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from pydantic import Field

from stylolib.cautions import caution
from stylolib.errors import Refusal
from stylolib.options import Options
from stylolib.reading.cleaning.characters import fold
from stylolib.text.documents import Document
from stylolib.text.limiting import LimitingStore
from stylolib.text.structure import Mask, Span, Structure
from stylolib.wording import listed

# A stray line of verse in a novel is no sample of it.
FEWEST_WORDS_LEFT = 50


class LimitOptions(Options):
    form: Literal["verse-and-prose", "verse", "prose"] = Field(
        "verse-and-prose",
        title="Verse or prose",
        description="Read only the verse, or only the prose, of each text.",
    )
    voice: Literal["speech-and-narration", "speech", "narration"] = Field(
        "speech-and-narration",
        title="Speech or narration",
        description="Speech is what a speaker's label, quotation marks or an opening dash set off.",
    )
    speaker: str = Field(
        "",
        max_length=200,
        title="Speaker",
        description="Read only this speaker, as a text's page names them. Known texts without them stay whole.",
    )

    @property
    def limit(self) -> str:
        """What is read, in words. It is empty if that is everything."""
        form, voice = (own if "-" not in own else "" for own in (self.form, self.voice))
        what = f"{voice} in {form}" if form and voice else form or voice
        return f"{self.speaker.strip()}'s {what or 'words'}" if self.speaker.strip() else what

    def limited(self, documents: Sequence[Document]) -> list[Document]:
        """Without the texts of which next to nothing is left."""
        stores = {store: LimitingStore() for store in {text.store for text in documents}}
        has_questioned = any(text.author is None for text in documents)
        kept: list[Document] = []
        left_out, silent, speakers = [], [], dict[str, None]()
        for text in documents:
            mask = self._mask(structure := text.structure)
            if self.speaker.strip():
                speakers |= dict.fromkeys(structure.speakers)
                speeches = self._speeches(structure, text.title)
                if speeches or not (text.author and has_questioned):
                    mask &= structure.mask(speeches)
                else:
                    silent.append(text.title)
            own = stores[text.store].limited(text, mask)
            if own.word_count and own.word_count >= min(FEWEST_WORDS_LEFT, text.word_count / 2):
                kept.append(own)
            else:
                left_out.append(text.title)
        if not any(text.author is None or not has_questioned for text in kept):
            names = f" The speakers are {listed(list(speakers), 20)}." if speakers else ""
            raise Refusal(
                f"No {'questioned ' * has_questioned}text has enough of {self.limit} to analyse.{names}"
            )
        if left_out:
            caution(f"Left out, for having too little of {self.limit}: {listed(left_out)}.")
        if silent := [title for title in silent if title not in left_out]:
            caution(
                f"Not limited to one speaker, since “{self.speaker}” does not speak there: {listed(silent)}."
            )
        return kept

    def _mask(self, structure: Structure) -> Mask:
        mask = np.ones(len(structure.text), bool)
        if self.form != "verse-and-prose":
            mask &= structure.mask(structure.lines) == (self.form == "verse")
        if self.voice != "speech-and-narration":
            mask &= structure.mask(structure.speeches) == (self.voice == "speech")
        return mask

    def _speeches(self, structure: Structure, title: str) -> list[Span]:
        """Of the speaker who has this name or, failing that, the only one who has its words in theirs."""
        words = set(map(fold, self.speaker.split()))
        names = [name for name in structure.speakers if fold(name) == fold(self.speaker)]
        if not names:
            alone = (name for name in structure.speakers if " and " not in name)
            names = [name for name in alone if words <= set(map(fold, name.split()))]
            if names[1:]:
                raise Refusal(
                    f"In “{title}”, “{self.speaker}” could be any of {listed(names)}: give the name in full."
                )
        return [speech for name in names for speech in structure.speakers[name]]
