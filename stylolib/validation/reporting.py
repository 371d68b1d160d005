"""A validation, told in words and tables."""

from stylolib.reports.charts.grid import confusion_chart
from stylolib.reports.schema import Block, Link, Paragraph, Section, Table
from stylolib.validation.cross_validation import Validation
from stylolib.validation.splitting import DESCRIPTIONS, UNITS
from stylolib.wording import listed

MOST_ERRORS_LISTED = 100


def in_words(validation: Validation, method: str) -> str:
    low, high = validation.interval()
    tested = list(validation.tested)
    things = "known texts"
    if not all(sample.is_whole for sample in tested):
        words = sum(sample.word_count for sample in tested) / len(tested)
        things = f"known passages of about {float(f'{words:.2g}'):,.0f} words"
    # A narrow interval would round to one figure, or leave out the accuracy itself.
    digits = ".1%" if high - low < 0.05 else ".0%"
    return (
        f"{method} named the right author for {validation.right.sum():,} of {len(tested):,} {things}: "
        f"{validation.accuracy:.1%} (95% interval {low:{digits}} to {high:{digits}})."
    )


def details(validation: Validation) -> list[Block]:
    blocks: list[Block] = [Paragraph(text=DESCRIPTIONS[validation.protocol])]
    if validation.untested:
        text = (
            f"Not tested, having only one {UNITS[validation.protocol]}: {listed(validation.untested)}. "
            "They stayed among the candidates but are left out of the score."
        )
        blocks.append(Paragraph(text=text, caution=True))
    return [*blocks, confusion_chart(validation.candidates, validation.confusion())]


def tables(validation: Validation) -> Section:
    confusion = validation.confusion()
    by_author = Table(
        title="Accuracy by author",
        columns=["Author", "Tested", "Right", "Accuracy"],
        rows=[
            [author, sum(row), row[n], row[n] / sum(row)]
            for n, (author, row) in enumerate(zip(validation.candidates, confusion.tolist(), strict=True))
            if sum(row)
        ],
        formats={"Accuracy": ".1%"},
        holds="figures",
    )
    wrong = ~validation.right
    errors = Table(
        title="Wrongly attributed",
        columns=["Text", "Author", "Attributed to"],
        rows=[
            [Link.to(sample), sample.document.author, answer]
            for sample, answer in zip(
                validation.tested.take(wrong), validation.predicted[wrong].tolist(), strict=True
            )
        ][:MOST_ERRORS_LISTED],
        note=f"The first {MOST_ERRORS_LISTED} are listed." if wrong.sum() > MOST_ERRORS_LISTED else "",
        holds="figures",
    )
    blocks: list[Block] = [by_author, errors] if errors.rows else [by_author]
    return Section(title="The test on known texts, in detail", blocks=blocks, folded=True)
