"""A version as it was typed. It is read again from the kept file, since few runs need it and any release has that."""

from collections.abc import Collection

from corpora.binary_rows import raw_rows
from corpora.models import Version
from corpora.models.content import PART
from stylolib.errors import Refusal
from stylolib.reading.files import read


def as_typed(versions: Collection[int]) -> dict[int, str]:
    """Empty for a version whose file is gone, or does not keep the typing. A pooled sample has its parts'."""
    rows = Version.objects.filter(pk__in=versions).values_list("pk", "upload__name", "upload__data")
    found = {pk: _read(name, data) for pk, name, data in raw_rows(rows)}
    for sample in Version.objects.filter(pk__in=versions, upload=None).only("header", "corpus"):
        digests = [digest for key, digest in sample.header.items() if key.startswith(PART)]
        parts = Version.objects.filter(corpus=sample.corpus_id, digest__in=digests).exclude(upload=None)
        files = parts.order_by("pk").values_list("digest", "upload__name", "upload__data")
        typed = {digest: _read(name, data) for digest, name, data in raw_rows(files)}
        if all(map(typed.get, digests)):
            found[sample.pk] = "\n\n".join(typed.values())
    return found


def _read(name: str | None, data: bytes | None) -> str:
    try:
        return read(name, bytes(data)).as_typed if name and data else ""
    except Refusal:
        # An earlier release may have taken a file that this one refuses.
        return ""
