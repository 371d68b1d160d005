import textwrap

import pytest

from stylolib.text.words import tokenise, word_mask
from tests.stylolib.reading.samples import PROSE, reading_of, text_of

LINES = textwrap.wrap(f"{PROSE} " * 9, 62)
PAGES = ["\n".join(LINES[at : at + 7]) for at in range(0, len(LINES), 7)]


def words_of(text):
    forms = tokenise(text_of(text))["form"]
    return [form for form, is_word in zip(forms.values(), word_mask(forms), strict=True) if is_word]


def test_entities():
    text = "Tea &amp; cr&egrave;me, R&D, &#8216;so&#x2019; &amp;eacute; &notes; &copy"
    assert text_of(text) == 'Tea & crème, R&D, "so" é &notes; &copy'


@pytest.mark.parametrize("hyphen", "-¬⸗=\xad")
@pytest.mark.parametrize("gap", ["\n", " \n\n", "\r\n\f"])
def test_broken_words(hyphen, gap):
    assert text_of(f"We came to the har{hyphen}{gap}bour at last.") == "We came to the harbour at last."


@pytest.mark.parametrize(
    "head",
    [
        lambda n: f"\n\n{n} THE HARBOUR.\n\n" if n % 2 else f"\n\nA WINTER'S TALE. {n}\n\n",
        lambda n: f"\n{n} The Harbour\n" if n % 2 == 0 else f"\nPart {'ABCDEFGH'[n % 8]}x {n}\n",
        lambda n: f"\n\nCHAPTER 2 {n}\n",
        lambda n: f"\n\n- {n} -\n\n",
        lambda n: f"\n\n{n}\n\nTHE HARBOUR\n\n",
        lambda n: f"\n{n}\n\fThe Harbour\n\n",
    ],
    ids=range(6),
)
def test_running_heads(head):
    reading = reading_of(PAGES[0] + "".join(head(n) + page for n, page in enumerate(PAGES[1:], 12)))
    assert reading.source.split() == PROSE.split() * 9
    assert reading.notices == ("Not read: running heads and page numbers.",)


def test_a_diary_s_dates_are_no_running_heads():
    entry = textwrap.fill(PROSE, 62)
    reading = reading_of("".join(f"March {day}\n\n{entry}\n\n" for day in range(1, 9)))
    assert (reading.text.count("March"), reading.notices) == (8, ())


@pytest.mark.parametrize("number", ["{}\n\n", "{}.\n", "I{}. "])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_numbered_stanzas_keep_their_first_lines(number, gap):
    stanza = f"The boats are drawn above the tide{gap}And no one keeps the inn."
    labels = ("I", "II") if number[0] == "I" else (1, 2)
    assert text_of("\n\n".join(number.format(n) + stanza for n in labels)).split() == stanza.split() * 2


@pytest.mark.parametrize(
    "words",
    [
        "他们 明天 坐 火车 去 北京",
        "私 は 昨日 図書館 で 本 を 読み まし た",
        "ฉัน ชอบ กิน ข้าว ที่ โรงเรียน",
        "བཀྲ་ཤིས་ བདེ་ལེགས་ ཞུ་ རྒྱུ་ ཡིན",
    ],
)
def test_segmented_text_keeps_its_words(words):
    assert words_of(words) == [word.rstrip("་") for word in words.split()]
    assert len(words_of(words.replace(" ", ""))) >= len(words.split())


def test_spaces_between_verses_are_no_segmentation():
    assert max(map(len, words_of("床前明月光 疑是地上霜 举头望明月 低头思故乡"))) == 2


@pytest.mark.parametrize(
    "spellings",
    [
        ["كتاب", "كتـــاب", "\ufedb\ufe98\ufe8e\ufe8f", "\u2067كتاب\u2069"],
        ["צה״ל", 'צה"ל', "צה”ל"],
        ["וכו׳", "וכו'"],
        ["ガ", "ｶﾞ"],
    ],
)
def test_one_word_however_it_is_typed(spellings):
    assert words_of(", ".join(spellings)) == spellings[:1] * len(spellings)


def test_a_hebrew_quotation_after_a_prefix_stays_one():
    assert text_of('ה"שלום" בא') == 'ה"שלום" בא'


@pytest.mark.parametrize("mark", "\u0313\u1fbd\u1fbf’ʼ")
def test_greek_elision(mark):
    line = "κατ{0} ἐμέ, παρ{0} αὐτοῦ, δι{0} ὧν οὐ"
    assert text_of(line.format(mark)) == line.format("'")
