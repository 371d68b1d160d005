"""What a run may tell of texts that are shared for analysis only: which words they have, but not in what order.

Order shows in quotations, in counts of n-grams, and in figures about passages: two passages that differ by a word
give that word away, whether they stand in one result or in two. So a run on such texts cannot choose its terms'
length or where texts are cut, and its result keeps neither quotations of them nor figures about their passages.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

from analysis.runs.redacting import Redaction
from stylolib.errors import Refusal
from stylolib.reports.schema import Paragraph, Report, Section
from stylolib.wording import listed

# A job type that is not named here is refused.
JOB_TYPES = frozenset(
    {"attribute", "verify", "rolling", "cluster", "contrast", "evaluate", "sweep", "vocabulary", "describe"}
    | {"feature-grid", "telling-bigrams", "learning-curve", "controls"}
)
# Their whole answer is about the passages of the questioned texts.
ABOUT_PASSAGES = frozenset({"rolling"})
# These can neither move a cut nor join words into a term. Any other option must keep its default.
FREE_OPTIONS = frozenset(
    # Which texts, and which labels.
    {"candidate", "classify_by", "colour_by", "group", "against", "only_text"}
    # Which single terms.
    | {"unit", "punctuation", "numbers", "contractions", "hyphens", "merge_pronouns", "sharp_s", "use_tags"}
    | {"mfw", "start_rank", "min_texts", "culling", "drop_pronouns", "word_list", "stop_list"}
    | {"names", "use_punctuation", "spelling", "regularised", "typing", "most_tagged"}
    | {"features", "rows", "combination", "top_bigrams", "top_rules", "skip_rules", "top_endings"}
    # What is done with the counts.
    | {"method", "methods", "verifier", "distance", "distances", "compare", "level", "count_questioned"}
    | {"smoothing", "axes", "pca_matrix", "kernel", "cost", "degree", "discount_topics", "neighbours"}
    | {"shrinkage", "likelihood", "penalty", "zeta", "threshold"}
    # How it is tested and shown.
    | {
        "closed_set",
        "seed",
        "protocol",
        "folds",
        "shuffles",
        "shared_statistics",
        "top",
        "pictures",
        "linkage",
        "strength",
    }
    | {"consensus_mfw", "consensus_culling"}
)
# A contrast drops what is left after a text's last segment, so each further size would tell which words come last.
SEGMENTS = (50, 250, 1000, 3000)
# An attribution's test on the known texts: its sections, and how its sentence of the answer begins.
TEST_SECTIONS = ("How the method did on the known texts", "The test on known texts, in detail")
TEST_SENTENCE = "With whole works held out"
SHARED = "Some of these texts are shared for analysis only"


def objection(kind: str, spec: Mapping[str, Any], *, questioned: bool) -> str:
    """Why this run could give such texts away, if it could. `questioned` says whether one of them is."""
    if kind not in JOB_TYPES:
        return "this job type could give away the order of their words"
    if kind in ABOUT_PASSAGES and questioned:
        return "this job type would tell of their single passages"
    defaults = _defaults(kind, str(spec.get("method", "")))
    free = FREE_OPTIONS | {"segment"} if spec.get("segment") in SEGMENTS else FREE_OPTIONS
    changed = [key for key in spec.keys() - free if (key, spec[key]) not in defaults.items()]
    return f"changing {listed(sorted(changed))} could give away the order of their words" if changed else ""


def require_harmless(kind: str, spec: Mapping[str, Any], *, questioned: bool) -> None:
    if why := objection(kind, spec, questioned=questioned):
        raise Refusal(f"{SHARED}, and {why}.")


def with_fixed_cuts(kind: str, spec: Mapping[str, Any], lengths: Sequence[int]) -> dict[str, Any]:
    """A contrast's own choice of segments follows the texts' `lengths`, which the user's texts could steer."""
    if kind != "contrast" or spec["segment"]:
        return dict(spec)
    suited = min(sorted(lengths)[len(lengths) // 10], sum(lengths) // 20)
    return {**spec, "segment": max(size for size in SEGMENTS if size <= max(suited, SEGMENTS[0]))}


def without_steered_test(report: Report) -> Report:
    """An attribution is tested on known passages as long as the questioned texts, which the user chooses.

    With passages of two words, the number of errors tells whether two words are neighbours. Only auto's test has
    cuts of its own.
    """
    answer, _, test = report.answer[-1].partition(TEST_SENTENCE)
    if report.data.get("method") == "auto" or "passages" not in test:
        return report
    why = (
        f"{SHARED}, and a test on passages as long as the questioned texts could give away the order of their "
        "words, so it is left out. Auto keeps its test, and “How well does a method work here?” tests any method."
    )
    note = Section(title=TEST_SECTIONS[0], blocks=[Paragraph(text=why, caution=True, holds="figures")])
    changes = {
        "answer": [*report.answer[:-1], *filter(None, [answer.strip()])],
        "sections": [*(section for section in report.sections if section.title not in TEST_SECTIONS), note],
        "data": report.data | {"validation": None},
    }
    return report.model_copy(update=changes)


def screened(report: Report, texts: Collection[int], objection: str) -> Report:
    """A run may be older than the sharing of its texts, so an objection to it is met here too."""
    if objection:
        reason = f"{SHARED}, and {objection}, so the tables, charts and data are left out."
        return Redaction(texts, keeps=["figures"], keeps_passages=False, reason=reason).answer_only(report)
    reason = f"{SHARED}, so quotations of them and figures about their single passages are left out."
    return Redaction(texts, keeps=["figures", "words"], keeps_passages=False, reason=reason).apply(report)


@cache
def _defaults(kind: str, method: str) -> dict[str, Any]:
    # The models import this module, and most commands need no job type.
    from stylolib.questions import specs

    try:
        return specs.flatten(specs.parse(kind, {"method": method} if method else {}))
    except Refusal:
        return {}
