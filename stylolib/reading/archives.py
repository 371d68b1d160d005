"""The one guard for ZIP archives, which DOCX, ODT, EPUB and XLSX files are too. Nothing touches the disk."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from stylolib.errors import Refusal
from stylolib.reading import limits

PROTECTED = "The file is password-protected. Save a copy without the password."

_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800
_UNICODE_PATH = 0x7075
# The records that end an archive, with the longest comment.
_LONGEST_END = 2**16 + 300


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Archive:
    def __init__(self, data: bytes | IO[bytes], *, most_members: int = limits.ARCHIVE_MEMBERS) -> None:
        file = io.BytesIO(data) if isinstance(data, bytes) else data
        if _member_count(file) > most_members:
            raise Refusal(f"The archive has more than {most_members:,} files. Split it into parts.")
        with _refusing_damage():
            self._zip = zipfile.ZipFile(file)
        files = [info for info in self._zip.infolist() if not info.filename.endswith("/")]
        self.members = list(zip(_names(files), files, strict=True))
        self._by_name = dict(self.members)
        self.unpacked_size = sum(info.file_size for _, info in self.members)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    @property
    def is_document(self) -> bool:
        return any(name in self for name in ("[Content_Types].xml", "mimetype", "META-INF/container.xml"))

    def check_unlocked(self) -> None:
        """OpenDocument encrypts its parts in a way of its own."""
        manifest = "META-INF/manifest.xml"
        if manifest in self and b"encryption-data" in self.read(manifest, limits.INDEX_BYTES):
            raise Refusal(PROTECTED)

    def read(self, name: str, limit: int = limits.FILE_BYTES) -> bytes:
        if name not in self:
            raise Refusal(f"The file is damaged: its part {name} is missing. Save it again.")
        return self.unpack(self._by_name[name], limit)

    def unpack(self, info: zipfile.ZipInfo, limit: int = limits.FILE_BYTES) -> bytes:
        if info.flag_bits & _ENCRYPTED_FLAG:
            raise Refusal(PROTECTED)
        # zipfile cannot bound the output of its other methods.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal("The file is compressed by an unusual method. Pack it again as an ordinary ZIP.")
        limits.check_size(info.file_size, limit)
        with _refusing_damage(), self._zip.open(info) as member:
            return member.read(info.file_size + 1)


def _member_count(file: IO[bytes]) -> int:
    """Counted before the directory is parsed, which takes far more memory than it fills in the file."""
    start = file.seek(max(file.seek(0, io.SEEK_END) - _LONGEST_END, 0))
    data = file.read()
    end = data.rfind(b"PK\x05\x06")
    zip64_end = data.rfind(b"PK\x06\x06", max(end - 200, 0))
    size = data[zip64_end + 40 : zip64_end + 48] if zip64_end >= 0 else data[end + 12 : end + 16]
    file.seek(max(start + end - 200 - int.from_bytes(size, "little"), 0))
    return file.read().count(b"PK\x01\x02") if end >= 0 else 0


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        ValueError,
        NotImplementedError,
        OverflowError,
    ) as error:
        raise Refusal("The file is damaged or incomplete. Save or download it again.") from error


def _names(files: list[zipfile.ZipInfo]) -> list[str]:
    names = [info.filename for info in files]
    legacy = {}
    for number, info in enumerate(files):
        if not info.flag_bits & _UTF8_FLAG:
            with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
                legacy[number] = written = info.filename.encode("cp437")
                names[number] = (_unicode_path(info.extra, written) or written).decode()
                del legacy[number]
    if legacy:
        from stylolib.reading.decoding import file_name_encoding

        encoding = file_name_encoding(b"\n".join(legacy.values()))
        for number, written in legacy.items():
            names[number] = written.decode(encoding, "replace")
    return [name.replace("\\", "/") for name in names]


def _unicode_path(extra: bytes, written: bytes) -> bytes:
    """Info-ZIP's second name for a file, which holds if it was made for this first one (APPNOTE 4.6.9)."""
    at = 0
    while at + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, at)
        content, at = extra[at + 4 : at + 4 + size], at + 4 + size
        if kind == _UNICODE_PATH and content[:5] == struct.pack("<BL", 1, zlib.crc32(written)):
            return content[5:]
    return b""
