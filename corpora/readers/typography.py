"""One typography for every edition, so that a printer's habits cannot pass for an author's.

Every quotation mark becomes ", whatever its shape or depth, and ' is left to the apostrophe. Patterns
begin with a literal character and look behind from there, which lets `re` skip ahead quickly.
"""

import re

from corpora.readers.quotes import unify_single_quotes

_DOUBLE_QUOTES = ("``", "“", "”", "„", "‟", "«", "»", "‹", "›", "‚")
_APOSTROPHES = "’‘‛`´ʼ"
_DASHES = "–―‒⸺⸻"

_TOKEN_SPELLINGS = {
    **dict.fromkeys((*_DOUBLE_QUOTES, "''"), '"'),
    **dict.fromkeys(_APOSTROPHES, "'"),
    **dict.fromkeys((*_DASHES, "---", "--"), "—"),
    "...": "…",
}

# Each rule: a string without which it cannot apply, a pattern, and the replacement.
_Rules = list[tuple[str, re.Pattern[str], str]]


def _rules(*rules: tuple[str, str, str]) -> _Rules:
    return [(needle, re.compile(pattern), replacement) for needle, pattern, replacement in rules]


_EMPHASIS = _rules(
    ("_", r"_(?<!\w_)_(?=[^\W_])([^_]{1,2000}+)__", r"\1"),
    ("_", r"_(?<!\w_)(?=[^\s_])([^_]{1,2000}+)_", r"\1"),
    ("_", r"_(?<!__)([^\W_]{1,40}+)_(?![\w@])", r"\1"),
    ("*", r"\*(?<![\w*]\*)(\*?)(?=\w)([^*\n]{1,300}+)(?<! )\*\1(?![\w*])", r"\2"),
    *[(mark, rf"{mark}(?<!\S{mark})(?=\w)([^{mark}\n]{{1,100}}+)(?<! ){mark}(?!\w)", r"\1") for mark in "=~"],
)
_GUILLEMETS = _rules(
    ("«", r"«(?<![^\s(\[—-]«) ", "«"),
    ("‹", r"‹(?<![^\s(\[—-]‹) ", "‹"),
    ("»", r" »(?![^\s,.;:!?)\]-])", "»"),
    ("›", r" ›(?![^\s,.;:!?)\]»-])", "›"),
    ("»", r"»(?<![^\n]») ", "»"),
)
_POINTS = _rules(
    (".", r"\.(?: ?\.){2,}+", "…"),
    ("…", r"…[….]++", "…"),
    ("…", r" …", "…"),
    ("…", r"…(?=\w)", "… "),
    *[(mark, rf" \{mark}(?![\w(-]|(?<=[:;])\))", mark) for mark in ";:!?"],
)
_HYPHENS_AS_DASHES = _rules(
    ("–", r"–(?<=\d–)(?=\d)", "-"),
    ("-", r"-(?:-++|(?<![^\s,.;:!?\"]-)(?![^\s\",]))", "—"),
)
_DASH_RUN = re.compile(r"—(?: ?[—-])*+ ?")
_NO_SPACE_AFTER_DASH = re.compile(r"[\n,.;:!?)\]]|\"(?!\w)|$")
_SPACE_RUN = re.compile("  +")


def unify_typography(text: str) -> str:
    text = _apply(_GUILLEMETS, _apply(_EMPHASIS, single_spaced(text)))
    for mark in _DOUBLE_QUOTES:
        text = text.replace(mark, '"')
    text = _apply(_HYPHENS_AS_DASHES, _apply(_POINTS, text))
    for dash in _DASHES:
        text = text.replace(dash, "—")
    text = unify_single_quotes(text.replace("`", "‘").replace("‛", "‘").replace("´", "'").replace("ʼ", "'"))
    return _space_dashes(text)


def unify_token(form: str) -> str:
    """The same spellings for a token that stands without context."""
    if form.isalpha() and form.isascii():
        return form
    for variant, unified in _TOKEN_SPELLINGS.items():
        form = form.replace(variant, unified)
    return form


def single_spaced(text: str) -> str:
    return _SPACE_RUN.sub(" ", text.replace("\t", " "))


def _apply(rules: _Rules, text: str) -> str:
    for needle, pattern, replacement in rules:
        if needle in text:
            text = pattern.sub(replacement, text)
    return text


def _space_dashes(text: str) -> str:
    """A space on both sides, except towards a line's edge or a mark that encloses the dash."""

    def spaced(dash: re.Match[str]) -> str:
        before = text[max(dash.start() - 2, 0) : dash.start()]
        opens = not before or before[-1] in " \n([" or before in ('"', ' "', '\n"')
        return ("—" if opens else " —") + ("" if _NO_SPACE_AFTER_DASH.match(text, dash.end()) else " ")

    return _DASH_RUN.sub(spaced, text) if "—" in text else text
