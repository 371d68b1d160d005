"""The default attribution on real disputes and on traps.

python -m benchmarks.disputes ../shared/corpora [--parts cases traps novels untuned] [--only TEXT]
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tabulate import tabulate
from threadpoolctl import threadpool_limits

from benchmarks import editors
from benchmarks.confidence import withheld
from benchmarks.novels import (
    CORPORA,
    NOVELS,
    add_corpora_argument,
    as_texts,
    folds,
    load,
    passages,
    presidents,
    tags_of,
)
from stylolib.methods.auto import Auto
from stylolib.public.folders import read
from stylolib.questions.attribute import Attribute
from stylolib.questions.base import Study
from stylolib.text.cutting import spread
from stylolib.text.documents import Document, MemoryStore, authors_of
from stylolib.text.tagging.models import can_tag

# A questioned text's true author is its `fields["label"]`.
Problem = list[Document]
Row = tuple[str, Callable[[], list[Problem]]]

CASES = ("henry8", "respelt-en", "caesar", "same-beat", "disguise", "genres-fr", "moliere")
COLUMNS = (
    "by candidates",
    "right author first",
    "firm and right",
    "firm and wrong",
    "by outsiders",
    "of those, firm",
)


def case(name: str, corpora: Path = CORPORA, *, tagged: bool = True) -> Problem:
    folder = corpora / "cases" / name
    truth = json.loads((folder / "truth.json").read_text())
    asked = read(folder / "questioned", questioned=True)
    labelled = [replace(text, fields={"label": truth[text.name] or ""}) for text in asked]
    return _gathered([(text, text.text) for text in [*read(folder / "known"), *labelled]], tagged=tagged)


def tally(problem: Problem, **options: object) -> Counter[str]:
    study = Study(problem)
    results = Attribute(method=Auto(), **options).run(study).data["results"]
    counts: Counter[str] = Counter()
    for text, result in zip(study.questioned, results, strict=True):
        truth, firm = text.fields["label"], result["verdict"] == "attributed"
        right, inside = result["author"] == truth, truth in result["scores"]
        flags = inside, right, firm and right, inside and firm and not right, not inside, not inside and firm
        counts.update(dict(zip(COLUMNS, map(int, flags), strict=True)))
    return counts


def cases(corpora: Path) -> Iterator[Row]:
    def part(name: str, wanted: Callable[[str], bool]) -> list[Problem]:
        return [[text for text in case(name, corpora) if text.author or wanted(text.name)]]

    for name in CASES:
        if name == "disguise":
            yield "disguise, ordinary texts", partial(part, name, lambda file: file.startswith("ordinary"))
            yield (
                "disguise, disguised texts",
                partial(part, name, lambda file: not file.startswith("ordinary")),
            )
        else:
            yield name, partial(part, name, bool)


def traps(corpora: Path) -> Iterator[Row]:
    def problems(name: str, editor: editors.Editor) -> list[Problem]:
        known, held = next(folds(load(name, corpora)))
        return [trap(known, held, authors_of(known)[at::3], editor) for at in range(3)]

    for title, name, editor in (
        ("poor OCR", "novels-en", editors.poor_ocr),
        ("American spelling", "novels-en", editors.american),
        ("one editor's punctuation", "novels-en", editors.own_punctuation),
        ("a translator's words", "novels-en", editors.translator),
        ("old French", "novels-fr", editors.old_french),
        ("old German", "novels-de", editors.old_german),
    ):
        yield title, partial(problems, name, editor)


def trap(
    known: Sequence[Document], held: Sequence[Document], authors: list[str], editor: editors.Editor
) -> Problem:
    """The first author's known texts, and all the questioned ones, have passed through the editor's hands."""
    parts = [spread(passages([text for text in held if text.author == own], 1500), 12) for own in authors]
    asked = as_texts([part for own in parts for part in own], questioned=True)
    texts = [*(text for text in known if text.author in authors), *asked]
    return _gathered(
        [(text, editor(text.text) if text.author in (None, authors[0]) else text.text) for text in texts]
    )


def novels(corpora: Path) -> Iterator[Row]:
    def few_and_short(name: str) -> list[Problem]:
        """In the manner of PAN 2018: eight known texts of 800 words an author, and questions from another novel."""
        return [
            as_texts([part for text in known for part in spread(passages([text], 800), 4)])
            + as_texts([part for text in held for part in spread(passages([text], 800), 20)], questioned=True)
            for known, held in folds(load(name, corpora))
        ]

    for name in NOVELS:
        yield f"{name}, 8 of 12 known", lambda name=name: _open(load(name, corpora), 2000)
    for name in NOVELS:
        yield f"{name}, little known text", partial(few_and_short, name)


def untuned(corpora: Path) -> Iterator[Row]:
    """No constant was chosen or checked on these."""

    def early() -> list[Document]:
        texts = [text for text in presidents() if int(text.name[:4]) <= 1900]
        messages = Counter(text.author for text in texts)
        return _gathered([(text, text.text) for text in texts if messages[text.author] >= 4])

    def trapped(editor: editors.Editor) -> list[Problem]:
        known, held = list(folds(early()))[1]
        return [trap(known, held, authors_of(known)[at::4], editor) for at in range(4)]

    yield "presidents before 1901, two thirds known", lambda: _open(early(), 2000)
    yield "presidents, old spelling", partial(trapped, editors.old_english)
    yield "presidents, poor OCR", partial(trapped, editors.poor_ocr)
    yield "presidents, one editor's punctuation", partial(trapped, editors.own_punctuation)
    yield "red-chamber", lambda: [case("red-chamber", corpora)]


def _open(documents: Sequence[Document], words: int) -> list[Problem]:
    return [known + as_texts(passages(held, words), questioned=True) for known, held in withheld(documents)]


def _gathered(texts: Sequence[tuple[Document, str]], *, tagged: bool = True) -> Problem:
    """Each document with a text in place of its own, and with that text's tags."""
    store = MemoryStore()
    return [
        store.add(
            text,
            name=old.name,
            author=old.author,
            work=old.work,
            language=old.language,
            tagged=tags_of(text, old.language) if tagged and can_tag(old.language) else None,
            fields=old.fields,
        )
        for old, text in texts
    ]


def main() -> None:
    parts = {part.__name__: part for part in (cases, traps, novels, untuned)}
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_argument(parser)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--only", default="", help="run only the rows whose title holds this")
    parser.add_argument("--closed-set", action="store_true", help="vouch that the author is a candidate")
    arguments = parser.parse_args()
    with threadpool_limits(1):
        for part in arguments.parts:
            rows = []
            for title, problems in parts[part](arguments.corpora):
                if arguments.only in title:
                    counts = sum(
                        (tally(each, closed_set=arguments.closed_set) for each in problems()), Counter()
                    )
                    rows.append([title, *map(counts.__getitem__, COLUMNS)])
            print(f"\n{tabulate(rows, [part, *COLUMNS], 'github')}", flush=True)


if __name__ == "__main__":
    main()
