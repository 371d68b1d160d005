"""How a report puts attributions: in sentences, in tables and as data."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from stylolib.methods.answers import LINE_DEFINITIONS, Answer, Line
from stylolib.options import Options
from stylolib.reports.schema import Block, Cell, Link, Section, Table
from stylolib.text.documents import Document
from stylolib.text.samples import Sample
from stylolib.wording import counted, listed

Answers = Mapping[Document, Answer]

MOST_TOLD_SINGLY = 3
MOST_AUTHORS_NAMED = 4
MOST_REMEDIES = 8
VERDICTS = {"attributed": "attributed", "inconclusive": "inconclusive", "none-of-these": "none of these"}


class ClosedSet(Options):
    closed_set: bool = Field(
        False,
        title="The author is certainly one of the candidates",
        description="Tick it only if other evidence rules out everybody else. The verdict then rests on that.",
        json_schema_extra={"main": True},
    )

    def assumption(self, answers: Sequence[Answer]) -> list[str]:
        if self.closed_set:
            strangers = sum(answer.outsider == "likely" for answer in answers)
            warning = f" Yet {counted(strangers, 'text')} would pass for an outsider's." if strangers else ""
            return [f"This takes it as given that the author is one of the candidates.{warning}"]
        if not any(answer.judges for answer in answers):
            return ["This method always names the nearest candidate, even if none of them is the author."]
        if not any(answer.probabilities for answer in answers):
            return []
        return ["A probability assumes that the author is among the candidates; the verdict does not."]


def headline(answers: Answers) -> list[str]:
    if len(answers) <= MOST_TOLD_SINGLY:
        return [_sentence(document, answer) for document, answer in answers.items()]
    opening = f"Of {counted(len(answers), 'questioned text')}"
    if not any(answer.judges for answer in answers.values()):
        return [
            f"{opening}, {_tally([answer.author for answer in answers.values()], 'is closest', 'are closest')}."
        ]
    verdicts: Counter[str | None] = Counter(answer.verdict for answer in answers.values())
    firm = [answer.author for answer in answers.values() if answer.verdict == "attributed"]
    parts = [_tally(firm, "is attributed", "are attributed")] if firm else []
    for verdict, words in (
        ("inconclusive", "inconclusive"),
        ("none-of-these", "probably by none of the candidates"),
    ):
        if number := verdicts[verdict]:
            parts.append(f"{number:,} {'is' if number == 1 else 'are'} {words}")
    outcome = "; ".join(parts) if len(set(firm)) > 1 else listed(parts)
    # A ranking that means nothing, as in another language, points nowhere.
    closest = [
        answer.author for answer in answers.values() if answer.lines and answer.verdict != "none-of-these"
    ]
    if len(closest) == len(answers) > len(firm) and len(set(closest)) == 1:
        return [
            f"Among the candidates, all {len(answers):,} questioned texts point to {closest[0]}. Of these, {outcome}."
        ]
    text = f"{opening}, {outcome}."
    if len(closest) > len(firm) and len(set(closest)) <= MOST_AUTHORS_NAMED:
        text += f" Among the candidates, {_tally(closest, 'points', 'point')}."
    return [text]


def doubts(answers: Answers) -> list[str]:
    """The commonest reasons, each with the texts that it holds for."""
    titles = defaultdict(list)
    for text, answer in answers.items():
        if answer.doubt:
            titles[answer.doubt].append(f"“{text.title}”")
    commonest = sorted(titles, key=lambda doubt: -len(titles[doubt]))[:MOST_TOLD_SINGLY]
    return [
        doubt
        if len(titles[doubt]) == len(answers) or titles[doubt][0] in doubt
        else f"For {listed(titles[doubt]) if len(titles[doubt]) < 3 else counted(len(titles[doubt]), 'text')}: {doubt}"
        for doubt in commonest
    ]


def lines_section(answers: Answers) -> list[Section]:
    names = [line for line in LINE_DEFINITIONS if any(line in answer.lines for answer in answers.values())]
    if not names:
        return []
    rows: list[list[Cell]] = [
        [Link.to(Sample.whole(text)), answer.author, *(_line(answer.lines.get(name)) for name in names)]
        for text, answer in answers.items()
    ]
    table = Table(
        title="Whom each line points to by itself",
        holds="figures",
        columns=["Text", "All together", *map(str.capitalize, names)],
        rows=rows,
        note=" ".join(
            [
                *map(LINE_DEFINITIONS.__getitem__, names),
                "They fail for different reasons, so an attribution needs them to agree.",
            ]
        ),
    )
    return [Section(title="Lines of evidence", blocks=[table], folded=True)]


def remedies(answers: Answers) -> list[Block]:
    """What would most likely make each answer firm, the commonest first."""
    texts = defaultdict(list)
    for text, answer in answers.items():
        if answer.reason and answer.reason.remedy:
            texts[answer.reason.remedy].append(text.title)
    rows: list[list[Cell]] = [
        [remedy, listed(titles, most=4)]
        for remedy, titles in sorted(texts.items(), key=lambda pair: -len(pair[1]))
    ]
    title = "What would most likely make the answer firm"
    return (
        [Table(title=title, columns=["Remedy", "For"], rows=rows[:MOST_REMEDIES], holds="figures")]
        if rows
        else []
    )


def result(document: Document, answer: Answer) -> dict[str, Any]:
    given = {
        "probabilities": answer.probabilities,
        "verdict": answer.verdict,
        "doubt": answer.doubt,
        "remedy": answer.reason and answer.reason.remedy,
        "outsider": answer.judges and answer.outsider,
        "lines": {name: line._asdict() for name, line in answer.lines.items()},
    }
    found = {"file": document.name, "author": answer.author, "scores": answer.scores}
    return found | {key: value for key, value in given.items() if value}


def _tally(authors: Sequence[str], one: str, several: str) -> str:
    """Such as “3 are attributed to Hardy and 1 to Conrad”."""
    (author, number), *rest = Counter(authors).most_common()
    if len(rest) >= MOST_AUTHORS_NAMED:
        return f"{len(authors):,} {several} to one or another of {len(rest) + 1:,} authors"
    first = f"{number:,} {one if number == 1 else several} to {author}"
    return listed([first, *(f"{number:,} to {author}" for author, number in rest)])


def percent(probability: float) -> str:
    if probability < 0.01:
        return "under 1%"
    return "over 99%" if probability > 0.99 else f"{probability:.0%}"


def _line(line: Line | None) -> Cell:
    if line is None:
        return None
    return line.author if line.probability is None else f"{line.author} ({percent(line.probability)})"


def _sentence(document: Document, answer: Answer) -> str:
    start = f"“{document.title}” is"
    if answer.verdict is None:
        ahead = f"ahead of {answer.ranking[1]}" if answer.lead else f"but {answer.ranking[1]} is as close"
        return f"{start} closest to {answer.author}, {ahead}."
    if answer.verdict == "none-of-these":
        return f"{start} probably by none of the candidates. The closest candidate is {answer.author}."
    if answer.choice_doubt or not answer.probabilities:
        return f"{start} inconclusive. The closest candidate is {answer.author}."
    probability = f"probability {percent(answer.probabilities[answer.author])}"
    if answer.verdict == "attributed":
        return f"{start} attributed to {answer.author} ({probability})."
    return (
        f"{start} inconclusive. Among the candidates it points to {answer.author} ({probability}), but it could be "
        "by somebody else."
    )
