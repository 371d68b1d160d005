"""Turns an upload, an archive or a folder into the files it holds, one at a time."""

import hashlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.archives import Archive, is_zip
from stylolib.reading.cleaning.characters import normalise_characters
from stylolib.reading.formats import frequency_tables, grids
from stylolib.reading.messages.files import format_of

# The comment of a ZIP archive that only carries files to the server. They count as received one by one.
ENVELOPE = b"Stylosite envelope"

_DOCUMENT_SUFFIXES = (".docx", ".odt", ".epub", ".xlsx", ".ods", ".pages")
_LITTER = frozenset(("__macosx", "thumbs.db", "desktop.ini", "icon\r", "$recycle.bin"))
_READ_ME = re.compile(
    r"(?:read[ _-]?me|lisez-?moi|liesmich)(?:\.(?:txt|md|rst|rtf|html?|pdf|docx))?|(?:licen[cs]e|copying)(?:\.md)?",
    re.IGNORECASE,
)
# Every export of a chat has one of these names, so only its archive tells it from the next.
_UNNAMED_CHAT = re.compile(r"_chat\.txt|result\.json|messages\d*\.html")
_CHAT = re.compile(rf"(?:.*/)?(?:{_UNNAMED_CHAT.pattern}|[^/]*WhatsApp[^/]*\.txt)")
_CHAT_ATTACHMENT = re.compile(
    r"(?:^|/)(?:[A-Z]{3}-\d{8}-WA\d+|\d{8}-|export_results\.html|(?:css|js|images|lists|files|\w*(?:photos|stickers"
    r"|video_files|_messages|pictures|contacts))/)|\.(?:vcf|jpe?g|png|webp|gif|opus|mp[34]|m4a)$"
)
_TEI_CORPUS = re.compile(rb"<(?:\w+:)?teiCorpus[\s>]")


class Received(NamedTuple):
    """A file as it was handed in, with its SHA-256."""

    name: str
    digest: str


@dataclass(frozen=True)
class Entry:
    """`name` is the path inside the archive or folder, parted by slashes. `received` is the file that held it."""

    name: str
    data: bytes = field(repr=False)
    received: Received | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Problem:
    name: str
    cause: str


@dataclass
class Allowance:
    """What an upload's archives, with those inside them, may still unpack."""

    size: int = field(default_factory=lambda: limits.UNPACKED_BYTES)
    members: int = field(default_factory=lambda: limits.ARCHIVE_MEMBERS)

    def spend(self, archive: Archive) -> None:
        if archive.unpacked_size > self.size or len(archive.members) > self.members:
            raise Refusal(
                f"The archive is too large: it unpacks to more than {limits.UNPACKED_BYTES // limits.MB:,} MB"
                f" or {limits.ARCHIVE_MEMBERS:,} files. Split it into parts."
            )
        self.size -= archive.unpacked_size
        self.members -= len(archive.members)


def is_sheet(name: str) -> bool:
    return name.lower().endswith(grids.SUFFIXES)


def entries(name: str, data: bytes, allowance: Allowance | None = None) -> Iterator[Entry | Problem]:
    allowance = allowance or Allowance()
    if is_zip(data) and data.endswith(ENVELOPE):
        yield from _enclosed(name, data, allowance)
    else:
        yield from _received(name, data, allowance)


def _enclosed(name: str, data: bytes, allowance: Allowance) -> Iterator[Entry | Problem]:
    try:
        archive = Archive(data)
        allowance.spend(archive)
    except Refusal as refusal:
        yield Problem(_tidy(name), str(refusal))
        return
    for path, info in archive.members:
        try:
            yield from _received(path, archive.unpack(info, _size_limit(path)), allowance)
        except Refusal as refusal:
            yield Problem(_tidy(path), str(refusal))


def _received(name: str, data: bytes, allowance: Allowance) -> Iterator[Entry | Problem]:
    if _is_litter(name):
        return
    name, received = _tidy(name), None
    for entry in _unpacked(name, data, 0, allowance):
        if isinstance(entry, Entry) and entry.data is not data:
            received = received or Received(name, hashlib.sha256(data).hexdigest())
            yield replace(entry, received=received)
        else:
            yield entry


def folder_entries(path: Path | str) -> Iterator[Entry | Problem]:
    for file in folder_files(path):
        yield from entries(file.name, file.data) if isinstance(file, Entry) else [file]


def folder_files(path: Path | str) -> Iterator[Entry | Problem]:
    """As they are, with no archive unpacked."""
    root = Path(path)
    if not root.exists():
        raise Refusal(f"There is no file or folder named {root}.")
    if not root.is_dir():
        yield _file(root, root.name)
        return
    unreadable: list[OSError] = []
    for folder, subfolders, files in os.walk(root, onerror=unreadable.append):
        subfolders[:] = sorted(name for name in subfolders if not _is_litter(name))
        for file in sorted(Path(folder, name) for name in files if not _is_litter(name)):
            yield _file(file, file.relative_to(root).as_posix())
    for error in unreadable:
        yield Problem(_tidy(error.filename), f"The folder cannot be opened: {error.strerror}.")


def file_bytes(path: Path) -> bytes:
    try:
        limits.check_size(path.stat().st_size, _size_limit(path.name))
        if not path.is_file():
            raise Refusal("This is not an ordinary file.")
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"The file cannot be opened: {error.strerror}.") from error


def _size_limit(name: str) -> int:
    return limits.UNPACKED_BYTES if name.lower().endswith(".zip") else limits.FILE_BYTES


def _file(path: Path, name: str) -> Entry | Problem:
    try:
        return Entry(name, file_bytes(path))
    except Refusal as refusal:
        return Problem(_tidy(name), str(refusal))


def _unpacked(name: str, data: bytes, depth: int, allowance: Allowance) -> Iterator[Entry | Problem]:
    try:
        archive = Archive(data) if is_zip(data) and not name.lower().endswith(_DOCUMENT_SUFFIXES) else None
        if archive is None or archive.is_document:
            yield from (Entry(*file) for file in _files_in(name, data).items())
            return
        if depth == limits.ARCHIVE_DEPTH:
            raise Refusal(f"Archives are nested more than {depth} deep. Unpack this one first.")
        allowance.spend(archive)
        members = [(path, info) for path, info in archive.members if not _is_litter(path)]
        if not members:
            raise Refusal("The archive is empty.")
    except Refusal as refusal:
        yield Problem(name, str(refusal))
        return
    if any(_CHAT.fullmatch(path) for path, _ in members):
        members = [(path, info) for path, info in members if not _CHAT_ATTACHMENT.search(path)]
    for path, info in sorted(members, key=lambda member: member[0]):
        inner = _tidy(f"{name}/{path}" if depth or _UNNAMED_CHAT.fullmatch(path) else path)
        try:
            yield from _unpacked(inner, archive.unpack(info), depth + 1, allowance)
        except Refusal as refusal:
            yield Problem(inner, str(refusal))


def _files_in(name: str, data: bytes) -> dict[str, bytes]:
    """A TEI corpus and a frequency table each stand for several texts."""
    if _TEI_CORPUS.search(data[:20_000].replace(b"\0", b"")):
        from stylolib.reading.decoding import decode
        from stylolib.reading.formats.tei.documents import split_corpus

        limits.check_size(len(data))
        return split_corpus(name, decode(data)) or {name: data}
    if format_of(name, data) not in (None, "sheet"):
        return {name: data}
    return frequency_tables.unpacked(name, data)


def _parts(name: str) -> list[str]:
    return [
        part for part in PurePosixPath(name.replace("\\", "/")).parts if part.strip("/") not in ("", "..")
    ]


def _tidy(name: str) -> str:
    return normalise_characters("/".join(_parts(name))).replace("\n", " ")


def _is_litter(name: str) -> bool:
    parts = _parts(name)
    return any(map(_READ_ME.fullmatch, parts[-1:])) or any(
        part.startswith((".", "~$")) or part.endswith("~") or part.lower() in _LITTER for part in parts
    )
