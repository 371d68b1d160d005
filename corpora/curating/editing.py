"""Cutting, restoring and going back. Each edit makes another version the text's present one."""

from collections.abc import Callable, Collection
from dataclasses import replace

import regex
from django.db import transaction

from corpora.curating import cuts, history, labelling, structure
from corpora.intake.importing import version_of
from corpora.models import Annotation, Text, Version
from corpora.models.content import IMPORTED
from corpora.search.phrases import Phrase
from corpora.tagging import tag_in_background
from stylolib.errors import Refusal
from stylolib.reading.reading import Reading
from stylolib.text.tokens import Tokens

CHANGED = "The text has changed since you opened it, so nothing was done. Look at it again."

_MARKS_BEFORE = regex.compile(r"(?r)(?<!\S)\p{P}{1,5}")
_MARKS_AFTER = regex.compile(r"\p{P}{1,5}(?!\S)")


def restore(*, text: Text, seen: int, numbers: Collection[int] = (), reason: str | None = None) -> None:
    """Put back the cuts with these numbers, or all with this reason. `seen` is the version the user saw."""

    def change(reading: Reading, _: Version) -> Reading:
        kept = tuple(cut for n, cut in enumerate(reading.cuts) if n not in numbers and cut.reason != reason)
        if kept == reading.cuts:
            raise Refusal("The text has no such cut.")
        return replace(reading, cuts=kept)

    _edit(text, seen, change)


def cut(*, text: Text, seen: int, start: int, end: int) -> None:
    """Leave out these characters, and the rest of any word that they split."""

    def change(reading: Reading, version: Version) -> Reading:
        words = _words(version)
        first = int(words.ends.searchsorted(min(start, version.characters), "right"))
        stop = words.between(0, min(end, version.characters)).stop
        if first >= stop or start >= end:
            raise Refusal("Select the words to cut first.")
        return cuts.with_cut(reading, version.cuts, int(words.starts[first]), int(words.ends[stop - 1]))

    _edit(text, seen, change)


def cut_between(*, text: Text, seen: int, opening: str, closing: str) -> None:
    """From the opening words, or the start, to the closing words, or the end."""
    if not opening and not closing:
        raise Refusal("Give the opening words of the passage, its closing words, or both.")
    version, words = text.version, _words(text.version)
    start, end = 0, version.characters
    if opening:
        start = _only_place(words, opening, 0, "opening")[0]
        marks = _MARKS_BEFORE.match(version.content, endpos=start)
        start = marks.start() if marks else start
    if closing:
        end = _only_place(words, closing, start, "closing")[1]
        marks = _MARKS_AFTER.match(version.content, end)
        end = marks.end() if marks else end
    cut(text=text, seen=seen, start=start, end=end)


def place_of(version: Version, opening: str) -> int:
    return _only_place(_words(version), opening, 0, "opening")[0]


@transaction.atomic
def go_back(*, text: Text, seen: int, version: int) -> None:
    lock(text, seen)
    if not text.earlier_versions.filter(pk=version).update(former_text=None):
        raise Refusal("That version is no longer kept.")
    _switch(text, version)


@transaction.atomic
def _edit(text: Text, seen: int, change: Callable[[Reading, Version], Reading]) -> None:
    if not text.version.is_running_text:
        raise Refusal("This is a column of a frequency table: it has no passages to cut.")
    lock(text, seen)
    old = Version.objects.get(pk=seen)
    reading = structure.readings([seen])[seen]
    # Headings and labels that are restored are no longer cuts, so what they said is kept.
    reading = change(replace(reading, source_tokens=_uncut_tokens(old), marked=reading.outline), old)
    if not any(map(str.isalpha, reading.text)):
        raise Refusal("That would cut the whole text. To be rid of it, delete it.")
    version, layers = version_of(reading, text.language)
    version.corpus_id, version.upload_id, version.header = text.corpus_id, old.upload_id, old.header
    version.save()
    Annotation.objects.bulk_create(layers)
    _switch(text, version.pk)


def lock(text: Text, seen: int) -> None:
    labelling.lock(text.corpus)
    if not Text.objects.filter(pk=text.pk, version=seen).exists():
        raise Refusal(CHANGED)
    text.refresh_from_db()


def _switch(text: Text, version: int) -> None:
    old, text.version_id = text.version_id, version
    text.save(update_fields=["version"])
    history.retire({old: text.pk})
    labelling.save([text])
    tag_in_background(Text.objects.filter(pk=text.pk))


def _uncut_tokens(version: Version) -> Tokens | None:
    """The file's own tokens, if it had any."""
    own = {layer.layer: layer for layer in version.annotations.filter(tool=IMPORTED)}
    layer = own.get(Annotation.Layer.UNCUT) if version.cuts else next(iter(own.values()), None)
    return layer.tokens() if layer else None


def _words(version: Version) -> Tokens:
    return version.annotations.get(layer=Annotation.Layer.WORDS).tokens()


def _only_place(words: Tokens, typed: str, after: int, which: str) -> tuple[int, int]:
    firsts, lasts = Phrase.parse(typed).find(words)
    later = words.starts[firsts] >= after
    firsts, lasts = firsts[later], lasts[later]
    where = "after the opening words" if after else "in the text"
    if not len(firsts):
        raise Refusal(f"The {which} words are not {where}: copy them exactly, with their punctuation.")
    if len(firsts) > 1:
        raise Refusal(f"The {which} words occur {len(firsts):,} times {where}: give a few more of them.")
    return int(words.starts[firsts[0]]), int(words.ends[lasts[0]])
