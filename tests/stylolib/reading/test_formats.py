import json
import textwrap
from dataclasses import replace

import pytest
from click.testing import CliRunner

from stylolib.reading.files import read
from stylosite.commands.extract import extract
from tests.stylolib.reading.samples import PROSE, cuts_of, docx, odt, pdf, reading_of, tei, text_of, zipped


def written(reading):
    return [
        reading.text[start:end] for start, end in zip(reading.tokens.starts, reading.tokens.ends, strict=True)
    ]


def test_html():
    reading = reading_of(
        '<!DOCTYPE html><html lang="fr"><head><title>T</title><meta name="author" content="Untel">'
        "<style>p{}</style><script>var a</script></head><body><nav>Home</nav><h2>One</h2>"
        '<p><b>C</b>af&eacute; and\n tea<span class="pagenum">[4]</span>.<p>A line<br>another<!-- note -->'
        "<table><tr><td>left<td>right</table><p hidden>unseen</p>",
        "saved.txt",
    )
    assert reading.text == "Café and tea.\n\nA line\nanother\n\nleft right"
    assert reading.header == {"language": "fr", "author": "Untel", "title": "T"}


def test_html_with_unclosed_tags_is_read_to_its_end():
    assert text_of("<html><body>" + "<font>word " * 600 + "last", "a.html").split() == ["word"] * 600 + [
        "last"
    ]


def test_text_after_the_end_of_the_html_element_is_read():
    assert text_of("<html><body><p>One.</p></body></html><p>Two.</p>", "a.html") == "One.\n\nTwo."


def test_plain_text_may_begin_with_an_angle_bracket():
    assert text_of("<anna> are you there") == "<anna> are you there"


def test_epub_follows_its_spine():
    items = "".join(f'<item id="{n}" href="{n}%20x.html" media-type="application/xhtml+xml"/>' for n in "ab")
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="O/p.opf"/></container>',
        "O/p.opf": f'<package><creator>W</creator>{items}<itemref idref="b"/><itemref idref="a"/></package>',
        "O/a x.html": "<html><head><title/><script/></head><body><p>It came second.</p></body></html>",
        "O/b x.html": "<html><body><p>It came&nbsp;first.</p></body></html>",
    }
    reading = read("a.epub", zipped(members))
    assert (reading.text, reading.header) == ("It came first.\n\nIt came second.", {"author": "W"})


def test_docx_accepts_changes_and_distrusts_its_properties():
    body = (
        '<w:p><w:pPr><w:pStyle w:val="berschrift1"/></w:pPr><w:r><w:t>Der Hafen</w:t></w:r></w:p>'
        "<w:p><w:r><w:t>A har</w:t></w:r><w:r><w:t>bour</w:t><w:tab/></w:r><w:del><w:r><w:delText>old</w:delText>"
        "</w:r></w:del><w:ins><w:r><w:t>new</w:t></w:r></w:ins><w:r><w:instrText>PAGE</w:instrText></w:r></w:p>"
    )
    parts = {
        "word/styles.xml": '<styles><style styleId="berschrift1"><name val="heading 1"/></style></styles>',
        "docProps/core.xml": "<core><creator>The Typist</creator><title>Der Hafen</title></core>",
    }
    reading = read("a.docx", docx(body, **parts))
    assert (reading.text, reading.header) == ("A harbour new", {"title": "Der Hafen"})


def test_odt_leaves_out_comments_and_notes():
    body = (
        "<t:h>Title</t:h><t:p>One<t:s/>two<o:annotation><t:p>Hm</t:p></o:annotation><t:note><t:note-citation>1"
        "</t:note-citation><t:note-body><t:p>A note</t:p></t:note-body></t:note>, three.</t:p>"
    )
    reading = read("a.odt", odt(body))
    assert (reading.text, cuts_of(reading)) == ("One two, three.", [("Heading", "Title"), ("Note", "A note")])


def test_tei_play():
    reading = reading_of(
        tei(
            "<front><p>Cast</p></front><body><sp><speaker>A.</speaker><l>Come <stage>aside</stage> here&mdash;now"
            "<note>Ed.</note>,</l><l>my <choice><sic>freind</sic> <corr>friend</corr></choice> of Lon\n"
            '<lb break="no"/> don</l></sp></body>',
            "<fileDesc><titleStmt><title>Play</title><author>Doe, J. (1800-1850)</author></titleStmt></fileDesc>",
        )
    )
    assert reading.text == "Come here — now,\nmy friend of London"
    assert reading.header == {"author": "Doe, J.", "title": "Play"}
    assert [reason for reason, _ in cuts_of(reading)] == [
        "Front matter",
        "Speaker",
        "Stage direction",
        "Note",
    ]


def test_tei_words_broken_at_a_line_end_are_mended():
    assert text_of(tei("<p>Der Ha-<lb/>\nfen war<lb/>leer.</p>")) == "Der Hafen war leer."


def test_tagged_tei_keeps_its_tokens_under_any_cuts():
    reading = reading_of(
        tei(
            '<head><w pos="NUM" lemma="one">One</w></head><p><s><w pos="PRON" lemma="it">It</w>'
            '<w pos="AUX" lemma="be|have" join="left">’s</w><pc pos="PUNCT">.</pc></s>'
            '<s><w pos="VERB" lemma="go">Go</w></s></p>'
        )
    )
    assert (reading.text, written(reading)) == ("It's. Go", ["It", "'s", ".", "Go"])
    assert reading.tokens["lemma"].values() == ["it", "be", ".", "go"]
    assert reading.tokens.sentences.tolist() == [0, 3]
    restored = replace(reading, cuts=())
    assert (written(restored)[0], restored.tokens.sentences.tolist()) == ("One", [0, 1, 4])


def test_conllu_contractions_share_their_written_form():
    rows = [
        *("1-2 Au _ _ _ _ _ _ _ _", "1 À à ADP P _ 3 case _ _", "2 le le DET D _ 3 det _ _"),
        *(
            "3 port port NOUN N _ 0 root _ SpaceAfter=No",
            "3.1 est être AUX V _ _ _ _ _",
            "4 ! ! PUNCT _ _ 3 punct _ _",
        ),
        *("", "1 Oui oui INTJ I _ 0 root _ _"),
    ]
    reading = reading_of("# text = Au port!\n" + "\n".join(rows).replace(" ", "\t"))
    assert (reading.text, written(reading)) == ("Au port! Oui", ["Au", "Au", "port", "!", "Oui"])
    assert reading.tokens["lemma"].values() == ["à", "le", "port", "!", "oui"]
    assert reading.tokens["tag"].values() == ["P", "D", "N", "PUNCT", "I"]
    assert reading.tokens.sentences.tolist() == [0, 4]


def test_one_token_a_line():
    forms = ["l'", "homme", "part", ",", "parce que", "I", "chapitre", "1", *["mot"] * 20, "."]
    reading = reading_of("\r\n".join(forms))
    assert written(reading) == reading.tokens["form"].values() == forms
    assert reading.text.startswith("l'homme part, parce que")
    assert list(reading.tokens.columns) == ["form"]


@pytest.mark.parametrize("row", ["{0}\t{1}\t{2}", "{0}\t{2}\t{1}"])
def test_a_tagger_s_columns_in_either_order(row):
    words = [("Boats", "NNS", "boat"), ("sailed", "VBD", "sail"), (".", "SENT", ".")] * 4
    tokens = reading_of("\n".join(row.format(*word) for word in words)).tokens
    assert list(zip(*(tokens[column].values() for column in ("form", "tag", "lemma")), strict=True)) == words
    assert tokens.sentences.tolist() == [0, 3, 6, 9]


@pytest.mark.parametrize(
    "text", ["床前明月光，\n疑是地上霜。\n" * 8, "我们在雨中站了很久不知道怎么办\n" * 12]
)
def test_chinese_lines_are_not_tokens(text):
    assert reading_of(text).tokens is None


def test_pdf_loses_running_heads_page_numbers_and_hyphens():
    lines = textwrap.wrap(PROSE.replace("already", "al- ready"), 46)
    lines = "\n".join(lines).replace("al- ready", "al-\nready").split("\n")
    pages = [
        [f"THE HARBOUR {n}", *lines[2 * n : 2 * n + 2], f"- {n + 1} -"] for n in range((len(lines) + 1) // 2)
    ]
    assert read("a.pdf", pdf(pages)).text.split() == PROSE.split()


def test_extract_command(tmp_path):
    file = tmp_path / "Doe_Harbour.txt"
    file.write_text(f"CHAPTER I\n\n{PROSE}")
    assert CliRunner().invoke(extract, [str(file)]).output == f"{PROSE}\n"
    report = json.loads(CliRunner().invoke(extract, [str(file), "--json"]).output)
    assert (report["author"], report["work"], report["language"]) == ("Doe", "Harbour", "en")
    assert report["cuts"] == [{"reason": "Heading", "text": "CHAPTER I"}]
