"""Deleting and purging. Deleting leaves finished runs their copy of a text; purging takes that too."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db import models, transaction
from django.db.models import F, Q, QuerySet
from django.dispatch import Signal
from django.template.defaultfilters import pluralize

from corpora.curating import labelling
from corpora.models import Annotation, Batch, Corpus, EditionSurvey, Text, Upload, Version
from corpora.models.catalogue import in_sight
from corpora.models.content import PART, WHOLE
from corpora.tagging import stop_tagging
from projects.access import require
from projects.activity import record
from projects.jobs.transfers import discard_downloads
from projects.models import Job, Project, User
from stylolib.errors import Refusal
from stylolib.wording import counted

# The apps that use texts answer with sentences. Sent with `texts` and `versions`.
dependants_wanted = Signal()
# They answer likewise with what a purge would take from them. Sent with `versions` and `user`.
losses_wanted = Signal()
# Sent with `versions`, before their content goes.
purging = Signal()


def versions_of(corpus: Corpus, texts: Sequence[Text]) -> list[int]:
    """Present and earlier versions. A text keeps its name, and so did each file and each run's copy of it."""
    # A sample's name is free again once it is undone, so it says nothing of what a run holds.
    samples = set(Text.including_parts.filter(pool__in=texts).values_list("pool", flat=True))
    names = [text.name for text in texts if text.pk not in samples]
    versions = corpus.versions.filter(Q(text=None) | Q(text__in=texts))
    ways = [
        Q(text__in=texts),
        Q(former_text__in=texts),
        Q(upload__name__in=names),
        Q(run_texts__name__in=names),
        Q(header__has_any_keys=[prefix + name for name in names for prefix in (PART, WHOLE)]),
    ]
    return sorted({pk for way in ways for pk in versions.filter(way).values_list("pk", flat=True)})


def dependants(corpus: Corpus, texts: Sequence[Text] | None = None) -> list[str]:
    """What depends on these texts, or on the whole corpus. It gives counts, and names no project."""
    if texts is None:
        found = _answers(corpus.texts.all(), list(corpus.versions.values_list("pk", flat=True)))
    else:
        found = _answers(texts, versions_of(corpus, texts))
    if corpus.site_wide:
        found.append("The corpus is shared with the whole site.")
    elif shares := corpus.shared_with.count():
        found.append(f"The corpus is shared with {shares:,} project{pluralize(shares)}.")
    return found


def dependants_of_versions(versions: Sequence[int]) -> list[str]:
    return _answers([], versions)


def purge_losses(corpus: Corpus, user: User, texts: Sequence[Text] | None = None) -> list[str]:
    """What purging these texts, or the whole corpus, would take that deleting them leaves."""
    if texts is None:
        return purge_losses_of_versions(list(corpus.versions.values_list("pk", flat=True)), user)
    return purge_losses_of_versions(versions_of(corpus, _with_parts(texts)), user)


def purge_losses_of_versions(versions: Sequence[int], user: User) -> list[str]:
    answers = losses_wanted.send(Version, versions=_with_samples(versions), user=user)
    return [sentence for _, sentences in answers for sentence in sentences or ()]


def _with_parts(texts: Sequence[Text]) -> list[Text]:
    """With the hidden texts that have their words: those pooled into them, and those that they were split from."""
    texts = [*texts, *Text.including_parts.filter(pool__in=texts)]
    return [*texts, *Text.including_parts.filter(pk__in={text.whole_id for text in texts if text.whole_id})]


def _answers(texts: Iterable[Text], versions: Sequence[int]) -> list[str]:
    answers = dependants_wanted.send(Text, texts=texts, versions=_with_samples(versions))
    return [sentence for _, sentences in answers for sentence in sentences or ()]


@transaction.atomic
def delete_texts(*, corpus: Corpus, user: User, texts: Sequence[Text], purge: bool = False) -> None:
    require(corpus.can_edit(user) and all(text.corpus_id == corpus.pk for text in texts))
    labelling.lock(corpus)
    if Text.including_parts.filter(pk__in=[text.pk for text in texts]).exclude(in_sight()).exists():
        raise Refusal(
            "One of these texts has just been pooled into a sample or split, so nothing was deleted."
        )
    texts = _with_parts(texts) if purge else texts
    remove_texts(corpus, texts, purge=purge)
    which = f"“{texts[0].name}”" if len(texts) == 1 else f"{len(texts):,} texts"
    did = f"{'purged' if purge else 'deleted'} {which} from"
    record(project=corpus.project, user=user, did=did, what=corpus)


def remove_texts(corpus: Corpus, texts: Sequence[Text], *, purge: bool = False) -> None:
    """The caller holds the corpus's lock. A text that was split goes with the last of its parts."""
    others = Text.including_parts.filter(corpus=corpus).exclude(pk__in=[text.pk for text in texts])
    texts = [*texts, *others.filter(is_split=True).exclude(pk__in=others.exclude(whole=None).values("whole"))]
    versions = versions_of(corpus, texts)
    files = Q(name__in=[text.name for text in texts]) | Q(versions__in=versions)
    _remove_files(Upload.objects.filter(files, batch__corpus=corpus))
    Text.including_parts.filter(pk__in=[text.pk for text in texts]).delete()
    labelling.drop_unused(corpus)
    (purge_versions if purge else drop_unheld)(versions)


def _remove_files(uploads: QuerySet[Upload]) -> None:
    """The sheet or mailbox that held a message holds its words too."""
    Upload.objects.filter(pk__in=uploads.values("container")).update(data=b"", columns=[])
    uploads.only("pk").delete()


def drop_earlier_reading(batch: Batch, file: int) -> None:
    """The batch has read this kept file again. Messages that it named otherwise before must not stay twice."""
    earlier = Upload.objects.filter(container=file)
    renamed = batch.corpus.texts.filter(name__in=earlier.values("name"))
    if stale := list(renamed.exclude(pk__in=batch.texts().values("pk"))):
        remove_texts(batch.corpus, stale)
    earlier.update(container=batch.uploads.get(outcome=Upload.Outcome.MESSAGES))
    Upload.objects.filter(pk=file).update(data=b"")


@transaction.atomic
def delete_corpus(*, corpus: Corpus, user: User, purge: bool = False) -> None:
    require(corpus.can_edit(user))
    labelling.lock(corpus)
    versions = list(corpus.versions.values_list("pk", flat=True))
    imports = list(corpus.batches.values_list("job", flat=True))
    did = f"{'purged' if purge else 'deleted'} the corpus"
    for project in {corpus.project, *_recipients(corpus)}:
        record(project=project, user=user, did=did, what=corpus.name)
    Upload.objects.filter(batch__corpus=corpus).only("pk").delete()
    corpus.delete()
    Job.objects.filter(pk__in=imports).delete()
    (purge_versions if purge else drop_unheld)(versions)


def held_by_runs(corpus: Corpus) -> dict[str, list[int]]:
    """By name, the versions that runs hold of texts that have been deleted, or long since replaced."""
    left = (
        corpus.versions.filter(text=None, former_text=None)
        .exclude(digest="")
        .annotate(name=F("run_texts__name"))
    )
    held = defaultdict(list)
    for name, pk in left.filter(name__isnull=False).values_list("name", "pk").distinct():
        held[name].append(pk)
    return dict(held)


@transaction.atomic
def purge_deleted(*, corpus: Corpus, user: User, names: Sequence[str]) -> None:
    require(corpus.can_edit(user))
    labelling.lock(corpus)
    held = held_by_runs(corpus)
    if not names or not held.keys() >= set(names):
        raise Refusal("No run holds some of those texts any more, so nothing was purged: choose again.")
    versions = [version for name in names for version in held[name]]
    headers = Version.objects.filter(pk__in=versions).values_list("header", flat=True)
    wholes = {key.removeprefix(WHOLE) for header in headers for key in header if key.startswith(WHOLE)}
    if whole := Text.including_parts.filter(corpus=corpus, name__in=wholes, is_split=True).first():
        raise Refusal(
            f"Those words are also kept in “{whole.name}”: undo its split first, and purge that text."
        )
    purge_versions(versions)
    record(
        project=corpus.project,
        user=user,
        did=f"purged {counted(len(names), 'deleted text')} from",
        what=corpus,
    )


def _recipients(corpus: Corpus) -> QuerySet[Project]:
    """Of a corpus that is shared with the whole site, those that have used it."""
    if not corpus.site_wide:
        return corpus.shared_with.all()
    users = Project.objects.filter(runs__texts__version__corpus=corpus).values("pk")
    selecting = corpus.selections.values("project")
    return Project.objects.filter(
        Q(pk__in=users) | Q(pk__in=selecting) | Q(pk__in=corpus.shared_with.values("pk"))
    )


def drop_unheld(versions: Sequence[int]) -> None:
    """Remove those that no text, no run and no kept file has a use for."""
    unheld = Version.objects.filter(pk__in=versions, text=None, former_text=None, run_texts=None, upload=None)
    pks = list(unheld.values_list("pk", flat=True))
    _remove_derived(pks)
    Version.objects.filter(pk__in=pks).only("pk").delete()


@transaction.atomic
def purge_versions(versions: Sequence[int]) -> None:
    """For versions that are no text's present one. Each that a run refers to stays as an empty shell."""
    versions = _with_samples(versions)
    # A run that is being submitted, or is storing joined counts, either ends that first or waits for the purge.
    list(Version.objects.filter(pk__in=versions).select_for_update().order_by("pk").values_list("pk"))
    purging.send(Version, versions=versions)
    discard_downloads()
    _remove_files(Upload.objects.filter(versions__in=versions).exclude(versions__text__isnull=False))
    _remove_derived(versions)
    Version.objects.filter(pk__in=versions).update(
        content="", digest="", cuts=[], header={}, upload=None, former_text=None
    )
    drop_unheld(versions)


def _with_samples(versions: Sequence[int]) -> list[int]:
    """A run may still hold a sample, since undone and perhaps edited, that one of these was pooled into."""
    going = Version.objects.filter(pk__in=versions).exclude(digest="")
    digests = set(going.values_list("corpus", "digest"))
    names = {
        (corpus, PART + name)
        for way in ("former_text__name", "upload__name", "run_texts__name")
        for corpus, name in going.values_list("corpus", way).distinct()
        if name
    }
    undone = Version.objects.filter(
        Q(corpus__in=going.values("corpus")) | Q(corpus=None), text=None, former_text=None, upload=None
    )
    samples = (
        pk
        for pk, corpus, header in undone.values_list("pk", "corpus", "header")
        # Samples made by release 0.1.0 have only their parts' names.
        if any(
            (corpus, digest) in digests if digest else (corpus, key) in names
            for key, digest in header.items()
        )
    )
    return sorted({*versions, *samples})


def _remove_derived(versions: Sequence[int]) -> None:
    """Whatever would go with a version is made from its content: layers, their vectors, indexes, surveys."""
    stop_tagging(Annotation.objects.filter(version__in=versions))
    EditionSurvey.objects.filter(corpus__versions__in=versions).delete()
    for relation in Version._meta.related_objects:
        if relation.on_delete is models.CASCADE:
            rows: QuerySet[models.Model] = relation.related_model._base_manager.only("pk")
            rows.filter(**{f"{relation.field.name}__in": versions}).delete()
