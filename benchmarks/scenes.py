"""Plays read scene by scene. `python -m benchmarks.collaborations --plays` runs it."""

import json
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tabulate import tabulate

from benchmarks.novels import tags_of
from stylolib.public.folders import read
from stylolib.public.inputs import gathered
from stylolib.questions import specs
from stylolib.questions.base import Study
from stylolib.reading.layers import tokens_within
from stylolib.reading.reading import Excerpt
from stylolib.text.documents import Content, Document, MemoryStore
from stylolib.text.structure import Span
from stylolib.text.tokens import Tokens

COLUMNS = ("words", "in the right hand", "scenes", "closest is right", "firm and right", "firm and wrong")
RUNS, LEAST_RUN = 6, 1000

# From a scene's entry in the result, the author of each of its words, or "" where there is no telling.
Truth = Callable[[dict[str, Any]], list[str]]


def load(folder: Path, *, questioned: bool = False) -> list[Document]:
    """With their structure and their tags."""
    with warnings.catch_warnings(action="ignore"):
        texts = read(folder, questioned=questioned)
    store = MemoryStore()
    return [
        store.adopt(
            own, Content(own.text, {"tagged": tags_of(own.text, own.language)}, own.structure.spans, "")
        )
        for own in texts
    ]


def roll(texts: Sequence[Document], **options: Any) -> list[dict[str, Any]]:
    return specs.parse("rolling", options).run(Study(gathered(texts))).data["results"]


def agreement(result: dict[str, Any], truth: Truth) -> Counter[str]:
    """A scene in two hands counts among the words, and is wrong if it is firmly given to one."""
    hands, tally = _hands(result), Counter[str]()
    for scene in result["parts"]:
        authors, firm = np.array(truth(scene)), scene["verdict"] == "attributed"
        if authors[0]:
            right = bool((authors == scene["author"]).all())
            found = hands[scene["start_word"] : scene["end_word"]] == authors
            counts = (
                len(authors),
                found.sum(),
                len(set(authors)) == 1,
                right,
                firm and right,
                firm and not right,
            )
            tally.update(dict(zip(COLUMNS, map(int, counts), strict=True)))
    return tally


def _hands(result: dict[str, Any]) -> np.ndarray:
    return np.repeat([own["author"] for own in result["stretches"]], list(map(_length, result["stretches"])))


def _length(stretch: dict[str, Any]) -> int:
    return stretch["end_word"] - stretch["start_word"]


def spedding(folder: Path) -> Truth:
    """The case has no author for the prologue. Act 3, scene 2 changes hands at the king's exit."""
    authors = json.loads((folder / "truth.json").read_text())
    before_exit = read(folder / "questioned/H8-3.2a.xml")[0].word_count

    def truth(scene: dict[str, Any]) -> list[str]:
        name = ".".join(re.findall(r"\d+", scene["name"].replace("epilogue", ""))) + ".EPI" * (
            "epi" in scene["name"]
        )
        if name == "3.2":
            return [authors[f"H8-3.2{'ab'[word >= before_exit]}.xml"] for word in range(_length(scene))]
        return [authors.get(f"H8-{name}.xml", "")] * _length(scene)

    return truth


def preface(scene: dict[str, Any]) -> list[str]:
    """The prologue, interludes and ballets are left out, since what is sung in them is Quinault's or in Italian."""
    if not (place := re.fullmatch(r"Act (\d), scene (\d)", scene["name"])):
        return [""]
    return [
        "Moliere" if place[1] == "1" or place.groups() in (("2", "1"), ("3", "1")) else "PCorneille"
    ] * _length(scene)


def disputes(cases: Path) -> Iterator[tuple[str, Counter[str]]]:
    for case, truth, named, settings in (
        (
            "henry8",
            spedding(cases / "henry8"),
            {"Shakespeare", "Fletcher"},
            [{"spelling": "early-modern-english"}],
        ),
        ("moliere", preface, {"Moliere", "PCorneille", "Quinault"}, []),
    ):
        known, (play,) = load(cases / case / "known"), load(cases / case / "whole", questioned=True)
        for options in [{}, *settings]:
            (result,) = roll([*known, play], **options)
            yield ", ".join([play.title, "all candidates", *options.values()]), agreement(result, truth)
        (result,) = roll([*(text for text in known if text.author in named), play])
        yield f"{play.title}, {', '.join(sorted(named))}", agreement(result, truth)


def single_hands(folder: Path) -> Iterator[tuple[str, Counter[str]]]:
    authors = json.loads((folder / "truth.json").read_text())
    tallies = {True: Counter[str](), False: Counter[str]()}
    for result in roll([*load(folder / "known"), *load(folder / "questioned", questioned=True)]):
        author = authors[result["file"]]
        tallies[bool(author)] += agreement(
            result, lambda scene, own=author or "nobody": [own] * _length(scene)
        )
    yield "plays by one candidate", tallies[True]
    yield "plays by no candidate", tallies[False]


def spliced(plays: Sequence[Document], *, with_scenes: bool) -> tuple[Document, np.ndarray]:
    """Runs of whole scenes from two plays in turn, and the author of each word."""
    texts, layers, spans, authors = [], [], [], []
    scenes, length = [iter(play.structure.parts()) for play in plays], 0
    for run in range(RUNS):
        play, before = plays[run % 2], len(authors)
        for scene in scenes[run % 2]:
            texts.append(play.text[scene.start : scene.end].rstrip())
            layers.append(
                tokens_within(play.tagged, [Excerpt("", scene.start, scene.start + len(texts[-1]))])
            )
            spans.append(Span(length, length + len(texts[-1]), "scene", f"Scene {len(texts)}"))
            length += len(texts[-1]) + 2
            authors += [play.author] * int(np.diff(np.searchsorted(play.word_starts, scene[:2]))[0])
            if len(authors) - before >= LEAST_RUN:
                break
    tagged = Tokens.join(layers, [span.start for span in spans])
    content = Content("\n\n".join(texts), {"tagged": tagged}, spans if with_scenes else (), "")
    return MemoryStore().add(content, name=f"{plays[0].title}+{plays[1].title}", language="fr"), np.array(
        authors
    )


def splices(folder: Path) -> Iterator[list[object]]:
    """One play of each author is held out, and every pair of them is spliced."""
    plays = load(folder / "known")
    held = list({play.author: play for play in plays}.values())
    pairs = [(one, other) for number, one in enumerate(held) for other in held[:number]]
    for with_scenes in (True, False):
        cases = [spliced(pair, with_scenes=with_scenes) for pair in pairs]
        results = roll([*(play for play in plays if play not in held), *(text for text, _ in cases)])
        right, true, exact, drawn = [], 0, 0, 0
        for (_, authors), result in zip(cases, results, strict=True):
            changes = set((np.flatnonzero(authors[1:] != authors[:-1]) + 1).tolist())
            found = {boundary["word"] for boundary in result["boundaries"]}
            right += (_hands(result) == authors).tolist()
            true, exact, drawn = true + len(changes), exact + len(changes & found), drawn + len(found)
        yield ["known" if with_scenes else "withheld", f"{np.mean(right):.1%}", true, exact, drawn]


def main(cases: Path) -> None:
    rows = [
        [title, own["words"], f"{own[COLUMNS[1]] / own['words']:.1%}", *map(own.__getitem__, COLUMNS[2:])]
        for title, own in [*disputes(cases), *single_hands(cases / "moliere")]
    ]
    print(tabulate(rows, ["", *COLUMNS], "github"), end="\n\n", flush=True)
    headings = ["spliced plays' scenes", "words in the right hand", "changes", "found to the word", "drawn"]
    print(tabulate(splices(cases / "moliere"), headings, "github"))
