"""Reading files, folders and archives as an upload to the site would."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from statistics import mode

from stylolib.errors import Refusal
from stylolib.public.corpus import Corpus
from stylolib.public.inputs import LONGEST_PATH, BadInput, document_of, given_language
from stylolib.reading import intake
from stylolib.reading.batches import folder_entries, is_sheet
from stylolib.reading.gathering import gather
from stylolib.reading.messages.columns import Choices, checked_choices
from stylolib.reading.messages.tables import NO_AUTHOR
from stylolib.text.documents import Document
from stylolib.wording import counted, listed

MOST_CAUSES_SHOWN = 5


def read(
    path: str | PathLike[str],
    *,
    language: str = "",
    questioned: bool = False,
    columns: Mapping[str, str] | None = None,
) -> Corpus:
    """The texts of a folder, a ZIP archive or a file, cleaned and labelled as on the site, in order of name.

    Parameters
    ----------
    path : str or Path
        Files are labelled by a metadata sheet among them, by their names (Author_Title.txt) or by their headers.
    language : str, default=""
        A code such as "en", for all the texts. By default it is as stated, or else detected.
    questioned : bool, default=False
        Whether to take all the texts as questioned, whatever their names say.
    columns : dict, default=None
        For a sheet of messages, the heading of the column for each role, such as {"author": "From"}.
    """
    return read_beside([], path, language, questioned, checked_choices(columns or {}))


def read_beside(
    known: Sequence[Document], path: str | PathLike[str], language: str, questioned: bool, choices: Choices
) -> Corpus:
    """A few short messages do not show their language, and are taken to be in that of the known texts."""
    root, language = path_of(path), given_language(language)
    likely = mode(text.language for text in known) if known else ""
    files, sheet, skipped, notices = gather(folder_entries(root), choices, likely)
    notices = [notice for notice in notices if not (questioned and notice.endswith(NO_AUTHOR))]
    corpus = root.resolve().name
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
            documents.append(replace(document, author=author, corpus=corpus))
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
