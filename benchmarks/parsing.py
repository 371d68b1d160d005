"""The partial parser's agreement with Cass, and its speed on prose and on sentences built to be slow."""

import argparse
import json
import time
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from tabulate import tabulate

from benchmarks.novels import NOVELS, add_corpora_argument, load
from stylolib.syntax import grammar_for, parse
from stylolib.text.tokens import Column, Tokens

# Each opens a pattern again and again and never completes it, which is what makes a naive scan quadratic.
AWKWARD = {
    "adjectives": "old/JJ",
    "a list": "dog/NN ,/,",
    "pronouns": "it/PRP",
    "adverbs and commas": "so/RB ,/,",
}


def as_tokens(sentences: Sequence[Sequence[Sequence[str]]]) -> Tokens:
    """Sentences of (word, tag) pairs."""
    words, tags = zip(*(pair for sentence in sentences for pair in sentence), strict=True)
    starts = np.arange(len(words), dtype=np.int32)
    firsts = np.cumsum([0, *map(len, sentences[:-1])], dtype=np.int32)
    return Tokens(starts, starts + 1, {"form": Column.of(words), "tag": Column.of(tags)}, firsts)


def read_reference(path: Path) -> tuple[Tokens, list[list[str]]]:
    """Cass's input, and its labels for each sentence."""
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    tokens = as_tokens([list(zip(row["words"], row["tags"], strict=True)) for row in rows])
    return tokens, [row["labels"] for row in rows]


def agreement(tokens: Tokens, streams: list[list[str]]) -> tuple[float, float]:
    """F1 over each sentence's multiset of label bigrams, and the share of identical streams."""
    result = parse(tokens, grammar_for("en"))
    labels, shared, total, identical = result.labels.values(), 0, 0, 0
    for (first, stop), theirs in zip(pairwise([*tokens.sentences, len(tokens)]), streams, strict=True):
        ours = labels[result.nodes_in(slice(first, stop))]
        these, those = Counter(pairwise(ours)), Counter(pairwise(theirs))
        shared += (these & those).total()
        total += these.total() + those.total()
        identical += ours == theirs
    return 2 * shared / total, identical / len(streams)


def tokens_a_second(layers: Sequence[Tokens], language: str) -> int:
    start = time.process_time()
    for tokens in layers:
        parse(tokens, grammar_for(language))
    return round(sum(map(len, layers)) / (time.process_time() - start))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    corpora = parser.parse_args().corpora
    f1, identical = agreement(*read_reference(corpora.parent / "reference" / "cass" / "check.jsonl"))
    print(f"Against Cass: label-bigram F1 {f1:.4f}, identical streams {identical:.1%}\n")
    rows = []
    for name in NOVELS:
        texts = load(name, corpora)
        rows.append([name, tokens_a_second([text.tagged for text in texts], texts[0].language)])
    for name, unit in AWKWARD.items():
        pairs = [item.split("/") for item in unit.split()]
        for length in (100, 10_000, 100_000):
            sentences = [pairs * (length // len(pairs))] * (100_000 // length)
            rows.append(
                [f"{name}, {length:,} tokens a sentence", tokens_a_second([as_tokens(sentences)], "en")]
            )
    print(tabulate(rows, ["Input", "Tokens a CPU second"], intfmt=","))


if __name__ == "__main__":
    main()
