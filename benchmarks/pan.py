"""Batches of claims, scored as PAN 2014 scored verification."""

import json
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.novels import CORPORA, load
from stylolib.methods.verification.calibration import cllr
from stylolib.public.folders import read
from stylolib.public.inputs import gathered
from stylolib.questions.base import Study
from stylolib.questions.verify import Verify
from stylolib.text.cutting import equal_parts
from stylolib.text.documents import Document, MemoryStore
from stylolib.text.samples import Sample

SETS = ("pan14-du-essays", "pan14-du-reviews", "pan14-en-essays", "pan14-gr-articles", "pan14-sp-articles")
# The texts, and whether each questioned one's claim is true.
Batch = tuple[list[Document], dict[str, bool]]


def case(name: str, corpora: Path = CORPORA) -> Batch:
    folder = corpora / "cases" / name
    truth = json.loads((folder / "truth.json").read_text())
    texts = gathered([*read(folder / "known"), *read(folder / "questioned", questioned=True)])
    return list(texts), {file: author is not None for file, author in truth.items()}


def excerpts(name: str, corpora: Path = CORPORA) -> Batch:
    """Like PAN's novels: each claimant is known from one excerpt, and one novelist stands behind several of them."""
    novels, random, store = load(name, corpora, tagged=False), np.random.default_rng(0), MemoryStore()
    parts = [equal_parts(Sample.whole(novel), 3500) for novel in novels]
    parts = [[own[n] for n in random.permutation(len(own))] for own in parts]
    texts, truth = [], {}
    for number in range(3 * len(novels)):
        turn, own = divmod(number, len(novels))
        novel, is_true = novels[own], (number + turn) % 2 == 0
        others = [n for n, each in enumerate(novels) if n != own and (each.author == novel.author) == is_true]
        asked = parts[others[random.integers(len(others))]][random.integers(4)]
        texts += [
            store.add(parts[own].pop().text, name=f"k{number}", author=str(number), language=novel.language),
            store.add(
                asked.text, name=f"q{number}", language=novel.language, fields={"claimed": str(number)}
            ),
        ]
        truth[f"q{number}"] = is_true
    return texts, truth


def measure(texts: list[Document], truth: dict[str, bool], job: Verify) -> dict[str, float]:
    """A text without a ratio is unanswered: c@1 credits it with the accuracy of the whole."""
    start = time.process_time()
    results = job.run(Study(texts)).data["results"]
    seconds = time.process_time() - start
    log_ratios = np.log10([result["likelihood_ratio"] or 1 for result in results])
    same, unanswered = np.array([truth[result["file"]] for result in results]), log_ratios == 0
    auc = roc_auc_score(same, log_ratios)
    c_at_1 = np.mean(((log_ratios > 0) == same) & ~unanswered) * (1 + unanswered.mean())
    return {
        "AUC": auc,
        "c@1": c_at_1,
        "AUC × c@1": auc * c_at_1,
        "Cllr": cllr(log_ratios, same),
        "no ratio": unanswered.mean(),
        "strangers given 10+": np.mean(log_ratios[~same] >= 1),
        "CPU seconds": seconds,
    }
