"""Editors who set traps: each gives a text conventions that have nothing to do with its author."""

import random
import re
import zlib
from collections.abc import Callable

Editor = Callable[[str], str]


def _rewriting(*rules: tuple[str, str]) -> Editor:
    def edited(text: str) -> str:
        for pattern, replacement in rules:
            text = re.sub(pattern, replacement, text)
        return text

    return edited


def poor_ocr(text: str) -> str:
    """Three in a hundred of some letters are misread."""
    misread, luck = (
        {"h": "b", "e": "c", "m": "rn", "l": "i", "n": "u", "s": "f"},
        random.Random(zlib.crc32(text.encode())),
    )
    return re.sub("[hemlns]", lambda found: misread[found[0]] if luck.random() < 0.03 else found[0], text)


old_english = _rewriting(
    (r"(?<=[a-z])v", "u"),
    (r"\bu", "v"),
    (r"(?<=[a-z]{3})y\b", "ie"),
    (r"(?<=[a-z]{2}[kmnp])\b", "e"),
    (r"(?<=[a-z]{2}[aeiu])l\b", "ll"),
    (r"tion", "cion"),
)
american = _rewriting(
    (r"(?<=\w{3})our(?=(s|ed|ing|ite|able|hood|less|ably|er|ers)?\b)", "or"),
    (r"(?<=[a-z]{3}[lnrt])is(?=(e|ed|ing|ation)\b)", "iz"),
    (r"(?<=t)re\b", "er"),
    (r"(?<=\w{2}[aeo])ll(?=(ed|ing|er|ous)\b)", "l"),
    (r"\bgrey", "gray"),
    (r"\bto-(?=day|morrow|night)", "to"),
    (r"wards\b", "ward"),
    (r"\b(any|some|every) one", r"\1one"),
    (r"whilst", "while"),
    (r"amongst", "among"),
)
old_french = _rewriting(
    (r"ai(?=(s|t|ent)\b)", "oi"),
    (r"(?<=[ae]n)ts\b", "s"),
    (r"(?<=[ou])i\b", "y"),
    ("ê", "es"),
    ("ô", "os"),
    (r"és\b", "ez"),
)
old_german = _rewriting(
    (r"\b([Tt])(?=[aäeoöuü])", r"\1h"),
    (r"ei\b", "ey"),
    ("ier", "ir"),
    (r"(?<=[ueo])t\b", "th"),
    (r"k(?=t)", "c"),
)
own_punctuation = _rewriting(
    (";", ":"),
    (" — ", ", "),
    ("!", "."),
    (r", (?=(and|et|und|but|mais|aber)\b)", " "),
    (r"(?<=\w) (?=(that|which|que|qui|als|wie)\b)", ", "),
)
# A translator's habits are words, not spellings, so nothing can find and level them.
translator = _rewriting(
    *(
        (rf"\b{word}\b", habit)
        for word, habit in {
            "on": "upon",
            "while": "whilst",
            "till": "until",
            "though": "although",
            "very": "most",
            "said": "remarked",
            "began": "commenced",
            "perhaps": "maybe",
            "also": "likewise",
            "because": "since",
        }.items()
    )
)
