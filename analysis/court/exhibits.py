"""A run's texts as exhibits: the files in which they came, and all that was done to them before they were counted."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils import timezone

from analysis.models import Run, RunText
from corpora.curating.cuts import BY_HAND, Omission, omissions
from corpora.models import Corpus, Version
from corpora.models.content import PART

QUESTIONED, KNOWN, REFERENCE = "Q", "K", "R"
_VERSION = {
    "digest": "digest",
    "cuts": "cuts",
    "header": "header",
    "words": "word_count",
    "home": "corpus",
    "upload": "upload",
    "own_digest": "upload__digest",
    "file": "upload__received_name",
    "file_digest": "upload__received_digest",
    "entered": "upload__batch__created",
    "notice": "upload__problem",
    "file_notice": "upload__container__problem",
    "present_text": "text",
    "former_text": "former_text",
}


class File(NamedTuple):
    """As it was handed in: a text, or the mailbox, sheet or ZIP that held it."""

    name: str
    digest: str
    entered: date


@dataclass
class Exhibit:
    """`part` names the text that a cut was made in, if the exhibit is pooled from several."""

    label: str
    text: RunText
    words: int
    digest: str = ""
    files: list[File] = field(default_factory=list)
    cuts: list[tuple[str, Omission]] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    # Why its files or cuts cannot be given.
    gap: str = ""

    @property
    def role(self) -> str:
        return self.label[0]


def exhibits_of(run: Run, supposed: Collection[str]) -> list[Exhibit]:
    """In the run's order. `supposed` are the authors whom the first proposition names."""
    texts = list(run.texts.all())
    rows = _versions(Q(run_texts__run=run))
    readable = set(
        Corpus.objects.for_project(run.project).filter(analyse_only=False).values_list("pk", flat=True)
    )
    parts = _parts(rows.values())
    history = _History([*rows.values(), *parts.values()], run)
    numbers: Counter[str] = Counter()
    exhibits = []
    for text in texts:
        row = rows[text.version_id]
        role = QUESTIONED if not text.author else KNOWN if text.author in supposed else REFERENCE
        numbers[role] += 1
        exhibit = Exhibit(f"{role}{numbers[role]}", text, row["words"])
        exhibits.append(exhibit)
        if text.purged:
            exhibit.gap = "purged"
        elif not (text.own or row["home"] in readable):
            exhibit.gap = "not open to this project"
        else:
            exhibit.digest = row["digest"]
            pooled = {name: parts.get((row["home"], name, own)) for name, own in _part_digests(row).items()}
            if pooled:
                exhibit.changes.append(f"Pooled from {len(pooled):,} texts: {', '.join(pooled)}.")
                exhibit.cuts += [("", cut) for cut in omissions(row["cuts"])]
            for name, source in (pooled or {"": row}).items():
                _describe(exhibit, name, source, history)
    return exhibits


def _describe(exhibit: Exhibit, part: str, row: dict[str, Any] | None, history: _History) -> None:
    if row is None or not row["file_digest"]:
        exhibit.gap = "file no longer kept"
    elif (
        file := File(row["file"], row["file_digest"], timezone.localdate(row["entered"]))
    ) not in exhibit.files:
        exhibit.files.append(file)
    if row is None:
        return
    exhibit.cuts += [(part, cut) for cut in omissions(row["cuts"])]
    if row["file_notice"] and (notice := f"Of {row['file']}: {row['file_notice']}") not in exhibit.changes:
        exhibit.changes.append(notice)
    changes = [*filter(None, [row["notice"]]), *history.changes(row)]
    if (stated := row["header"].get("author")) and stated != exhibit.text.author:
        taken = f"{exhibit.text.author}'s" if exhibit.text.author else "questioned"
        changes.append(f"The file gives its author as {stated}; it was treated as {taken}.")
    exhibit.changes += [f"{part}: {change}" if part else change for change in changes]


def _versions(which: Q) -> dict[int, dict[str, Any]]:
    rows = Version.objects.filter(which).values_list("pk", *_VERSION.values())
    return {pk: dict(zip(_VERSION, row, strict=True)) for pk, *row in rows}


def _part_digests(row: dict[str, Any]) -> dict[str, str]:
    return {key.removeprefix(PART): own for key, own in row["header"].items() if key.startswith(PART)}


def _parts(rows: Iterable[dict[str, Any]]) -> dict[tuple[int, str, str], dict[str, Any]]:
    """The versions that samples were pooled from, by corpus, name and digest."""
    samples = [row for row in rows if _part_digests(row)]
    digests = {digest for row in samples for digest in _part_digests(row).values()}
    which = Q(digest__in=digests, corpus__in={row["home"] for row in samples})
    names = Version.objects.filter(which).values_list("pk", "upload__name")
    found = _versions(which)
    return {(found[pk]["home"], name, found[pk]["digest"]): found[pk] for pk, name in names}


class _History:
    """The other versions of the same texts, which show what was put back and which files were replaced."""

    def __init__(self, rows: Collection[dict[str, Any]], run: Run) -> None:
        self.by_text = defaultdict(list)
        # Another project's drafts are its own affair.
        versions = Version.objects.filter(corpus__project=run.project)
        edited = versions.exclude(former_text=None).values("former_text")
        wanted = {row["present_text"] or row["former_text"] for row in rows}
        for row in _versions(Q(former_text__in=edited) | Q(text__in=edited)).values():
            if (text := row["present_text"] or row["former_text"]) in wanted:
                self.by_text[text].append(row)

    def changes(self, row: dict[str, Any]) -> Iterator[str]:
        others = self.by_text.get(row["present_text"] or row["former_text"], [])
        made = Counter(cut.reason for cut in omissions(row["cuts"]))
        restored: Counter[str] = Counter()
        for other in others:
            if other["upload"] == row["upload"]:
                restored |= Counter(cut.reason for cut in omissions(other["cuts"])) - made
        for reason, count in restored.items():
            if reason != BY_HAND:
                yield f"Put back by hand, {count:,} of the cuts for the reason “{reason}”."
        for digest in dict.fromkeys(other["own_digest"] for other in others):
            if digest and digest != row["own_digest"]:
                yield f"Another file was uploaded for this text, and this run did not read it: SHA-256 {digest}."
