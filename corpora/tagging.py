"""Tagging in the background, a piece to a unit, once for each version."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import Case, F, FilteredRelation, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Substr

from corpora.batching import batches
from corpora.binary_rows import insert_alike, raw_rows, update
from corpora.models import Annotation, Tagger, Version
from corpora.models.catalogue import TextQuerySet
from projects.jobs.queue import add_units, cancel, start_jobs
from projects.jobs.runner import UnitContext, action
from projects.models import Job
from stylolib.text.tagging.models import configured_models, use_added_models
from stylolib.text.tagging.tagger import PIECE_CHARACTERS, pieces, tag, tagger_name
from stylolib.text.tokens import Tokens

Wanted = tuple[int, str]

SHORT_TEXT = 3_000  # characters


def taggers() -> dict[str, str]:
    """Each language's model. The library in this process learns of those that were added, so none needs a restart."""
    use_added_models(dict(Tagger.objects.filter(is_ready=True).values_list("language", "model")))
    return configured_models()


def tagged_layers(wanted: Iterable[Wanted]) -> QuerySet[Annotation]:
    """Tagged layers of these (version, language) pairs, and maybe of other pairings of the same."""
    versions, languages = list(zip(*wanted, strict=True)) or [(), ()]
    layers = Annotation.objects.filter(layer=Annotation.Layer.TAGGED, version__in=versions)
    return layers.filter(language__in=set(languages))


def taggable(wanted: Iterable[Wanted]) -> set[Wanted]:
    """Those that have a tagger, or came with tags of their own."""
    wanted, languages = set(wanted), taggers()
    tagged = set(tagged_layers(wanted).exclude(data=None).values_list("version", "language"))
    return {pair for pair in wanted if pair in tagged or pair[1] in languages}


@transaction.atomic
def request_tags(wanted: Iterable[Wanted], *, priority: Job.Priority) -> list[Job]:
    """See that these (version, language) pairs get tagged, and give the jobs that are still at it."""
    languages = taggers()
    pairs = {pair for pair in wanted if pair[1] in languages}
    layers = tagged_layers(pairs)
    missing = sorted(pairs - set(layers.values_list("version", "language")))
    for language in sorted({language for _, language in missing}):
        layer = Annotation(layer=Annotation.Layer.TAGGED, language=language)
        insert_alike(layer, "version", [version for version, own in missing if own == language])
    locked = layers.filter(data=None).select_for_update(of=["self"], no_key=True).order_by("pk")
    rows = locked.values_list("pk", "version", "language", "version__characters", "job")
    pending = {
        pk: (characters, job) for pk, version, code, characters, job in rows if (version, code) in pairs
    }
    running = Job.objects.filter(pk__in={job for _, job in pending.values()}, finished=None).in_bulk()
    Job.objects.filter(pk__in=running, priority__gt=priority).update(priority=priority)
    idle = {pk: characters for pk, (characters, job) in pending.items() if job not in running}
    return [*running.values(), *_start(idle, priority)]


def _start(characters: Mapping[int, int], priority: Job.Priority) -> list[Job]:
    """A job for each of these layers, but one for many that are short."""
    long = [pk for pk, size in characters.items() if size > SHORT_TEXT]
    jobs = start_jobs("tag_text", [{"annotation": pk} for pk in long], priority=priority)
    layers = [Annotation(pk=pk, job=job) for pk, job in zip(long, jobs, strict=True)]
    Annotation.objects.bulk_update(layers, ["job"], batch_size=500)
    short = (pk for pk, size in characters.items() if size <= SHORT_TEXT)
    groups = list(batches(short, characters.__getitem__, PIECE_CHARACTERS))
    shared = start_jobs("tag_short_texts", [{} for _ in groups], priority=priority)
    for group, job in zip(groups, shared, strict=True):
        Annotation.objects.filter(pk__in=group).update(job=job)
    return jobs + shared


def stop_tagging(layers: QuerySet[Annotation]) -> None:
    """Of layers that are about to go. A job that has other texts to tag goes on."""
    jobs = Job.objects.filter(pk__in=layers.values("job"), finished=None)
    others = Annotation.objects.filter(job__in=jobs).exclude(pk__in=layers.values("pk"))
    for job in jobs.exclude(pk__in=others.values("job")):
        cancel(job)


def tag_in_background(texts: TextQuerySet) -> list[Job]:
    return request_tags(texts.running().values_list("version", "language"), priority=Job.Priority.BACKGROUND)


def retag(texts: TextQuerySet) -> int:
    """Queue those that failed or were never tagged, and say how many are now under way.

    Tags that exist stay as they are: finished runs rest on them.
    """
    return len(tag_in_background(texts))


def with_tag_state(texts: TextQuerySet) -> QuerySet[Any]:
    """Adds `tag_state` (tagged, waiting, failed or untagged) and `tag_error`."""
    own = Q(version__annotations__layer=Annotation.Layer.TAGGED, version__annotations__language=F("language"))
    state = Case(
        When(tags__data__isnull=False, then=Value("tagged")),
        When(tags__job__state__in=Job.UNFINISHED, then=Value("waiting")),
        When(tags__job__state=Job.State.FAILED, then=Value("failed")),
        default=Value("untagged"),
        output_field=TextField(),
    )
    return texts.annotate(tags=FilteredRelation("version__annotations", condition=own)).annotate(
        tag_state=state, tag_error=Case(When(tags__data__isnull=True, then=F("tags__job__error")))
    )


@action
def tag_text(context: UnitContext, annotation: int) -> None:
    layer = Annotation.objects.select_related("version").filter(pk=annotation, data=None).first()
    if layer is None:
        return
    taggers()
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
def tag_short_texts(context: UnitContext) -> None:
    """Each by itself, so that its tags do not depend on which texts came with it."""
    rows = context.job.annotations.filter(data=None).order_by("pk")
    layers = list(rows.values_list("pk", "language", "version__content"))
    taggers()
    tools = {language: tagger_name(language) for language in {language for _, language, _ in layers}}
    done = []
    for pk, language, text in layers:
        context.heartbeat()
        done.append(Annotation(pk=pk, data=tag(text, language).to_bytes(), tool=tools[language]))
    update(Annotation, done, ["data", "tool"])


@action
def tag_piece(context: UnitContext, version: int, language: str, start: int, end: int) -> bytes:
    piece = Version.objects.filter(pk=version).values_list(
        Substr("content", start + 1, end - start), flat=True
    )
    taggers()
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
