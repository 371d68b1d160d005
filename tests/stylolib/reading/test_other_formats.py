import struct
import zipfile
import zlib
from io import BytesIO

import pytest

from stylolib.errors import Refusal
from stylolib.reading.batches import entries
from stylolib.reading.files import read
from tests.stylolib.reading.samples import PROSE, cuts_of, epub, pdf, reading_of, text_of, zipped

BOATS = "The boats lay still."


def test_epub_cuts_what_is_not_the_work():
    pages = [
        f'<section epub:type="foreword"><p>An editor writes.</p></section><p class="introduction">{BOATS}</p>'
        '<p role="doc-epigraph">A motto.</p>',
        "<p>A gloss.</p>",
    ]
    spine = '<itemref idref="c0"/><itemref idref="c1" linear="no"/><itemref idref="lost"/>'
    creators = (
        '<creator id="t">Roe</creator><meta refines="#t" property="role">trl</meta><creator>Doe</creator>'
    )
    reading = read("a.epub", epub(pages, spine, creators))
    assert (reading.text, reading.header, len(reading.notices)) == (BOATS, {"author": "Doe"}, 1)
    assert [text for _, text in cuts_of(reading)] == ["An editor writes.", "A motto.", "A gloss."]


def test_markdown():
    reading = reading_of(
        "---\ntitle: 'Port: a tale'\nauthor:\n  - Doe\n---\n\nPort\n====\n\nThe **bo**ats [lay][1]\n~~sank~~ still.[^n]"
        " ![A boat](b.png)\n\n```\nx = 1\n```\n\n[1]: https://example.org/a\n[^n]: A note.\n",
        "a.md",
    )
    assert (reading.text, reading.header) == (BOATS, {"title": "Port: a tale", "author": "Doe"})
    assert [reason for reason, _ in cuts_of(reading)] == ["Heading", "Note marker", "Code", "Note"]


def test_fiction_book():
    markup = (
        '<?xml version="1.0" encoding="windows-1251"?><FictionBook><description><title-info><author><first-name>Лев'
        "</first-name><last-name>Толстой</last-name><id>7</id></author><book-title>Порт</book-title><lang>ru</lang>"
        "</title-info><document-info><author><nickname>scan</nickname></author></document-info></description><body>"
        '<title><p>Порт</p></title><p>Лодки сто<emphasis>я</emphasis>ли.<a type="note">1</a></p></body>'
        '<body name="notes"><p>Сноска.</p></body><binary>QUJD</binary></FictionBook>'
    )
    reading = read("a.fb2", markup.encode("cp1251"))
    assert reading.text == "Лодки стояли."
    assert reading.header == {"author": "Лев Толстой", "title": "Порт", "language": "ru"}


def test_alto():
    def line(words, end=""):
        return (
            "<TextLine>"
            + "<SP/>".join(f'<String CONTENT="{word}"/>' for word in words.split())
            + end
            + "</TextLine>"
        )

    first = '<String CONTENT="Zuk" SUBS_TYPE="HypPart1" SUBS_CONTENT="Zucker"/><HYP CONTENT="-"/>'
    second = '<TextLine><String CONTENT="ker." SUBS_TYPE="HypPart2" SUBS_CONTENT="Zucker"/></TextLine>'
    hyphenated = line("Das Schiff brach", '<HYP CONTENT="¬"/>')
    reading = reading_of(
        f"<alto><Page><TopMargin>{line('Kopf')}</TopMargin><TextBlock>{hyphenated}</TextBlock></Page>"
        f"<Page><TextBlock>{line('te uns', first)}{second}</TextBlock></Page></alto>"
    )
    assert reading.text == "Das Schiff brachte uns Zucker."
    assert reading.notices == ("Not read: the pages' margins.",)


def test_page_xml():
    def text(words, index=1):
        return f'<TextEquiv index="{index}"><Unicode>{words}</Unicode></TextEquiv>'

    order = "".join(
        f'<RegionRefIndexed index="{n}" regionRef="{key}"/>' for n, key in [(2, "b"), (0, "t"), (1, "a")]
    )
    reading = reading_of(
        f"<PcGts><Page><ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>"
        f'<TextRegion id="n" custom="structure {{type:marginalia;}}">{text("A gloss")}</TextRegion>'
        f'<TextRegion id="b"><TextLine><Word>{text("ats")}</Word>{text("ats lie", 2)}{text("ats lay still.")}'
        f'</TextLine>{text("ats lay still.")}</TextRegion><TextRegion id="t" type="drop-capital">{text("T")}'
        f'</TextRegion><TextRegion id="a"><TextLine><Word>{text("he")}</Word><Word>{text("bo¬")}</Word>'
        "</TextLine></TextRegion></Page></PcGts>"
    )
    assert (reading.text, cuts_of(reading)) == (BOATS, [("Note", "A gloss")])


def test_aozora():
    rule = "-" * 50
    reading = reading_of(
        f"港\n夏目漱石\n\n{rule}\n【テキスト中に現れる記号について】\n《》：ルビ\n{rule}\n"
        "　小さな｜舟《ふね》が［＃「が」に傍点］※［＃「てへん＋劣」、第3水準1-84-77］げた。\n\n底本：「全集」\n"
    )
    assert (reading.text, reading.header["author"]) == ("小さな舟が挘げた。", "夏目漱石")
    assert text_of("我读了《红楼梦》。") == "我读了《红楼梦》。"


def test_conllu_plus():
    reading = reading_of("# global.columns = FORM UPOS ID PARSEME:MWE\nBoats\tNOUN\t1\t*\nlay\tVERB\t2\t*\n")
    assert (reading.text, reading.tokens["pos"].values()) == ("Boats lay", ["NOUN", "VERB"])


def test_xml_of_an_unknown_kind_says_so():
    assert "not known" in reading_of(f"<letter><para>{BOATS}</para></letter>", "a.xml").notices[0]


def test_a_pdf_s_garbled_pages():
    garbled = ['!"#$%& *+ "#A$% &*+!" #$% &b* +!"#$%'] * 3
    with pytest.raises(Refusal, match="garbled"):
        read("a.pdf", pdf([garbled]))
    reading = read("a.pdf", pdf([[BOATS], garbled, ["Nobody came."]]))
    assert (reading.text.split(), "1 of the pages" in reading.notices[0]) == (
        f"{BOATS} Nobody came.".split(),
        True,
    )


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.txt", "% draft\n\\documentclass{article}\n", "LaTeX"),
        ("a.tex", "", "LaTeX"),
        ("a.txt", '[\n {"text": "', "JSON"),
        ("a.txt", '{"a": "b"}\r\n{"a": "', "JSON Lines"),
        ("1.", "Message-ID: <1@example.org>\nFrom: a@example.org\n\n", "e-mail"),
        ("inbox", "From a@example.org Tue Feb  2 09:00:00 2021\nFrom: a@example.org\n\n", "mbox"),
        ("a.txt", "02/03/2021, 09:15 - A: hello\n" * 3, "chat"),
        ("a.txt", "1\n00:00:01,000 --> 00:00:02,000\n", "subtitles"),
        ("a.xml", '<?xml version="1.0"?><rss>', "feed"),
    ],
)
def test_other_formats_are_refused_by_name(name, text, kind):
    with pytest.raises(Refusal, match=kind):
        reading_of(text + PROSE, name)


@pytest.mark.parametrize(
    "opening", ["From: a friend\nTo: you\n\n", "From the sea we came.\n", "[Aside] ", "{1} "]
)
def test_prose_that_looks_a_little_like_them_is_read(opening):
    assert text_of(opening + PROSE).endswith(PROSE)


def test_a_read_me_is_no_text():
    names = ("README", "c/ReadMe.rst", "LICENSE", "Readme_Story.txt")
    assert [entry.name for entry in entries("a.zip", zipped(dict.fromkeys(names, PROSE)))] == [names[-1]]


@pytest.mark.parametrize(("stamped", "name"), [(b"??.txt", "Чехов.txt"), (b"renamed", "??.txt")])
def test_a_zip_s_unicode_path(stamped, name):
    field = struct.pack("<BL", 1, zlib.crc32(stamped)) + "Чехов.txt".encode()
    member, buffer = zipfile.ZipInfo("??.txt"), BytesIO()
    member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(member, BOATS)
    assert next(entries("a.zip", buffer.getvalue())).name == name


@pytest.mark.parametrize(
    ("name", "encoding"), [("Толстой_Война.txt", "cp866"), ("Büchner_Lenz.txt", "cp850")]
)
def test_names_as_windows_packs_them(name, encoding):
    data = zipped({"#" * len(name): BOATS}).replace(b"#" * len(name), name.encode(encoding))
    assert next(entries("a.zip", data)).name == name
