"""stylo's `table_with_frequencies.txt` and `wordlist.txt`, in and out.

A table is imported as one file for each of its texts, named `Author_Title.frequencies`, so that the texts can
be labelled, shared and chosen like any others. Such a file holds the text's length and its terms' counts.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stylolib.errors import Refusal
from stylolib.reading.cleaning.characters import normalise_characters

SUFFIX = ".frequencies"
LONGEST_TEXT = 10**9
# The rarest term of a table is taken to occur at most this often in its text.
MOST_RAREST = 1000


@dataclass(frozen=True)
class Frequencies:
    """What a table says of one text."""

    length: int
    counts: dict[str, float]

    def to_text(self) -> str:
        lines = (f"{term}\t{count:.12g}" for term, count in self.counts.items())
        return "\n".join([f"Words in all\t{self.length}", *lines])

    @classmethod
    def from_text(cls, text: str) -> Self:
        try:
            (_, length), *rows = (line.split("\t") for line in text.strip().split("\n"))
            read = cls(int(length), {term: float(count) for term, count in rows})
            if 0 < read.length <= LONGEST_TEXT and all(0 <= n <= read.length for n in read.counts.values()):
                return read
        except ValueError:
            pass
        raise Refusal(f"This {SUFFIX} file is damaged: import the frequency table again.")


def is_frequencies(name: str) -> bool:
    return name.endswith(SUFFIX)


def unpacked(name: str, data: bytes) -> dict[str, bytes]:
    """The files that an uploaded file stands for: itself or, if it is a table, one for each of its texts."""
    if b"# This file contains the words" in data[:40]:
        raise Refusal("This is a word list, not a text: give it to a job, under the option “Own word list”.")
    from stylolib.reading.formats.frequency_grids import find_table

    table = None if is_frequencies(name) else find_table(name, data)
    if table is None:
        return {name: data}
    # stylo writes an apostrophe as a caret.
    terms = [term.replace("^", "'") for term in table.terms]
    names = [text.replace("/", "-").removesuffix(".txt") + SUFFIX for text in table.texts]
    lengths = [min(length, LONGEST_TEXT) for length in table.lengths or [0] * len(names)]
    files = {
        text: _frequencies(terms, row, length).to_text().encode()
        for text, row, length in zip(names, table.per_cent, lengths, strict=True)
    }
    if table.labels:
        sheet = io.StringIO()
        csv.writer(sheet).writerows(
            [text, *row] for text, row in zip(["file", *names], table.labels, strict=True)
        )
        files[f"{name.rpartition('.')[0]} labels.csv"] = sheet.getvalue().encode()
    return files


def table_text(texts: Sequence[str], terms: Sequence[str], per_cent: Iterable[Sequence[float]]) -> str:
    return "".join(table_lines(texts, terms, per_cent))


def table_lines(
    texts: Sequence[str], terms: Sequence[str], per_cent: Iterable[Sequence[float]]
) -> Iterator[str]:
    """`per_cent` has a row for each text; the file has a row for each term."""
    yield " ".join(map(_quoted, texts)) + "\n"
    for term, values in zip(terms, zip(*per_cent, strict=True), strict=True):
        yield " ".join([_quoted(term.replace("'", "^")), *(f"{value:.15g}" for value in values)]) + "\n"


def word_list_text(terms: Sequence[str]) -> str:
    heading = "# This file contains the words counted, the commonest first. Put # before a word to drop it."
    return "\n".join([heading, "", *(term.replace("'", "^") for term in terms), ""])


def read_word_list(text: str, *, phrases: bool = False) -> list[str]:
    """Terms on lines of their own, or parted by commas or spaces. With `phrases`, spaces part nothing."""
    lines = [
        line.strip() for line in normalise_characters(text).lstrip("\ufeff").replace("^", "'").splitlines()
    ]
    parting = re.compile(r"[,;\t]\s*" if phrases else r"[,;\s]+")
    terms = (
        term
        for line in lines
        if not line.startswith("#")
        for term in ([line] if len(line) == 1 else parting.split(line))
    )
    return list(dict.fromkeys(filter(None, terms)))


def _quoted(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"').replace("\n", " ") + '"'


def _frequencies(terms: Sequence[str], per_cent: NDArray[np.float64], length: int) -> Frequencies:
    length = length or _length(per_cent[per_cent >= 100 / LONGEST_TEXT] / 100)
    counts: dict[str, float] = defaultdict(float)
    for term, count in zip(terms, np.round(per_cent / 100 * length, 4).tolist(), strict=True):
        counts[term] += count
    return Frequencies(length, {term: min(count, length) for term, count in counts.items() if count})


def _length(shares: NDArray[np.float64]) -> int:
    """The shortest text in which every frequency is a whole count. A rounded table gives only a lower bound."""
    if not len(shares):
        return 1
    rarest = np.unique(shares)[:50]
    lengths = np.minimum(np.round(np.arange(1, MOST_RAREST + 1) / rarest[0]), LONGEST_TEXT)
    counts = lengths[:, None] * rarest
    return int(lengths[(np.abs(counts - counts.round()).max(axis=1) < 1e-3).argmax()])
