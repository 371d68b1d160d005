"""How long the pages take with 5,000 texts and 50 million words stored.

python -m benchmarks.pages ../shared/corpora

The store is passages of the English novels with their real tags, each stored several times over. It is
made in a throwaway home, unless --home names one to keep. CPU time is the page's and PostgreSQL's together.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlencode

import numpy as np
from tabulate import tabulate

from benchmarks.novels import add_corpora_argument, load
from stylolib.reading.layers import tokens_within
from stylolib.reading.reading import Excerpt
from stylolib.text.tokens import Column, Tokens
from stylosite.commands.session import session

if TYPE_CHECKING:
    from corpora.models import Batch, Corpus

TEXTS, WORDS_A_TEXT, AUTHORS = 5_000, 10_000, 200
TARGET_MS = 300
REPEATS = 3
GENRES = ("novel", "letter", "essay", "tale")
SEARCHES = {
    "form": [
        "the",
        "upon",
        "whilst",
        "parsonage",
        "zzz",
        "of the",
        "upon the whole",
        "as * as",
        "walk*",
        ", and",
    ],
    "lemma": ["be", "go", "take place", "have be *"],
    "pos": ["ADJ", "ADJ ADJ NOUN"],
    "tag": ["DT JJ NN*", "MD VB VBN"],
}
FILTERS = [{}, {"author": "Author 7"}, {"field:genre": "letter", "year_from": 1820}]


def passages(corpora: Path) -> Iterator[tuple[str, Tokens]]:
    for novel in load("novels-en", corpora):
        edges = novel.word_starts[::WORDS_A_TEXT].tolist()
        for start, end in pairwise(edges):
            tokens = tokens_within(novel.tagged, [Excerpt("", start, end)])
            columns = {name: Column.of(column.values()) for name, column in tokens.columns.items()}
            yield novel.text[start:end], Tokens(tokens.starts, tokens.ends, columns, tokens.sentences)


def fill(corpus: Corpus, corpora: Path) -> None:
    from corpora.curating import labelling
    from corpora.intake.importing import new_version, receive
    from corpora.models import Annotation, Text, Upload, Version
    from corpora.search.indexing import request_index
    from projects.jobs.runner import work_once

    batch = receive(corpus=corpus, entries=[], tag=False)
    made = [new_version(text, "en", tokens) for text, tokens in passages(corpora)]
    for first in range(0, TEXTS, len(made)):
        numbers = range(first, min(first + len(made), TEXTS))
        labels = [(f"Author {n % AUTHORS}", f"Work {n // 1000}") for n in numbers]
        works = labelling.works_for(corpus, labels)
        versions = [version for version, _ in made[: len(numbers)]]
        for version in versions:
            version.pk, version.corpus = None, corpus
        Version.objects.bulk_create(versions, batch_size=50)
        layers = [
            Annotation(
                version=version,
                layer=own.layer,
                language=own.language,
                data=own.data,
                fingerprint=own.fingerprint,
            )
            for version, own_layers in made[: len(numbers)]
            for own in own_layers
        ]
        Annotation.objects.bulk_create(layers, batch_size=50)
        texts = Text.objects.bulk_create(
            Text(
                corpus=corpus,
                name=f"Text {n:04}.txt",
                work=works[label],
                language="en",
                fields={"year": str(1800 + n % 97), "genre": GENRES[n % len(GENRES)]},
                version=version,
            )
            for n, label, version in zip(numbers, labels, versions, strict=True)
        )
        Upload.objects.bulk_create(Upload(batch=batch, name=t.name, data=b"", outcome="added") for t in texts)
    request_index(corpus.pk)
    start = time.process_time()
    while work_once():
        pass
    print(f"Indexing took {time.process_time() - start:.0f} CPU seconds.")


def addresses(corpus: Corpus, batch: Batch) -> Iterator[tuple[str, str]]:
    from corpora.models import Selection

    assert corpus.project
    selection, _ = Selection.objects.get_or_create(project=corpus.project, criteria={"year_from": 1810})
    selection.corpora.add(corpus)
    base, text = corpus.get_absolute_url(), corpus.texts.all()[TEXTS // 2].get_absolute_url()
    others = [
        corpus.project.get_absolute_url(),
        base,
        f"{base}checks/",
        f"{base}export/",
        batch.get_absolute_url(),
    ]
    for url in (*others, selection.get_absolute_url(), f"{selection.get_absolute_url()}edit/"):
        yield "overviews", url
    for url in (text, f"{text}?part=3", f"{text}?search=upon", f"{text}sentences/900/"):
        yield "reader", url
    for criteria in FILTERS:
        for page in (1, 9):
            yield "lists of texts", f"{base}texts/?{urlencode({**criteria, 'page': page})}"
        for column, searches in SEARCHES.items():
            yield "frequencies", f"{base}frequencies/?{urlencode({**criteria, 'by': column})}"
            for typed in searches:
                yield "concordance", f"{base}concordance/?{urlencode({**criteria, 'by': column, 'q': typed})}"


def measure(corpora: Path, *, verbose: bool) -> None:
    from django.db import connection
    from django.db.models import Sum
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from corpora.models import Corpus
    from projects.accounts import local_user
    from projects.services import own_project

    user = local_user()
    corpus, is_new = Corpus.objects.get_or_create(project=own_project(owner=user, name="Pages"), name="Large")
    if is_new:
        fill(corpus, corpora)
    with connection.cursor() as cursor:
        # As autovacuum does within a minute.
        cursor.execute("ANALYZE")
        cursor.execute("SELECT pg_backend_pid()")
        backend = Path(f"/proc/{cursor.fetchone()[0]}/schedstat")

    def clocks() -> np.ndarray:
        return np.array(
            [time.perf_counter(), time.process_time() + int(backend.read_text().split()[0]) / 1e9]
        )

    import_module("stylosite.wsgi")  # as the server starts
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    rows: dict[str, list[list[float]]] = {}
    for kind, url in addresses(corpus, corpus.batches.get()):
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200, url
        count = len(queries)
        for _ in range(REPEATS):
            before = clocks()
            client.get(url)
            rows.setdefault(kind, []).append([*(clocks() - before) * 1000, count])
        if verbose:
            print(url, np.round(rows[kind][-1]))
    rows["all"] = [row for own in rows.values() for row in own]
    words = corpus.texts.aggregate(words=Sum("version__word_count"))["words"]
    print(f"{corpus.texts.count():,} texts, {words:,} words. Target: 95% under {TARGET_MS} ms.")
    table = []
    for kind, own in rows.items():
        wall, cpu, counts = np.array(own).T
        table.append(
            [kind, len(own), *np.percentile(wall, [50, 95]), *np.percentile(cpu, [50, 95, 100]), counts.max()]
        )
    headings = [
        "pages",
        "requests",
        "wall median",
        "wall 95%",
        "CPU median",
        "CPU 95%",
        "CPU most",
        "queries",
    ]
    print(tabulate(table, headings, floatfmt=".0f"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--home", help="keep the store here, for the next run")
    parser.add_argument("--verbose", action="store_true", help="print each page's times")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="stylosite-pages-") as scratch:
        os.environ |= {"STYLOSITE_HOME": arguments.home or scratch, "STYLOSITE_THROWAWAY": "1"}
        for variable in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(variable, None)
        with session(workers=False):
            measure(arguments.corpora, verbose=arguments.verbose)


if __name__ == "__main__":
    main()
