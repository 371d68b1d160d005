"""The picture of an attribution: why one text is firm and its neighbour is not."""

from collections import defaultdict
from typing import Any

from stylolib.methods.answers import Answer
from stylolib.questions.answers import MOST_TOLD_SINGLY, Answers, percent
from stylolib.reports.charts.key import distinct, short_names
from stylolib.reports.charts.spreads import Values, spreads
from stylolib.reports.schema import Block
from stylolib.text.documents import Document
from stylolib.wording import counted

MOST_ROWS = 30
MOST_POINTS = 3000
LONGEST_NAME = 26


def overview(answers: Answers) -> list[Block]:
    """Few texts get a row for each leading candidate, more get a row each, and many a row for each candidate."""
    fitted = {text: answer for text, answer in answers.items() if answer.fits}
    if not fitted:
        return []
    rows, points = _by_candidate(fitted) if len(fitted) > MOST_ROWS else _by_text(fitted)
    first = next(iter(fitted.values()))
    others = (
        "the other candidate's"
        if len(first.scores) == 2
        else "outsiders', for whom withheld candidates stand"
    )
    note = (
        "A point is a questioned text, filled if it is attributed. The coloured bar spans nine in ten of the "
        f"candidate's own held-out passages of that length, and the grey bar {others}."
    )
    if not first.closed_set:
        note += (
            " To rule out an outsider, a text must pass the upright line, which leaves room for closer ones."
        )
    if left := len(answers) - len(fitted):
        note += f" Not shown: {counted(left, 'text')} with no probability."
    axis = "Fit to the candidate (1 is usual for a known text)"
    authors = sorted({row["author"] for row in rows})
    return [spreads(rows, points, authors, title="How well each text fits", axis=axis, note=note)]


def _by_text(answers: Answers) -> tuple[Values, Values]:
    rows, points = [], []
    names = distinct(short_names([text.title for text in answers], LONGEST_NAME))
    candidates = None if len(answers) == 1 else 2 if len(answers) <= MOST_TOLD_SINGLY else 1
    for name, (text, answer) in zip(names, answers.items(), strict=True):
        for author in list(answer.fits)[:candidates]:
            label = author if len(answers) == 1 else f"{name} → {author}"
            assert answer.probabilities
            remark = percent(answer.probabilities[author])
            if author == answer.author:
                remark += f", {answer.reason.label if answer.reason else 'attributed'}"
            rows.append(_row(label, author, answer, remark))
            points.append(_point(label, author, text, answer))
    return rows, points


def _by_candidate(answers: Answers) -> tuple[Values, Values]:
    """The bars are those for the text of middling length."""
    texts = defaultdict(list)
    for text, answer in answers.items():
        texts[answer.author].append(text)
    rows, points = [], []
    for author in sorted(texts, key=lambda author: -len(texts[author]))[:MOST_ROWS]:
        own = sorted(texts[author], key=lambda text: text.word_count)
        firm = sum(answers[text].verdict == "attributed" for text in own)
        rows.append(_row(author, author, answers[own[len(own) // 2]], f"{firm:,} of {len(own):,} attributed"))
        points += [
            _point(author, author, text, answers[text]) for text in own[:: -(-len(answers) // MOST_POINTS)]
        ]
    return rows, points


def _row(label: str, author: str, answer: Answer, remark: str) -> dict[str, Any]:
    fit = answer.fits[author]
    return {
        "row": label,
        "author": author,
        "own": fit.own and [round(value, 3) for value in fit.own],
        "outsiders": [round(value, 3) for value in fit.outsiders],
        "needed": round(fit.needed, 3) if author == answer.author and not answer.closed_set else None,
        "remark": remark,
    }


def _point(label: str, author: str, text: Document, answer: Answer) -> dict[str, Any]:
    firm = answer.verdict == "attributed" and author == answer.author
    fit = round(answer.fits[author].value, 3)
    return {"row": label, "author": author, "text": text.title, "document": text.id, "fit": fit, "firm": firm}
