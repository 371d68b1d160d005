"""Pooling an author's short texts into samples.

A sample takes the place of its parts, and never shares a work with a text outside its own work, so validation
cannot test on what it has trained on.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, count

from django.db import transaction
from django.db.models import Count

from corpora.batching import batches
from corpora.binary_rows import insert
from corpora.curating import labelling
from corpora.curating.structure import layer_of, structures
from corpora.intake.importing import new_version
from corpora.models import Annotation, Corpus, Text
from corpora.models.content import IMPORTED, PART, WHOLE
from corpora.tagging import tag_in_background
from stylolib.errors import Refusal
from stylolib.text.structure import DIVISIONS, Span, Structure
from stylolib.text.tokens import Tokens

SMALLEST, LARGEST = 100, 50_000
BETWEEN_PARTS = "\n\n"

Parts = list[Text]


@transaction.atomic
def pool(*, corpus: Corpus, texts: Sequence[Text], words: int) -> list[Text]:
    """Make samples of at least about this many words from those of the texts that are shorter."""
    labelling.lock(corpus)
    short = corpus.texts.running().filter(pk__in=[text.pk for text in texts], version__word_count__lt=words)
    samples = Text.including_parts.filter(corpus=corpus).exclude(pool=None).values("pool")
    groups = [
        parts for parts in _groups(corpus, short.exclude(pk__in=samples).with_labels(), words) if parts[1:]
    ]
    if not groups:
        raise Refusal(
            f"There is nothing to pool: it takes two texts of under {words:,} words by one author, in one "
            "language. Questioned texts are pooled only if they belong to one work."
        )
    made = _samples(corpus, groups)
    for batch in batches(zip(made, groups, strict=True), lambda pair: _characters(pair[1])):
        _store(corpus, batch)
    tag_in_background(corpus.texts.filter(pk__in=[sample.pk for sample in made]))
    return made


def _groups(corpus: Corpus, texts: Iterable[Text], words: int) -> Iterator[Parts]:
    sizes = dict(corpus.texts.order_by().values_list("work").annotate(Count("id")))
    works, whole = defaultdict(list), defaultdict(list)
    for text in texts:
        works[text.work, text.language].append(text)
    for (work, language), own in works.items():
        # Nobody knows that two questioned works have one author.
        if work.author_id and len(own) == sizes[work.pk] and _words(own) < words:
            whole[work.author_id, language].append(own)
        else:
            yield from _packed([[text] for text in own], words)
    for small_works in whole.values():
        yield from _packed(small_works, words)


def _packed(units: Iterable[Parts], words: int) -> list[Parts]:
    groups: list[Parts] = []
    size = words
    for unit in units:
        if size >= words:
            groups.append([])
            size = 0
        groups[-1] += unit
        size += _words(unit)
    if len(groups) > 1 and size < words / 2:
        groups[-2:] = [groups[-2] + groups[-1]]
    return groups


def _words(texts: Parts) -> int:
    return sum(text.version.word_count for text in texts)


def _characters(texts: Parts) -> int:
    return sum(text.version.characters for text in texts)


def _samples(corpus: Corpus, groups: Sequence[Parts]) -> list[Text]:
    """Named and labelled, but not yet stored."""
    taken = set(Text.including_parts.filter(corpus=corpus).values_list("name", flat=True))
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    samples, labels = [], []
    for parts in groups:
        first, author = parts[0], parts[0].author_name or "Unknown"
        name = next(name for n in numbers[author] if (name := f"{author}_Pooled sample {n}") not in taken)
        fields = {
            key: value
            for key, value in first.fields.items()
            if all(p.fields.get(key) == value for p in parts)
        }
        samples.append(Text(corpus=corpus, name=name, language=first.language, fields=fields))
        is_one_work = all(part.work_id == first.work_id for part in parts)
        labels.append((first.author_name, first.work.title if is_one_work else name.rpartition("_")[2]))
    works = labelling.works_for(corpus, labels)
    for sample, label in zip(samples, labels, strict=True):
        sample.work = works[label]
    return samples


def _store(corpus: Corpus, samples: Sequence[tuple[Text, Parts]]) -> None:
    versions = [part.version_id for _, parts in samples for part in parts]
    imported = Annotation.objects.filter(version__in=versions, tool=IMPORTED)
    own = {layer.version_id: layer.tokens() for layer in imported.exclude(layer=Annotation.Layer.UNCUT)}
    layers, structured = [], structures(versions)
    for sample, parts in samples:
        contents = [structured[part.version_id].text for part in parts]
        offsets = list(
            accumulate((len(content) + len(BETWEEN_PARTS) for content in contents[:-1]), initial=0)
        )
        tokens = _joined([own[part.version_id] for part in parts if part.version_id in own], offsets)
        version, its_layers = new_version(BETWEEN_PARTS.join(contents), sample.language, tokens)
        # Purging a part finds by this the samples that runs still hold.
        version.corpus, version.header = corpus, {PART + part.name: part.version.digest for part in parts}
        version.header |= {
            k: v for part in parts for k, v in part.version.header.items() if k.startswith(WHOLE)
        }
        version.save()
        sample.version = version
        layers += its_layers
        if spans := _spans([structured[part.version_id] for part in parts], offsets):
            layers.append(layer_of(version, spans))
    insert(Annotation, layers)
    Text.objects.bulk_create(sample for sample, _ in samples)
    for sample, parts in samples:
        Text.objects.filter(pk__in=[part.pk for part in parts]).update(pool=sample)


def _spans(parts: list[Structure], offsets: list[int]) -> list[Span]:
    """The parts' speeches and verse, if markup or labels gave any. Their divisions are not the sample's."""
    if not any(part.spans for part in parts):
        return []
    return [
        span._replace(start=span.start + offset, end=span.end + offset)
        for part, offset in zip(parts, offsets, strict=True)
        for span in part.settled()
        if span.kind not in DIVISIONS
    ]


def _joined(own: list[Tokens], offsets: list[int]) -> Tokens | None:
    """The files' own tokens, if all of them brought the same kind."""
    if len(own) < len(offsets) or len({frozenset(tokens.columns) for tokens in own}) > 1:
        return None
    return Tokens.join(own, offsets)
