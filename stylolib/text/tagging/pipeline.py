"""A language's spaCy pipeline, cut down to tagging and fitted to literary text."""

import importlib
import shlex

import spacy
from spacy.language import Language
from spacy.pipeline import Lemmatizer, TrainablePipe
from spacy.tokenizer import Tokenizer  # type: ignore[import-not-found]
from spacy.util import compile_infix_regex, compile_suffix_regex, load_config
from thinc.api import NumpyOps

from stylolib.errors import Refusal
from stylolib.text.tagging.catalogue import OFFERS
from stylolib.text.tagging.models import model_folder

UNUSED_FACTORIES = {"parser", "beam_parser", "ner", "beam_ner", "senter", "sentencizer", "entity_ruler"}


def load_pipeline(model: str) -> Language:
    folder, language = model_folder(model), ""
    importlib.invalidate_caches()  # what the model needs may have been installed since the worker started
    try:
        config = load_config(folder / "config.cfg")
        language, components = config["nlp"]["lang"], config["components"]
        unused = [name for name, part in components.items() if part.get("factory") in UNUSED_FACTORIES]
        nlp = spacy.load(folder, exclude=unused)
    except (ImportError, KeyError, OSError, ValueError) as error:
        # spaCy's own advice for Chinese names a version that its models cannot use.
        if isinstance(error, ImportError) and (offer := OFFERS.get(language)) and offer.needs:
            raise Refusal(
                f"{offer.language} needs more of Python's packages: wherever a worker runs, install them "
                f"beside Stylosite with “pip install {shlex.join(offer.needs)}”."
            ) from error
        raise Refusal(
            f"The spaCy model in {folder} could not be loaded ({' '.join(str(error).split())}): "
            "install what it needs, or name another model in STYLOSITE_MODELS."
        ) from error
    if nlp.lang in _FITTINGS and isinstance(nlp.tokenizer, Tokenizer):
        _FITTINGS[nlp.lang](nlp, nlp.tokenizer)
    for _, component in nlp.pipeline:
        if isinstance(component, TrainablePipe):
            for layer in component.model.walk():
                layer.ops = NumpyOps(use_blis=False)  # NumPy's matrix product is the faster
        if isinstance(component, Lemmatizer) and "lemma_index" in component.lookups:
            # The known lemmas come as lists, which the lemmatiser would search from end to end.
            index = component.lookups.get_table("lemma_index")
            for pos, lemmas in list(index.items()):
                index[pos] = frozenset(lemmas)
    return nlp


def _keep_hyphenated_words_whole(nlp: Language, tokenizer: Tokenizer) -> None:
    infixes = [pattern for pattern in nlp.Defaults.infixes or () if "-|–|—" not in str(pattern)]
    tokenizer.infix_finditer = compile_infix_regex(infixes).finditer


def _fit_english(nlp: Language, tokenizer: Tokenizer) -> None:
    _keep_hyphenated_words_whole(nlp, tokenizer)
    tokenizer.add_special_case("I.", [{"ORTH": "I"}, {"ORTH": "."}])  # "said I." holds no initial


def _fit_french(nlp: Language, tokenizer: Tokenizer) -> None:
    _keep_hyphenated_words_whole(nlp, tokenizer)
    # spaCy splits off -il and -vous, but not these pronouns, which novels use as often.
    pronouns = r"(?<=\w)-(?:tu|toi|lui|elles|leur|les?|la|y)"
    tokenizer.suffix_search = compile_suffix_regex([*(nlp.Defaults.suffixes or ()), pronouns]).search
    # In a file of one token a line, an elided word stands before white space.
    elided = [f"{stem}{mark}" for stem in _ELIDED for mark in "'’"]
    alone = {form: [{"ORTH": form}] for word in elided for form in (word, word.capitalize())}
    tokenizer.rules = alone | tokenizer.rules


_ELIDED = (*"cdjlmnst", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu", "quelqu")
_FITTINGS = {"en": _fit_english, "fr": _fit_french}
