"""Recognises the headings of books. The words are English, French and German, with a few neighbours'."""

import re
from functools import lru_cache

_CHAPTER = (
    r"chapter|chap\.|chapitre|[kc]apitel|cap[ií]tulo|capitolo|hoofdstuk|rozdział|глава|κεφάλαιο|stave|canto"
)
_DIVISION = (
    rf"{_CHAPTER}|book|part|volume|vol\.|act|scene|section|letter|livre|partie|tome|acte|scène|lettre|chant"
    r"|buch|th?eil|band|abschnitt|akt|aufzug|auftritt|szene|libro|parte|część|tom|часть|книга"
)
_FIRST = r"1|i|one|first|premi(?:er|ère)|erste[rs]?|primer[oa]|prim[oa]|pierwszy|первая"
_ROMAN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_ORDINAL = (
    r"(?:(?:twen|thir|for|fif|six)ty[- ])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten)th)"
    r"|eleventh|twelfth|\w{3,5}teenth|\w{3,5}tieth|last"
    r"|premi(?:er|ère)|seconde?|[\w-]{2,20}ième|derni(?:er|ère)|(?:ers|zwei|drit|vier|fünf|sechs|sieben?|ach"
    r"|neun|\w{0,6}zehn|ei?lf|zwölf|\w{2,20}igs|letz)te[rs]?"
)
_NUMBER = (
    rf"\d{{1,3}}|{_ROMAN}|{_ORDINAL}|{_FIRST}|(?:(?:twen|thir|for|fif|six|seven)ty[- ])?(?:{_UNITS})"
    r"|ten|eleven|twelve|\w{3,5}teen|(?:twen|thir|for|fif|six|seven)ty|\w{3,14}(?:ая|ья)"
)
_NUMBERED = re.compile(
    rf"(?:(?:{_DIVISION}) (?:the )?(?:{_NUMBER})|(?:the )?(?:{_ORDINAL}|\d{{1,3}}\.) (?:{_DIVISION})"
    r"|第[\d一二三四五六七八九十百]{1,6}[章回])(?![\w'-])(?P<mark> ?[.:—)]+)? ?(?P<title>.*)",
    re.IGNORECASE,
)
_NUMERAL = re.compile(r"(?:— )?(?:\d{1,3}|[IVX]|(?=[IVXLC]{2})" + _ROMAN.upper() + r")\.?(?: —)?")
_NUMERAL_AND_TITLE = re.compile(r"[IVXL]{1,7}(?:\.| —|\. —) (?P<title>.+)")
_FIRST_DIVISION = re.compile(
    rf"(?:(?:{_DIVISION}) (?:the )?(?:{_FIRST})|(?:the )?(?:{_FIRST})\.? (?:{_DIVISION}))\b", re.IGNORECASE
)
_FIRST_NUMERAL = re.compile(r"(?:— )?[I1]\b")
_PREFACE = re.compile(
    r"(?:(?:the )?(?:author|editor|translator|publisher)'?s'? |biographical |prefatory |introductory )?"
    r"(?:pr[eé]face|introduction|foreword|advertisement|dedication|note|notice|avant-propos|avertissement"
    r"|dédicace|vorwort|vorrede|vorbemerkung|einleitung|widmung)"
    r"(?:\W*\d?\W*$|\W+(?:\d\W+)?(?:to|by|of|on|de|du|à|par|zur|zum|des|der|von)\b.{0,60}$)",
    re.IGNORECASE | re.DOTALL,
)
_PROLOGUE = re.compile(r"(?:prolog(?:ue)?|[eé]pilog(?:ue)?)\.?", re.IGNORECASE)
_OPENING_WORD = re.compile(rf"[#—第]|(?:{_DIVISION}|{_NUMBER}|the|{_PROLOGUE.pattern})(?!\w)", re.IGNORECASE)
LONGEST_HEADING = 200


def heading_title(line: str) -> str | None:
    """The title in a chapter heading ("" if it has only a number), or None for any other line."""
    if len(line) > LONGEST_HEADING or line[:1].islower() or not _may_open_heading(line.partition(" ")[0]):
        return None
    if line[0] == "—":  # a turn in a dialogue, unless it is a number between dashes
        return "" if _NUMERAL.fullmatch(line) else None
    if _NUMERAL.fullmatch(line) or _PROLOGUE.fullmatch(line):
        return ""
    if line.startswith(("# ", "## ", "### ")):
        return line.lstrip("# ")
    if match := _NUMBERED.fullmatch(line):
        title = match["title"]
        labelled = match["mark"] and (len(title) < 60 or re.match(_CHAPTER, line, re.IGNORECASE))
        return title if not title or (not title[0].islower() and (labelled or is_title(title))) else None
    match = _NUMERAL_AND_TITLE.fullmatch(line)
    return match["title"] if match and is_title(match["title"]) and not is_prose(line) else None


@lru_cache(maxsize=4096)
def _may_open_heading(word: str) -> bool:
    return bool(_OPENING_WORD.match(word))


def may_number_verse(heading: str) -> bool:
    return bool(_NUMERAL.fullmatch(heading)) or heading.lower().startswith(("canto ", "chant "))


def is_title(text: str) -> bool:
    """Short, and either in capitals or without the punctuation that ends a sentence or leads into one."""
    if text.isupper():
        return len(text) <= LONGEST_HEADING and text[-1] not in ",:—"
    return len(text) <= 80 and text[-1].isalnum() and text[0] not in '"—' and "\n" not in text


def is_prose(paragraph: str) -> bool:
    """Running text or verse, as against the display lines of a title page or a list."""
    words = paragraph[:600].split()
    in_lower_case = sum(word[0].islower() for word in words)
    if paragraph.upper() == paragraph.lower():
        return len(paragraph) > 40 and any(map(str.isalpha, paragraph))
    if paragraph.endswith((".", "!", "?", '"', "…", ":", "—")) and not paragraph.isupper():
        return in_lower_case >= max(len(words) * 0.4, 1) or paragraph[0] in '"—'
    return len(words) >= 12 and in_lower_case >= len(words) * 0.45


def is_preface(paragraph: str) -> bool:
    return len(paragraph) <= 100 and not paragraph[0].islower() and bool(_PREFACE.match(paragraph))


def is_first_heading(line: str, *, named: bool) -> bool:
    """Whether this opens a book: "Chapter 1" if `named`, and otherwise a mere "I"."""
    return (
        bool((_FIRST_DIVISION if named else _FIRST_NUMERAL).match(line)) and heading_title(line) is not None
    )
