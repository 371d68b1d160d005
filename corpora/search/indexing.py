"""Building a corpus's index, a segment to a unit, and comparing its texts for shared passages."""

import hashlib
from datetime import timedelta

from django.db import IntegrityError, connection, transaction
from django.db.models import Count, F, Model, Q, QuerySet
from django.utils import timezone

from corpora.binary_rows import raw_rows
from corpora.curating import labelling
from corpora.models import Annotation, Comparison, Corpus, Postings, Segment, Shelving, Text, Vocabulary
from corpora.models.catalogue import TextQuerySet
from corpora.search import postings, vocabulary
from corpora.search.phrases import COLUMNS, layer_for
from projects.jobs.queue import add_units, start_jobs
from projects.jobs.runner import UnitContext, action
from projects.locks import INDEX_LOCKS
from projects.models import Job
from stylolib.text.overlap import overlaps
from stylolib.text.tokens import Tokens

WORDS_A_SEGMENT = 2_000_000
LAYERS_A_SEGMENT = 5_000
MOST_PAIRS = 1_000
PAUSE_AFTER_FAILURE = timedelta(minutes=1)


def current_layers(texts: TextQuerySet, layer: str) -> QuerySet[Annotation]:
    language = F("version__text__language") if layer == Annotation.Layer.TAGGED else ""
    layers = Annotation.objects.filter(layer=layer, language=language, data__isnull=False)
    return layers.filter(version__in=texts.running().order_by().values("version"))


def request_index(corpus: int, priority: Job.Priority = Job.Priority.IMPORT) -> Job:
    return request_job("index_corpus", corpus, priority)


@transaction.atomic
def request_job(kind: str, corpus: int, priority: Job.Priority) -> Job:
    """The job of this kind that is under way on the corpus, or the one that has just failed, or a new one."""
    failed = Q(state=Job.State.FAILED, finished__gt=timezone.now() - PAUSE_AFTER_FAILURE)
    jobs = Job.objects.filter(Q(finished=None) | failed, kind=kind, priority=priority)
    job = jobs.filter(units__stage=0, units__arguments__corpus=corpus).first()
    return job or start_jobs(kind, [{"corpus": corpus}], priority=priority)[0]


@action
def index_corpus(context: UnitContext, corpus: int) -> None:
    context.progress(0, "Indexing the texts")
    try:
        with transaction.atomic():
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT pg_advisory_xact_lock(%s::int, %s::int)", [INDEX_LOCKS, corpus % 2**31]
                )
            if not (more := _extend(corpus, Annotation.Layer.WORDS)):
                _compare(corpus)
                more = _extend(corpus, Annotation.Layer.TAGGED)
    except IntegrityError, Corpus.DoesNotExist:
        more = Corpus.objects.filter(pk=corpus).exists()  # something was deleted meanwhile
    if more:
        add_units(context.job, "index_corpus", [{"corpus": corpus}], stage=context.unit.stage + 1)


def _extend(corpus: int, layer: str) -> bool:
    """Build one segment, and say whether layers are left over."""
    layers = current_layers(Text.objects.filter(corpus=corpus), layer).order_by("version__text__name")
    if not layers.filter(shelving=None).exists():
        return False
    # Small segments are built again with the newcomers, or every edit would add one more to search.
    segments = Segment.objects.filter(corpus=corpus, layer=layer).annotate(layers=Count("shelvings"))
    small = segments.filter(length__lt=WORDS_A_SEGMENT // 4, layers__lt=LAYERS_A_SEGMENT // 4).values("pk")
    due = layers.filter(Q(shelving=None) | Q(shelving__segment__in=small))
    sizes = list(due.values_list("pk", "version__word_count"))
    chosen, words = [], 0
    for pk, word_count in sizes[:LAYERS_A_SEGMENT]:
        if words < WORDS_A_SEGMENT:
            chosen.append(pk)
            words += word_count
    tokens = {found.pk: found.tokens() for found in raw_rows(Annotation.objects.filter(pk__in=chosen))}
    if tokens:
        segment = Segment(corpus_id=corpus, layer=layer, length=sum(map(len, tokens.values())))
        records = _records(segment, tokens)
        # Only now, so that edits wait for the writing alone. A deletion must see all of the index or none.
        labelling.lock(segment.corpus)
        Segment.objects.filter(pk__in=list(small.values_list("pk", flat=True))).delete()
        segment.save()
        for model, rows in records.items():
            model._default_manager.bulk_create(rows, batch_size=1000)
    return len(chosen) < len(sizes)


def _records(segment: Segment, layers: dict[int, Tokens]) -> dict[type[Model], list[Model]]:
    records: dict[type[Model], list[Model]] = {Shelving: [], Postings: [], Vocabulary: []}
    start = 0
    for number, (pk, tokens) in enumerate(layers.items()):
        shelving = Shelving(annotation_id=pk, segment=segment, number=number, start=start, length=len(tokens))
        records[Shelving].append(shelving)
        start += len(tokens)
    for column in (column for column in COLUMNS if layer_for(column) == segment.layer):
        terms = postings.as_terms(tokens[column] for tokens in layers.values())
        counts = vocabulary.stored(terms, list(map(len, layers.values())), column)
        records[Vocabulary].append(Vocabulary(segment=segment, column=column, **counts._asdict()))
        for row in postings.rows_of(terms):
            records[Postings].append(Postings(segment=segment, column=column, **row._asdict()))
    return records


def shared_passages(corpus: int) -> list[list] | None:
    """Pairs of versions, each with its share that is in the other. None until the texts are compared."""
    versions = list(Text.objects.filter(corpus=corpus).running().values_list("version", flat=True))
    found = Comparison.objects.filter(corpus=corpus, digest=_digest(versions)).first()
    return found.pairs if found else None if versions else []


def _compare(corpus: int) -> None:
    if shared_passages(corpus) is not None:
        return
    layers = current_layers(Text.objects.filter(corpus=corpus), Annotation.Layer.WORDS)
    prints = dict(raw_rows(layers.order_by("version").values_list("version", "fingerprint")))
    versions = list(prints)
    found = overlaps(list(prints.values()))[:MOST_PAIRS]
    pairs = [[versions[first], versions[second], *shares] for first, second, *shares in found]
    Comparison.objects.update_or_create(
        corpus_id=corpus, defaults={"digest": _digest(versions), "pairs": pairs}
    )


def _digest(versions: list[int]) -> str:
    return hashlib.sha256(repr(sorted(versions)).encode()).hexdigest()
