"""The sections on the exhibits. Long lists are cut short in print, and are whole in files inside the PDF."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from analysis.court.case import Case
from analysis.court.exhibits import KNOWN, QUESTIONED, REFERENCE, Exhibit, File
from analysis.models import Run
from analysis.runs.changes import changes
from stylolib.reports.exports.spreadsheets import csv_bytes
from stylolib.reports.schema import Block, Cell, Paragraph, Section, Table
from stylolib.wording import counted

MOST_PRINTED, LONGEST_PRINTED, LONGEST_ATTACHED = 300, 240, 20_000
ROLES = {QUESTIONED: "questioned", KNOWN: "known", REFERENCE: "reference"}
ON_IMPORT = (
    "Each file's SHA-256 is taken before its text is read. Reading gives every text one typography: one "
    "spelling for each character, and one form of line end, space, quotation mark, apostrophe, dash and ellipsis. "
    "Wrapped lines may be joined, and markup, marks of emphasis and invisible characters are dropped. Whatever "
    "else is left out is a cut, made by a rule or by hand."
)


def terms(rows: Sequence[tuple[str, str]]) -> list[Block]:
    return [Table(title="", columns=["", ""], rows=[list(row) for row in rows])] if rows else []


def printed(
    title: str, columns: list[str], rows: list[list[Cell]], attached: str, note: str = ""
) -> list[Block]:
    if len(rows) > MOST_PRINTED:
        note += f" The first {MOST_PRINTED} of {len(rows):,} rows: {attached}, inside this PDF, has them all."
    return [Table(title=title, columns=columns, rows=rows[:MOST_PRINTED], note=note.strip())] if rows else []


class Items:
    def __init__(self, exhibits: Sequence[Exhibit]) -> None:
        self.exhibits = sorted(exhibits, key=lambda exhibit: list(ROLES).index(exhibit.role))
        # A file that was handed in twice is one item.
        self.files: dict[tuple[str, ...], tuple[str, File]] = {}
        for file in (file for exhibit in self.exhibits for file in exhibit.files):
            self.files.setdefault(file[:2], (f"F{len(self.files) + 1}", file))

    def received(self, case: Case) -> Section:
        sizes = Counter(exhibit.role for exhibit in self.exhibits)
        about = (
            f"The run read {counted(sizes[QUESTIONED], 'questioned text')} (Q), {counted(sizes[KNOWN], 'known text')} "
            f"by the supposed author (K) and {counted(sizes[REFERENCE], 'text')} by other writers (R). They came in "
            f"{counted(len(self.files), 'file')} (F). A SHA-256 is a file's fingerprint: any change to the file gives "
            "another. The appendix lists the known and other texts, and the files that hold only those."
        )
        questioned = self._having(QUESTIONED)
        blocks = [
            Paragraph(text=about),
            *terms(case.stated("custody")),
            *self._texts("Questioned texts", questioned),
        ]
        return Section(title="Items received and examined", blocks=[*blocks, *self._files(questioned, [])])

    def other_texts(self) -> Section:
        questioned, known, others = map(self._having, ROLES)
        blocks = [
            *self._texts("Known texts of the supposed author", known),
            *self._files(known, questioned),
            *self._texts("Texts of other writers", others),
            *self._files(others, [*questioned, *known]),
        ]
        return Section(title="Known and reference texts", blocks=blocks)

    def preparation(self, run: Run) -> Section:
        kinds: dict[str, Counter[str]] = defaultdict(Counter)
        for exhibit in self.exhibits:
            for _, cut in exhibit.cuts:
                kinds[cut.reason].update({exhibit.role: 1, "characters": len(cut.text)})
        summary: list[list[Cell]] = [
            [reason, *(own[key] for key in (*ROLES, "characters"))] for reason, own in kinds.items()
        ]
        columns = ["Reason", "In questioned texts", "In known texts", "In other texts", "Characters in all"]
        blocks = [
            Paragraph(text=ON_IMPORT + ("" if kinds else " No cut is recorded in any text.")),
            *printed("Cuts", columns, summary, "cuts.csv"),
            *self._cuts("Every cut in the questioned texts", QUESTIONED),
            *self._changes("Other changes to the questioned texts, and notes on them", QUESTIONED),
        ]
        if since := changes(run):
            told = f"The result is for the texts as they were when the run was asked. Since then: {' '.join(since)}"
            blocks.append(Paragraph(text=told, caution=True))
        return Section(title="Cuts and changes", blocks=blocks)

    def other_preparation(self) -> Section:
        blocks = [
            *self._cuts("Every cut in the known texts", KNOWN),
            *self._changes("Other changes to the known texts, and notes on them", KNOWN),
            *self._changes("Changes to the other writers' texts, and notes on them", REFERENCE),
        ]
        if any(exhibit.cuts for exhibit in self._having(REFERENCE)):
            told = "The cuts in other writers' texts are listed in cuts.csv, inside this PDF, without their words."
            blocks.append(Paragraph(text=told))
        return Section(title="Cuts and changes in the known and reference texts", blocks=blocks)

    def attachments(self) -> list[dict[str, str]]:
        texts: list[list[Any]] = [
            [
                own.label,
                own.text.name,
                own.text.author,
                own.text.work,
                own.words,
                own.digest,
                *file,
                "\n".join(own.changes),
            ]
            for own in self.exhibits
            for file in [file[:2] for file in own.files] + [(own.gap, "")] * bool(own.gap)
        ]
        heading = ["Exhibit", "Text", "Author", "Work", "Words", "SHA-256 of the text as analysed", "File"]
        cuts = [
            # Reference writers are no party to the case, and what is cut is often their address.
            [
                own.label,
                part,
                cut.at,
                cut.reason,
                len(cut.text),
                cut.text[:LONGEST_ATTACHED] * (own.role != REFERENCE),
            ]
            for own in self.exhibits
            for part, cut in own.cuts
        ]
        return [
            attachment(
                "exhibits.csv",
                "Every text",
                [[*heading, "SHA-256 of the file as received", "Changes"], *texts],
            ),
            attachment(
                "cuts.csv", "Every cut", [["Exhibit", "Part", "At", "Reason", "Characters", "Text"], *cuts]
            ),
        ]

    def _having(self, role: str) -> list[Exhibit]:
        return [exhibit for exhibit in self.exhibits if exhibit.role == role]

    def _texts(self, title: str, exhibits: Sequence[Exhibit]) -> list[Block]:
        rows: list[list[Cell]] = [
            [
                own.label,
                own.text.name,
                own.text.author,
                own.text.fields.get("date", ""),
                own.words,
                ", ".join([*(self.files[file[:2]][0] for file in own.files), *filter(None, [own.gap])]),
            ]
            for own in exhibits
        ]
        columns = ["Exhibit", "Text", "Author", "Date", "Words", "From"]
        shown = [n for n in range(len(columns)) if any(row[n] != "" for row in rows)]
        return printed(
            title, [columns[n] for n in shown], [[row[n] for n in shown] for row in rows], "exhibits.csv"
        )

    def _files(self, exhibits: Sequence[Exhibit], listed_before: Sequence[Exhibit]) -> list[Block]:
        before = {file[:2] for exhibit in listed_before for file in exhibit.files}
        keys = dict.fromkeys(
            file[:2] for exhibit in exhibits for file in exhibit.files if file[:2] not in before
        )
        rows: list[list[Cell]] = [
            [label, file.name, file.digest, str(file.entered).replace("-", "\u2011")]
            for label, file in map(self.files.__getitem__, keys)
        ]
        return printed(
            "Their files, as received", ["File", "Name", "SHA-256", "Uploaded"], rows, "exhibits.csv"
        )

    def _cuts(self, title: str, role: str) -> list[Block]:
        rows: list[list[Cell]] = [
            [f"{own.label} {part}".strip(), cut.at, cut.reason, len(cut.text), _excerpt(cut.text)]
            for own in self._having(role)
            for part, cut in own.cuts
        ]
        note = "“At” counts the characters of the analysed text before the cut. Long cuts are abridged; see cuts.csv."
        return printed(
            title, ["Exhibit", "At", "Reason", "Characters", "What was cut"], rows, "cuts.csv", note
        )

    def _changes(self, title: str, role: str) -> list[Block]:
        labels = defaultdict(list)
        for exhibit in self._having(role):
            for change in exhibit.changes:
                labels[change].append(exhibit.label)
        rows: list[list[Cell]] = [
            [shorten(", ".join(own), LONGEST_PRINTED), _excerpt(change)] for change, own in labels.items()
        ]
        return printed(title, ["Exhibits", "Change"], rows, "exhibits.csv")


def attachment(name: str, about: str, rows: list[list[Any]]) -> dict[str, str]:
    return {"name": name, "about": about, "text": csv_bytes(rows).decode()}


def _excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= LONGEST_PRINTED else f"{line[: LONGEST_PRINTED - 65]} […] {line[-60:]}"
