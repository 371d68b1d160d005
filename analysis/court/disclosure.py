"""The section that lists every other run."""

from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from analysis.court.exhibits import KNOWN, QUESTIONED, Exhibit
from analysis.court.history import OtherRun, abridged, other_runs
from analysis.court.items import attachment
from analysis.models import Run
from analysis.runs.settings import settings_of
from stylolib.questions.registry import EXPERIMENTS
from stylolib.reports.schema import Block, Cell, Paragraph, Section, Table
from stylolib.wording import counted, listed

MOST_OUTCOMES = 6
# The layout would cut a longer table short.
ROWS_A_TABLE = 1000


def disclosure(run: Run, exhibits: Sequence[Exhibit]) -> tuple[str, Section, dict[str, str]]:
    """A sentence for the first page, the section, and the file to attach."""
    others = other_runs(run)
    related = [other for other in others if other.is_related]
    later = sum(other.record.asked > run.created for other in related)
    summary = (
        f"The project has {counted(len(related), 'other run')} that read these texts or copies of them, or may have: "
        f"{len(related) - later:,} from before this one and {later:,} from after it."
        if related
        else "The project has no other run on these texts."
    )
    scope = (
        f"This covers every run up to {_when(timezone.now())}, whether it finished, failed, was cancelled or has been "
        "deleted. Copies are recognised by their files and by shared passages, under any name. Work that was done in "
        "another project or program leaves no trace here."
    )
    rows = [_row(run, other, exhibits) for other in related]
    blocks: list[Block] = [Paragraph(text=f"{summary} {scope}")]
    blocks += [
        Table(
            title="",
            columns=["Run", "Question and settings", "What it read", "Outcome"],
            rows=rows[at : at + ROWS_A_TABLE],
        )
        for at in range(0, len(rows), ROWS_A_TABLE)
    ]
    if rest := [other for other in others if not other.is_related]:
        told = "; ".join(
            f"{_number(own)} ({own.record.kind}, {timezone.localdate(own.record.asked)})" for own in rest
        )
        blocks.append(Paragraph(text=f"The project's remaining runs read other texts: {told}."))
    outcomes = [
        [_number(other), _when(other.record.asked), *pair]
        for other in related
        for pair in _outcomes(other, exhibits).items()
    ]
    file = attachment(
        "runs.csv", "The other runs' outcomes", [["Run", "Asked", "Text", "Outcome"], *outcomes]
    )
    return summary, Section(title="Every run on these texts", blocks=blocks), file


def _number(other: OtherRun) -> str:
    return f"run {other.number}" if other.number else "a former run"


def _when(time: Any) -> str:
    return f"{timezone.localtime(time):%Y-%m-%d %H:%M %Z}"


def _row(run: Run, other: OtherRun, exhibits: Sequence[Exhibit]) -> list[Cell]:
    record = other.record
    about = [_number(other).capitalize(), _when(record.asked) if record.kind else "", record.by, record.fate]
    heading = "\n".join(filter(None, about))
    if not record.kind:
        return [heading, f"“{record.name}”", "Not recorded", "Not recorded"]
    experiment = EXPERIMENTS.get(record.kind)
    question = experiment.question if experiment else record.kind
    asked = [
        question,
        *([] if record.name.startswith(question) else [f"“{record.name}”"]),
        _settings(run, other),
    ]
    return [heading, "\n".join(filter(None, asked)), _read(other, exhibits), _outcome(other, exhibits)]


def _settings(run: Run, other: OtherRun) -> str:
    if other.record.kind != run.kind:
        return f"Method: {method}" if (method := other.record.spec.get("method")) else ""
    unlike = {key: own for key, own in other.record.spec.items() if own != abridged(run.spec.get(key, own))}
    _, *told = (f"{name}: {value}" for name, value in settings_of(Run(kind=run.kind, spec=unlike)).items())
    return "\n".join(told) or "The same settings"


def _read(other: OtherRun, exhibits: Sequence[Exhibit]) -> str:
    record = other.record
    same = [(read, exhibits[position]) for read, position in other.same.items()]
    questioned = [
        own.label + " as a known text" * (not read.is_questioned)
        for read, own in same
        if own.role == QUESTIONED
    ]
    questioned += [
        f"another version of {exhibits[position].label} ({read.name})"
        for read, position in other.altered.items()
    ]
    lines = [listed(questioned, MOST_OUTCOMES * 2)] if questioned else []
    if other.is_uncertain and record.questioned:
        lines.append(f"Questioned, and not all open to comparison: {listed(record.questioned)}")
    shared = sum(own.role != QUESTIONED and not read.is_questioned for read, own in same)
    known = f"{counted(record.known_texts, 'known text')} by {counted(record.known_authors, 'author')}"
    return "\n".join([*lines, f"{known}, with {shared:,} of this run's" if shared else known])


def _outcomes(other: OtherRun, exhibits: Sequence[Exhibit]) -> dict[str, str]:
    """For each of these texts that it asked about: its best author, and the supposed ones."""
    supposed = {exhibit.text.author for exhibit in exhibits if exhibit.role == KNOWN}
    labels = {
        read.name: exhibits[position].label + f" (as {read.name})" * (read in other.altered)
        for read, position in (other.same | other.altered).items()
        if read.is_questioned
    }
    return {
        labels.get(name, name): "; ".join(
            own for n, (author, own) in enumerate(found.items()) if not n or author in supposed
        )
        for name, found in other.record.outcomes.items()
        if name in labels or other.is_uncertain
    }


def _outcome(other: OtherRun, exhibits: Sequence[Exhibit]) -> str:
    record, told = other.record, _outcomes(other, exhibits)
    if not record.state.startswith("done"):
        return record.state.capitalize()
    if len(told) > MOST_OUTCOMES:
        found = f"{record.answer} See runs.csv for each text."
    elif told:
        found = "\n".join(f"{label}: {outcome}" for label, outcome in told.items())
    else:
        found = record.answer or "Finished; its answer is not kept, since it could quote a text"
    return found + record.state.removeprefix("done")
