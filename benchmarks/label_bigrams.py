"""Label bigrams against as many plain tag bigrams, with whole works held out."""

import argparse

from tabulate import tabulate

from benchmarks.novels import NOVELS, add_corpora_argument, load
from stylolib.questions.base import Study
from stylolib.questions.blockwise.feature_grid import FeatureGrid, heading

BLOCKS = (1000, 500)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    corpora = parser.parse_args().corpora
    rows = []
    # No grammar was adjusted on the last corpus.
    for name in (*NOVELS, "german"):
        study = Study(load(name, corpora))
        for top in (150, 500):
            grid = FeatureGrid(
                rows=("label-bigrams", "tag-bigrams"), blocks=BLOCKS, top_bigrams=top, folds=3, shuffles=2
            )
            labels, tags = grid.measure(study).scores.values()
            rows.append([name, top, *(f"{labels[n].accuracy:.1%} / {tags[n].accuracy:.1%}" for n in BLOCKS)])
    print("Blocks attributed rightly: label bigrams / tag bigrams")
    print(tabulate(rows, ["Corpus", "Bigrams", *map(heading, BLOCKS)]))


if __name__ == "__main__":
    main()
