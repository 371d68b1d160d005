import csv
import io
import json
import random
from xml.sax.saxutils import escape

import openpyxl
import pytest

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.messages.dates import read_dates
from tests.stylolib.reading.messages.reading import gathered, read_all, read_one
from tests.stylolib.reading.samples import PROSE, zipped

PIECES = [
    "ok",
    "I  dont",
    "KNOW",
    "don’t",
    '"so"',
    "a,b",
    "x;y",
    "|",
    "😀",
    "...",
    "--",
    "café",
    "\n",
    "\t",
    "1.",
]


def as_csv(rows, delimiter=",", encoding="utf-8", **style):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **style).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(*sheets):
    book, data = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def as_ods(rows):
    def cell(value):
        lines = escape(value).replace("  ", " <s/>").replace("\t", "<tab/>").split("\n")
        return f"<table-cell>{''.join(f'<p>{line}</p>' for line in lines)}</table-cell>"

    body = "".join(f"<table-row>{''.join(map(cell, row))}</table-row>" for row in rows)
    return zipped({"mimetype": "x", "content.xml": f"<document><table>{body}</table></document>"})


def as_objects(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


WRITERS = {
    "a.csv": as_csv,
    "semicolons.csv": lambda rows: as_csv(rows, ";", "utf-8-sig", quoting=csv.QUOTE_ALL),
    "titled.csv": lambda rows: as_csv([["Messages, as exported"], [], *rows, []]),
    "a.tsv": lambda rows: as_csv(rows, "\t", "utf-16"),
    "a.xlsx": as_xlsx,
    "a.ods": as_ods,
    "a.json": lambda rows: json.dumps({"messages": as_objects(rows)}, indent=1),
    "a.jsonl": lambda rows: "\r\n".join(json.dumps(own, ensure_ascii=False) for own in as_objects(rows)),
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("seed", range(4))
def test_every_format_gives_each_row_as_it_was_typed(name, seed):
    chance = random.Random(seed)
    bodies = [" ".join(["so", *chance.choices(PIECES, k=chance.randrange(8)), f"n{n}"]) for n in range(12)]
    rows = [["Author", "Text", "ID"], *([f"W{n}", body, f"m{n}"] for n, body in enumerate(bodies))]
    order = chance.sample(range(3), 3)
    texts = read_one(name, WRITERS[name]([[row[at] for at in order] for row in rows]))
    assert [(text.name, text.author, text.typed) for text in texts] == [
        (f"{name}#m{n}", f"W{n}", body) for n, body in enumerate(bodies)
    ]


def test_columns_become_labels_and_fields():
    first, second, third = read_one(
        "a.csv",
        "From,To,Sent,Source,Thread,Claimed,Title,Body\n"
        'A,B,13/02/2021 9:15 PM,"<a href=""x"">Web App</a>",,C,One,See you there\n'
        "A,B,14/02/2021 10:00,,t1,,,Not today\nUnknown,B,,,,,,Who knows\n",
    )
    assert first.fields == {
        "recipient": "B",
        "date": "2021-02-13 21:15",
        "program": "Web App",
        "claimed": "C",
        "title column": "One",
    }
    assert [(text.name, text.author, text.work) for text in (first, second, third)] == [
        ("a.csv#1", "A", "2021-02-13"),
        ("a.csv#2", "A", "t1"),
        ("a.csv#3", None, "a.csv#3"),
    ]


def test_every_row_has_a_name_of_its_own():
    texts = read_one("q.csv", "id,text\n2,one of them\n,two of them\nx,three\nx,four\n,five\n")
    assert [text.name[6:] for text in texts] == ["2", "row 2", "x (row 3)", "x (row 4)", "5"]


def test_rows_without_words_are_kept_and_counted():
    sheet = {"q.csv": "id,text\na,👍\nb,\nc,see you at the mill\nd,RT @b: not my words\n"}
    assert [text.text for text in read_all(sheet)] == ["👍", "", "see you at the mill", ""]
    assert "3 messages without words" in gathered(sheet).notices[-1]


@pytest.mark.parametrize(
    "body",
    [
        "CHAPTER I\n\nI am here",
        "Title: mine\nAuthor: me\n\nhello",
        "[1] see\n\n12\n\nTHE END",
        "well-\nknown",
    ],
)
def test_a_books_cleaning_leaves_a_message_alone(body):
    assert read_one("a.csv", as_csv([["author", "text"], ["A", body]]))[0].text == body


def test_a_quotation_mark_between_tabs_is_the_writers_own():
    texts = read_one("a.tsv", 'author\ttext\nA\t"it begins here\nB\tand this is mine\nC\tand ends here"\n')
    assert [text.author for text in texts] == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("sheet", "texts"),
    [
        ("text\nwell, it is late\nyes, I know it is\n", ["well, it is late", "yes, I know it is"]),
        ("author,text\nA,ok\nB,lol\n", ["ok", "lol"]),
        ('author, text\nA, "yes, I know"\nB, no\n', ["yes, I know", "no"]),
        ("wer,was\nA,we came down late\nB,the inn was shut\n", ["we came down late", "the inn was shut"]),
        ("A,we came down late\nB,the inn was shut\n", ["we came down late", "the inn was shut"]),
        ("file,author,text\nx.txt,A,we came down late\n", ["we came down late"]),
        ("id,user,likes,shares,text\n" + "7001,12,3,0,we came down late\n" * 3, ["we came down late"] * 3),
        ("user,likes,shares,time,text\n" + "12,3,0,1614719700,we came late\n" * 3, ["we came late"] * 3),
        ("id,author,likes,shares,text\n1,1,3,0,ok\n2,2,3,0,no\n3,1,3,0,so\n", ["ok", "no", "so"]),
    ],
)
def test_sheets_of_messages_are_told_from_other_sheets(sheet, texts):
    assert [text.text for text in read_one("a.csv", sheet)] == texts


@pytest.mark.parametrize(
    "sheet",
    [
        "text,author\nemma,Austen\n",
        "file,author,comment\nemma.txt,Austen,this one was scanned from a poor copy\n",
        "name,author,notes\nemma,Austen,this one was scanned from a poor copy\n",
        "file,author,content\nemma.txt,Austen,a novel about a young woman who makes matches\n",
        "id,author,content\nemma,Austen,a novel about a young woman who makes matches\n",
        'file,author,title\nemma.txt,Austen,"Emma, a novel in three volumes"\n',
        "file; author; note\nemma.txt; Austen; the first of the late novels\n",
    ],
)
def test_a_sheet_that_names_files_is_metadata(sheet):
    assert [(text.name, text.author) for text in read_all({"s.csv": sheet, "emma.txt": PROSE})] == [
        ("emma.txt", "Austen")
    ]


def test_a_frequency_table_may_count_the_word_text():
    table = "name,the,text,message\nA_One,5.5,0.1,0.2\nB_Two,4.5,0.3,0.1\nB_Six,4,0.2,0.1\n"
    assert all(name.endswith(".frequencies") for name in gathered({"t.csv": table}).files)


def test_a_metadata_sheet_labels_a_whole_file_of_messages():
    files = {"phone.csv": "text\nwe came down late\n", "metadata.csv": "file,author\nphone.csv,A\n"}
    assert [text.author for text in read_all(files)] == ["A"]


def test_worksheets_are_read_together():
    book = as_xlsx([["author", "text"], ["A", "we came late"]], [["Message", "Sender"], ["it was shut", "B"]])
    assert [(text.author, text.text) for text in read_one("a.xlsx", book)] == [
        ("A", "we came late"),
        ("B", "it was shut"),
    ]


def test_chosen_columns_override_the_headings():
    sheet = "author,text,Really,Words\nA,we came down late,B,ok\n"
    (text,) = read_one("a.csv", sheet, author="really", text="Words")
    assert (text.author, text.text) == ("B", "ok")
    assert text.fields == {"author column": "A", "text column": "we came down late"}
    with pytest.raises(Refusal, match="no column “Who”"):
        read_one("a.csv", sheet, author="Who")


def test_nested_json_keeps_long_ids_whole():
    post = (
        '{"id": 1234567890123456789, "user": {"screen_name": "a"}, "full_text": "hi \\ud83d", "tags": ["x"]}'
    )
    (text,) = read_one("a.jsonl", post)
    assert (text.name, text.author, text.text) == ("a.jsonl#1234567890123456789", "a", "hi")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "a.json",
            '{"name": "x", "description": "it does many things, and does them well"}',
            "no list of messages",
        ),
        ("a.json", '[{"id": 1, "text": "Save"}, {"id": 2, "text": "Open"}]', "no list of messages"),
        ("a.json", '["one", "two"]', "no list of messages"),
        ("a.json", "[" * 100_000, "no list of messages"),
        ("a.jsonl", '{"author": "A", "text": "hi"}\n{"author": "B", "te\n', "damaged in line"),
        ("a.csv", 'author,text\nA,"never closed\nB,and so on\n', "quotation mark in row 2"),
        ("a.csv", "author,text\nA,we came late\nB,yes, we did\n", "Row 3 has more cells"),
        ("a.csv", "author,text\n" + "A,we came late\n" * 6, "5 messages"),
        ("a.txt", '{"stylosite message": 1, "body": 3}', "damaged"),
    ],
    ids=range(9),
)
def test_refusals(name, content, cause, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGES", 5)
    with pytest.raises(Refusal, match=cause):
        read_one(name, content)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (["02/03/2021", "13/03/2021"], "2021-03-02"),
        (["3/2/21 12:05 am", "3/13/21"], "2021-03-02 00:05"),
        (["02/03/2021", "01/04/2021", "05/04/2021"], "2021-03-02"),
        (["02/03/2021", "03/03/2021"], "02/03/2021"),
        (["02.03.2021", "03.03.2021"], "2021-03-02"),
        (["2021-03-02T21:15:07+01:00"], "2021-03-02 21:15:07"),
        (["Tue Mar 02 21:15:00 +0000 2021"], "2021-03-02 21:15"),
        (["1614719700000"], "2021-03-02 21:15"),
        (["44257"], "2021-03-02"),
        (["March 2, 2021"], "March 2, 2021"),
    ],
)
def test_dates_are_never_guessed(written, shown):
    dates, _ = read_dates(written)
    assert dates[0].shown == shown
    assert dates[0].day


def test_language_is_that_of_the_file_unless_a_sender_clearly_writes_another():
    german = "Wir kamen spät im Jahr zum Hafen hinunter, und die Boote lagen schon auf dem Strand, Nummer"
    rows = [["author", "text"], ["B", "merci beaucoup"], *(["A", f"{PROSE} {n}"] for n in range(30))]
    rows += [["C", f"{german} {n}"] for n in range(20)]
    languages = {(text.author, text.language) for text in read_one("a.csv", as_csv(rows))}
    assert languages == {("A", "en"), ("B", "en"), ("C", "de")}
