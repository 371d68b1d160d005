"""The conclusion, the propositions, what a ratio does to prior odds, and the validation behind it."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from analysis.court.case import Case
from analysis.court.exhibits import Exhibit
from analysis.court.items import printed, terms
from analysis.court.ratios import STEPS, figure, odds, probability, strength, times
from stylolib.methods.verification.lines import LINES
from stylolib.questions.verification.sections import HALVES, SCORES
from stylolib.reports.charts.tippett import tippett_chart
from stylolib.reports.schema import Block, Cell, Paragraph, Report, Section, Table
from stylolib.wording import counted, listed

MOST_TOLD_SINGLY, MOST_PLOTS = 3, 6
PRIORS = (1 / 1000, 1 / 100, 1 / 10, 1, 10)
NOT_A_PROBABILITY = (
    "A likelihood ratio weighs the style of the writing under two propositions. It is not the probability that "
    "either is true, which depends on all the other evidence as well, and is for the court."
)
SHORTHAND = "H1: the supposed author wrote the text. H2: another writer from the relevant population did."
OWN_VERIFIER = (
    " For each of these, a ridge regression learns to tell the supposed author from the reference writers, and the "
    "scores are added with fixed weights. This verifier, “lines”, is the program's own and has not been peer-reviewed."
)
Data = Mapping[str, Any]


@dataclass(frozen=True)
class Finding:
    """A questioned text against its supposed author. `rivals` are the results for other authors, if any were tried."""

    label: str
    result: Data
    rivals: Sequence[Data]

    @property
    def author(self) -> str:
        return self.result["candidate"]

    @property
    def ratio(self) -> float | None:
        return self.result["likelihood_ratio"]

    @property
    def name(self) -> str:
        return f"{self.label} ({self.result['file']})" if self.label else self.result["file"]

    @property
    def support(self) -> str:
        if self.ratio is None:
            return "no ratio"
        words = strength(self.ratio)
        return f"{words} for H{1 if self.ratio > 1 else 2}" if words else "next to no support for either"


def by_text(data: Data) -> list[list[Data]]:
    """Each text's results, the best first. Two questioned texts of one name follow each other."""
    groups: list[list[Data]] = []
    for result in data["results"]:
        last = groups[-1] if groups else []
        if (
            not last
            or last[0]["file"] != result["file"]
            or result["candidate"] in (r["candidate"] for r in last)
        ):
            groups.append([])
        groups[-1].append(result)
    return groups


def findings_of(data: Data, exhibits: Sequence[Exhibit]) -> list[Finding]:
    labels = defaultdict(list)
    for exhibit in reversed(exhibits):
        if not exhibit.text.author:
            labels[exhibit.text.name].append(exhibit.label)
    return [
        Finding(labels[best["file"]].pop() if labels[best["file"]] else "", best, rivals)
        for best, *rivals in by_text(data)
    ]


def answer(findings: Sequence[Finding]) -> list[str]:
    if len(findings) <= MOST_TOLD_SINGLY:
        return [_sentence(finding) for finding in findings]
    authors = {finding.author for finding in findings}
    who = authors.pop() if len(authors) == 1 else "its supposed author"
    tally = Counter(finding.support for finding in findings).most_common()
    parts = [f"{number:,} {'gives' if number == 1 else 'give'} {support}" for support, number in tally]
    return [
        f"Each of {len(findings):,} questioned texts was weighed under two propositions: that {who} wrote it (H1), "
        f"and that another writer from the relevant population did (H2). Of these texts, {listed(parts, len(parts))}."
    ]


def _sentence(finding: Finding) -> str:
    first, second = f"{finding.author} wrote it", "another writer from the relevant population wrote it"
    if finding.ratio is None:
        doubt = finding.result["doubt"]
        return f"No likelihood ratio is given on whether {finding.author} wrote {finding.name}. {doubt}"
    if not (words := strength(finding.ratio)):
        return (
            f"The style of {finding.name} is about as probable if {first} as if {second} (a likelihood ratio of "
            f"{times(finding.ratio)}). It gives next to no support for either proposition."
        )
    likelier, other = (first, second) if finding.ratio > 1 else (second, first)
    bound = " That is about the most that this case's validation can support." * finding.result["bounded"]
    bound = f" {finding.result['caution']}" if finding.result["caution"] else bound
    return (
        f"The style of {finding.name} gives {words} for the proposition that {likelier}, rather than that {other}. "
        f"It is about {figure(max(finding.ratio, 1 / finding.ratio))} times as probable under the first as under the "
        f"second (a likelihood ratio of {times(finding.ratio)}).{bound}"
    )


def conclusion(findings: Sequence[Finding], case: Case) -> Section:
    rows: list[list[Cell]] = [
        [
            own.name,
            own.author,
            _shown(own.result),
            own.support + _remark(own) * (len(findings) > MOST_TOLD_SINGLY),
        ]
        for own in findings
    ]
    blocks = [
        *printed(
            "", ["Text", "Supposed author", "Likelihood ratio", "In words"], rows, "ratios.csv", SHORTHAND
        ),
        Paragraph(text=NOT_A_PROBABILITY),
    ]
    if tried := max(len(finding.rivals) for finding in findings):
        trawl = (
            f"This run named no supposed author: it tried {tried + 1:,} authors in turn, and each text's best is "
            "reported. The best of many can be high by chance, so this is a lead for an inquiry more than an "
            "evaluation. The appendix has every ratio."
        )
        blocks.append(Paragraph(text=trawl, caution=True))
    return Section(title="Conclusion", blocks=[*blocks, *terms(case.stated("remarks"))])


def _shown(result: Data) -> str | None:
    ratio = result["likelihood_ratio"]
    return ratio and times(ratio) + " (near the bound)" * result["bounded"]


def _remark(finding: Finding) -> str:
    remark = finding.result["doubt"] or finding.result["caution"]
    return f". {remark}" if remark else ""


def every_ratio(findings: Sequence[Finding]) -> list[list[Any]]:
    return [
        [
            own.label,
            result["file"],
            result["candidate"],
            result["likelihood_ratio"],
            result["doubt"] or result["caution"],
            json.dumps(result["scores"]),
        ]
        for own in findings
        for result in (own.result, *own.rivals)
    ]


def what_was_compared(findings: Sequence[Finding]) -> Paragraph:
    names = dict.fromkeys(name for finding in findings for name in finding.result["scores"])
    ways = "; ".join(SCORES[name][1] for name in names if name in SCORES) or "its style"
    own = OWN_VERIFIER * (names.keys() == LINES.keys())
    return Paragraph(
        text="A text is compared with the supposed author's known texts, and with the reference writers'. It is "
        f"scored on {ways}.{own} The appendix gives the scores."
    )


def observations(findings: Sequence[Finding], report: Report) -> Section:
    """The raw scores, and the run's tables of words. Those of single texts are given only if the texts are few."""
    names = list(dict.fromkeys(name for finding in findings for name in finding.result["scores"]))
    rows: list[list[Cell]] = [[own.name, *map(own.result["scores"].get, names)] for own in findings]
    note = "Each method's raw score, which the trials turn into a ratio. A score is not a probability."
    tables = [
        block
        for section in report.sections
        for block in section.blocks
        if isinstance(block, Table) and block.holds != "figures"
        if len(findings) <= MOST_TOLD_SINGLY or not section.folded
    ]
    scores = printed("Scores", ["Text", *names], rows, "ratios.csv", note)
    return Section(title="Scores and patterns", blocks=[*scores, *tables])


def rivals(findings: Sequence[Finding]) -> Section:
    rows: list[list[Cell]] = [
        [own.name, result["candidate"], _shown(result) or "no ratio"]
        for own in findings
        for result in own.rivals
    ]
    return Section(
        title="Other authors tried",
        blocks=printed("", ["Text", "Author", "Likelihood ratio"], rows, "ratios.csv"),
    )


def propositions(findings: Sequence[Finding], case: Case) -> Section:
    authors = {finding.author for finding in findings}
    who = authors.pop() if len(authors) == 1 else "the supposed author named for it above"
    what = findings[0].name if len(findings) == 1 else "the questioned text"
    pair = [
        ("Proposition H1", f"{what[0].upper()}{what[1:]} was written by {who}."),
        (
            "Proposition H2",
            f"It was written not by {who}, but by another writer from the relevant population.",
        ),
    ]
    each = [Paragraph(text="Each questioned text is weighed by itself under this pair.")] * (
        len(findings) > 1
    )
    caveat = (
        "The ratio holds for these two propositions and this background only. If either changes, the findings must "
        "be evaluated again."
    )
    stated = terms(case.stated("instructions", "background") + pair)
    return Section(
        title="Question, background and propositions", blocks=[*stated, *each, Paragraph(text=caveat)]
    )


def population(findings: Sequence[Finding], exhibits: Sequence[Exhibit], case: Case) -> Section:
    uses = Counter(writer for finding in findings for writer in finding.result["reference"])
    texts = defaultdict(list)
    for exhibit in exhibits:
        texts[exhibit.text.author].append(exhibit)
    rows: list[list[Cell]] = [
        [
            writer,
            listed(sorted({own.text.corpus for own in texts[writer]}) or [""]),
            len(texts[writer]),
            len({own.text.work for own in texts[writer]}),
            sum(own.words for own in texts[writer]),
            uses[writer],
        ]
        for writer in sorted(uses)
    ]
    columns = ["Writer", "Corpus", "Texts", "Works", "Words", "Used for questioned texts"]
    if set(uses.values()) == {len(findings)}:
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    unused = len(texts.keys() - {"", *uses, *(finding.author for finding in findings)})
    about = (
        f"Under H2, {counted(len(uses), 'reference writer')} stood for all who could have written the text. The "
        "ratio is only as good as their likeness to those people in language, period, genre and subject."
    )
    about += f" The run had {counted(unused, 'more writer')}, whom it did not use for this." if unused else ""
    blocks = [*terms(case.stated("population")), Paragraph(text=about)]
    return Section(
        title="Reference population", blocks=[*blocks, *printed("", columns, rows, "exhibits.csv")]
    )


def meaning(findings: Sequence[Finding]) -> Section:
    about = (
        "Prior odds are the odds on H1 that the rest of the evidence gives. Multiplied by the likelihood ratio, they "
        "become the odds with the style taken into account. The choice of prior odds is the court's: these are "
        "examples. Each is followed by the probability of H1 that it amounts to."
    )
    rows: list[list[Cell]] = [
        [own.label or own.name, times(own.ratio), *(_both(prior * own.ratio) for prior in PRIORS)]
        for own in findings
        if own.ratio
    ]
    columns = ["Text", "Ratio", *(f"Prior {_both(prior)}" for prior in PRIORS)]
    several = "Several texts' ratios must not be multiplied: they rest on the same known texts." * (
        len(rows) > 1
    )
    scale: list[list[Cell]] = [[f"under {STEPS[0]}", "next to no support for either"]]
    for low, high in zip_longest(STEPS, STEPS[1:]):
        scale.append([f"{low:,} to {high:,}" if high else f"{low:,} or more", strength(low)])
    note = (
        "After the example in ENFSI's Guideline for Evaluative Reporting in Forensic Science (2015). A ratio below 1 "
        "supports H2 as its inverse would H1. Weak support for one proposition is not support for the other."
    )
    blocks: list[Block] = [Paragraph(text=about)] if rows else []
    blocks += printed("Odds on H1 after the style is weighed", columns, rows, "ratios.csv", several)
    blocks.append(
        Table(title="The verbal scale", columns=["Ratio, or its inverse", "Words"], rows=scale, note=note)
    )
    return Section(title="What the ratio means", blocks=blocks)


def _both(value: float) -> str:
    return f"{odds(value)}\n({probability(value)})"


def validation(findings: Sequence[Finding], data: Data) -> Section:
    used = defaultdict(list)
    for finding in findings:
        used[finding.result["calibration_id"]].append(finding)
    tests = [(own, used[own["id"]]) for own in data["calibration"] if used[own["id"]]]
    title = "Validation on this case's texts"
    if not tests:
        told = "The known texts were too few to test the method on, which is why no ratio is given."
        return Section(title=title, blocks=[Paragraph(text=told, caution=True)])
    about = (
        "Passages of known authorship were held out and treated as questioned, against their own author and against "
        "others. The known writers took turns as the one tried, so the trials speak for the method on such texts, and "
        "not for the supposed author alone. They turn scores into ratios, and show how often a ratio misleads."
    )
    if any(test["halved_works"] for test, _ in tests):
        about += f" {HALVES}"
    rows: list[list[Cell]] = [
        [
            listed([finding.label or finding.name for finding in own], 5),
            *(test["words"], test["works"], len(test["same_author"]), len(test["different_author"])),
            *(test["wrongly_for"], test["wrongly_against"], test["cllr"]),
            f"{times(test['smallest_ratio'])} to {times(test['largest_ratio'])}",
        ]
        for test, own in tests
    ]
    columns = [
        "For",
        "Words",
        "Works",
        "Trials under H1",
        "Trials under H2",
        "Wrongly for H1",
        "Wrongly for H2",
    ]
    table = Table(
        title="",
        columns=[*columns, "Cllr", "Bounds"],
        rows=rows,
        formats={"Wrongly for H1": ".1%", "Wrongly for H2": ".1%", "Cllr": ".2f"},
        note="“Words” is the passages' length. A trial counts as wrong if it gave at least weak support to the false "
        "proposition. Cllr is 0 for perfect ratios and 1 for useless ones. No ratio is reported beyond the bounds. "
        "Passages of one work are alike, so the works, not the trials, say how large the test is. Where a writer has "
        "many works, they are held out in a few groups, and a group counts as one work.",
    )
    blocks: list[Block] = [Paragraph(text=about), table]
    for test, own in sorted(tests, key=lambda pair: -len(pair[1]))[:MOST_PLOTS]:
        rated = [finding for finding in own if finding.ratio]
        blocks += [_misleading(one, test) for one in rated if len(findings) <= MOST_TOLD_SINGLY]
        heading = f"Tippett plot for passages of {test['words']:,} words"
        mark = math.log10(rated[0].result["likelihood_ratio"]) if len(rated) == 1 else None
        heading += "" if mark is None else f", with the ratio of {rated[0].label or rated[0].name}"
        blocks.append(tippett_chart(heading, test["same_author"], test["different_author"], mark))
    return Section(title=title, blocks=blocks)


def _misleading(finding: Finding, test: Data) -> Paragraph:
    level = round(math.log10(finding.result["likelihood_ratio"]), 3)
    side, word = (1, "high") if level >= 0 else (-1, "low")
    own, others = (
        f"{sum(side * value >= side * level for value in test[key]):,} of {len(test[key]):,}"
        for key in ("same_author", "different_author")
    )
    return Paragraph(
        text=f"A ratio as {word} as that of {finding.label or finding.name} was given to {own} passages that were by "
        f"the author tried, and to {others} that were not."
    )
