"""What a heading, or a type in the markup, says of its division: which kind it is, and its number."""

import re
from typing import NamedTuple

# By the word that names a division in reports: its kind, and what editions call it.
_WORDS = {
    "Volume": ("book", r"volume|vol\.|tome?|band"),
    "Book": ("book", "book|livre|buch|libro|liber|книга"),
    "Part": ("book", "part|partie|th?eil|parte|część|часть"),
    "Act": ("act", "act[eo]?|act[uv]s|akt|aufzug|atto|jornada|bedrijf|действие|акт"),
    "Scene": ("scene", "sc[eèé]n[ea]|sc[ao]en[ae]?|scæna|escena|auftritt|szene|toneel|явление|сцена"),
    "Chapter": (
        "chapter",
        r"chapter|chap\.|chapitre|[kc]apitel|cap[ií]tulo|capitolo|hoofdstuk|rozdział|глава",
    ),
    "Canto": ("chapter", "canto|chant|gesang|stave"),
    "Letter": ("chapter", "letter|lettre|brief"),
    "Poem": ("poem", "poem|po[eè]me|poema|gedicht|sonn?ett?o?|ode|elegy|psalm|ballad"),
    "Section": ("section", "section|abschnitt"),
    "Prologue": ("section", "prolog(?:[uv]e|o|us)?|pr[oó]logo|induction|vorspiel|пролог"),
    "Epilogue": ("section", "[eé]pilog(?:[uv]e|o|us)?|epílogo|nachspiel|эпилог"),
    "Interlude": ("section", "interlude|interm[eè]de|intermezzo|zwischenspiel|entremés"),
    "Ballet": ("section", "ballet"),
}
UNNUMBERED = ("Prologue", "Epilogue", "Interlude", "Ballet")
# The beginnings of the first ten numbers and ordinals in English, French, German, Latin, Italian and Spanish.
_ORDINALS = (
    "one$|first|premi|erste|prim",
    "two$|se[cg][ou]nd|deuxi|zweite",
    "three$|third|troisi|dritte|ter[tzc]",
    "four(?:th)?$|quatri|vierte|[qc]uart",
    "five$|fifth|cinqui|fünfte|quint",
    "six(?:th|ième)?$|sechste|se[xs]t",
    "seven(?:th)?$|s[eé]pti|sieb(?:en)?te|settim",
    "eighth?$|huiti|achte|o[ct]ta[uv]",
    "nine$|ninth|neuvi|neunte|non[aou]|noven",
    "ten(?:th)?$|dixi|zehnte|d[eé]cim",
)
_ORDINAL = re.compile("|".join(f"({stems})" for stems in _ORDINALS))
_ROMAN = re.compile(r"c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})")
_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_WORD = re.compile("|".join(f"(?P<{word}>{spellings})" for word, (_, spellings) in _WORDS.items()), re.I)
_NAMED = re.compile(
    rf"\W*(?:(?:the|le|la|der|das) )?(?:(?P<before>[\w-]+)\.? )??(?:{_WORD.pattern})(?!\w)"
    r"(?:\.? (?:the )?(?P<after>[\w-]+))?",
    re.IGNORECASE,
)
_NUMERAL = re.compile(r"\W*(\d{1,4}|[IVXLC]{1,9})(?:[.:)]|$|\n| —)")
_CHINESE_CHAPTER = re.compile(r"第[\d一二三四五六七八九十百零〇]{1,6}[章回]")
_LAST = re.compile("last|derni|letzte|[uvú]ltim")
LONGEST_TITLE = 60


class Division(NamedTuple):
    """`word` is empty for a mere number or title, and `number` is 0 if none is given."""

    word: str = ""
    number: int = 0
    title: str = ""

    @property
    def kind(self) -> str:
        return _WORDS[self.word][0] if self.word else ""


def word_for(kind: str) -> str:
    """For a division's type in the markup."""
    found = _WORD.fullmatch(kind.strip())
    return (found.lastgroup or "") if found else ""


def number_of(word: str) -> int:
    word = word.lower()
    if word.isdecimal():
        return int(word[:6])
    if _ROMAN.fullmatch(word):
        values = [_DIGITS[letter] for letter in word]
        return sum(-own if own < after else own for own, after in zip(values, [*values[1:], 0], strict=False))
    found = None if "-" in word else _ORDINAL.match(word)
    return (found.lastindex or 0) if found else 0


def divisions_in(heading: str, *, strictly: bool = False) -> list[Division]:
    """Two for "Act I, Scene 2". `strictly` takes only a word with its number, and no mere title."""
    found: list[Division] = []
    rest = heading[:400]
    while named := _NAMED.match(rest):
        word = next(word for word in _WORDS if named[word])
        before, after = named["before"] or "", named["after"] or ""
        is_after = bool(number_of(after) or _LAST.match(after.lower()))
        is_before = bool(number_of(before) or _LAST.match(before.lower()))
        if word in UNNUMBERED and (is_before or not before):
            is_before = True
        elif not (is_before or (is_after and not before)) and (
            strictly or found or not _may_count(named, word)
        ):
            break
        found.append(Division(word, number_of(before if is_before else after)))
        rest = rest[named.end() if after and not is_before and not before else named.end(word) :]
    if not found and not strictly:
        numeral, chapter = _NUMERAL.match(rest), _CHINESE_CHAPTER.match(rest)
        found = [Division("Chapter" if chapter else "", number_of(numeral[1]) if numeral else 0)]
        rest = rest[opening.end() :] if (opening := numeral or chapter) else rest
    title = " ".join(rest.split()).strip(" .,:;—#")
    if len(title) > LONGEST_TITLE:
        title = f"{title[:LONGEST_TITLE].rpartition(' ')[0] or title[:LONGEST_TITLE]}…"
    return [*found[:-1], found[-1]._replace(title=title)] if found else []


def _may_count(named: re.Match[str], word: str) -> bool:
    """As in "Chapter Twenty-One". "Book of Hours" and "The Last Letter Home" are titles."""
    return word in ("Chapter", "Scene", "Act") and not (named["before"] and named["after"])
