"""A text's tokens as packed integer arrays, with a string table for each column."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, count
from typing import Self
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json, to_json

Ints = NDArray[np.int32]

# Arrays up to this length are packed as JSON: a NumPy archive takes a millisecond and a kilobyte, however empty.
_MOST_AS_JSON = 200


def no_ints() -> Ints:
    return np.zeros(0, np.int32)


def ranges(starts: NDArray, lengths: NDArray) -> NDArray[np.intp]:
    """So many consecutive numbers from each start, one range after another."""
    numbers = np.repeat(starts - np.cumsum(lengths, dtype=np.intp) + lengths, lengths)
    numbers += np.arange(len(numbers))
    return numbers


class Numbering(defaultdict[str, int]):
    """Gives each string a number when it first comes."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def of(self, strings: Sequence[str]) -> Ints:
        return np.fromiter(map(self.__getitem__, strings), np.int32, len(strings))


@dataclass(frozen=True, eq=False)
class Column:
    """A sequence of strings, each distinct one stored once."""

    strings: list[str]
    ids: Ints

    @classmethod
    def of(cls, values: Sequence[str]) -> Self:
        numbers = Numbering()
        ids = numbers.of(values)
        return cls(list(numbers), ids)

    @classmethod
    def join(cls, columns: Iterable[Column]) -> Self:
        numbers = Numbering()
        parts = [numbers.of(column.strings).take(column.ids) for column in columns]
        return cls(list(numbers), np.concatenate([no_ints(), *parts]))

    def __len__(self) -> int:
        return len(self.ids)

    def values(self, start: int = 0, stop: int | None = None) -> list[str]:
        return [self.strings[number] for number in self.ids[start:stop].tolist()]

    def where(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        return np.fromiter(map(bool, map(test, self.strings)), bool, len(self.strings))[self.ids]

    def expanded(self, parts: Column, sizes: NDArray) -> tuple[Column, Ints]:
        """With each item replaced by its string's parts, and the item that each came from.

        `parts` lists those of every string in turn, and `sizes` says how many each has: none, one or several.
        """
        repeats = sizes[self.ids]
        ids = parts.ids[ranges((np.cumsum(sizes) - sizes)[self.ids], repeats)]
        return Column(parts.strings, ids), np.repeat(np.arange(len(self), dtype=np.int32), repeats)

    def compacted(self) -> Column:
        """Without the strings that no item uses."""
        is_used = np.bincount(self.ids, minlength=len(self.strings)) > 0
        numbers = np.cumsum(is_used, dtype=np.int32) - 1
        return Column(list(compress(self.strings, is_used.tolist())), numbers.take(self.ids))


@dataclass(frozen=True, eq=False)
class Tokens:
    """One layer of a text. Token i covers the characters from `starts[i]` up to `ends[i]`.

    Every layer has the column `form`. A tagged layer adds `lemma`, `tag` (the language's own tag
    set), `pos` (universal) and `sentences`, the index of each sentence's first token.
    """

    starts: Ints
    ends: Ints
    columns: Mapping[str, Column]
    sentences: Ints = field(default_factory=no_ints)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, column: str) -> Column:
        return self.columns[column]

    def between(self, start: int, end: int) -> slice:
        """The tokens that begin inside a range of characters."""
        first, last = np.searchsorted(self.starts, np.array([start, end], np.int32))
        return slice(int(first), int(last))

    def sentences_among(self, kept: NDArray[np.bool_]) -> Ints:
        """Where sentences begin once only these tokens are left."""
        firsts: NDArray = np.unique((np.cumsum(kept) - kept)[self.sentences])
        return firsts[firsts < kept.sum()].astype(np.int32)

    @classmethod
    def join(cls, pieces: Sequence[Tokens], offsets: Sequence[int]) -> Self:
        """Put together the layers of consecutive pieces, which begin at these character offsets."""
        firsts = np.cumsum([0, *map(len, pieces[:-1])]).tolist()
        return cls(
            np.concatenate([piece.starts + at for piece, at in zip(pieces, offsets, strict=True)]),
            np.concatenate([piece.ends + at for piece, at in zip(pieces, offsets, strict=True)]),
            {name: Column.join(piece[name] for piece in pieces) for name in pieces[0].columns},
            np.concatenate([piece.sentences + at for piece, at in zip(pieces, firsts, strict=True)]),
        )

    def to_bytes(self) -> bytes:
        return pack(
            {name: column.strings for name, column in self.columns.items()},
            steps=np.concatenate([self.starts[:1], self.starts[1:] - self.starts[:-1]]),
            lengths=self.ends - self.starts,
            sentences=self.sentences,
            **{f"ids_{name}": column.ids for name, column in self.columns.items()},
        )

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        strings, arrays = unpack(data)
        starts = np.cumsum(arrays["steps"], dtype=np.int32)
        return cls(
            starts,
            starts + arrays["lengths"].astype(np.int32),
            {name: Column(table, arrays[f"ids_{name}"].astype(np.int32)) for name, table in strings.items()},
            arrays["sentences"].astype(np.int32),
        )

    @classmethod
    def is_sound(cls, data: bytes, characters: int) -> bool:
        """Whether bytes from outside are a layer that fits a text of this length."""
        try:
            # Ours are never compressed, so nothing in them can unpack to more than they hold.
            members = [] if data[:1] == b"[" else ZipFile(io.BytesIO(data)).infolist()
            if sum(member.file_size for member in members) > len(data):
                return False
            tokens = cls.from_bytes(data)
        except (
            BadZipFile,
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            ArithmeticError,
            EOFError,
            MemoryError,
        ):
            return False
        bounded = [
            (tokens.starts, characters),
            (tokens.ends, characters + 1),
            (tokens.sentences, len(tokens)),
        ]
        bounded += [(column.ids, len(column.strings)) for column in tokens.columns.values()]
        return (
            "form" in tokens.columns
            and all(array.ndim == 1 and np.all((array >= 0) & (array < limit)) for array, limit in bounded)
            and all(len(column) == len(tokens) for column in tokens.columns.values())
            and all(
                isinstance(string, str) for column in tokens.columns.values() for string in column.strings
            )
        )


def pack(strings: Mapping[str, list[str]], /, **arrays: NDArray) -> bytes:
    """String tables and arrays as one NumPy archive; counts and ids take the narrowest type that fits."""
    if all(own.dtype.kind == "i" and own.ndim == 1 and len(own) <= _MOST_AS_JSON for own in arrays.values()):
        return to_json([strings, {name: array.tolist() for name, array in arrays.items()}])
    packed = {name: _narrowed(array) for name, array in arrays.items()}
    packed["strings"] = np.frombuffer(to_json(strings), np.uint8)
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **packed)
    return buffer.getvalue()


def unpack(data: bytes | memoryview) -> tuple[dict[str, list[str]], dict[str, NDArray]]:
    if data[:1] == b"[":
        strings, lists = from_json(bytes(data), cache_strings=False)
        return strings, {name: np.array(values, np.int64) for name, values in lists.items()}
    with np.load(io.BytesIO(data)) as archive:
        arrays = dict(archive)
    return from_json(arrays.pop("strings").tobytes(), cache_strings=False), arrays


def _narrowed(array: NDArray) -> NDArray:
    if array.dtype.kind != "i" or array.min(initial=0) < 0:
        return array
    return array.astype(np.min_scalar_type(array.max(initial=0)))
