"""Bytes to text. Libraries make every judgement."""

import codecs
from contextlib import suppress

import chardet

from stylolib.errors import Refusal

# The confidence below which, on short texts, chardet was wrong more often than Firefox's detector.
_LEAST_CONFIDENCE = 0.05
# These read other encodings' curly quotes as letters, and so need more evidence.
_RARE, _LEAST_FOR_RARE = ("maclatin2", "maciceland", "macturkish", "hp-roman8", "cp775"), 0.15
_OPENING = 10_000
_DOS_CODE_PAGES = ("cp437", "cp850", "cp852", "cp866", "cp932", "gb18030", "cp949", "big5")


def _stray_bytes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "ignore"), error.end


codecs.register_error("windows-1252", _stray_bytes)


def decode(data: bytes) -> str:
    data = data.removeprefix(codecs.BOM_UTF8)
    # The opening settles most files, at a fraction of the cost. An escape or a null further on needs a full look.
    is_long = len(data) > _OPENING and b"\x1b" not in data and b"\0" not in data
    if is_long and chardet.detect(data, max_bytes=_OPENING)["encoding"] in ("utf-8", "ascii"):
        with suppress(UnicodeError):
            return data.decode()
    found = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)
    encoding = found["encoding"]
    if encoding is None:
        raise Refusal("The file is binary, not text. Save it as plain text, DOCX, HTML or PDF.")
    try:
        if data.isascii() or encoding.lower().startswith("utf"):
            return data.decode(encoding)
        least = _LEAST_FOR_RARE if encoding.lower() in _RARE else _LEAST_CONFIDENCE
        return _legacy_or_damaged(data, encoding if found["confidence"] >= least else None)
    except (UnicodeError, LookupError) as error:
        raise Refusal("The file is damaged, or its encoding cannot be told. Save it as UTF-8.") from error


def file_name_encoding(names: bytes) -> str:
    """Windows packs names in its own language's DOS code page, and does not say which."""
    found = chardet.detect(names, include_encodings=_DOS_CODE_PAGES, no_match_encoding="cp437")
    return (found["confidence"] >= _LEAST_CONFIDENCE and found["encoding"]) or "cp437"


def _legacy_or_damaged(data: bytes, encoding: str | None) -> str:
    """One stray byte makes both detectors rule out UTF-8, so ftfy says which reading is less garbled."""
    import chardetng_py

    if not data.decode("utf-8", "ignore").isascii():
        from ftfy.badness import badness

        mended = data.decode("utf-8", "windows-1252")
        if badness(mended) < badness(data.decode(encoding or "cp1252", "replace")):
            return mended
    return data.decode(encoding or chardetng_py.detect(data))
