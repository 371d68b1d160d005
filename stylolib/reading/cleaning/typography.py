"""One typography for every edition, so that a printer's habits cannot pass for an author's.

Every quotation mark becomes ", whatever its shape or depth, and ' is left to the apostrophe. Patterns
begin with a literal character and look behind from there, which lets `re` skip ahead quickly.
"""

import re
from itertools import pairwise

from stylolib.reading.cleaning.quotes import unify_single_quotes

_DOUBLE_QUOTES = ("``", "“", "”", "„", "‟", "«", "»", "‹", "›", "‚")
_APOSTROPHES = "’‘‛`´ʼ"
_DASHES = "–―‒⸺⸻"

_TOKEN_SPELLINGS = {
    **dict.fromkeys((*_DOUBLE_QUOTES, "''"), '"'),
    **dict.fromkeys(_APOSTROPHES, "'"),
    **dict.fromkeys((*_DASHES, "---", "--"), "—"),
    "...": "…",
}
_TOKEN_VARIANT = re.compile("|".join(map(re.escape, _TOKEN_SPELLINGS)))

# Each rule: a string without which it cannot apply, a pattern, and the replacement.
_Rules = list[tuple[str, re.Pattern[str], str]]


def _rules(*rules: tuple[str, str, str]) -> _Rules:
    return [(needle, re.compile(pattern), replacement) for needle, pattern, replacement in rules]


_EMPHASIS = _rules(
    ("_", r"_(?<!\w_)_(?=[^\W_])([^_]{1,2000}+)__", r"\1"),
    ("_", r"_(?<!\w_)(?=[^\s_])([^_]{1,2000}+)_", r"\1"),
    ("_", r"_(?<!__)([^\W_]{1,40}+)_(?![\w@])", r"\1"),
    ("*", r"\*(?<![\w*]\*)(\*?)(?=\w)([^*\n]{1,300}+)(?<! )\*\1(?![\w*])", r"\2"),
    *[
        (mark, rf"{mark}(?<!\S{mark})(?=\w)([^{mark}\n]{{1,100}}+)(?<! ){mark}(?!\w)", r"\1")
        for mark in "=~/"
    ],
)
_GUILLEMETS = _rules(
    ("«", r"«(?<![^\s(\[—-]«) ", "«"),
    ("‹", r"‹(?<![^\s(\[—-]‹) ", "‹"),
    ("»", r"»(?<![^\n]») ", "»"),
    ("<", r">(?<![^\s(»\"-]>)(?=[^\s>])([^<>\n]{1,2000}+)<(?![\w/])", r"›\1‹"),
)
_POINTS = _rules(
    (".", r"\.(?: ?\.){2,}+", "…"),
    ("…", r"…[….]++", "…"),
    ("…", r"…(?=[\w(-])", "… "),
)
_HYPHENS_AS_DASHES = _rules(
    ("–", r"–(?<=\d–)(?=\d)", "-"),
    ("-", r"-(?:-++|(?<![^\s,.;:!?\"]-)(?![^\s\",]))", "—"),
)
# Marks that some printers set after a space. Smileys, ":30" and German opening quotes keep theirs.
_SPACED_GUILLEMETS = {mark: re.compile(rf"{mark}(?<= .)(?![^\s,.;:!?…)\]»—-])") for mark in "»›"}
_SPACED_POINTS = {mark: re.compile(rf"\{mark}(?<= .)(?![\w(-]|(?<=[:;])\))") for mark in ",;:!?…"}
_DASH_RUN = re.compile(r"—(?: ?[—-])*+ ?")
_NO_SPACE_AFTER_DASH = re.compile(r"[\n,.;:!?)\]]|\"(?!\w)|$")
_GREEK_LETTER = "[\u0386-\u03ce\u1f00-\u1fbc\u1fc2-\u1ffc]"
# Editions mark an elision by a smooth breathing, which composes with a rho or an iota before it.
_GREEK_ELISIONS = _rules(
    ("\u0313", "\u0313(?<=[βγδζθκλμνξπστφχψΒΓΔΖΘΚΛΜΝΞΠΣΤΦΧΨ].)", "'"),
    *[(mark, f"{mark}(?<={_GREEK_LETTER}.)", "'") for mark in "\u1fbd\u1fbf\u0315"],
    ("ῤ", r"ῤ(?<=\w.)(?!\w)", "ρ'"),
    ("ἰ", r"ἰ(?<=\b[δΔ].)(?!\w)", "ι'"),
)
# Keyboards have no gershayim, which stands before an abbreviation's last letter, and no geresh.
_HEBREW_LETTER = "[\u05b0-\u05bd\u05c1\u05c2א-ת]"
_GERSHAYIM = re.compile(f'["“”](?<={_HEBREW_LETTER}.)(?=[א-ת](?:ים|ית|יות|ות|י)?(?!\\w))')
_GERESH = re.compile(f"'(?<={_HEBREW_LETTER}.)")
_SHORT = 5000


def unify_typography(text: str) -> str:
    text = text.replace("\t", " ")
    # Searching for one common letter is quicker than for each mark.
    text = _apply(_GREEK_ELISIONS, text) if "ν" in text or len(text) < _SHORT else text
    if has_hebrew := "י" in text or len(text) < _SHORT:
        text = _GERSHAYIM.sub("״", text)
    text = _apply(_EMPHASIS, _single_spaced(text))
    text = _apply(_GUILLEMETS, _close_up(_SPACED_GUILLEMETS, text))
    for mark in _DOUBLE_QUOTES:
        text = text.replace(mark, '"')
    text = _apply(_HYPHENS_AS_DASHES, _apply(_POINTS, text))
    text = _close_up(_SPACED_POINTS, text)
    for dash in _DASHES:
        text = text.replace(dash, "—")
    text = unify_single_quotes(text.replace("`", "‘").replace("‛", "‘").replace("´", "'").replace("ʼ", "'"))
    return _space_dashes(_GERESH.sub("׳", text) if has_hebrew else text)


def unify_token(form: str) -> str:
    """The same spellings for a token that stands without context."""
    form = _TOKEN_VARIANT.sub(lambda variant: _TOKEN_SPELLINGS[variant[0]], " ".join(form.split()))
    return form if form.isascii() else _GERESH.sub("׳", _GERSHAYIM.sub("״", _apply(_GREEK_ELISIONS, form)))


def _single_spaced(text: str) -> str:
    """A pattern would stop at every word."""
    first, *rest = text.split("  ")
    pieces = [piece.removeprefix(" ") for piece in rest]
    return " ".join([first, *filter(None, pieces[:-1]), *pieces[-1:]])


def _close_up(marks: dict[str, re.Pattern[str]], text: str) -> str:
    """Remove the space before each match. A pattern that began with the space would stop at every word."""
    starts = sorted(
        hit.start() for mark, pattern in marks.items() if mark in text for hit in pattern.finditer(text)
    )
    return "".join(text[start : end - 1] for start, end in pairwise([0, *starts, len(text) + 1]))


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
