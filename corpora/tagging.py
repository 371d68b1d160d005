"""Tagging in the background, a piece to a unit, once for each version."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Case, OuterRef, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Coalesce, Substr

from corpora.binary_rows import raw_rows
from corpora.models import Annotation, Version
from corpora.models.catalogue import TextQuerySet
from projects.jobs.queue import add_units, start_jobs
from projects.jobs.runner import UnitContext, action
from projects.models import Job
from stylolib.text.tagging.models import can_tag
from stylolib.text.tagging.tagger import pieces, tag, tagger_name
from stylolib.text.tokens import Tokens

Wanted = tuple[int, str]


def tagged_layers(wanted: Iterable[Wanted]) -> QuerySet[Annotation]:
    """Tagged layers of these (version, language) pairs, and maybe of other pairings of the same."""
    versions, languages = list(zip(*wanted, strict=True)) or [(), ()]
    layers = Annotation.objects.filter(layer=Annotation.Layer.TAGGED, version__in=versions)
    return layers.filter(language__in=set(languages))


def taggable(wanted: Iterable[Wanted]) -> set[Wanted]:
    """Those that have a tagger, or came with tags of their own."""
    wanted = set(wanted)
    tagged = set(tagged_layers(wanted).exclude(data=None).values_list("version", "language"))
    return {pair for pair in wanted if pair in tagged or can_tag(pair[1])}


@transaction.atomic
def request_tags(wanted: Iterable[Wanted], *, priority: Job.Priority) -> list[Job]:
    """See that these (version, language) pairs get tagged, and give the jobs that are still at it."""
    pairs = sorted({pair for pair in wanted if can_tag(pair[1])})
    layers = (Annotation(version_id=pk, layer=Annotation.Layer.TAGGED, language=code) for pk, code in pairs)
    Annotation.objects.bulk_create(layers, batch_size=1000, ignore_conflicts=True)
    locked = tagged_layers(pairs).filter(data=None).select_for_update(of=["self"], no_key=True).order_by("pk")
    chosen = set(pairs)
    pending = [
        layer for layer in locked.select_related("job") if (layer.version_id, layer.language) in chosen
    ]
    idle = [layer for layer in pending if layer.job is None or layer.job.is_finished]
    jobs = start_jobs("tag_text", [{"annotation": layer.pk} for layer in idle], priority=priority)
    for layer, job in zip(idle, jobs, strict=True):
        layer.job = job
    Annotation.objects.bulk_update(idle, ["job"], batch_size=500)
    Job.objects.filter(annotation__in=pending, priority__gt=priority).update(priority=priority)
    return [layer.job for layer in pending if layer.job]


def tag_in_background(texts: TextQuerySet) -> list[Job]:
    return request_tags(texts.running().values_list("version", "language"), priority=Job.Priority.BACKGROUND)


def retag(texts: TextQuerySet) -> int:
    """Queue those that failed or were never tagged, and say how many are now under way.

    Tags that exist stay as they are: finished runs rest on them.
    """
    return len(tag_in_background(texts))


def with_tag_state(texts: TextQuerySet) -> QuerySet[Any]:
    """Adds `tag_state` (tagged, waiting, failed or untagged) and `tag_error`."""
    layers = Annotation.objects.filter(
        version=OuterRef("version"), layer=Annotation.Layer.TAGGED, language=OuterRef("language")
    )
    state = Case(
        When(data__isnull=False, then=Value("tagged")),
        When(job__state__in=Job.UNFINISHED, then=Value("waiting")),
        When(job__state=Job.State.FAILED, then=Value("failed")),
        output_field=TextField(),
    )
    return texts.annotate(
        tag_state=Coalesce(Subquery(layers.values(state=state)), Value("untagged"), output_field=TextField()),
        tag_error=Subquery(layers.filter(data=None).values("job__error")),
    )


@action
def tag_text(context: UnitContext, annotation: int) -> None:
    layer = Annotation.objects.select_related("version").filter(pk=annotation, data=None).first()
    if layer is None:
        return
    text, tool = layer.version.content, tagger_name(layer.language)
    twins = Annotation.objects.filter(
        version__digest=layer.version.digest, language=layer.language, tool=tool
    )
    if twin := twins.exclude(data=None).first():
        _save(annotation, twin.tokens(), tool)
    elif len(ranges := pieces(text)) == 1:
        _save(annotation, tag(text, layer.language), tool)
    else:
        common = {"version": layer.version_id, "language": layer.language}
        add_units(context.job, "tag_piece", [{**common, "start": a, "end": b} for a, b in ranges], stage=1)
        add_units(context.job, "join_pieces", [{"annotation": annotation, "tool": tool}], stage=2)


@action
def tag_piece(context: UnitContext, version: int, language: str, start: int, end: int) -> bytes:
    piece = Version.objects.filter(pk=version).values_list(
        Substr("content", start + 1, end - start), flat=True
    )
    return tag(piece.first() or "", language).to_bytes()


@action
def join_pieces(context: UnitContext, annotation: int, tool: str) -> None:
    done = context.job.units.filter(action="tag_piece").order_by("number")
    outputs = raw_rows(done.values_list("output", flat=True))
    # Outputs are dropped when a job is cancelled.
    if all(outputs):
        starts = list(done.values_list("arguments__start", flat=True))
        _save(annotation, Tokens.join(list(map(Tokens.from_bytes, outputs)), starts), tool)


def _save(annotation: int, tokens: Tokens, tool: str) -> None:
    Annotation.objects.filter(pk=annotation, data=None).update(data=tokens.to_bytes(), tool=tool)
