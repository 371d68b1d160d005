"""The default question's baseline for speed: the design that won at PAN 2018, as a scholar who programs would write it.

python benchmarks/plain_ensemble.py known/ questioned/
"""

import re
import sys
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

BLOCK_WORDS = 1000
VIEWS = (
    {"analyzer": "char", "ngram_range": (2, 5)},
    {"analyzer": "char", "ngram_range": (1, 3), "preprocessor": lambda text: re.sub(r"[^\W_]", "*", text)},
    {"analyzer": "word", "ngram_range": (1, 3)},
)

if __name__ == "__main__":
    known, questioned = (sorted(Path(folder).glob("*.txt")) for folder in sys.argv[1:])
    blocks, authors = [], []
    for file in known:
        words = file.read_text("utf-8").split()
        for start in range(0, len(words) - BLOCK_WORDS + 1, BLOCK_WORDS):
            blocks.append(" ".join(words[start : start + BLOCK_WORDS]))
            authors.append(file.name.partition("_")[0])
    texts = [" ".join(file.read_text("utf-8").split()) for file in questioned]
    models = [
        make_pipeline(
            TfidfVectorizer(sublinear_tf=True, min_df=0.01, max_features=100_000, **view),
            LogisticRegression(max_iter=1000),
        ).fit(blocks, authors)
        for view in VIEWS
    ]
    best = sum(model.predict_proba(texts) for model in models).argmax(axis=1)
    for file, author in zip(questioned, models[0].classes_[best], strict=True):
        print(file.name, author, sep="\t")
