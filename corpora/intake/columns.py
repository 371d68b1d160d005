"""Reading a kept file of messages again, with other roles for its columns."""

from django.db import transaction

from corpora.curating import labelling
from corpora.intake.importing import receive
from corpora.models import Batch, Text, Upload
from projects.access import require
from projects.models import User
from stylolib.errors import Refusal
from stylolib.reading.batches import Entry, Received
from stylolib.reading.messages.columns import Choices, checked_choices
from stylolib.wording import listed


@transaction.atomic
def change_columns(*, batch: Batch, name: str, choices: Choices, user: User) -> Batch:
    """The new upload, whose messages take the place of those that this file gave."""
    corpus = batch.corpus
    require(corpus.can_edit(user))
    labelling.lock(corpus)
    file = batch.tables().filter(name=name.replace("\0", ""), batch__job__finished__isnull=False).first()
    if file is None:
        raise Refusal(
            "That file is being read, has been read again, or has lost a message: upload it afresh."
        )
    headings = [heading for heading, _, _ in file.columns]
    if lacking := [heading for heading in choices.values() if heading and heading not in headings]:
        raise Refusal(f"There is no column “{lacking[0]}”: the file has {listed(headings)}.")
    kept = {role: heading for heading, role, _ in file.columns if role and heading not in choices.values()}
    chosen = checked_choices({"text": ""} | kept | dict(choices))
    if (
        Text.including_parts.filter(corpus=corpus, name__in=file.messages.values("name"))
        .exclude(pool=None)
        .exists()
    ):
        raise Refusal("Some of these messages are pooled into samples: undo that first.")
    entry = Entry(file.name, bytes(file.data), Received(file.received_name, file.received_digest))
    # So that a second click reads nothing twice.
    Upload.objects.filter(pk=file.pk).update(columns=[])
    said = {"language": batch.language, "questioned": batch.questioned}
    return receive(corpus=corpus, entries=[entry], columns=chosen, replaces=file.pk, user=user, **said)  # type: ignore[arg-type]
