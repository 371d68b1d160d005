import io

import openpyxl
import pytest

from stylolib.errors import Refusal
from stylolib.reading.batches import entries
from stylolib.reading.formats.frequency_tables import Frequencies, unpacked
from stylolib.reading.intake import label
from stylolib.reading.metadata.labels import describe, read_sheet
from stylolib.reports.exports.spreadsheets import csv_bytes, xlsx_bytes
from tests.stylolib.reading.samples import zipped

BOTH = [{"file": "1.txt", "author": "Doe"}, {"file": "2.txt", "author": "Doe"}]
TABLE = [["", "A_One", "B_Two"], ["the", 30, 12.5], ["total", 20, 0], ["of", 0, 37.5]]
COUNTS = {
    "A_One.frequencies": Frequencies(10, {"the": 3, "total": 2}),
    "B_Two.frequencies": Frequencies(8, {"the": 1, "of": 3}),
}


def delimited(rows, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def cell(text, attributes=""):
    return f"<table-cell {attributes}><p>{text}</p></table-cell>"


def ods(*rows):
    content = f"<d><table>{''.join(f'<table-row>{row}</table-row>' for row in rows)}"
    content += (
        '<table-row number-rows-repeated="1048000"><table-cell number-columns-repeated="16384"/></table-row>'
    )
    return zipped({"mimetype": "spreadsheet", "content.xml": content + "</table></d>"})


def saved(workbook):
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def test_merged_cells_and_other_worksheets():
    workbook = openpyxl.Workbook()
    for row in (["file", "author"], ["1.txt", "Doe"], ["2.txt"]):
        workbook.active.append(row)
    workbook.active.merge_cells("B2:B3")
    workbook.create_sheet("Old").sheet_state = "hidden"
    sheet = read_sheet("m.xlsx", saved(workbook))
    assert (sheet.rows, sheet.notices) == (BOTH, ("Not read: the worksheet “Old”, which is hidden.",))


def test_a_formula_without_a_value_is_no_empty_cell():
    workbook = openpyxl.Workbook()
    for row in (["file", "author"], ["1.txt", "=LEFT(A2)"]):
        workbook.active.append(row)
    with pytest.raises(Refusal, match="never calculated"):
        read_sheet("m.xlsx", saved(workbook))


def test_ods():
    author = (
        '<table-cell number-rows-spanned="2"><annotation><p>Sure?</p></annotation><p>Doe</p></table-cell>'
    )
    data = ods(cell("file") + cell("author"), cell("1.txt") + author, cell("2.txt") + "<covered-table-cell/>")
    assert read_sheet("m.ods", next(entries("m.ods", data)).data).rows == BOTH
    with pytest.raises(Refusal, match="too large"):
        read_sheet("m.ods", ods(cell("x", 'number-columns-repeated="999999999"')))


@pytest.mark.parametrize("second", ["Two", 'Two"'])
def test_quotation_marks_between_tabs(second):
    sheet = read_sheet("m.tsv", f'file\twork\n1.txt\t"One\n2.txt\t{second}\n'.encode())
    assert [row["work"] for row in sheet.rows] == ['"One', second]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('file,work\n1.txt,"One\n2.txt,Two"\n', "quotation mark in row 2"),
        (f"file,note\n1.txt,{'x' * 150_000}\n", "Row 2 has a cell of more"),
    ],
    ids=range(2),
)
def test_refusals(text, cause):
    with pytest.raises(Refusal, match=cause):
        read_sheet("m.csv", text.encode())


def test_a_column_headed_text_may_name_files():
    assert (
        describe("Bleak House.txt", {}, read_sheet("m.csv", b"text,author\nBleak House,Doe")).author == "Doe"
    )


def test_the_author_s_column():
    assert read_sheet("m.csv", "Файл;Автор\n1.txt;Doe\n2.txt;Doe".encode()).rows == BOTH
    assert "No column" in read_sheet("m.csv", b"file,hand\n1.txt,Doe").notices[0]


def test_codes_name_authors():
    known, unknown = ["07-112", "3.1", "Na", "Author 2.1"], ["NA", "n/a", "N.N.", "-", "12?"]
    assert [label(name, "")[0] for name in known + unknown] == known + [None] * len(unknown)


def test_an_exported_sheet_comes_back_the_same():
    row = {"file": "-1.txt", "author": "@doe", "work": "'Tis so"}
    assert read_sheet("m.csv", csv_bytes([list(row), list(row.values())])).rows == [row]


TABLES = {
    "commas.csv": delimited(TABLE).encode(),
    "decimal commas.csv": delimited(TABLE, ";").replace(".", ",").encode("utf-16"),
    "titled.tsv": ("My table\n\n" + delimited([*TABLE, ["Total", 50, 50]], "\t")).encode(),
    "unquoted.txt": delimited(TABLE, " ").lstrip().encode(),
    "downwards.csv": ("file" + delimited(zip(*TABLE, strict=True))).encode(),
    "numbered.csv": delimited([n or "", *row[1:], row[0] or "word"] for n, row in enumerate(TABLE)).encode(),
    "book.xlsx": xlsx_bytes(TABLE),
    "book.ods": ods(*("".join(map(cell, row)) for row in TABLE)),
}


@pytest.mark.parametrize("name", TABLES)
def test_frequency_tables_as_people_save_them(name):
    assert {e.name: Frequencies.from_text(e.data.decode()) for e in entries(name, TABLES[name])} == COUNTS


def test_our_own_table_keeps_its_labels_and_lengths():
    rows = [["Text", "Author", "Work", "Words", "the", "@"], ["1.txt", "Doe", "Port", 400, 5.0, 0.5]]
    files = unpacked("f.csv", csv_bytes(rows))
    assert Frequencies.from_text(files["1.frequencies"].decode()) == Frequencies(400, {"the": 20, "@": 2})
    assert describe("1.frequencies", {}, read_sheet("m.csv", files["f labels.csv"])).author == "Doe"


@pytest.mark.parametrize(("figures", "cause"), [("300,120", "per cent"), ("0.06,0.05", "shares of 1")])
def test_figures_in_other_units_are_refused(figures, cause):
    with pytest.raises(Refusal, match=cause):
        unpacked("f.csv", f",A_1,B_1\nthe,{figures}\nof,{figures}\n".encode())


@pytest.mark.parametrize("figure", ["#DIV/0!", "about 6", "inf"])
def test_a_faulty_first_row_is_not_taken_for_the_header(figure):
    with pytest.raises(Refusal, match=r"no number|per cent"):
        unpacked("f.csv", delimited([TABLE[0], ["and", figure, 2.5], *TABLE[1:]]).encode())


@pytest.mark.parametrize("header", ["file,author,year", "file,age,year"])
def test_a_sheet_of_numbers_is_no_frequency_table(header):
    data = f"{header}\n1.txt,31,1900\n2.txt,45,1901\n".encode()
    assert unpacked("m.csv", data) == {"m.csv": data}
