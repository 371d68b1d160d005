"""stylo's `table_with_frequencies.txt` and `wordlist.txt`, in and out.

A table is imported as one file for each of its texts, named `Author_Title.frequencies`, so that the texts can
be labelled, shared and chosen like any others. Such a file holds the text's length and its terms' counts.
"""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.cleaning.characters import normalise_characters

SUFFIX = ".frequencies"
MOST_TEXTS = 20_000
LONGEST_TEXT = 10**9
# The rarest term of a table is taken to occur at most this often in its text.
MOST_RAREST = 1000

_QUOTED = r'"(?:[^"\\\r\n]|\\.)*+"'
_OPENING = re.compile(
    rf"(?:{_QUOTED}[ \t]*+)++[\r\n]++{_QUOTED}(?:[ \t]++(?:[\d.eE+-]++|NA))++[ \t]*+[\r\n]".encode()
)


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
    return _split_table(data) if _OPENING.match(data.removeprefix(codecs.BOM_UTF8)) else {name: data}


def _split_table(data: bytes) -> dict[str, bytes]:
    from stylolib.reading.decoding import decode

    limits.check_size(len(data))
    texts, terms, per_cent = _parse(normalise_characters(decode(data)).lstrip("\ufeff"))
    # stylo writes an apostrophe as a caret.
    terms = [term.replace("^", "'").replace("\t", " ").replace("\n", " ") for term in terms]
    return {
        text.replace("/", "-").removesuffix(".txt") + SUFFIX: _frequencies(terms, row).to_text().encode()
        for text, row in zip(texts, per_cent, strict=True)
    }


def table_text(texts: Sequence[str], terms: Sequence[str], per_cent: Iterable[Sequence[float]]) -> str:
    """`per_cent` has a row for each text; the file has a row for each term."""
    rows = (
        " ".join([_quoted(term.replace("'", "^")), *(f"{value:.15g}" for value in values)])
        for term, values in zip(terms, zip(*per_cent, strict=True), strict=True)
    )
    return "\n".join([" ".join(map(_quoted, texts)), *rows, ""])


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


def _parse(text: str) -> tuple[list[str], list[str], NDArray[np.float64]]:
    lines = io.StringIO(text.replace("\t", " "))
    try:
        across, *rows = (
            [cell for cell in row if cell]
            for row in csv.reader(lines, delimiter=" ", escapechar="\\", skipinitialspace=True)
            if any(row)
        )
        for row in rows:
            if len(row) != len(across) + 1:
                raise Refusal(
                    f"The frequency table has {len(across):,} columns, but its row “{row[0][:40]}” has "
                    f"{len(row) - 1:,} figures: export it from stylo again."
                )
        cells = np.array([["0" if cell == "NA" else cell for cell in row[1:]] for row in rows], float)
    except (ValueError, csv.Error) as error:
        raise Refusal(
            "The frequency table has a cell that is no number: export it from stylo again."
        ) from error
    down = [row[0] for row in rows]
    # stylo saves texts across, but holds them downwards, and so tables saved from R come both ways.
    if _share_of_file_names(down) > _share_of_file_names(across):
        texts, terms, per_cent = down, across, cells
    else:
        texts, terms, per_cent = across, down, cells.T
    if not (per_cent >= 0).all() or per_cent.sum(axis=1).max() > 101:
        raise Refusal("The table's figures are not frequencies in per cent: export it from stylo again.")
    if len(texts) > MOST_TEXTS or len(set(texts)) < len(texts):
        raise Refusal(f"A frequency table needs a name of its own for each text, and at most {MOST_TEXTS:,}.")
    return texts, terms, per_cent


def _share_of_file_names(names: Sequence[str]) -> float:
    return sum("_" in name for name in names) / len(names)


def _frequencies(terms: Sequence[str], per_cent: NDArray[np.float64]) -> Frequencies:
    length = _length(per_cent[per_cent >= 100 / LONGEST_TEXT] / 100)
    counts = np.minimum(np.round(per_cent / 100 * length, 4), length)
    return Frequencies(length, {term: n for term, n in zip(terms, counts.tolist(), strict=True) if n})


def _length(shares: NDArray[np.float64]) -> int:
    """The shortest text in which every frequency is a whole count. A rounded table gives only a lower bound."""
    if not len(shares):
        return 1
    rarest = np.unique(shares)[:50]
    lengths = np.minimum(np.round(np.arange(1, MOST_RAREST + 1) / rarest[0]), LONGEST_TEXT)
    counts = lengths[:, None] * rarest
    return int(lengths[(np.abs(counts - counts.round()).max(axis=1) < 1e-3).argmax()])
