"""Runs a spaCy pipeline over a text without repeating work.

A word's embedding depends on its type alone. Once the network has chosen a token's labels, the rules and
lemmatisers that follow depend on the type and those labels alone. So only the encoder and the output
layers see every token, and the pipeline's components see one example of each reading.
"""

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.matcher import Matcher
from spacy.pipeline import AttributeRuler, EditTreeLemmatizer, Lemmatizer, Tagger, Tok2Vec
from spacy.pipeline.tok2vec import Tok2VecListener
from spacy.tokens import Doc
from thinc.api import Model

from stylolib.text.tagging.chunks import Tokenised

BATCH = 512  # tokens whose activations fit in the processor's cache
_PREDICTED = {"TAG", "POS", "MORPH", "LEMMA"}


def annotate(nlp: Language, text: Tokenised) -> tuple[Doc, NDArray]:
    """Annotated examples, and for each token of the text the index of the example that stands for it."""
    if not has_shortcut(nlp):
        return nlp(text.doc(text.types)), np.arange(len(text.types))
    encoder, *components = (component for _, component in nlp.pipeline)
    types = text.doc(np.arange(len(text.forms)))
    vectors = _encode(encoder.model, types, text.types)  # type: ignore[attr-defined]

    readings = text.types
    for component in components:
        if isinstance(component, Tagger | EditTreeLemmatizer):
            readings = _refined(readings, _best_labels(component.model, vectors))
        elif isinstance(component, AttributeRuler):
            in_phrase = _in_phrase_rules(component, types, text.types)
            readings = _refined(readings, in_phrase * np.arange(1, len(readings) + 1))
    firsts = np.unique(readings, return_index=True)[1]
    positions = np.sort(firsts)

    examples = text.doc(text.types[positions])
    examples.tensor = vectors[positions]
    for component in components:
        examples = component(examples)
    return examples, np.searchsorted(positions, firsts)[readings]


def has_shortcut(nlp: Language) -> bool:
    """Whether the pipeline is one convolutional encoder, then its listeners and word-by-word rules."""
    if not nlp.pipeline or type(nlp.pipeline[0][1]) is not Tok2Vec:
        return False
    model = nlp.get_pipe_config(nlp.pipe_names[0])["model"]
    return (
        model.get("embed", {}).get("@architectures") == "spacy.MultiHashEmbed.v2"
        and model.get("encode", {}).get("@architectures") == "spacy.MaxoutWindowEncoder.v2"
        and all(_reads_word_by_word(component) for _, component in nlp.pipeline[1:])
    )


def _reads_word_by_word(component: object) -> bool:
    if isinstance(component, Tagger | EditTreeLemmatizer):
        listens = isinstance(component.model.layers[0], Tok2VecListener)
        return listens and getattr(component, "top_k", 1) == 1
    return isinstance(component, AttributeRuler | Lemmatizer)


def _encode(model: Model, types: Doc, sequence: NDArray) -> NDArray:
    embed, encode = model.layers
    embeddings = embed.predict([types])[0]
    reach = encode.attrs["pad"]
    vectors = np.empty((len(sequence), model.get_dim("nO")), np.float32)
    for start in range(0, len(sequence), BATCH):
        before = min(start, reach)
        window = embeddings[sequence[start - before : start + BATCH + reach]]
        vectors[start : start + BATCH] = encode.predict([window])[0][before : before + BATCH]
    return vectors


def _best_labels(model: Model, vectors: NDArray) -> NDArray:
    output = model.get_ref("softmax")
    batches = (vectors[start : start + BATCH] for start in range(0, len(vectors), BATCH))
    return np.concatenate([output.predict(batch).argmax(axis=1) for batch in batches])


def _refined(groups: NDArray, labels: NDArray) -> NDArray:
    return np.unique(groups * (labels.max() + 1) + labels, return_inverse=True)[1]


def _in_phrase_rules(ruler: AttributeRuler, types: Doc, sequence: NDArray) -> NDArray:
    """The tokens that a rule of several words might touch. Each must be its own example, in its context."""
    patterns: list = [pattern for rule in ruler.patterns for pattern in rule["patterns"]]  # type: ignore[union-attr]
    if any("OP" in map(str.upper, word) for pattern in patterns for word in pattern):
        return np.ones(len(sequence), bool)
    phrases = [pattern for pattern in patterns if len(pattern) > 1]
    if not phrases:
        return np.zeros(len(sequence), bool)
    openers = Matcher(types.vocab, validate=False)
    openers.add("opener", [[{k: v for k, v in p[0].items() if k.upper() not in _PREDICTED}] for p in phrases])
    opens = np.isin(sequence, [start for _, start, _ in openers(types, allow_missing=True)])
    return np.convolve(opens, np.ones(max(map(len, phrases))))[: len(sequence)] > 0
