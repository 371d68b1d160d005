"""Boundaries between hands, on texts spliced from held-out novels and on the same novels left whole.

With --plays: Henry VIII against Spedding's division, Psyché against its preface, and other plays spliced and whole.

python -m benchmarks.collaborations [--corpus novels-fr] [--pairs | --outsiders | --plays]
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks import scenes
from benchmarks.novels import add_corpora_argument, folds, load
from stylolib.questions.base import Study
from stylolib.questions.registry import METHODS
from stylolib.questions.rolling import Rolling
from stylolib.reading.layers import tokens_within
from stylolib.reading.reading import Excerpt
from stylolib.text.documents import Document, MemoryStore, authors_of
from stylolib.text.samples import Sample
from stylolib.text.tokens import Tokens

SHORTEST, LONGEST, STRETCHES = 2000, 5000, 8
TOLERANCE = 250


@dataclass(frozen=True)
class Case:
    """A questioned text, and the true author of each of its words."""

    document: Document
    authors: np.ndarray


def spliced(works: Sequence[Document], random: np.random.Generator) -> Case:
    """Stretches of each work in turn, cut at sentence ends and joined by a plain space."""
    stretches, reached = [], dict.fromkeys(works, 0)
    for number in range(STRETCHES if len(works) > 1 else 0):
        work = works[number % len(works)]
        words, sentences = Sample.whole(work).word_starts, work.tagged.starts[work.tagged.sentences]
        due = words[np.searchsorted(words, reached[work]) + random.integers(SHORTEST, LONGEST + 1)]
        stretches.append(Sample(work, reached[work], int(sentences[np.searchsorted(sentences, due)])))
        reached[work] = stretches[-1].end
    stretches = stretches or [Sample.whole(works[0])]
    texts = [stretch.text.rstrip() for stretch in stretches]
    offsets = np.cumsum([0, *(len(text) + 1 for text in texts[:-1])]).tolist()
    layers = [
        tokens_within(stretch.document.tagged, [Excerpt("", stretch.start, stretch.start + len(text))])
        for stretch, text in zip(stretches, texts, strict=True)
    ]
    store = works[0].store
    assert isinstance(store, MemoryStore)
    name = "+".join(work.title for work in works)
    document = store.add(
        " ".join(texts), name=name, language=works[0].language, tagged=Tokens.join(layers, offsets)
    )
    owners = np.searchsorted(offsets, Sample.whole(document).word_starts, "right") - 1
    return Case(document, np.array([stretch.document.author for stretch in stretches])[owners])


def measure(cases: Sequence[Case], known: Sequence[Document], method: str) -> Counter[str]:
    rolling = Rolling(method=METHODS[method]())
    results = rolling.run(Study([*known, *(case.document for case in cases)])).data["results"]
    tally: Counter[str] = Counter()
    for case, result in zip(cases, results, strict=True):
        stretches = result["stretches"]
        lengths = [stretch["end_word"] - stretch["start_word"] for stretch in stretches]
        right = np.repeat([stretch["author"] for stretch in stretches], lengths) == case.authors
        firm = np.repeat([stretch["verdict"] == "attributed" for stretch in stretches], lengths)
        true = np.flatnonzero(case.authors[1:] != case.authors[:-1]) + 1
        found = np.array([boundary["word"] for boundary in result["boundaries"]])
        tally.update(firm=int(firm.sum()), firm_wrong=int((firm & ~right).sum()))
        if len(true):
            near = sum(bool((np.abs(found - boundary) <= TOLERANCE).any()) for boundary in true)
            tally.update(
                spliced=len(right), right=int(right.sum()), true=len(true), near=near, drawn=len(found)
            )
        else:
            sure = {stretch["author"] for stretch in stretches if stretch["verdict"] == "attributed"}
            tally.update(single=len(right), false=len(found), texts=1, two_firm_hands=len(sure) > 1)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--corpus", default="novels-en")
    parser.add_argument("--method", default="auto")
    parser.add_argument("--pairs", action="store_true", help="only the two spliced authors are candidates")
    parser.add_argument("--outsiders", action="store_true", help="read whole works by no candidate")
    parser.add_argument("--plays", action="store_true", help="read plays scene by scene")
    arguments = parser.parse_args()
    if arguments.plays:
        return scenes.main(arguments.corpora / "cases")
    random, tally = np.random.default_rng(0), Counter[str]()
    for known, held in folds(load(arguments.corpus, arguments.corpora)):
        ring = [held[number] for number in random.permutation(len(held))]
        pairs = [[ring[number - 1], work] for number, work in enumerate(ring)]
        # Each work is spliced with two others, and read once by itself.
        cases = [[spliced(pair, random), spliced(pair[:1], random)] for pair in pairs]
        if arguments.outsiders:
            absent = ring[: len(ring) // 3]
            candidates = [text for text in known if text.author not in authors_of(absent)]
            tally += measure([spliced([work], random) for work in absent], candidates, arguments.method)
        elif arguments.pairs:
            for pair, own in zip(pairs, cases, strict=True):
                candidates = [text for text in known if text.author in authors_of(pair)]
                tally += measure(own, candidates, arguments.method)
        else:
            tally += measure([case for own in cases for case in own], known, arguments.method)
    return show(tally)


def show(tally: Counter[str]) -> None:
    if tally["true"]:
        print(
            f"words given the right author: {tally['right'] / tally['spliced']:.1%} of {tally['spliced']:,}"
        )
        print(
            f"boundaries found within {TOLERANCE} words: {tally['near'] / tally['true']:.1%} of {tally['true']}"
            f" ({tally['drawn']} drawn)"
        )
    print(f"single-author texts with two firm hands: {tally['two_firm_hands']} of {tally['texts']}")
    print(
        f"false boundaries in single-author texts: {tally['false']} in {tally['single']:,} words,"
        f" {30_000 * tally['false'] / tally['single']:.2f} in 30,000"
    )
    print(
        f"words firmly attributed: {tally['firm'] / (tally['spliced'] + tally['single']):.1%},"
        f" of which wrongly: {tally['firm_wrong'] / max(tally['firm'], 1):.1%}"
    )


if __name__ == "__main__":
    main()
