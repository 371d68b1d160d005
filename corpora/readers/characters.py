"""One spelling for each character, whatever program wrote the file."""

import re
import unicodedata

# A non-character that parts the pieces of a marked-up text while the whole is being normalised.
SEAM = "\ufdd0"

_CONTROLS = [*range(9), *range(14, 32), *range(0x7F, 0x85), *range(0x86, 0xA0)]
_INVISIBLE = "\xad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff\ufffc\ufffe\uffff" + SEAM
_SPACES = "\xa0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"

_REPLACEMENTS = {
    **dict.fromkeys(map(chr, _CONTROLS), ""),
    **dict.fromkeys(_INVISIBLE, ""),
    **dict.fromkeys(_SPACES, " "),
    **dict.fromkeys("\r\v\f\x85\u2028", "\n"),
    **dict.fromkeys("\u2010\u2011", "-"),
    **{letter: unicodedata.normalize("NFKC", letter) for letter in "ﬀﬁﬂﬃﬄﬅﬆſ"},
    "\u2029": "\n\n",
}
_PLAIN_BYTES = bytes([9, 10, *range(32, 127)])
_BROKEN_AT_SOFT_HYPHEN = re.compile("\xad\n(?=\\w)")


def normalise_characters(text: str) -> str:
    """Composed letters and Unix line ends, without ligatures, control characters or special spaces."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    # Deleting the ASCII bytes first is many times faster than looking at each character.
    rare = text.encode(errors="surrogatepass").translate(None, _PLAIN_BYTES).decode(errors="surrogatepass")
    if "\xad" in rare:
        text = _BROKEN_AT_SOFT_HYPHEN.sub("", text)
    for character, replacement in _REPLACEMENTS.items():
        if character in rare:
            text = text.replace(character, replacement)
    return unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", "", text) if _has_surrogate(rare) else text)


def _has_surrogate(text: str) -> bool:
    return re.search("[\ud800-\udfff]", text) is not None


def fold(text: str) -> str:
    """A key under which spellings that differ only in case, accents, spaces or punctuation are equal."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))
