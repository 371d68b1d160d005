"""Verification on PAN 2014's training sets, novels, news and mail, and LambdaG's speed beside its peer's.

python -m benchmarks.verification ../shared/corpora [--verifiers lines both lambdag imposters]
"""

import argparse
import gc
import time
from pathlib import Path

import numpy as np
from lambdag import LambdaGMethod
from sklearn.metrics import roc_auc_score
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from benchmarks import disputes, pan
from benchmarks.novels import NOVELS, add_corpora_argument, as_texts, folds, load
from stylolib.editions.levelling import Levelling
from stylolib.editions.options import EditionOptions
from stylolib.methods.verification.calibration import cllr
from stylolib.methods.verification.kneser_ney import END, START, Sentences
from stylolib.methods.verification.lambdag import ORDER, REFERENCES, lambda_terms
from stylolib.methods.verification.masking import Mask
from stylolib.methods.verification.trials import passages
from stylolib.methods.verification.verifiers import CHOICES
from stylolib.questions.base import Study
from stylolib.questions.verify import Verify
from stylolib.text.documents import Document, authors_of
from stylolib.text.samples import Sample
from stylolib.text.tokens import Column

FOLDS = 3


def accuracy(novels: list[Document], job: Verify, words: int) -> list[float]:
    """In each fold a third of the authors are strangers to the job, and a work of each author is questioned."""
    rows, promised = [], []
    for fold, (known, held) in enumerate(folds(novels, FOLDS)):
        strangers = authors_of(novels)[fold::FOLDS]
        asked = as_texts(
            [part for novel in held for part in passages([Sample.whole(novel)], words, 4)], questioned=True
        )
        truth = {text.name: text.fields["label"] for text in asked}
        data = job.run(Study([text for text in known if text.author not in strangers] + asked)).data
        promised += [each["cllr"] for each in data["calibration"]]
        for result in data["results"]:
            # Other known authors' passages are left out: their author is in the pool, which makes them easy.
            if (author := truth[result["file"]]) in (result["candidate"], *strangers):
                rows.append((np.log10(result["likelihood_ratio"] or 1), author not in strangers))
    log_ratios, same = map(np.array, zip(*rows, strict=True))
    misled = np.mean(log_ratios[~same] >= 1)
    return [roc_auc_score(same, log_ratios), cllr(log_ratios, same), np.mean(promised), misled]


def with_outsiders(name: str, corpora: Path, job: Verify) -> list[float]:
    """An outsider's text is counted against whichever candidate fares best."""
    texts = disputes.case(name, corpora, tagged=False)
    truth = {text.name: text.fields["label"] for text in texts if not text.author}
    best: dict[str, float] = {}
    own = []
    for result in job.run(Study(texts)).data["results"]:
        if not truth[result["file"]]:
            best[result["file"]] = max(best.get(result["file"], 0), result["likelihood_ratio"] or 0)
        elif truth[result["file"]] == result["candidate"]:
            own.append(result["likelihood_ratio"] or 0)
    return [np.mean(np.array(ratios) >= least) for ratios in (own, [*best.values()]) for least in (2, 10)]


def speed(novels: list[Document]) -> str:
    """One problem from the same masked sentences: 200 known, 100 questioned, and other authors as the pool."""
    mask = Mask(list(map(Sample.whole, novels[3:])), Levelling(novels[3:], EditionOptions()), tagged=True)
    by_novel = [
        [tuple(part) for part in np.split(np.array(masked.symbols.values(), object), masked.sentences[1:])]
        for masked in map(mask, novels)
    ]
    known, tested = by_novel[0][:200], by_novel[1][:100]
    pool = [sentence for novel in by_novel[3::3] for sentence in novel]

    gc.freeze()  # or the peer's many small objects would set the collector walking the novels
    start = time.process_time()
    peer = LambdaGMethod("tokens", ORDER, "kneser_ney", False, True, REFERENCES, random_seed=0)
    theirs = peer._lambdag_score(known, tested, pool)
    middle = time.process_time()
    stream = [START, END, *(symbol for each in known + tested + pool for symbol in (START, *each, END))]
    sentences = Sentences(Column.of(stream).ids[2:], ORDER)
    own, asked, others = np.split(np.arange(len(sentences.edges) - 1), [len(known), len(known) + len(tested)])
    ours = lambda_terms(sentences, own, others, sentences.positions(asked), np.random.default_rng(0)).sum()
    peer_seconds, seconds = middle - start, time.process_time() - middle
    return (
        f"lambdag: {theirs:.6f} in {peer_seconds:.2f} CPU seconds. Stylosite: {ours:.6f} in {seconds:.2f}, "
        f"{peer_seconds / seconds:.0f} times as fast (target 10)."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--words", type=int, default=1000, help="the length of a questioned passage")
    parser.add_argument("--verifiers", nargs="+", choices=CHOICES, default=["lines"])
    arguments = parser.parse_args()
    corpora = arguments.corpora
    with threadpool_limits(1):
        for verifier in arguments.verifiers:
            job = Verify(verifier=verifier)
            rows = [{verifier: name, **pan.measure(*pan.case(name, corpora), job)} for name in pan.SETS]
            means = {key: np.mean([row[key] for row in rows]) for key in list(rows[0])[1:]}
            novels = pan.measure(*pan.excerpts("novels-en", corpora), job)
            show([*rows, {verifier: "mean", **means}, {verifier: "novels-en, excerpts", **novels}], "keys")
            tagged = "lambdag" in CHOICES[verifier].scores
            show(
                [
                    [name, *accuracy(load(name, corpora, tagged=tagged), job, arguments.words)]
                    for name in NOVELS
                ],
                [verifier, "AUC", "Cllr", "Cllr the job reported", "strangers given 10+"],
            )
            headers = [verifier, "own texts given 2+", "10+", "outsiders given 2+", "10+"]
            show([[name, *with_outsiders(name, corpora, job)] for name in ("same-beat", "mail")], headers)
        if "lambdag" in arguments.verifiers:
            print(speed(load("novels-en", corpora)))


def show(rows: list, headers: str | list[str]) -> None:
    print(tabulate(rows, headers, floatfmt=".3f"), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
