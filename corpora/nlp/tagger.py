"""The tagged layer: forms, lemmas, tags and sentences from spaCy, which is imported on first use."""

import gc
import json
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
import regex

from corpora.nlp.models import model_folder
from corpora.nlp.sentences import BLANK_LINE, sentence_starts
from corpora.nlp.tokens import Column, Tokens, no_ints

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Token

PIECE_CHARACTERS = 120_000  # about 20,000 words
MAX_NEW_STRINGS = (
    200_000  # spaCy forgets no word that it has seen, so a pipeline is loaded afresh after these
)

_CUTS = (
    BLANK_LINE,
    regex.compile(r"""(?<=\p{Ll}{4}\s?[.!?]["'”’»«]?)\s+(?=["'“‘„«»]?\p{Lu})|[。！？]"""),
    regex.compile(r"\s[.!?]\s"),
    regex.compile(r"\s"),
)
_COLUMNS = ("form", "lemma", "tag", "pos")


def pieces(text: str) -> list[tuple[int, int]]:
    """Ranges of characters that cover the text, each small enough to be one unit of work."""
    cuts = [0]
    leeway = PIECE_CHARACTERS // 8
    while len(text) - cuts[-1] > PIECE_CHARACTERS + leeway:
        aim = cuts[-1] + PIECE_CHARACTERS
        matches = (cut.search(text, aim - leeway, aim + leeway) for cut in _CUTS)
        cuts.append(next((match.end() for match in matches if match), aim))
    return list(zip(cuts, [*cuts[1:], len(text)], strict=True))


def tag(text: str, language: str) -> Tokens:
    ranges = pieces(text)
    return Tokens.join([_tag_piece(text[a:b], language) for a, b in ranges], [start for start, _ in ranges])


def tagger_name(language: str) -> str:
    meta = json.loads((model_folder(language) / "meta.json").read_bytes())
    return f"{meta['lang']}_{meta['name']} {meta['version']}"


def _tag_piece(text: str, language: str) -> Tokens:
    from corpora.nlp.chunks import tokenise
    from corpora.nlp.shortcut import annotate

    nlp = pipeline(language)
    tokenised = tokenise(nlp, text)
    if not len(tokenised.types):
        return Tokens(no_ints(), no_ints(), {name: Column.of([]) for name in _COLUMNS})
    examples, chosen = annotate(nlp, tokenised)
    own_tags = nlp.has_pipe("tagger")
    rows = [
        (token.text, token.lemma_ or token.text, token.tag_ if own_tags else _fine_tag(token), token.pos_)
        for token in examples
    ]
    columns = {
        name: Column(column.strings, column.ids[chosen])
        for name, column in zip(_COLUMNS, map(Column.of, zip(*rows, strict=True)), strict=True)
    }
    tokens = Tokens(tokenised.starts.astype(np.int32), tokenised.ends.astype(np.int32), columns)
    return replace(tokens, sentences=sentence_starts(text, tokens))


def pipeline(language: str) -> "Language":
    nlp, strings_at_first = _loaded(language)
    if len(nlp.vocab.strings) - strings_at_first > MAX_NEW_STRINGS:
        del nlp
        _loaded.cache_clear()
        gc.collect()
        nlp, _ = _loaded(language)
    return nlp


@lru_cache(maxsize=3)
def _loaded(language: str) -> tuple["Language", int]:
    from corpora.nlp.pipeline import load_pipeline

    nlp = load_pipeline(language)
    return nlp, len(nlp.vocab.strings)


def _fine_tag(token: "Token") -> str:
    if token.tag_ not in ("", token.pos_):
        return token.tag_
    return _with_features(token.pos_, str(token.morph))


@lru_cache(maxsize=4096)
def _with_features(pos: str, morphology: str) -> str:
    """A universal tag with the one feature that says most about the word's place in a phrase."""
    features = dict(feature.split("=", 1) for feature in morphology.split("|") if "=" in feature)
    kind = features.get("VerbForm") or features.get("PronType") or features.get("Polarity")
    if kind == "Part" and features.get("Tense") == "Pres":
        kind = "Ger"
    kind = "Poss" if "Poss" in features else "Refl" if "Reflex" in features else kind
    return f"{pos}_{kind}" if kind else pos
