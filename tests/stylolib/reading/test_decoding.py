import codecs
import random

import pytest

from stylolib.errors import Refusal
from stylolib.reading.decoding import decode
from stylolib.reading.files import read
from stylolib.reading.metadata.labels import read_sheet
from tests.stylolib.reading.samples import PROSE

FRENCH = "Où est passé l’été? Il était là, près de la fenêtre. "
ENCODINGS = {
    FRENCH: "cp1252 mac_roman utf-8-sig utf-16 utf-16-le utf-16-be utf-32",
    "“I won’t,” she said, and she didn’t go down to the harbour. ": "cp1252 mac_roman",
    "Die Mädchen grüßten den Fährmann und gingen über die Brücke. ": "latin-1 cp437",
    "Pchnąć w tę łódź jeża lub ośm skrzyń fig, mówiła żona do męża. ": "cp1250 iso8859-2",
    "Мы долго стояли под дождём и не знали, что нам делать дальше. ": "cp1251 koi8-r cp866",
    "Σταθήκαμε πολλή ώρα στη βροχή και δεν ξέραμε τι να κάνουμε. ": "cp1253",
    "私たちは雨の中に長い間立っていた。": "cp932 euc_jp iso2022_jp",
    "我们在雨中站了很久，不知道该怎么办。": "gbk",
    f"{PROSE} " * 700 + "Café, naïve, déjà vu.": "utf-8",
}


@pytest.mark.parametrize("text", ENCODINGS, ids=range(len(ENCODINGS)))
def test_encodings(text):
    for encoding in ENCODINGS[text].split():
        assert decode((text * 3).encode(encoding)) == text * 3, encoding


@pytest.mark.parametrize("text", ENCODINGS, ids=range(len(ENCODINGS)))
@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8], ids=["bare", "marked"])
def test_a_stray_byte_spoils_nothing_else(text, mark):
    generator, text = random.Random(3), text[-2000:] * 4
    for stray in "é’\xa0":
        at = generator.randrange(len(text))
        data = mark + text[:at].encode() + stray.encode("cp1252") + text[at:].encode()
        assert decode(data) == text[:at] + stray + text[at:]


@pytest.mark.parametrize("head", ["", '<meta charset="utf-8">'])
def test_a_stray_byte_in_a_page(head):
    page = f"<html>{head}<p>{FRENCH}".encode() + b"Voil\xe0.</p></html>"
    assert read("a.html", page).text == FRENCH.replace("’", "'") + "Voilà."


def test_a_page_s_declared_encoding_settles_a_short_text():
    assert read("a.html", '<html><meta charset="iso-8859-2"><p>Łza</p>'.encode("iso8859-2")).text == "Łza"


def test_a_sheet_with_one_accent():
    sheet = read_sheet("m.csv", "file,author\nshirley.txt,Brontë\n".encode("cp1252"))
    assert sheet.rows[0]["author"] == "Brontë"


def test_broken_utf_16_is_refused():
    with pytest.raises(Refusal, match="Save it as UTF-8"):
        decode(FRENCH.encode("utf-16")[:-1])
