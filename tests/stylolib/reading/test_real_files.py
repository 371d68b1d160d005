import csv
import re
from functools import cache

import pytest

from stylolib.reading.files import read
from stylolib.reading.language import detect_language
from stylolib.reading.metadata.labels import describe, read_sheet
from tests.shared import CORPORA, SHARED, needs_shared

pytestmark = needs_shared


@cache
def reading(path):
    return read(path, (CORPORA / path).read_bytes())


def word_count(path):
    return len(re.findall(r"[^\W\d_]+", reading(path).text))


def texts(folder):
    return [f"{folder}/{path.name}" for path in sorted((CORPORA / folder).glob("*.txt"))]


def test_the_federalist_keeps_stylo_s_word_counts():
    with (SHARED / "reference/stylo/counts.csv").open() as file:
        expected = {row["text"]: int(row["_tokens"]) for row in csv.DictReader(file)}
    assert len(expected) == 85
    assert {name: word_count(f"federalist/{name.removesuffix('.txt')}.txt") for name in expected} == expected


@pytest.mark.parametrize("folder", ["oxquarry", "brunet", "brunet-lemmas"])
def test_no_token_is_lost(folder):
    for path in texts(folder):
        lines = [line for line in (CORPORA / path).read_text().split("\n") if line.strip()]
        assert len(reading(path).tokens) == len(lines)


@pytest.mark.parametrize("folder", ["oxquarry", "brunet-lemmas", "german", "federalist", "novels-fr"])
def test_languages(folder):
    sheet = read_sheet("metadata.csv", (CORPORA / folder / "metadata.csv").read_bytes())
    for path in texts(folder):
        assert detect_language(reading(path).text) == describe(path, {}, sheet).language


@pytest.mark.parametrize(
    ("one", "other", "tolerance"),
    [
        ("formats/Kafka_Verwandlung.txt", "formats/Kafka_Verwandlung.htm", 0.01),
        ("bronte/ABronte_AgnesGrey.txt", "formats/ABronte_AgnesGrey.htm", 0.01),
        ("formats/Brieux_JournalDesSoldats1.docx", "formats/Brieux_JournalDesSoldats1.odt", 0.01),
        ("formats/Carroll_Alice.epub", "formats/Carroll_Alice.xml", 0.02),
        ("formats/Carroll_Alice_level2.xml", "formats/Carroll_Alice.xml", 0.01),
    ],
)
def test_formats_agree(one, other, tolerance):
    assert word_count(one) == pytest.approx(word_count(other), rel=tolerance)


@pytest.mark.parametrize(
    ("path", "opening", "close"),
    [
        ("bronte/ABronte_Tenant.txt", "You must go back with me", "June 10th, 1847."),
        ("bronte/ABronte_AgnesGrey.txt", "All true histories", "I have said sufficient."),
        ("bronte/CBronte_JaneEyre.txt", "There was no possibility", 'Lord Jesus!""'),
        ("bronte/CBronte_Professor.txt", "THE other day", '"Papa, come!"'),
        ("bronte/CBronte_Villette.txt", "My godmother lived", "Farewell."),
        ("austen-dickens/Austen_Emma.txt", "Emma Woodhouse, handsome", "of the union."),
        ("austen-dickens/Dickens_DavidCopperfield.txt", "Whether I shall turn out", "pointing upward!"),
        ("formats/Goethe_Werther1.txt", "Wie froh bin ich", "und es verschwand."),
    ],
)
def test_raw_books(path, opening, close):
    text = reading(path).text
    assert (text[: len(opening)], text[-len(close) :]) == (opening, close)
    assert not re.search(r"Gutenberg|CHAPTER|--|[‘’“”_]", text)


def test_typeset_pdf():
    text = reading("formats/Doyle_StudyInScarlet.pdf").text
    assert "gave me a few more particulars about the gentleman" in text
    assert "removed from my brigade and attached to the Berkshires" in text
    assert "CHAPTER" not in text
