"""Texts, tags and frequencies in the forms that other tools read."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, pairwise
from typing import IO, Any, NamedTuple

import numpy as np
from django.db.models import QuerySet

from corpora.batching import batches
from corpora.binary_rows import raw_rows
from corpora.models import Annotation, Text, Version
from corpora.models.catalogue import TextQuerySet
from corpora.search.indexing import current_layers
from corpora.search.phrases import layer_for, term_of
from corpora.search.vocabulary import is_counted
from stylolib.errors import Refusal
from stylolib.progress import Progress, between, tracked
from stylolib.reading.formats.frequency_tables import table_text, word_list_text
from stylolib.reading.metadata.sheets import stem
from stylolib.reports.exports.spreadsheets import Cell, csv_bytes
from stylolib.text.tokens import Column, Tokens

MOST_TERMS = 5_000
MOST_CELLS = 5_000_000
LONGEST_FILE_NAME = 180  # in bytes

_UNSAFE = re.compile(r'[\s\0-\x1f<>:"/\\|?*_]+')
_UNIVERSAL = re.compile("ADJ|ADP|ADV|AUX|CCONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SCONJ|SYM|VERB|X")


class Format(NamedTuple):
    title: str
    explanation: str
    suffix: str
    write: Callable[[TextQuerySet, str, IO[bytes], Progress], None]


def write_texts(texts: TextQuerySet, column: str, file: IO[bytes], progress: Progress) -> None:
    named = _named(texts.running())
    with _archive(file) as archive:
        for name, content in zip(named, _contents(named, progress), strict=True):
            archive.writestr(f"{name}.txt", content)
        archive.writestr("metadata.csv", _metadata(named, ".txt"))


def write_conllu(texts: TextQuerySet, column: str, file: IO[bytes], progress: Progress) -> None:
    named = _named(texts.running())
    layers = _layers(named, texts, Annotation.Layer.TAGGED)
    with _archive(file) as archive:
        for name, content, tokens in zip(named, _contents(named, progress), layers, strict=True):
            archive.writestr(f"{name}.conllu", "".join(_sentences(name, content, tokens)))
        archive.writestr("metadata.csv", _metadata(named, ".conllu"))


def write_for_stylo(texts: TextQuerySet, column: str, file: IO[bytes], progress: Progress) -> None:
    named, terms, rows = _frequencies(texts, column, progress)
    with _archive(file) as archive:
        archive.writestr("table_with_frequencies.txt", table_text(list(named), terms, rows))
        archive.writestr("wordlist.txt", word_list_text(terms))


def write_table(texts: TextQuerySet, column: str, file: IO[bytes], progress: Progress) -> None:
    named, terms, rows = _frequencies(texts, column, progress)
    # Terms are in lower case, so these headings cannot clash with them.
    table: list[Sequence[Cell]] = [["Text", "Author", "Work", "Words", *terms]]
    for text, row in zip(named.values(), rows, strict=True):
        table.append([text.name, text.author_name, text.work.title, text.version.word_count, *row])
    file.write(csv_bytes(table))


FORMATS = {
    "texts": Format("Texts", "As they are analysed, with a metadata sheet.", "texts.zip", write_texts),
    "conllu": Format("CoNLL-U", "Tokens, lemmas and tags, a file for each text.", "conllu.zip", write_conllu),
    "stylo": Format(
        "Frequencies for stylo", "table_with_frequencies.txt and wordlist.txt.", "stylo.zip", write_for_stylo
    ),
    "csv": Format(
        "Frequencies as CSV", "A row for each text, for pandas, R or Excel.", "frequencies.csv", write_table
    ),
}


def _archive(file: IO[bytes]) -> zipfile.ZipFile:
    return zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)


def _named(texts: TextQuerySet) -> dict[str, Text]:
    """By a name of the form Author_Title that is safe on any disk, from which stylo reads the author."""
    named, taken = {}, set()
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    for text in texts.with_labels().order_by("name", "pk"):
        author = _UNSAFE.sub(" ", text.author_name or "Unknown").strip(". ")[:40] or "Author"
        title = stem(text.name.rpartition("/")[2])
        title = _UNSAFE.sub(" ", title.partition("_")[2] or title).strip()
        base = f"{author}_{title}".encode()[:LONGEST_FILE_NAME].decode(errors="ignore")
        candidates = (f"{base} ({n})" if n > 1 else base for n in numbers[base.casefold()])
        name = next(name for name in candidates if name.casefold() not in taken)
        taken.add(name.casefold())
        named[name] = text
    if not named:
        raise Refusal("There are no texts to export.")
    return named


def _contents(named: Mapping[str, Text], progress: Progress) -> Iterator[str]:
    return tracked(
        _fetched(named, Version.objects.all(), "pk", "content"), len(named), "Writing the texts", progress
    )


def _fetched(named: Mapping[str, Text], rows: QuerySet[Any], version: str, column: str) -> Iterator[Any]:
    """This column for each text in turn. `version` is the rows' key to it."""
    for batch in batches(named.values(), lambda text: text.version.characters):
        pks = [text.version_id for text in batch]
        found = dict(raw_rows(rows.filter(**{f"{version}__in": pks}).values_list(version, column)))
        if not all(map(found.get, pks)):
            raise Refusal("One of the texts was changed or deleted meanwhile: export them again.")
        yield from map(found.get, pks)


def _metadata(named: dict[str, Text], suffix: str) -> bytes:
    fields = sorted({name for text in named.values() for name in text.fields})
    rows = (
        [
            name + suffix,
            text.author_name or "Unknown",
            text.work.title,
            text.language,
            *map(text.fields.get, fields),
        ]
        for name, text in named.items()
    )
    return csv_bytes([["file", "author", "work", "language", *fields], *rows])


def _layers(named: Mapping[str, Text], texts: TextQuerySet, layer: str) -> Iterator[Tokens]:
    current = current_layers(texts, layer)
    layers = set(current.values_list("version", flat=True))
    if missing := [text.name for text in named.values() if text.version_id not in layers]:
        raise Refusal(
            f"{len(missing):,} of the {len(named):,} texts have no lemmas or tags, such as {missing[0]}: "
            "wait until they are tagged, or filter them out."
        )
    return map(Tokens.from_bytes, _fetched(named, current, "version", "data"))


def _frequencies(
    texts: TextQuerySet, column: str, progress: Progress
) -> tuple[dict[str, Text], list[str], list[list[float]]]:
    """The commonest terms, and each text's frequencies of them in per cent. Two passes keep memory small."""
    totals: Counter[str] = Counter()
    named = _named(texts.running())

    def layers(start: float) -> Iterator[Tokens]:
        found = _layers(named, texts, layer_for(column))
        return tracked(found, len(named), "Counting", between(progress, start, start + 0.5))

    for tokens in layers(0):
        totals.update(_counts(tokens, column))
    terms = sorted(totals, key=lambda term: (-totals[term], term))[
        : min(MOST_TERMS, MOST_CELLS // texts.count())
    ]
    rows = []
    for tokens in layers(0.5):
        counts = _counts(tokens, column)
        size = sum(counts.values())
        rows.append([100 * counts[term] / size if term in counts else 0 for term in terms])
    return named, terms, rows


def _counts(tokens: Tokens, column: str) -> dict[str, int]:
    values = tokens[column]
    counts: dict[str, int] = {}
    for string, number in zip(values.strings, np.bincount(values.ids).tolist(), strict=False):
        if number and (string.isalpha() or is_counted(string, column)):
            term = term_of(string)
            counts[term] = counts.get(term, 0) + number
    return counts


def _sentences(name: str, content: str, tokens: Tokens) -> Iterator[str]:
    forms, lemmas, tags = (_cells(tokens[column], _one_cell) for column in ("form", "lemma", "tag"))
    classes = _cells(tokens["pos"], lambda pos: pos if _UNIVERSAL.fullmatch(pos) else "_")
    starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
    yield f"# newdoc id = {name}\n"
    for number, (first, stop) in enumerate(pairwise([*tokens.sentences.tolist(), len(tokens)]), 1):
        if not first or "\n\n" in content[ends[first - 1] : starts[first]]:
            yield "# newpar\n"
        yield f"# sent_id = {number}\n# text = {' '.join(content[starts[first] : ends[stop - 1]].split())}\n"
        contraction_end = first
        for at in range(first, stop):
            space = "SpaceAfter=No" if content[ends[at] : ends[at] + 1].strip() else "_"
            if at >= contraction_end and at + 1 < stop and starts[at + 1] == starts[at]:
                contraction_end = next((n for n in range(at, stop) if starts[n] != starts[at]), stop)
                written = content[starts[at] : ends[at]]
                yield (
                    "\t".join([f"{at - first + 1}-{contraction_end - first}", written, *"_" * 7, space])
                    + "\n"
                )
            misc = space if at >= contraction_end else "_"
            yield f"{at - first + 1}\t{forms[at]}\t{lemmas[at]}\t{classes[at]}\t{tags[at]}\t_\t_\t_\t_\t{misc}\n"
        yield "\n"


def _cells(column: Column, written: Callable[[str], str]) -> list[str]:
    return Column(list(map(written, column.strings)), column.ids).values()


def _one_cell(value: str) -> str:
    return " ".join(value.split()) or "_"
