"""One spelling for each character, whatever program wrote the file."""

import re
import unicodedata

from stylolib.errors import Refusal

# A non-character that parts the pieces of a marked-up text while the whole is being normalised.
SEAM = "\ufdd0"

_CONTROLS = [*range(9), *range(14, 32), *range(0x7F, 0x85), *range(0x86, 0xA0)]
_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_TATWEEL = "\u0640"  # stretches an Arabic word to fill the line
_INVISIBLE = "\xad\u200b\u2060\ufeff\ufffc\ufffe\uffff" + SEAM
_SPACES = "\xa0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"

_REPLACEMENTS = {
    **dict.fromkeys(map(chr, _CONTROLS), ""),
    **dict.fromkeys(_INVISIBLE + _DIRECTION_MARKS + _TATWEEL, ""),
    **dict.fromkeys(_SPACES, " "),
    **dict.fromkeys("\r\v\f\x85\u2028", "\n"),
    **dict.fromkeys("\u2010\u2011", "-"),
    **{letter: unicodedata.normalize("NFKC", letter) for letter in "ﬀﬁﬂﬃﬄﬅﬆſ"},
    "\u2029": "\n\n",
}
_PLAIN_BYTES = bytes([9, 10, *range(32, 127)])
_MAY_COMPOSE = re.compile("[^\0-\u02ff\u2002-\u206f]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_BROKEN_AT_SOFT_HYPHEN = re.compile("\xad\n(?=\\w)")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
# Letters in a typesetter's shape: Armenian, Hebrew and Arabic forms, radicals for Han, wide Latin, narrow kana.
_PRESENTATION_FORMS = re.compile(
    "[\ufb13-\ufdc7\ufdf2\ufe70-\ufefc\u2f00-\u2fd5\uff21-\uff3a\uff41-\uff5a\uff66-\uff9f]"
)


def normalise_characters(text: str) -> str:
    """Composed letters and Unix line ends, without ligatures, control characters or special spaces."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    # Deleting the ASCII bytes first is many times faster than looking at each character.
    rare = text.encode(errors="surrogatepass").translate(None, _PLAIN_BYTES).decode(errors="surrogatepass")
    if "\xad" in rare:
        text = _BROKEN_AT_SOFT_HYPHEN.sub("", text)
    if "\x1b" in rare:
        text = _COLOUR_CODE.sub("", text)
    if _PRESENTATION_FORMS.search(rare):
        text = _PRESENTATION_FORMS.sub(lambda form: unicodedata.normalize("NFKC", form[0]).strip(), text)
        rare += _TATWEEL
    for character, replacement in _REPLACEMENTS.items() if rare else ():
        if character in rare:
            text = text.replace(character, replacement)
    if _SURROGATE.search(rare):
        text = _SURROGATE.sub("", text)
    is_composed = not _MAY_COMPOSE.search(rare) or unicodedata.is_normalized("NFC", text)
    return text if is_composed else _composed(text)


def normalise_pages(text: str) -> str:
    """The same, but form feeds stay, and so do soft hyphens at lines' ends: a running head may come next."""
    return "\f".join(map(normalise_characters, re.sub("\xad(?= *[\r\n\f])", "¬", text).split("\f")))


def _composed(text: str) -> str:
    import regex

    # Sorting a run of marks takes quadratic time.
    if regex.search(r"(?<!\p{M})\p{M}{100}", text):
        raise Refusal("The text is damaged: one letter carries a hundred accents or more.")
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """A key for a name or label, the same whatever its case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text[:1000].casefold())))
