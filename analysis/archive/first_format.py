"""What release 0.2.0 did not store, told from its headings and file names.

This serves archives of format 1, and the migration of that release's reports.
"""

import json
from typing import Any

from analysis.archive.manifest import Manifest

ONLY_FIGURES = (
    *("attribute", "verify", "rolling", "cluster", "evaluate", "sweep", "describe", "savoy", "bronte"),
    *("feature-grid", "telling-bigrams", "learning-curve", "controls"),
)
WORDS_IN_ANSWER = ("contrast", "vocabulary")
DATA = {
    "cluster": dict.fromkeys(("terms", "frequencies", "pca"), "words"),
    "describe": dict.fromkeys(("statistics", "most_frequent"), "words"),
    "contrast": dict.fromkeys(("groups", "segment", "validation"), "figures"),
}
QUOTING_COLUMNS = {"Word or pair", "First example", "Sentence"}
FIRST_COLUMNS = {
    **dict.fromkeys(("Term", "Over-used", "Feature", "Measure"), "words"),
    **dict.fromkeys(("Text", "Rank", "Block", "Author", "Words", "Method", "Features"), "figures"),
    **dict.fromkeys(("Block size", "Groups", "Bigram"), "figures"),
}
WORDS_BY_TITLE = (
    "The lexical table",
    "Table 2: the ten most frequent English lemmas",
    "Loadings: the terms behind the two axes",
    "The strongest markers",
)


def marked(result: str, kind: str) -> str:
    report = json.loads(result)
    if "holds" in report or kind not in ONLY_FIGURES + WORDS_IN_ANSWER:
        return result
    report |= {"holds": "words" if kind in WORDS_IN_ANSWER else "figures", "data_holds": DATA.get(kind, {})}
    for block in (block for section in report["sections"] for block in section["blocks"]):
        if block["kind"] in ("table", "chart"):
            block["holds"] = _holds(block)
    return json.dumps(report, ensure_ascii=False, separators=(",", ":"))


def was_purged(result: str, error: str) -> bool:
    """Format 1 gives a purged text and one that stayed behind alike as without content. Only the run differs."""
    if not result:
        return "purged" in error
    return all(section["title"] == "The figures that remain" for section in json.loads(result)["sections"])


def mark_frequency_tables(contents: Manifest) -> None:
    texts = [text for corpus in contents.corpora for text in corpus.texts]
    named = [(text.name, place) for text in texts for place in (text.version, *text.earlier_versions)]
    named += [(text.name, text.version) for run in contents.runs for text in run.texts]
    for name, place in named:
        contents.versions[place].is_running_text = not name.endswith(".frequencies")


def _holds(block: dict[str, Any]) -> str:
    if block["title"] in WORDS_BY_TITLE:
        return "words"
    if block["kind"] == "chart":
        return "figures"
    holds = FIRST_COLUMNS.get(block["columns"][0], "anything")
    # The other headings of a list of words can be authors' names.
    return "quotations" if holds != "words" and QUOTING_COLUMNS.intersection(block["columns"]) else holds
