"""Receiving thousands of files in one request, without holding them in memory or each in a file of its own."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler

from corpora.intake.guard import refusing_surprises
from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.archives import Archive, is_zip
from stylolib.reading.batches import Allowance, Entry, Problem, entries

REQUEST_BYTES = 2_000 * limits.MB
ZIP_BYTES = 500 * limits.MB


def _limit(name: str) -> int:
    return ZIP_BYTES if name.lower().endswith(".zip") else limits.FILE_BYTES


class Archives:
    """Those of one request, which share one limit."""

    def __init__(self) -> None:
        self.files: list[SpooledFile] = []
        self.allowance = Allowance()

    @cached_property
    def are_too_large(self) -> bool:
        """By their lists of contents, so that none is unpacked in vain. One that fails alone is refused alone."""
        sizes, members = 0, 0
        for file in self.files if len(self.files) > 1 else ():
            with suppress(Refusal):
                Allowance().spend(archive := Archive(file.data()))
                sizes, members = sizes + archive.unpacked_size, members + len(archive.members)
        return sizes > limits.UNPACKED_BYTES or members > limits.ARCHIVE_MEMBERS


class SpooledFile(UploadedFile):
    """A stretch of the request's one temporary file."""

    def __init__(self, spool: IO[bytes], name: str, start: int, size: int, archives: Archives) -> None:
        super().__init__(spool, name, size=size)
        self._spool, self._start, self.length = spool, start, size
        self._archives = archives
        if name.lower().endswith(".zip"):
            archives.files.append(self)

    @property
    def is_too_large(self) -> bool:
        """If so, the spool may hold none of it."""
        return self.length > _limit(self.name or "")

    @property
    def is_zip(self) -> bool:
        return is_zip(next(self.chunks(4), b""))

    def data(self) -> bytes:
        limits.check_size(self.length, _limit(self.name or ""))
        self._spool.seek(self._start)
        return self._spool.read(self.length)

    def chunks(self, chunk_size: int | None = None) -> Iterator[bytes]:
        self._spool.seek(self._start)
        for left in range(self.length, 0, -(size := chunk_size or limits.MB)):
            yield self._spool.read(min(left, size))

    def entries(self, path: str = "") -> Iterator[Entry | Problem]:
        """A file that is too large is never read. `path` renames it, since an upload's name loses its folders."""
        name = path or self.name or ""
        try:
            with refusing_surprises():
                if self._archives.are_too_large and self in self._archives.files:
                    raise Refusal(
                        f"Together this upload's archives unpack to more than {limits.UNPACKED_BYTES // limits.MB:,}"
                        f" MB or {limits.ARCHIVE_MEMBERS:,} files. Upload them one at a time."
                    )
                yield from entries(name, self.data(), self._archives.allowance)
        except Refusal as refusal:
            yield Problem(name, str(refusal))


class SpoolingHandler(FileUploadHandler):
    def __init__(self, request: Any = None) -> None:
        super().__init__(request)
        self._spool: IO[bytes] | None = None
        self._start = 0
        self._archives = Archives()

    def new_file(self, *arguments: Any, **options: Any) -> None:
        super().new_file(*arguments, **options)
        # Django closes it with the request.
        self._spool = self._spool or tempfile.TemporaryFile()  # noqa: SIM115
        self._start = self._spool.tell()

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        if self._spool and start <= _limit(self.file_name or ""):
            self._spool.write(raw_data)

    def file_complete(self, file_size: int) -> SpooledFile:
        assert self._spool is not None
        return SpooledFile(self._spool, self.file_name or "", self._start, file_size, self._archives)
