"""Who wrote a file and which work it belongs to. A sheet overrides the name, and the name the header."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from stylolib.reading.cleaning.characters import fold, normalise_characters
from stylolib.reading.language import language_code
from stylolib.reading.messages.message import MESSAGE
from stylolib.reading.metadata.joint import JOINT
from stylolib.reading.metadata.sheets import Sheet, read_sheet, stem

__all__ = ["Description", "Sheet", "describe", "is_questioned", "read_sheet"]

_NO_AUTHOR = re.compile(
    r"(?:author|auteur|autor|verfasser)?"
    r"(?:unknown|anon(?:ym(?:ous|e|us|er|o)?)?|anonimo|disputed|questioned|unattributed|uncertain|doubtful"
    r"|dubious|dubia|unsigned|joint|various|inconnue?|contestee?|douteux|incertain|collectif|unbekannt(?:er)?"
    r"|umstritten|strittig|fraglich|desconocido|sconosciuto|ignoto|onbekend|nieznany|аноним|неизвестен|佚名|不明|none|null)?"
    r"(?:author|autor|verfasser)?\d*"
)
# As these are written, since Na is a surname.
_NOT_AVAILABLE = re.compile(r"#?(?:N[./]? ?[AN]|n[./]? ?[an]|N/a)\.?|NaN|nan|<NA>")
_EXCERPT_ID = re.compile(r"[^\W\d]{0,7}\d\w{0,8}|[IVX]+|[A-Za-z]")
_CO_AUTHOR = re.compile(
    r"co[ _-]?aut(?:ho|eu|o)r(?:s|en)?(?:[ _]?\d)?|(?:second author|collaborator)s?|author[ _]?[2-9]"
)
_NO_VALUE = ("", "NA", "N/A", "n/a", "#N/A")


@dataclass(frozen=True)
class Description:
    """`author` is None for a questioned text, and `language` is "" unless it was stated."""

    author: str | None
    work: str
    language: str
    fields: dict[str, str]


@lru_cache(maxsize=1024)
def is_questioned(author: str) -> bool:
    """Whether this label says that the author is not known, rather than naming one."""
    if re.fullmatch(r"(?i)(?:author|auteur|autor|verfasser)?[\W_]*\d[\d\W_]*(?<!\?)", author):
        return False  # a numbered subject of a study
    if _NOT_AVAILABLE.fullmatch(author):
        return True
    return author.endswith("?") or bool(_NO_AUTHOR.fullmatch(fold(re.sub(r"(?<=\w) \(.*", "", author[:200]))))


def describe(name: str, header: Mapping[str, str], sheet: Sheet | None = None) -> Description:
    base = stem(normalise_characters(name).rpartition("/")[2])
    facts = {"work" if key == "title" else key: value for key, value in header.items()}
    if facts.pop(MESSAGE, None) is None:
        facts |= _from_name(base, header)
    row = (sheet.row_for(name) if sheet else None) or {}
    # An empty author cell is how people mark the text in question.
    facts |= {column: value for column, value in row.items() if value not in _NO_VALUE or column == "author"}
    facts.pop("file", None)
    if "author" not in facts:
        facts["author"] = facts.pop(JOINT, "")
    if facts["author"] and (others := [key for key in row if _CO_AUTHOR.fullmatch(key) and key in facts]):
        facts["author"] = "; ".join([facts["author"], *map(facts.pop, others)])
    author, work, language = (facts.pop(role, "").strip() for role in ("author", "work", "language"))
    return Description(
        None if is_questioned(author) else author, work or base, language_code(language), facts
    )


def _from_name(base: str, header: Mapping[str, str]) -> dict[str, str]:
    author, *title = [part.strip() for part in base.split("_") if part.strip()] or [""]
    if not title:
        return {"author": ""} if author and is_questioned(author) else {}
    if "author" in header and re.search(r"\d{3}", author):
        return {}  # a catalogue number, as in ENG18652_Carroll.xml
    if len(title) > 1 and _EXCERPT_ID.fullmatch(title[-1]):
        title.pop()
    return {"author": author, "work": " ".join(title)}
