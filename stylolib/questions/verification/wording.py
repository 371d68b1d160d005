"""A verification's answer, in words."""

from collections import Counter
from collections.abc import Mapping, Sequence

from stylolib.questions.verification.findings import NEGLIGIBLE, Finding
from stylolib.questions.verification.inquiry import Inquiry
from stylolib.text.documents import Document, authors_of
from stylolib.wording import counted, listed

MOST_TOLD_SINGLY = 3
CLAIMANT = "the supposed author"


def in_words(findings: Mapping[Document, Sequence[Finding]]) -> list[str]:
    """Each text's findings come best first."""
    doubts = list(dict.fromkeys(own[0].doubt for own in findings.values() if own[0].doubt))
    rated = [own for own in findings.values() if own[0].log_ratio is not None]
    if len(doubts) > MOST_TOLD_SINGLY:
        doubts = ["The table of findings gives the reason for each."]
    if doubts and (rated or len(findings) > MOST_TOLD_SINGLY):
        unrated = [text.title for text, own in findings.items() if own[0].log_ratio is None]
        doubts[0] = f"No ratio is given for {listed(unrated)}. {doubts[0]}"
    if len(rated) <= MOST_TOLD_SINGLY:
        return [*map(_sentence, rated), *doubts]
    is_batch = len({own[0].candidate for own in rated if len(own) == 1}) > 1
    ranked = sorted(rated, key=lambda own: own[0].rank, reverse=True)
    tally = Counter(_outcome(own, is_batch) for own in ranked)
    parts = [
        f"{number:,} {'gives' if number == 1 else 'give'} {outcome}" for outcome, number in tally.items()
    ]
    if len(parts) > 8:
        supported = sum(own[0].supports for own in rated)
        parts = [f"{supported:,} give support for a known author, whom the table names"]
    return [f"Of {counted(len(findings), 'questioned text')}, {listed(parts)}.", *doubts]


def caveat(inquiry: Inquiry) -> str:
    sentences = ["This weighs the style alone, against writers like the other known authors."]
    if any(each.calibration.halved_works for each in inquiry.validations):
        sentences.append(
            "Few of them have two works, so the ratios rest on halves of single works and on an allowance for how "
            "much those flatter: further works would make them surer."
        )
    used = set(authors_of(list(inquiry.used)))
    if used and (unused := [author for author in authors_of(inquiry.study.documents) if author not in used]):
        sentences.append(
            f"Left out, as too little known, in another language or less near in kind: {listed(unused)}."
        )
    return " ".join(sentences)


def times(log_ratio: float) -> str:
    """Two figures are as many as a ratio can bear."""
    value = float(f"{10 ** abs(log_ratio):.2g}")
    return f"{value:,.0f}" if value >= 3 else f"{value:g}"


def _outcome(own: Sequence[Finding], is_batch: bool = False) -> str:
    supported = sorted(finding.candidate for finding in own if finding.supports)
    if len(supported) > 1:
        return f"support for each of {listed(supported)}"
    if is_batch and len(own) == 1:
        return str(own[0].support_for(CLAIMANT))
    return str(own[0].support) if supported or len(own) == 1 else "no support for any known author"


def _sentence(own: Sequence[Finding]) -> str:
    best = own[0]
    opening = f"The style of “{best.text.title}” gives {_outcome(own)}"
    supported = [f"{n.candidate} (ratio {times(n.log_ratio or 0)})" for n in own if n.supports]
    if len(supported) > 1:
        return (
            f"The style of “{best.text.title}” gives support for {listed(supported)}. Each is weighed against "
            "writers at large: to choose between them, run an attribution."
        )
    if best.log_ratio is None or abs(best.log_ratio) < NEGLIGIBLE or (len(own) > 1 and not best.supports):
        return f"{opening}." if len(own) > 1 else f"{opening} on whether {best.candidate} wrote it."
    writers = [best.candidate, "another writer like those in this corpus"]
    likelier, other = writers if best.supports else reversed(writers)
    limit = best.caution or ("That is about the most that these known texts can support." * best.bounded)
    return (
        f"{opening}: it is about {times(best.log_ratio)} times as probable if {likelier} wrote it "
        f"as if {other} did. {limit}"
    ).strip()
