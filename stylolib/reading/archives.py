"""The one guard for ZIP archives, which DOCX, ODT, EPUB and XLSX files are too. Nothing touches the disk."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from stylolib.errors import Refusal
from stylolib.reading import limits

PROTECTED = "The file is password-protected. Save a copy without the password."

_ENCRYPTED_FLAG = 0x1
_UTF8_FLAG = 0x800


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Archive:
    def __init__(self, data: bytes, *, most_members: int = limits.ARCHIVE_MEMBERS) -> None:
        if _member_count(data) > most_members:
            raise Refusal(f"The archive has more than {most_members:,} files. Split it into parts.")
        with _refusing_damage():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.members = [
            (_name(info), info) for info in self._zip.infolist() if not info.filename.endswith("/")
        ]
        self._by_name = dict(self.members)
        self.unpacked_size = sum(info.file_size for _, info in self.members)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    @property
    def is_document(self) -> bool:
        return any(name in self for name in ("[Content_Types].xml", "mimetype", "META-INF/container.xml"))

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


def _member_count(data: bytes) -> int:
    """Counted before the directory is parsed, which takes far more memory than it fills in the file."""
    end = data.rfind(b"PK\x05\x06")
    zip64_end = data.rfind(b"PK\x06\x06", max(end - 200, 0))
    size = data[zip64_end + 40 : zip64_end + 48] if zip64_end >= 0 else data[end + 12 : end + 16]
    return data.count(b"PK\x01\x02", max(end - 200 - int.from_bytes(size, "little"), 0))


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


def _name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")
