"""The large matrices in a report's data, which no page shows. They are stored apart, and read a block at a time."""

import re
import secrets
from collections.abc import Callable, Iterable, Iterator
from itertools import batched
from typing import Any

from pydantic_core import from_json, to_json

from stylolib.reports.schema import Report

CELLS_A_BLOCK = 50_000
# In a stored report, a matrix gives way to this key and its number of rows.
APART = "rows stored apart"


class Matrix:
    def __init__(self, rows: int, blocks: Callable[[], Iterable[str]]) -> None:
        """`blocks` gives the rows as JSON lists, a few in each."""
        self.rows, self.blocks = rows, blocks

    def __len__(self) -> int:
        return self.rows

    def __iter__(self) -> Iterator[list[Any]]:
        return (row for block in self.blocks() for row in from_json(block))

    def json(self) -> Iterator[str]:
        yield "["
        yield from ("," * bool(number) + block[1:-1] for number, block in enumerate(self.blocks()))
        yield "]"


def taken_apart(report: Report) -> tuple[Report, dict[str, Iterator[str]]]:
    """The report without its large matrices, and the blocks of each."""
    large = {
        key: value
        for key, value in report.data.items()
        if _width(value) and len(value) * _width(value) > CELLS_A_BLOCK
    }
    data = report.data | {key: {APART: len(rows)} for key, rows in large.items()}
    return report.model_copy(update={"data": data}), {key: _blocks(rows) for key, rows in large.items()}


def rows_apart(report: Report) -> dict[str, int]:
    places = {key: value for key, value in report.data.items() if isinstance(value, dict) and len(value) == 1}
    return {key: place[APART] for key, place in places.items() if isinstance(place.get(APART), int)}


def json_in_pieces(value: Any) -> Iterator[str]:
    """As JSON, without holding any `Matrix` in it whole."""
    token, matrices = secrets.token_hex(), list[Matrix]()

    def place_of(matrix: Matrix) -> str:
        matrices.append(matrix)
        return f"{token}{len(matrices) - 1}"

    text = to_json(value, fallback=place_of, inf_nan_mode="null").decode()
    for number, piece in enumerate(re.split(rf'"{token}(\d+)"', text)):
        yield from matrices[int(piece)].json() if number % 2 else [piece]


def _width(value: Any) -> int:
    return len(value[0]) if isinstance(value, list) and value and isinstance(value[0], list) else 0


def _blocks(rows: list[list[Any]]) -> Iterator[str]:
    for some in batched(rows, max(CELLS_A_BLOCK // _width(rows), 1), strict=False):
        yield to_json(some, inf_nan_mode="null").decode()
