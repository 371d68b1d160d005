"""The tagged layer: forms, lemmas, tags and sentences from spaCy, which is imported on first use."""

import gc
import json
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
import regex

from stylolib.text.sentences import BLANK_LINE, sentence_starts
from stylolib.text.tagging.models import model_folder, model_for
from stylolib.text.tokens import Column, Tokens, no_ints

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

PIECE_CHARACTERS = 120_000  # about 20,000 words
# These two bound a worker's memory. spaCy forgets no word, so a pipeline that has met too many is replaced.
MOST_PIPELINES = 2
MOST_WORD_TYPES = 120_000

_CUTS = (
    BLANK_LINE,
    regex.compile(r"""(?<=\p{Ll}{4}\s?[.!?]["'”’»«]?)\s+(?=["'“‘„«»]?\p{Lu})|[。！？]"""),
    regex.compile(r"\s[.!?]\s"),
    regex.compile(r"\s"),
)
_COLUMNS = ("form", "lemma", "tag", "pos")
_loaded: dict[str, Language] = {}  # by model; the longest unused comes first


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
    ranges, model = pieces(text), model_for(language)
    return Tokens.join([_tag_piece(text[a:b], model) for a, b in ranges], [start for start, _ in ranges])


def try_model(model: str) -> None:
    """Fetch it, and refuse it if it cannot tag here."""
    _tag_piece("A trial.", model)


def tagger_name(language: str) -> str:
    meta = json.loads((model_folder(model_for(language)) / "meta.json").read_bytes())
    return f"{meta['lang']}_{meta['name']} {meta['version']}"


def _tag_piece(text: str, model: str) -> Tokens:
    from stylolib.text.tagging.chunks import tokenise
    from stylolib.text.tagging.shortcut import annotate

    nlp = _pipeline(model)
    tokenised = tokenise(nlp, text)
    if not len(tokenised.types):
        return Tokens(no_ints(), no_ints(), {name: Column.of([]) for name in _COLUMNS})
    examples, chosen = annotate(nlp, tokenised)
    columns = {
        name: Column(column.strings, column.ids[chosen])
        for name, column in _columns(examples, own_tags=nlp.has_pipe("tagger")).items()
    }
    tokens = Tokens(tokenised.starts.astype(np.int32), tokenised.ends.astype(np.int32), columns)
    return replace(tokens, sentences=sentence_starts(text, tokens))


def pipeline(language: str) -> Language:
    return _pipeline(model_for(language))


def _pipeline(model: str) -> Language:
    from stylolib.text.tagging.pipeline import load_pipeline

    if model in _loaded and len(_loaded[model].vocab) <= MOST_WORD_TYPES:
        _loaded[model] = _loaded.pop(model)
    else:
        _loaded.pop(model, None)
        if len(_loaded) == MOST_PIPELINES:
            del _loaded[next(iter(_loaded))]
        gc.collect()  # a pipeline is full of cycles
        _loaded[model] = load_pipeline(model)
    return _loaded[model]


def _columns(doc: Doc, *, own_tags: bool) -> dict[str, Column]:
    strings = doc.vocab.strings
    forms, lemmas, tags, universal, morphology = (
        [strings[key] for key in keys]
        for keys in doc.to_array(["ORTH", "LEMMA", "TAG", "POS", "MORPH"]).T.tolist()
    )
    lemmas = [lemma or form for lemma, form in zip(lemmas, forms, strict=True)]
    if not own_tags:
        tags = [
            _with_features(pos, features) if tag in ("", pos) else tag
            for tag, pos, features in zip(tags, universal, morphology, strict=True)
        ]
    return dict(zip(_COLUMNS, map(Column.of, (forms, lemmas, tags, universal)), strict=True))


@lru_cache(maxsize=4096)
def _with_features(pos: str, morphology: str) -> str:
    """A universal tag with the one feature that says most about the word's place in a phrase."""
    features = dict(feature.split("=", 1) for feature in morphology.split("|") if "=" in feature)
    kind = features.get("VerbForm") or features.get("PronType") or features.get("Polarity")
    if kind == "Part" and features.get("Tense") == "Pres":
        kind = "Ger"
    kind = "Poss" if "Poss" in features else "Refl" if "Reflex" in features else kind
    return f"{pos}_{kind}" if kind else pos
