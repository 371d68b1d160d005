"""Reading files, folders and archives as an upload to the site would."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from stylolib.errors import Refusal
from stylolib.public.corpus import Corpus
from stylolib.public.inputs import LONGEST_PATH, BadInput, document_of, given_language
from stylolib.reading import intake
from stylolib.reading.batches import Entry, Problem, folder_entries, is_sheet
from stylolib.reading.messages import splitting
from stylolib.reading.messages.columns import Choices
from stylolib.reading.metadata.labels import Sheet
from stylolib.wording import counted, listed

MOST_CAUSES_SHOWN = 5


def read(path: str | PathLike[str], *, language: str = "", questioned: bool = False) -> Corpus:
    """The texts of a folder, a ZIP archive or a file, cleaned and labelled as on the site, in order of name.

    Parameters
    ----------
    path : str or Path
        Files are labelled by a metadata sheet among them, by their names (Author_Title.txt) or by their headers.
    language : str, default=""
        A code such as "en", for all the texts. By default it is as stated, or else detected.
    questioned : bool, default=False
        Whether to take all the texts as questioned, whatever their names say.
    """
    root, language = path_of(path), given_language(language)
    files, skipped = _files(folder_entries(root))
    notices: list[str] = []
    sheet = _read_first(files, skipped, notices, {})
    documents = []
    for name in sorted(files):
        try:
            with intake.refusing_surprises():
                text = intake.imported(name, files.pop(name), sheet, language)
                document = document_of(name, text)
            notices += (f"{name}: {notice}" for notice in text.reading.notices)
        except Refusal as refusal:
            skipped[name] = str(refusal)
        else:
            author = None if questioned else document.author
            documents.append(replace(document, author=author, corpus=root.resolve().name))
    report_skipped(root, skipped, any_read=bool(documents))
    if notices:
        shown = "\n".join(notices[:MOST_CAUSES_SHOWN])
        warnings.warn(f"{counted(len(notices), 'notice')} on the files in {root}.\n{shown}", stacklevel=2)
    if unmatched := sheet.unmatched([*(document.name for document in documents), *skipped]):
        warnings.warn(f"The sheet lists files that are not in {root}: {listed(unmatched)}.", stacklevel=2)
    return Corpus(documents, skipped)


def path_of(path: str | PathLike[str]) -> Path:
    if not str(path).strip() or len(str(path)) > LONGEST_PATH or "\n" in str(path):
        raise BadInput("A single string is taken for a path, and this is none: put a text in brackets.")
    return Path(path).expanduser()


def report_skipped(source: object, skipped: Mapping[str, str], *, any_read: bool) -> None:
    for name, cause in skipped.items():
        # Going on without the labels that the user meant would give a wrong answer.
        if is_sheet(name) and intake.is_main_sheet(name):
            raise Refusal(f"{name} in {source}: {cause}")
    causes = "".join(f"\n{name}: {cause}" for name, cause in list(skipped.items())[:MOST_CAUSES_SHOWN])
    if not any_read:
        raise Refusal(f"{source} holds no text that can be read.{causes}")
    if skipped:
        warnings.warn(f"Skipped {counted(len(skipped), 'file')} in {source}.{causes}", stacklevel=3)


def paper_folders(root: Path, subfolders: Sequence[str]) -> list[Path]:
    """Those of a replication's corpora that are there. The folder may be one of them itself."""
    folders = [root / name for name in subfolders if (root / name).is_dir()] or [root]
    if subfolders and folders[0].resolve().name not in subfolders:
        raise Refusal(
            f"{root} holds none of the paper's corpora: expected folders named {', '.join(subfolders)}."
        )
    return folders


def _files(entries: Iterable[Entry | Problem]) -> tuple[dict[str, bytes], dict[str, str]]:
    files: dict[str, bytes] = {}
    skipped = {}
    for entry in entries:
        name = intake.text_name(entry.name)
        if isinstance(entry, Problem):
            skipped[name] = entry.cause
        elif files.setdefault(name, entry.data) != entry.data:
            skipped[name] = intake.SAME_NAME
    return files, skipped


def _read_first(
    files: dict[str, bytes], skipped: dict[str, str], notices: list[str], choices: Choices
) -> Sheet:
    """Take the sheets out of `files`, and put each message in the place of the file that held it."""
    rows, found = [], {}
    for name in sorted(sorted(filter(is_sheet, files)), key=intake.is_main_sheet):
        data = files.pop(name)
        try:
            with intake.refusing_surprises():
                if messages := splitting.read_messages(name, data, files, choices):
                    found[name] = messages
                    notices += (f"{name}: {notice}" for notice in messages.notices)
                    continue
                sheet = intake.imported_sheet(name, data)
            rows += sheet.rows
            notices += (f"{name}: {notice}" for notice in sheet.notices)
        except Refusal as refusal:
            skipped[name] = str(refusal)
    files |= {intake.text_name(name): record for _, name, record in splitting.records(found)}
    return Sheet(rows)
