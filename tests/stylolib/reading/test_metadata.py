import io

import openpyxl
import pytest

from stylolib.errors import Refusal
from stylolib.reading.language import detect_language, language_code
from stylolib.reading.metadata.labels import Description, describe, read_sheet
from stylolib.reading.metadata.names import similar_names
from tests.stylolib.reading.samples import PROSE

EMMA = Description("Austen", "Emma, a novel", "en", {"year": "1815"})


@pytest.mark.parametrize(
    ("name", "author", "work"),
    [
        ("corpus/Austen_Emma.txt", "Austen", "Emma"),
        ("Hardy_Jude_1A.txt", "Hardy", "Jude"),
        ("Doyle_The_Lost_World.TXT", "Doyle", "The Lost World"),
        ("Author1_Letter.txt", "Author1", "Letter"),
        ("Orwell_1984.txt", "Orwell", "1984"),
        ("ransom note.txt", None, "ransom note"),
        *[
            (f"{label}_Letter.txt", None, "Letter")
            for label in ("UNKNOWN", "Anon.", "Disputed2", "Joint", "Anonyme")
        ],
        *[(f"{label}_Letter.txt", None, "Letter") for label in ("Auteur inconnu", "Unbekannt", "Marlowe?")],
    ],
)
def test_file_names(name, author, work):
    assert describe(name, {}, None) == Description(author, work, "", {})


def test_the_sheet_overrides_the_name_and_the_name_the_header():
    header = {"author": "Header", "title": "Title", "language": "German"}
    sheet = read_sheet("m.csv", b"file,author\nName_Work.txt,Sheet\nName_Blank.txt,\nabsent.txt,Sheet")
    assert describe("plain.txt", header, sheet) == Description("Header", "Title", "de", {})
    assert describe("Name_Other.txt", header, sheet).author == "Name"
    assert describe("Name_Work.txt", header, sheet) == Description("Sheet", "Work", "de", {})
    assert describe("Name_Blank.txt", header, sheet).author is None
    assert describe("Unknown.txt", header, sheet).author is None
    assert sheet.unmatched(["in/Name_Work.txt", "Name_Blank.txt"]) == ["absent.txt"]


@pytest.mark.parametrize(
    "text",
    [
        'file,author,work,language,year\nemma.txt,Austen,"Emma, a novel",en,1815\n',
        "\ufeffMy corpus;;\r\n\r\nYear;AUTHOR ;Title;Lang;File name\r\n;;;;\r\n1815; Austen;Emma, a novel;English;EMMA",
        "Datei\tAutor\tTitel\tSprache\tyear\ntexts\\emma.txt\tAusten\tEmma, a novel\ten-GB\t1815\n",
    ],
)
def test_sheets_as_people_save_them(text):
    assert describe("emma.txt", {}, read_sheet("m.csv", text.encode())) == EMMA


def test_workbook():
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["Notes on the corpus"])
    sheet = workbook.create_sheet()
    sheet.append([None, "File", "Author", "Work", "Language", "Year"])
    sheet.append([None, "emma.txt", "Austen", "Emma, a novel", "eng", 1815.0])
    workbook.save(buffer)
    assert describe("emma.txt", {}, read_sheet("m.xlsx", buffer.getvalue())) == EMMA


def test_files_of_one_name_are_told_apart_by_folder():
    sheet = read_sheet("m.csv", b"file,author\na/1.txt,A\nb/1.txt,B")
    assert [describe(name, {}, sheet).author for name in ("top/b/1.txt", "c/1.txt", "1.txt")] == [
        "B",
        None,
        None,
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"author,year\nA,1", '"file" column'),
        (b"file,author\na.txt,A\na.txt,B", "a.txt twice"),
        (b"file,author\na.txt,Austen, Jane", "Row 2"),
        (b'file,author\na.txt,"A\nb.txt,B', "quotation mark"),
        (b"file,author,Author\na.txt,A,B", 'two "author"'),
        (b"PK\x03\x04", "damaged"),
    ],
)
def test_doubtful_sheets_are_refused(data, cause):
    with pytest.raises(Refusal, match=cause):
        read_sheet("m.csv", data)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (PROSE, "en"),
        ("Het was laat in het jaar toen wij naar de haven kwamen, en de boten lagen al op het strand.", "nl"),
        ("Era tarde cuando llegamos al puerto, y los barcos ya estaban en la playa.", "es"),
        ("Мы долго стояли под дождём и не знали, что нам делать.", "ru"),
        ("我们在雨中站了很久，不知道该怎么办。", "zh"),
        ("12 34", ""),
    ],
)
def test_language_detection(text, code):
    assert detect_language(text) == code


def test_language_names():
    assert [language_code(name) for name in ("Français", "ger", "pt_BR", "Elvish")] == ["fr", "de", "pt", ""]
    stated = ("zh-Hant-TW", "de-CH-1901", "es-419", "English (US)", "German, Middle High", "en; fr")
    assert [language_code(name) for name in stated] == ["zh", "de", "es", "en", "de", "en"]
    assert not any(
        map(language_code, ("De Quincey_Essay.txt", "de_Quincey", "La Fontaine", "No idea", "it.txt"))
    )


@pytest.mark.parametrize(
    "spellings",
    [
        ["Austen", "Austen, Jane (1775-1817)", "J. Austen", "Jane Austen", "austen"],
        ["Buechner", "Büchner", "Georg Buchner"],
        ["C. Brontë", "CBronte", "Charlotte Bronte"],
        ["Tressel", "Tressell"],
    ],
)
def test_spellings_of_one_name(spellings):
    assert similar_names([*spellings, "Dickens", "Zola"]) == [spellings]


def test_different_people_stay_apart():
    names = [
        "ABronte",
        "CBronte",
        "Bronte",
        "HMann",
        "TMann",
        "Author 1",
        "Author 2",
        "Suspect A",
        "Suspect B",
    ]
    assert similar_names([*names, "Hardy", "Harte", "Author10", "Author11", "Writer A", "Writer B"]) == []
