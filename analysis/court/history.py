"""Every other run of a project, and what each has to do with a run's texts.

No run is left out, since a copy can be disguised. Those that seem to be about other texts are only listed more briefly.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from django.db.models import Q

from analysis.court.ratios import times
from analysis.court.records import RunRecord
from analysis.models import PastRun, Run, RunText
from corpora.binary_rows import raw_rows
from corpora.models import Annotation, Corpus, Version
from projects.models import Job

ANSWERS_BY_TEXT = ("attribute", "verify")
LONGEST_VALUE = 80
# Of the fingerprints' hashes, two texts that share this many, or this share of the shorter one's, are copies.
COPIED_HASHES, COPIED_SHARE = 8, 0.2
VERSIONS_A_QUERY = 2000


class Read(NamedTuple):
    version: int
    name: str
    is_questioned: bool


@dataclass(frozen=True)
class OtherRun:
    """`same` and `altered` map what it read to the positions of the reported run's texts."""

    number: int | None
    record: RunRecord
    same: dict[Read, int]
    altered: dict[Read, int]
    # Whether its questioned texts can no longer all be compared.
    is_uncertain: bool

    @property
    def is_related(self) -> bool:
        return bool(self.same or self.altered or self.is_uncertain)


def reads_of(run: Run) -> list[Read]:
    return [
        Read(pk, name, not author) for pk, name, author in run.texts.values_list("version", "name", "author")
    ]


def record_of(run: Run) -> RunRecord:
    authors = list(run.texts.exclude(author="").values_list("author", flat=True))
    record = RunRecord(
        name=run.name,
        kind=run.kind,
        spec={key: abridged(value) for key, value in run.spec.items()},
        asked=run.created,
        by=run.asked_by,
        state=run.job.state,
        known_texts=len(authors),
        known_authors=len(set(authors)),
        questioned=list(run.texts.filter(author="").values_list("name", flat=True)),
    )
    if run.job.state == Job.State.DONE:
        record.answer = run.headline
        results = run.report.data.get("results", []) if run.kind in ANSWERS_BY_TEXT else []
        for result in results:
            author = result.get("candidate") or result["author"]
            record.outcomes.setdefault(result["file"], {})[author] = _outcome(result)
    return record


def lasting_record(run: Run) -> RunRecord:
    """For when the run is out of a purge's reach."""
    record = record_of(run)
    if record.answer and run.report.holds != "figures":
        record.answer = ""
    return record


def abridged(value: object) -> object:
    return f"{value[:LONGEST_VALUE]}…" if isinstance(value, str) and len(value) > LONGEST_VALUE else value


def _outcome(result: dict) -> str:
    if "candidate" not in result:
        return f"{result.get('verdict', 'attributed').replace('-', ' ')}, closest to {result['author']}"
    ratio = result["likelihood_ratio"]
    return f"{'no ratio' if ratio is None else f'a ratio of {times(ratio)}'} for {result['candidate']}"


def other_runs(run: Run) -> list[OtherRun]:
    """In the order in which they were asked."""
    retries = Counter(run.project.activities.filter(did="retried").values_list("path", flat=True))
    found: list[tuple[int | None, RunRecord, list[Read]]] = []
    for other in run.project.runs.listed().exclude(pk=run.pk).iterator():
        record = record_of(other)
        if again := retries[other.get_absolute_url()]:
            record.state += f", after {again} stopped attempt{'s' * (again > 1)}"
        found.append((other.pk, record, reads_of(other)))
    for past in PastRun.objects.filter(project=run.project):
        found.append((None, RunRecord.model_validate(past.record), [Read(*own) for own in past.texts]))

    own = reads_of(run)
    versions = {read.version for _, _, reads in found for read in reads} | {read.version for read in own}
    digests = _digests(run, versions)
    # A text that is both known and questioned counts as questioned.
    ranked = sorted(enumerate(own), key=lambda pair: pair[1].is_questioned)
    positions = {digests.get(read.version, read.version): position for position, read in ranked}
    questioned = {read.version: n for n, read in ranked if read.is_questioned and read.version in digests}
    copies = _copies(questioned, digests.keys())

    others = []
    for number, record, reads in sorted(found, key=lambda row: row[1].asked):
        same = {
            read: positions[key]
            for read in reads
            if (key := digests.get(read.version, read.version)) in positions
        }
        altered = {
            read: copies[read.version] for read in reads if read.version in copies and read not in same
        }
        unknown = (read.is_questioned and read.version not in digests and read not in same for read in reads)
        others.append(OtherRun(number, record, same, altered, is_uncertain=not reads or any(unknown)))
    return others


def _digests(run: Run, versions: Collection[int]) -> dict[int, str]:
    """Of those that the project may read. Comparing any other with a guess would tell of its words' order."""
    readable = Corpus.objects.for_project(run.project).filter(Q(project=run.project) | Q(analyse_only=False))
    kept = RunText.objects.filter(run__project=run.project, own=True).values("version")
    found = Version.objects.filter(Q(corpus__in=readable) | Q(pk__in=kept)).exclude(digest="")
    return {pk: digest for pk, digest in found.values_list("pk", "digest").iterator() if pk in versions}


def _copies(questioned: dict[int, int], versions: Collection[int]) -> dict[int, int]:
    """The versions that come of a questioned text's file, or share passages with it, and that text's position."""
    files = dict(
        Version.objects.filter(pk__in=questioned).exclude(upload=None).values_list("upload__digest", "pk")
    )
    siblings = Version.objects.filter(upload__digest__in=files).values_list("pk", "upload__digest")
    copies = {pk: questioned[files[digest]] for pk, digest in siblings if pk in versions}
    holders, sizes = defaultdict(list), {}
    for version, hashes in _fingerprints(list(questioned)):
        sizes[version] = len(hashes)
        for one in hashes.tolist():
            holders[one].append(version)
    wanted = np.sort(np.array([0, *holders], dtype=np.uint64))
    for version, hashes in _fingerprints([pk for pk in versions if pk not in questioned]):
        common = hashes[wanted.take(np.searchsorted(wanted, hashes), mode="clip") == hashes]
        for holder, shared in Counter(own for one in common.tolist() for own in holders[one]).most_common(1):
            if shared >= min(COPIED_HASHES, COPIED_SHARE * min(len(hashes), sizes[holder])):
                copies[version] = questioned[holder]
    return copies


def _fingerprints(versions: Sequence[int]) -> Iterator[tuple[int, np.ndarray]]:
    waiting = iter(versions)
    while some := list(islice(waiting, VERSIONS_A_QUERY)):
        layers = Annotation.objects.filter(version__in=some, layer=Annotation.Layer.WORDS)
        for version, data in raw_rows(layers.values_list("version", "fingerprint")):
            yield version, np.frombuffer(data, "<u8")
