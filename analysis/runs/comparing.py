"""Runs side by side: only what differs, and whether their figures can be compared at all."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Sum

from analysis.models import Run, RunText
from analysis.runs.settings import settings_of
from stylolib.questions.registry import METHODS
from stylolib.wording import listed

MOST_RUNS = 6
MOST_ROWS = 200
NOT_SET = "–"


class Labelled(NamedTuple):
    name: str
    digest: str
    author: str
    work: str
    language: str


@dataclass(frozen=True)
class Differences:
    """`rows` are a label and a value for each run."""

    title: str
    rows: list[tuple[str, list[str]]]
    same: int
    left_out: int


class RunComparison:
    def __init__(self, runs: Sequence[Run]) -> None:
        self.runs = runs
        self.data = [run.report.data if run.result else {} for run in runs]
        texts = defaultdict(list)
        rows = RunText.objects.filter(run__in=runs).order_by("name", "version")
        for run, *labels in rows.values_list("run", "name", "version__digest", "author", "work", "language"):
            texts[run].append(Labelled(*labels))
        self.texts = [texts[run.pk] for run in runs]

    def parts(self) -> list[Differences]:
        libraries = [run.libraries for run in self.runs]
        parts = [
            _differences("Answers", self._answers()),
            _differences("Settings", _shared([settings_of(run) for run in self.runs])),
            _differences("Texts", self._described_texts(), missing="not included"),
            _differences("Software", _shared(libraries)),
        ]
        return [part for part in parts if part.rows or part.same]

    def cautions(self) -> list[str]:
        cautions = []
        if waiting := [f"“{run}”" for run in self.runs if not run.result]:
            cautions.append(f"There is no result to compare for {listed(waiting)}.")
        if _differ(run.kind for run in self.runs):
            cautions.append("These runs ask different questions, so their answers are not comparable.")
        if any(run.purged for run in self.runs):
            cautions.append(
                "A text has been purged, so it cannot be checked that the runs read the same words."
            )
        if _differ({text.author for text in own} - {""} for own in self.texts):
            cautions.append("The candidate authors differ, so probabilities and accuracy are not comparable.")
        elif _differ(Counter(text[1:] for text in own if text.author) for own in self.texts):
            cautions.append(
                "The known texts, or their authors or works, differ, so a difference in the results may come "
                "from the texts and not from the settings."
            )
        if any(len(digests) > 1 for digests in self._versions(questioned=True).values()):
            cautions.append(
                "A questioned text changed between these runs, so its answers are about different words."
            )
        if reasons := self._unlike_folds():
            cautions.append(f"Their accuracy is not comparable: the tests differ in {listed(reasons)}.")
        return cautions

    def _answers(self) -> list[dict[str, str]]:
        """Figure by figure if every run has such figures, and otherwise as each run put it."""
        figures = [_figures(data) for data in self.data]
        if all(figures):
            return figures
        return [{"In words": " ".join(run.report.answer)} if run.result else {} for run in self.runs]

    def _unlike_folds(self) -> list[str]:
        tests = [
            _folds(run, test, texts)
            for run, data, texts in zip(self.runs, self.data, self.texts, strict=True)
            if (test := _test(data))
        ]
        if _differ(test["protocol"] for test in tests):
            return ["protocol"]
        traits = tests[0] if tests else ()
        return [trait for trait in traits if _differ(t[trait] for t in tests if t[trait] is not None)]

    def _versions(self, *, questioned: bool = False) -> dict[str, list[str]]:
        """For each name, its different contents in order of appearance. Namesakes in one run count as one."""
        versions: dict[str, dict[str, None]] = defaultdict(dict)
        for own in self.texts:
            for name, namesakes in _by_name(own).items():
                if not questioned or not all(text.author for text in namesakes):
                    versions[name][_content(namesakes)] = None
        return {name: list(contents) for name, contents in versions.items()}

    def _described_texts(self) -> list[dict[str, str]]:
        versions = self._versions()

        def described(name: str, namesakes: list[Labelled]) -> str:
            labels = "; ".join(f"{t.author or 'questioned'}, “{t.work}”, {t.language}" for t in namesakes)
            number = versions[name].index(_content(namesakes)) + 1
            return f"{labels} (wording {number})" if len(versions[name]) > 1 else labels

        return [{name: described(name, some) for name, some in _by_name(own).items()} for own in self.texts]


def _by_name(texts: Iterable[Labelled]) -> dict[str, list[Labelled]]:
    groups = defaultdict(list)
    for text in texts:
        groups[text.name].append(text)
    return groups


def _content(texts: Iterable[Labelled]) -> str:
    return " ".join(sorted(text.digest for text in texts))


def _test(data: Mapping[str, Any]) -> Mapping[str, Any] | None:
    test = data.get("validation") or data
    return test if {"correct", "total", "protocol"} <= test.keys() else None


def _folds(run: Run, test: Mapping[str, Any], texts: Sequence[Labelled]) -> dict[str, Any]:
    """What decides a test's folds. While each work has a fold to itself, the seed decides nothing."""
    folds, seed = 0, None
    if test["protocol"] == "k-fold":
        folds, seed = run.spec.get("folds"), run.spec.get("seed")
    elif test["protocol"] == "work-held-out" and (method := METHODS.get(run.spec.get("method"))):
        works = Counter(author for author, _ in {(text.author, text.work) for text in texts if text.author})
        words = run.texts.exclude(author="").aggregate(words=Sum("version__word_count", default=0))["words"]
        most = method.most_folds(max(works.total(), 1), words)
        if sum(number for number in works.values() if number > 1) > most:
            folds, seed = most, run.spec.get("seed")
    return {
        "protocol": test["protocol"],
        "the number of folds": folds,
        "the seed that deals the folds": seed,
        "the length of the passages": run.spec.get("passage", 0),
        "the number of samples tested": test["total"],
    }


def _figures(data: Mapping[str, Any]) -> dict[str, str]:
    answers: dict[str, str] = {}
    if test := _test(data):
        answers["Right on known texts"] = (
            f"{test['correct']:,} of {test['total']:,} ({test['correct'] / test['total']:.1%})"
        )
    for result in data.get("results", ()):
        if {"file", "author"} <= result.keys():
            answers[result["file"]] = "; ".join(filter(None, [answers.get(result["file"]), _verdict(result)]))
    return answers


def _verdict(result: Mapping[str, Any]) -> str:
    author, verdict = result["author"], result.get("verdict", "attributed")
    if probability := result.get("probabilities", {}).get(author):
        author = f"{author}, {'over 99%' if probability > 0.99 else f'{probability:.0%}'}"
    return author if verdict == "attributed" else f"{verdict.replace('-', ' ')} (closest: {author})"


def _shared(columns: Sequence[Mapping[str, str]]) -> list[dict[str, str]]:
    """An option that only some of the methods have is no difference, unless it differs among those."""
    labels = {label for column in columns for label in column}
    values = {label: [column[label] for column in columns if label in column] for label in labels}
    kept = {label for label, own in values.items() if len(own) == len(columns) or _differ(own)}
    return [{label: value for label, value in column.items() if label in kept} for column in columns]


def _differences(title: str, columns: Sequence[Mapping[str, str]], missing: str = NOT_SET) -> Differences:
    labels = dict.fromkeys(label for column in columns for label in column)
    rows = [(label, [column.get(label, missing) for column in columns]) for label in labels]
    unlike = [(label, values) for label, values in rows if _differ(values)]
    return Differences(title, unlike[:MOST_ROWS], len(rows) - len(unlike), max(len(unlike) - MOST_ROWS, 0))


def _differ(values: Iterable[Any]) -> bool:
    values = list(values)
    return any(value != values[0] for value in values)
