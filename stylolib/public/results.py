"""A job's report in a notebook or a script, whether it was made here or on a server."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stylolib.errors import Refusal
from stylolib.reports.charts.key import distinct
from stylolib.reports.exports import pictures
from stylolib.reports.exports.files import FILE_WRITERS
from stylolib.reports.exports.notebook import as_html, chart_html
from stylolib.reports.exports.plain_text import as_text
from stylolib.reports.schema import Chart, Files, Report, Shading, Table

if TYPE_CHECKING:
    from pandas import DataFrame


class Titled[T](Mapping[str, T]):
    """A report's tables or charts, by title or by place."""

    def __init__(self, titles: Sequence[str], items: Sequence[T]) -> None:
        self._items = dict(zip(distinct(titles), items, strict=True))

    def __getitem__(self, key: str | int) -> T:
        if isinstance(key, int) and -len(self) <= key < len(self):
            return list(self._items.values())[key]
        if not isinstance(key, str) or key not in self._items:
            raise KeyError(f"There is no {key!r} among {self!r}.")
        return self._items[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return repr(list(self))

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)


class Picture:
    """A chart. `spec` is its Vega-Lite, with the data."""

    def __init__(self, chart: Chart) -> None:
        self._chart, self.spec = chart, chart.spec

    def save(self, path: str | PathLike[str], *, width: float | None = None, grey: bool = False) -> None:
        """As SVG, PNG or PDF, by the name's ending. `width` is a journal's, in millimetres."""
        extension = Path(path).suffix.lower().lstrip(".")
        if extension not in pictures.FORMATS:
            raise Refusal(f"A chart is saved as .svg, .png or .pdf, and {Path(path).name} is none of these.")
        Path(path).write_bytes(pictures.picture(self.spec, extension, width=width, grey=grey))

    def __repr__(self) -> str:
        return f"<Chart: {self._chart.title}>"

    def _repr_html_(self) -> str:
        return chart_html(self._chart)


class Result:
    """A job's report. It shows itself in Jupyter, and `print` gives it as text.

    Attributes
    ----------
    answer : str
        The outcome in plain words, and how far to trust it.
    data : dict
        What the command line prints with --json.
    options : dict
        Every option of the job, with the defaults.
    """

    def __init__(self, report: Report, options: Mapping[str, Any], text_of: Callable[[int], str]) -> None:
        """`text_of` gives a shaded text by its number, or "" if the user may not read it."""
        # As it would be stored, so that its data hold the same types wherever it was made.
        self.report = Report.model_validate_json(report.model_dump_json())
        self.answer, self.data, self.options = " ".join(report.answer), self.report.data, dict(options)
        self._texts = {block.document: text_of(block.document) for block in self.report.blocks(Shading)}

    @cached_property
    def tables(self) -> Titled[DataFrame]:
        """Every table as a pandas DataFrame, with its numbers unrounded."""
        from pandas import DataFrame

        tables = self.report.blocks(Table)
        frames = [DataFrame(table.plain_rows(), columns=table.columns) for table in tables]
        return Titled([table.title for table in tables], frames)

    @cached_property
    def charts(self) -> Titled[Picture]:
        charts = self.report.blocks(Chart)
        return Titled([chart.title for chart in charts], list(map(Picture, charts)))

    @cached_property
    def files(self) -> Titled[bytes]:
        """Files for other programs, such as stylo's table of frequencies."""
        names = [name for block in self.report.blocks(Files) for name in block.files]
        return Titled(names, [b"".join(FILE_WRITERS[name](self.data)) for name in names])

    def __str__(self) -> str:
        return as_text(self.report)

    def __repr__(self) -> str:
        return as_text(Report(answer=self.report.answer))

    def _repr_html_(self) -> str:
        return as_html(self.report, self._texts)
