"""The baseline for speed: leave-one-out Delta at 500 words, as a scholar who programs would write it."""

import sys
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import CountVectorizer

if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).glob("*.txt"))
    authors = np.array([file.name.partition("_")[0] for file in files])
    counts = CountVectorizer(token_pattern=r"[^\W\d_]+").fit_transform(
        file.read_text("utf-8", "replace") for file in files
    )
    commonest = np.argsort(-counts.sum(axis=0).A1)[:500]
    frequencies = counts[:, commonest].toarray() / counts.sum(axis=1).A
    scores = (frequencies - frequencies.mean(axis=0)) / frequencies.std(axis=0, ddof=1)
    distances = cdist(scores, scores, "cityblock")
    np.fill_diagonal(distances, np.inf)
    print((authors[distances.argmin(axis=1)] == authors).sum())
