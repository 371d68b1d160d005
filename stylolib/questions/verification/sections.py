"""A verification's tables and charts. Each explains its own figures."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from stylolib.methods.verification.calibration import LEAD_KEPT
from stylolib.questions.groups import value_of
from stylolib.questions.verification.findings import Finding, Validation
from stylolib.questions.verification.inquiry import Inquiry
from stylolib.reports.charts.tippett import tippett_chart
from stylolib.reports.schema import Block, Cell, Link, Paragraph, Section, Table
from stylolib.text.documents import Document
from stylolib.text.samples import Sample
from stylolib.wording import listed

MOST_ROWS = 100
NEAREST_SHOWN = 6
RATIO = ",.3g"
HALVES = (
    "For a writer with one work, half of it was tried against the other half. Halves share a subject, so only "
    f"{LEAD_KEPT:.0%} of their lead over other writers was counted, which is typical of corpora where it can be "
    "measured. The figures include that allowance, so they are an estimate and no test on independent works."
)
SCORES = {
    "words": ("Words", "the words and marks that it uses"),
    "letters": ("Letters", "its runs of five letters"),
    "grammar": ("Grammar", "its runs of common words and marks, with the other words masked"),
    "punctuation": ("Punctuation", "the order of its marks and the distances between them"),
    "lambdag": (
        "LambdaG",
        "how much better the candidate's grammar predicts a hundred words than other writers' does",
    ),
    "imposters": ("Imposters", "the share of rounds in which the candidate was nearer than other writers"),
}
# A key of a validation's data, its column, and what that means.
TRIALS = {
    "words": ("Words", "the length of the passages"),
    "writers": ("Writers", "how many took part"),
    "known_words": ("Known words", "how much of each was learned from, to match a candidate known from few"),
    "works": ("Works", "how many were held out"),
    "trials": ("Trials", "how often a passage was tried against a writer"),
    "auc": (
        "Ranked rightly",
        "how often a passage by the candidate got a higher ratio than one by another writer, where chance gives 50% "
        "(the AUC)",
    ),
    "wrongly_for": ("Wrongly for", "the share of other writers' passages that got a ratio of 2 or more"),
    "wrongly_against": ("Wrongly against", "the share of the candidate's own that got 0.5 or less"),
    "cllr": ("Cost", "0 for perfect ratios and 1 for useless ones (Cllr)"),
    "smallest_ratio": ("Lower bound", "the smallest ratio that these trials can vouch for"),
    "largest_ratio": ("Upper bound", "the largest"),
}


def of(inquiry: Inquiry, scores: Sequence[str]) -> list[Section]:
    most = max(MOST_ROWS // len(inquiry.findings), 3)
    shown = [finding for own in inquiry.findings.values() for finding in own[:most]]
    sections = [_findings(shown), *inquiry.pitfalls.sections()]
    if inquiry.validations:
        sections.append(_validations(inquiry.validations, shown))
    if scored := [finding for finding in shown if finding.scores]:
        sections += [_reference(scored, list(inquiry.used)), _scores(scored, scores)]
    for text, own in inquiry.findings.items():
        if blocks := inquiry.evidence.get((text, own[0].candidate)):
            sections.append(
                Section(title=f"Evidence in {text.title}", blocks=blocks, folded=len(inquiry.findings) > 1)
            )
    return sections


def _findings(shown: Sequence[Finding]) -> Section:
    columns = ["Text", "Candidate", "What the style gives", "Likelihood ratio", "Remark"]
    rows: list[list[Cell]] = [
        [
            Link.to(Sample.whole(each.text)),
            each.candidate,
            each.support or "no ratio",
            each.ratio,
            each.doubt or each.caution or ("Near the bound of the trials." if each.bounded else None),
        ]
        for each in shown
    ]
    width = len(columns) - (not any(row[-1] for row in rows))
    table = Table(
        title="Each text against its candidates",
        columns=columns[:width],
        rows=[row[:width] for row in rows],
        formats={"Likelihood ratio": RATIO},
        note="A ratio of 20 says that the style is 20 times as probable if the candidate wrote the text as if "
        "another writer did. A ratio of 0.05 says the reverse, and 1 says nothing either way.",
        holds="figures",
    )
    meaning = Paragraph(
        text="A likelihood ratio weighs the style alone. It is not the probability that the candidate wrote the "
        "text: multiply it by the odds that the rest of your evidence gives. It assumes that the reference "
        "writers are like the people who could have written the text, in genre and period."
    )
    return Section(title="Findings", blocks=[table, meaning])


def _validations(validations: Sequence[Validation], shown: Sequence[Finding]) -> Section:
    figures = [validation.data() for validation in validations]
    keys = [key for key in TRIALS if any(each[key] is not None for each in figures)]
    table = Table(
        title="Trials on known passages",
        columns=[TRIALS[key][0] for key in keys],
        rows=[[each[key] for key in keys] for each in figures],
        formats={"Ranked rightly": ".0%", "Wrongly for": ".1%", "Wrongly against": ".1%", "Cost": ".2f"}
        | dict.fromkeys(["Lower bound", "Upper bound"], RATIO),
        note=_glossary([TRIALS[key] for key in keys]),
        holds="figures",
    )
    how = (
        "Known passages were held out and tried as the questioned texts were, against their own author and against "
        "others. The ratios are learned from these trials."
    )
    if any(each["halved_works"] for each in figures):
        how += f" {HALVES}"
    [(main, _)] = Counter(each.validation for each in shown if each.validation).most_common(1)
    plotted = figures[validations.index(main)]
    chart = tippett_chart(
        f"Ratios given to known passages of {main.words:,} words",
        plotted["same_author"],
        plotted["different_author"],
        shown[0].log_ratio if len(shown) == 1 else None,
    )
    return Section(title="How the method did on the known texts", blocks=[Paragraph(text=how), table, chart])


def _reference(shown: Sequence[Finding], known: Sequence[Document]) -> Section:
    by_candidate: dict[str, dict[str, None]] = defaultdict(dict)
    for finding in shown:
        by_candidate[finding.candidate] |= dict.fromkeys(finding.reference)
    texts: dict[str | None, list[Document]] = defaultdict(list)
    for text in known:
        texts[text.author].append(text)

    def values(writer: str, field: str) -> str | None:
        found = sorted({value for text in texts[writer] if (value := value_of(text, field))})
        return listed(found) if found else None

    writers = list(dict.fromkeys(writer for own in by_candidate.values() for writer in own))
    is_single = len(by_candidate) == 1
    blocks: list[Block] = [
        Table(
            title="The writers who stand for “another writer”",
            columns=["Writer", "Corpus", "Genre", "Texts", "Words"],
            rows=[
                [
                    n,
                    values(n, "corpus"),
                    values(n, "genre"),
                    len(texts[n]),
                    sum(t.word_count for t in texts[n]),
                ]
                for n in (writers if is_single else sorted(writers))
            ],
            note="They come from the corpora and genres that are nearest in vocabulary to the candidate's texts and "
            f"to the questioned one.{' The nearest writer comes first.' * is_single}",
            holds="figures",
        )
    ]
    if not is_single:
        rows: list[list[Cell]] = [
            [name, len(own), ", ".join(list(own)[:NEAREST_SHOWN])]
            for name, own in by_candidate.items()
            if own
        ]
        columns = ["Candidate", "Reference writers", "The nearest of them"]
        blocks.append(Table(title="Each candidate's reference", columns=columns, rows=rows, holds="figures"))
    return Section(title="The reference writers", blocks=blocks, folded=len(writers) > 2 * NEAREST_SHOWN)


def _scores(shown: Sequence[Finding], names: Sequence[str]) -> Section:
    titles = [SCORES[name][0] for name in names]
    table = Table(
        title="Raw scores",
        columns=["Text", "Candidate", *titles],
        rows=[[Link.to(Sample.whole(n.text)), n.candidate, *n.scores.values()] for n in shown],
        formats=dict.fromkeys(titles, ".2f"),
        note="The higher a score, the more the text is like the candidate's. A score is not a probability. "
        + _glossary([SCORES[name] for name in names]),
        holds="figures",
    )
    return Section(title="The scores behind the ratios", blocks=[table], folded=any(n.ratio for n in shown))


def _glossary(entries: Sequence[tuple[str, str]]) -> str:
    return " ".join(f"{title}: {meaning}." for title, meaning in entries)
