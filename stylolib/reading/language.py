"""The language of a text, as an ISO 639-1 code."""

import re
from collections import Counter

from stylolib.reading.cleaning.characters import fold

_NAMES = """
    en eng english anglais englisch
    fr fra fre french francais franzosisch
    de deu ger german deutsch allemand
    es spa spanish espanol espagnol spanisch
    it ita italian italiano italien italienisch
    pt por portuguese portugues
    nl nld dut dutch nederlands
    pl pol polish polski
    ru rus russian русскии
    uk ukr ukrainian
    el ell gre grc greek ελληνικα
    la lat latin latein
    ar ara arabic
    he heb hebrew
    hi hin hindi
    zh zho chi chinese
    ja jpn japanese
    ko kor korean
    ca cat catalan
    cs ces cze czech
    da dan danish
    fi fin finnish
    hr hrv croatian
    hu hun hungarian
    lt lit lithuanian
    mk mkd macedonian
    nb no nob nor norwegian
    ro ron rum romanian
    sl slv slovene slovenian
    sr srp serbian
    sv swe swedish
    tr tur turkish
"""
# A name or code, then a tag's script, region and variants, then a remark or more languages. "De Quincey" is none.
_STATED = re.compile(
    r"([^-_,;(\s]+)(?:[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|\d{3,4})(?:-[a-z\d]{1,8})*)?(?:\s*[,;(].*)?",
    re.I | re.S,
)
_CODES = {name: line.split()[0] for line in _NAMES.splitlines() for name in line.split()}

# py3langid takes a second to load. These words settle the usual cases without it, in forms and in lemmas.
_FUNCTION_WORDS = {
    "en": "the of and to that it with for not be have which this but from they by at you",
    "fr": "le les et il une dans qui pour pas ne ce du elle sur avec je vous au être avoir",
    "de": "der die und das nicht sich mit zu ein ist auf ich sie dem den von auch aber sein",
}
_PIECES, _PIECE_LENGTH = 16, 600


def language_code(stated: str) -> str:
    """The code for a language's name or tag ("German", "ger", "de-AT"), or "" if it is not known."""
    found = _STATED.fullmatch(stated.strip())
    first = fold(found[1]) if found else ""
    return _CODES.get(first, first if re.fullmatch("[a-z]{2}", first) else "")


def detect_language(text: str) -> str:
    """Judged on pieces from all over the text. It is "" for a text without letters."""
    step = max(len(text) // _PIECES, _PIECE_LENGTH)
    sample = " ".join(text[at : at + _PIECE_LENGTH] for at in range(0, len(text), step)).lower()
    words = Counter(re.findall(r"[^\W\d_]+", sample))
    if not words:
        return ""
    for code, function_words in _FUNCTION_WORDS.items():
        found = [words[word] for word in function_words.split() if word in words]
        if len(found) >= 0.7 * len(function_words.split()) and sum(found) >= 0.14 * words.total():
            return code

    import py3langid

    return next(language_code(code) for code, _ in py3langid.rank(" ".join(sample.split())) if len(code) == 2)
