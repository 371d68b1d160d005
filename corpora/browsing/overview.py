"""What the dashboard and the review say about a set of texts."""

from collections import Counter, defaultdict
from collections.abc import Collection
from statistics import median
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Count, F, Min, Sum

from corpora.browsing.criteria import Criteria
from corpora.models import Corpus, Text
from corpora.models.catalogue import TextQuerySet
from corpora.search.indexing import shared_passages
from corpora.tagging import taggers, with_tag_state
from stylolib.reading.metadata.joint import sole_author
from stylolib.reading.metadata.names import similar_names
from stylolib.text.tagging.catalogue import OFFERS, Offer

MOST_CHOICES = 60
MOST_SHOWN = 100
LOPSIDED = 5
SAME_TEXT = 0.95


class Tagging(NamedTuple):
    language: str
    has_tagger: bool
    states: dict[str, int]
    offer: Offer | None


class Duplicate(NamedTuple):
    """`share` of `text` is in `other`."""

    text: Text
    other: Text
    share: float
    is_same: bool


class Facet(NamedTuple):
    """Without `choices` a field has too many values to list, and one is typed."""

    name: str
    label: str
    choices: list[tuple[str, str, int]]
    chosen: Collection[str]


def authors(texts: TextQuerySet) -> list[dict[str, Any]]:
    """Most words first; the questioned texts come last, under the author None."""
    rows = texts.order_by().values(author=F("work__author__name"))
    sums = rows.annotate(
        texts=Count("id"), works=Count("work", distinct=True), words=Sum("version__word_count")
    )
    return sorted(map(dict, sums), key=lambda row: (row["author"] is None, -row["words"], row["author"]))


def imbalance(known: list[dict[str, Any]]) -> list[str]:
    notes = []
    if len(known) > 1 and known[0]["words"] >= LOPSIDED * known[-1]["words"]:
        most, least = known[0], known[-1]
        notes.append(
            f"{most['author']} has {most['words'] / max(least['words'], 1):,.0f} times as many words as "
            f"{least['author']}; the median author has {median(row['words'] for row in known):,.0f}."
        )
    if single := sum(row["works"] == 1 for row in known):
        notes.append(
            f"{single:,} of {len(known):,} authors {'has' if single == 1 else 'have'} one work only, so that its "
            "topic can pass for their style. Add another work if you can."
        )
    return notes


def tagging(texts: TextQuerySet) -> list[Tagging]:
    states: dict[str, Counter[str]] = defaultdict(Counter)
    rows = with_tag_state(texts.running().order_by()).values_list("language", "tag_state")
    for language, state, count in rows.annotate(Count("id")):
        states[language][state] = count
    models = taggers()
    return [Tagging(code, code in models, dict(states[code]), OFFERS.get(code)) for code in sorted(states)]


def tagging_failures(texts: TextQuerySet) -> list[Text]:
    return list(with_tag_state(texts).filter(tag_state="failed")[:MOST_SHOWN])


def spellings(corpus: Corpus) -> list[list[tuple[str, str]]]:
    """Groups of names that may be one author's, each name with one of its works to judge by."""
    works = dict(
        corpus.works.exclude(author=None).order_by().values_list("author__name").annotate(Min("title"))
    )
    return [
        [(name, works[name]) for name in group]
        for group in similar_names(filter(sole_author, works))[:MOST_SHOWN]
    ]


def duplicates(corpus: Corpus) -> tuple[int, list[Duplicate]] | None:
    """How many pairs of texts share passages, and the closest. None until the texts have been compared."""
    if (pairs := shared_passages(corpus.pk)) is None:
        return None
    versions = [version for pair in pairs[:MOST_SHOWN] for version in pair[:2]]
    texts = {text.version_id: text for text in corpus.texts.filter(version__in=versions).with_labels()}
    found = []
    for first, second, *shares in pairs[:MOST_SHOWN]:
        if first in texts and second in texts:
            text, other = (first, second) if shares[0] > shares[1] else (second, first)
            found.append(Duplicate(texts[text], texts[other], max(shares), min(shares) >= SAME_TEXT))
    return len(pairs), found


def facets(texts: TextQuerySet, criteria: Criteria) -> list[Facet]:
    """What there is to filter by. A value that is chosen stays on offer even if no text has it now."""
    names: Counter[str] = Counter()
    languages: Counter[str] = Counter()
    rows = texts.order_by().values_list("work__author__name", "language")
    for author, language, count in rows.annotate(Count("id")):
        names[author or ""] += count
        languages[language] += count
    fields = {name: Counter[str]() for name in criteria.fields} | _field_values(texts)
    found = [
        _facet("author", "Author", names, criteria.authors),
        _facet("language", "Language", languages, criteria.languages),
    ]
    for name, values in sorted(fields.items()):
        facet = _facet(f"field:{name}", name.capitalize(), values, criteria.fields.get(name, []))
        found.append(facet._replace(choices=[]) if len(values) > MOST_CHOICES else facet)
    return [
        facet for facet in found if len(facet.choices) != 1 or facet.chosen or facet.name.startswith("field:")
    ]


def _field_values(texts: TextQuerySet) -> dict[str, Counter[str]]:
    """How many texts have each value of each field, as far as it takes to see that the values are too many."""
    query, parameters = texts.order_by().values("fields").query.sql_with_params()
    found: dict[str, Counter[str]] = defaultdict(Counter)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT key, value, count FROM ("
            " SELECT key, value, count(*), row_number() OVER (PARTITION BY key) AS place"
            f" FROM ({query}) AS texts (fields), jsonb_each_text(fields) WHERE value IS NOT NULL GROUP BY key, value"
            ") AS counted WHERE place <= %s",
            [*parameters, MOST_CHOICES + 1],
        )
        for name, value, count in cursor:
            found[name][value] = count
    return found


def _facet(name: str, label: str, counts: Counter[str], chosen: Collection[str]) -> Facet:
    values = sorted({*counts, *chosen}, key=str.casefold)
    return Facet(name, label, [(value, value or "Questioned", counts[value]) for value in values], chosen)
