"""A text's earlier versions: the last few are kept, so that an edit or a replacement can be undone."""

from collections import Counter
from collections.abc import Mapping
from datetime import timedelta

from django.utils import timezone

from corpora.curating.removal import drop_unheld
from corpora.models import Annotation, Corpus, Segment, Upload, Version
from corpora.models.content import IMPORTED
from corpora.tagging import stop_tagging
from projects.models import Job

MOST_EARLIER_VERSIONS = 10
BATCHES_KEPT = timedelta(days=30)


def retire(versions: Mapping[int, int]) -> None:
    """Each key is a version that has just ceased to be the present one of the text that it maps to."""
    if not versions:
        return
    retired = [Version(pk=pk, former_text_id=text) for pk, text in versions.items()]
    Version.objects.bulk_update(retired, ["former_text"], batch_size=500)
    Segment.objects.filter(shelvings__annotation__version__in=versions).delete()
    tags = Annotation.objects.filter(
        version__in=versions, version__run_texts=None, layer=Annotation.Layer.TAGGED
    )
    stop_tagging(tags)
    tags.exclude(tool=IMPORTED).only("pk").delete()
    _forget_oldest(list(versions.values()))


def _forget_oldest(texts: list[int]) -> None:
    """A file's first version outlasts the edits made to it, so that cutting never loses the original."""
    earlier = Version.objects.filter(former_text__in=texts).order_by("id")
    rows = list(earlier.values_list("pk", "former_text", "upload"))
    originals = {(text, upload): pk for pk, text, upload in reversed(rows)}
    kept: Counter[tuple[int | None, bool]] = Counter()
    old, files = [], set()
    for pk, text, upload in reversed(rows):
        kind = text, originals[text, upload] == pk
        kept[kind] += 1
        if kept[kind] > MOST_EARLIER_VERSIONS:
            old.append(pk)
            files.add(upload)
    if old:
        Version.objects.filter(pk__in=old).update(former_text=None, upload=None)
        Upload.objects.filter(pk__in=files - {None}, versions=None).update(data=b"")
        drop_unheld(old)


def forget_old_batches(corpus: Corpus) -> None:
    """Those from which no version remains. A command that is run daily would pile them up."""
    old = corpus.batches.filter(job__finished__lt=timezone.now() - BATCHES_KEPT)
    if jobs := list(old.exclude(uploads__versions__isnull=False).values_list("job", flat=True)):
        Upload.objects.filter(batch__job__in=jobs).only("pk").delete()
        corpus.batches.filter(job__in=jobs).delete()
        Job.objects.filter(pk__in=jobs).delete()
