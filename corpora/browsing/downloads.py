"""The job that exports a corpus or a selection."""

from typing import IO, Any

from corpora.browsing import exports
from corpora.browsing.criteria import Criteria
from corpora.models import Corpus, Selection
from projects.jobs.transfers import builder
from projects.models import User
from stylolib.errors import Refusal
from stylolib.progress import Progress


@builder
def export_texts(
    user: User,
    file: IO[bytes],
    progress: Progress,
    kind: str,
    pk: int,
    criteria: dict[str, Any],
    form: str,
    column: str,
) -> None:
    record = (Corpus if kind == "corpus" else Selection).objects.for_user(user).filter(pk=pk).first()
    if record is None:
        raise Refusal("Those texts have been deleted, or are no longer yours to download.")
    texts = record.texts.all() if isinstance(record, Corpus) else record.texts()
    readable = texts.filter(Criteria(**criteria).condition(), corpus__in=Corpus.objects.readable_by(user))
    exports.FORMATS[form].write(readable, column, file, progress)
