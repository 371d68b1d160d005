import csv
import io

import openpyxl
import pytest

from stylolib.errors import Refusal
from stylolib.reports.exports.spreadsheets import csv_bytes, xlsx_bytes

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "\t=1", "-1+A1"]


def test_csv_marks_formulas_as_text_and_leaves_numbers():
    data = csv_bytes([FORMULAS, [-1.5, -2, "-3", None, float("nan"), "Brontë, A."]])
    formulas, plain = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    assert formulas == [f"'{cell}" for cell in FORMULAS]
    assert plain == ["-1.5", "-2", "-3", "", "", "Brontë, A."]


def test_xlsx_keeps_text_unchanged_and_numbers_as_numbers():
    data = xlsx_bytes([[*FORMULAS, "#N/A"], [-1.5, -2, "a\0b", float("inf"), 1]])
    formulas, plain = openpyxl.load_workbook(io.BytesIO(data)).active.rows
    assert [(cell.value, cell.data_type) for cell in formulas] == [(f, "s") for f in [*FORMULAS, "#N/A"]]
    assert [cell.value for cell in plain[:5]] == [-1.5, -2, "ab", None, 1]


def test_xlsx_refuses_more_columns_than_excel_has():
    with pytest.raises(Refusal, match="CSV"):
        xlsx_bytes([[0] * 16_385])
