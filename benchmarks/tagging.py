"""Words tagged in a CPU second, beside stock spaCy, and how often the shortcuts change a label.

python -m benchmarks.tagging ../shared/corpora
"""

import argparse
import time
from collections.abc import Callable

import spacy
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from benchmarks.novels import add_corpora_argument
from stylolib.text.sentences import BLANK_LINE
from stylolib.text.tagging.chunks import tokenise
from stylolib.text.tagging.models import model_folder, model_for
from stylolib.text.tagging.pipeline import load_pipeline
from stylolib.text.tagging.shortcut import annotate
from stylolib.text.tagging.tagger import pieces, tag

TARGETS = {"en": 4, "fr": 4, "de": 3}


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def run_stock(nlp: spacy.Language, text: str) -> None:
    paragraphs = BLANK_LINE.split(text) if BLANK_LINE.search(text) else text.splitlines()
    # A hard-wrapped book without blank lines has no paragraphs to pipe, so its lines serve.
    for _ in nlp.pipe(" ".join(paragraph.split()) for paragraph in paragraphs):
        pass


def run_ours(language: str, text: str) -> None:
    for start, end in pieces(text):
        tag(text[start:end], language).to_bytes()


def agreement(language: str, text: str) -> float:
    nlp = load_pipeline(model_for(language))
    tokenised = tokenise(nlp, text)
    examples, chosen = annotate(nlp, tokenised)
    labels = ["TAG", "POS", "LEMMA"]
    plain = nlp(tokenised.doc(tokenised.types)).to_array(labels)
    return float((examples.to_array(labels)[chosen] == plain).all(axis=1).mean())


def measure(language: str, texts: list[str]) -> list[object]:
    stock = spacy.load(model_folder(model_for(language)))
    tag("Loaded.", language)
    times = [(seconds(run_stock, stock, text), seconds(run_ours, language, text)) for text in texts]
    words = sum(len(text.split()) for text in texts)
    theirs, ours = (words / sum(column) for column in zip(*times, strict=True))
    return [
        language,
        words,
        round(theirs),
        round(ours),
        f"{ours / theirs:.1f}",
        TARGETS[language],
        f"{agreement(language, texts[0]):.3%}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--texts", type=int, default=4, help="novels a language, each by another author")
    arguments = parser.parse_args()
    rows = []
    with threadpool_limits(1):
        for language in TARGETS:
            files = sorted((arguments.corpora / f"novels-{language}").glob("*.txt"))[::3][: arguments.texts]
            rows.append(measure(language, [file.read_text(encoding="utf-8") for file in files]))
    print(tabulate(rows, ["language", "words", "spaCy", "Stylosite", "ratio", "target", "same labels"]))


if __name__ == "__main__":
    main()
