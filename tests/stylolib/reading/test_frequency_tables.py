import pytest

from stylolib.errors import Refusal
from stylolib.reading.formats.frequency_tables import Frequencies, read_word_list, table_text, unpacked
from tests.shared import CORPORA, needs_shared

TABLE = '"A_One" "B_Two"\n"the" 30 12.5\n"don^t" 20 0\n"of" 0 37.5\n'
READ = {
    "A_One.frequencies": Frequencies(10, {"the": 3, "don't": 2}),
    "B_Two.frequencies": Frequencies(8, {"the": 1, "of": 3}),
}


def read(text, file="t.txt"):
    return {
        name: Frequencies.from_text(data.decode()) for name, data in unpacked(file, text.encode()).items()
    }


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n").replace(" ", "\t"),
        '"the" "don^t" "of"\n"A_One" 30 20 NA\n"B_Two" 12.5 0 37.5\n',
    ],
)
def test_a_table_gives_back_each_texts_counts(text):
    assert read(text) == READ


def test_a_table_is_written_as_stylo_writes_it():
    assert table_text(["A_One", "B_Two"], ["the", "don't", "of"], [[30, 20, 0], [12.5, 0, 37.5]]) == TABLE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TABLE + '"and" 1\n', "row “and” has 1"),
        (TABLE + '"and" 1 x\n', "no number"),
        (TABLE + '"and" 900 1\n', "per cent"),
        (TABLE.replace("B_Two", "A_One"), "name of its own"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def test_dialogue_is_no_table():
    data = b'"Yes."\n"No."\n"Why?" she said.\n'
    assert unpacked("a.txt", data) == {"a.txt": data}


@needs_shared
def test_stylos_own_files():
    texts = read((CORPORA / "formats/table_with_frequencies.txt").read_text())
    jane = texts["Bronte_Jane.frequencies"]
    assert len(texts) == 24
    assert 100 * jane.counts["the"] / jane.length == pytest.approx(4.16355130204439, abs=1e-12)
    assert all(count.is_integer() for text in texts.values() for count in text.counts.values())
    words = (CORPORA / "formats/wordlist.txt").read_text()
    assert read_word_list(words)[:4] == ["the", "and", "to", "of"]
    with pytest.raises(Refusal, match="Own word list"):
        read(words)


@pytest.mark.parametrize(
    "text",
    [
        "A_One,B_Two,\n30,12.5,the\n20,0,don't\n0,37.5,of\n",
        "A_One,B_Two,word\n1,30,12.5,the\n2,20,0,don't\n3,0,37.5,of\n",
    ],
)
def test_the_terms_may_stand_last(text):
    assert read(text, "t.csv") == READ
