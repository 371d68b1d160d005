"""Aozora Bunko's plain text, with its ruby readings and editors' notes."""

import re
from contextlib import suppress

from stylolib.reading.formats.writer import Writer
from stylolib.reading.reading import HEADING, Reading

_LEGEND = re.compile(r"^-{20,}\n【テキスト中に現れる記号について】.*?^-{20,}$", re.MULTILINE | re.DOTALL)
_COLOPHON = re.compile(r"^底本：", re.MULTILINE)
_RUBY = re.compile(r"《[^《》\n]{0,200}》|｜")
_NOTE = re.compile(r"(※?)［＃((?:[^［］\n]|［[^［］\n]{0,200}］){0,1000}+)］")
_CODE = re.compile(r"U\+([0-9A-F]{4,5})|([12])-(\d\d?)-(\d\d?)")


def is_aozora(text: str) -> bool:
    """《》 alone is no sign of it: Chinese puts titles between them."""
    return not text.isascii() and ("［＃" in text or ("《" in text and "\n底本：" in text))


def read_aozora(text: str) -> Reading:
    book = Writer()
    book.header["language"] = "ja"
    if legend := _LEGEND.search(text, 0, 20_000):
        opening, text = text[: legend.end()], text[legend.end() :]
        names = _RUBY.sub("", opening[: legend.start()]).split("\n")
        if len(names := [name.strip() for name in names if name.strip()]) > 1:
            book.header["title"] = names[0]
            book.authors = [name for name in names[1:] if not name.endswith("訳")][-1:]
        book.write_block(opening, "Front matter")
    end = colophon.start() if (colophon := _COLOPHON.search(text)) else len(text)

    def without_note(note: re.Match[str]) -> str:
        character = _described(note[2]) if note[1] else ""
        if not character:
            book.unread.add("characters that a note only describes" if note[1] else "the editors' notes")
        return character

    for line in text[:end].split("\n"):
        bare, rubies = _RUBY.subn("", line)
        if rubies:
            book.unread.add("ruby readings")
        book.write_block(_NOTE.sub(without_note, bare), HEADING if "見出し］" in line else "")
    book.write_block(text[end:], "Closing matter")
    return book.reading()


def _described(note: str) -> str:
    """The character whose place in Unicode or in JIS X 0213 the note gives."""
    if code := _CODE.search(note):
        if code[1]:
            return chr(int(code[1], 16))
        with suppress(ValueError):
            place = bytes([0xA0 + int(code[3]), 0xA0 + int(code[4])])
            return (b"\x8f" * (code[2] == "2") + place).decode("euc_jis_2004")
    return ""
