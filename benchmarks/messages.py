"""The default attribution on messages, beside a plain support vector machine, and under a change of device.

python -m benchmarks.messages ../shared/corpora [--only tweets]
"""

import argparse
import csv
import json
import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from benchmarks.novels import CORPORA, add_corpora_argument
from stylolib.methods.answers import Answer
from stylolib.methods.auto import Auto
from stylolib.public.folders import read
from stylolib.public.inputs import gathered
from stylolib.questions.base import Study
from stylolib.questions.pitfalls import Pitfalls
from stylolib.text.documents import Document
from stylolib.text.samples import Samples

# Each text after its author, who is None for an outsider.
Texts = list[tuple[str | None, str]]
COLUMNS = ("texts", "SVM's errors", "errors", "firm", "wrong", "firm, closed set", "wrong", "outsiders firm")


def tweets(corpora: Path = CORPORA) -> tuple[Texts, Texts]:
    folder = corpora / "cases" / "tweets"
    truth = json.loads((folder / "truth.json").read_text())
    known, asked = (_rows(folder / name) for name in ("known.csv", "questioned.csv"))
    return [(row["author"], row["text"]) for row in known], [(truth[row["id"]], row["text"]) for row in asked]


def mail(corpora: Path = CORPORA) -> tuple[Texts, Texts]:
    folder = corpora / "cases" / "mail"
    truth = json.loads((folder / "truth.json").read_text())
    known = [
        (row["author"], folder / "known" / row["file"]) for row in _rows(folder / "known" / "metadata.csv")
    ]
    asked = [(author, folder / "questioned" / name) for name, author in truth.items()]
    return tuple([(author, path.read_text()) for author, path in own] for own in (known, asked))


def without_names(known: Texts, asked: Texts) -> tuple[Texts, Texts]:
    """These passages have lost their line breaks, so a signature is any name that is a writer's own.

    That is a word with a capital, found in a third of the writer's texts and hardly ever in lower case.
    """
    everything = " ".join(text for _, text in known)
    names = set()
    for author in {author for author, _ in known}:
        own = [set(re.findall(r"\b[A-Z]\w+", text)) for writer, text in known if writer == author]
        names |= {word for word in set().union(*own) if sum(word in text for text in own) >= len(own) / 3}
    lower = set(re.findall(r"\b[a-z]\w+", everything))
    names = {
        name
        for name in names
        if name.lower() not in lower or everything.count(name) > 5 * everything.count(name.lower())
    }
    signature = re.compile(rf" ?\b(?:{'|'.join(sorted(names))})\b")
    return tuple([(author, signature.sub("", text)) for author, text in own] for own in (known, asked))


def on_a_phone(text: str) -> str:
    """Capitals, apostrophes, spacing and marks as a phone's keyboard sets them."""
    text = re.sub(r"(^|[.!?]\s+)([a-z])|\bi\b", lambda found: found[0].upper(), text)
    text = re.sub(r"\b(don|can|won|didn|isn|doesn)t\b", r"\1't", re.sub(r"\b[iI]m\b", "I'm", text))
    return re.sub("  +", " ", text).replace("'", "’").replace("...", "…").replace('"', "”").replace("--", "—")


def device_trap(known: Texts, asked: Texts) -> tuple[Texts, Texts]:
    """One writer in five has that phone, and so has every questioned message."""
    owners = sorted({author for author, _ in known})[2::5]
    return (
        [(author, on_a_phone(text) if author in owners else text) for author, text in known],
        [(author, on_a_phone(text)) for author, text in asked],
    )


def documents(known: Texts, asked: Texts) -> list[Document]:
    """As a sheet of these messages is read."""
    with tempfile.TemporaryDirectory() as folder:
        with (Path(folder) / "messages.csv").open("w", newline="") as sheet:
            rows = [*known, *(("Unknown", text) for _, text in asked)]
            csv.writer(sheet).writerows(
                [("id", "author", "text"), *((f"{n:06}", *row) for n, row in enumerate(rows))]
            )
        return gathered(sorted(read(folder), key=lambda text: text.name))


def answers(known: Texts, asked: Texts) -> list[Answer]:
    study = Study(documents(known, asked))
    samples, pitfalls = Samples.whole(study.known), Pitfalls(study)
    estimator = Auto().estimator().fit(samples, samples.authors)
    pitfalls.levelling, pitfalls.typing = estimator.levelling(), estimator.typing()
    return list(
        map(
            pitfalls.tempered,
            study.questioned,
            estimator.answers(Samples.whole(study.questioned)),
            strict=True,
        )
    )


def svm_errors(known: Texts, asked: Texts) -> int:
    characters = TfidfVectorizer(analyzer="char", ngram_range=(1, 5), sublinear_tf=True, lowercase=False)
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, lowercase=False)
    authors, texts = zip(*known, strict=True)
    model = make_pipeline(make_union(characters, words), LinearSVC(random_state=0)).fit(texts, authors)
    answered = model.predict([text for _, text in asked])
    return sum(author not in (None, answer) for (author, _), answer in zip(asked, answered, strict=True))


def figures(known: Texts, asked: Texts) -> Iterator[object]:
    pairs = list(zip(answers(known, asked), (author for author, _ in asked), strict=True))
    inside = [(answer, author) for answer, author in pairs if author]
    yield from (
        len(inside),
        svm_errors(known, asked),
        sum(answer.author != author for answer, author in inside),
    )
    for closed_set in (False, True):
        firm = [pair for pair in inside if replace(pair[0], closed_set=closed_set).verdict == "attributed"]
        yield from (len(firm), sum(answer.author != author for answer, author in firm))
    outside = [answer.verdict == "attributed" for answer, author in pairs if not author]
    yield f"{sum(outside)} of {len(outside)}" if outside else ""


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as sheet:
        return list(csv.DictReader(sheet))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--only", default="", help="run only the rows whose title holds this")
    arguments = parser.parse_args()
    short, long = tweets(arguments.corpora), mail(arguments.corpora)
    strangers = sorted({author for author, _ in short[0]})[::5]
    cases = {
        "tweets": short,
        "tweets, five writers unknown": (
            [pair for pair in short[0] if pair[0] not in strangers],
            [(None if author in strangers else author, text) for author, text in short[1]],
        ),
        "tweets, another device": device_trap(*short),
        "mail": long,
        "mail, names cut": without_names(*long),
        "mail, another device": device_trap(*long),
    }
    with threadpool_limits(1):
        rows = [[title, *figures(*case)] for title, case in cases.items() if arguments.only in title]
    print(tabulate(rows, ["case", *COLUMNS], "github"))


if __name__ == "__main__":
    main()
