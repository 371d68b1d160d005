import pytest

from stylolib.reading.batches import entries
from stylolib.reading.intake import imported
from tests.stylolib.reading.samples import cuts_of, reading_of, tei, text_of

BOATS = "The boats lay still."


def titled(title, *authors):
    names = "".join(f"<author>{author}</author>" for author in authors)
    return f"<fileDesc><titleStmt><title>{title}</title>{names}</titleStmt></fileDesc>"


@pytest.mark.parametrize(
    "markup",
    [
        'The <app><rdg wit="#A">boats</rdg><rdg wit="#B">ships</rdg></app> lay still.',
        "The <app><rdg>ships</rdg><rdgGrp><lem>boats</lem><rdg>barks</rdg></rdgGrp></app> lay still.",
        'The <app><rdg wit="#A">boats</rdg><rdg wit="#B">ships</rdg></app>'
        ' <app><rdg wit="#B">sat</rdg><rdg wit="#C #A">lay</rdg></app> still.',
        "The boat<app>\n<lem>s</lem>\n<wit>A B</wit><witDetail>faint</witDetail></app> lay still.",
        "The <app><lem><app><rdg>boats</rdg><rdg>barks</rdg></app> lay</lem><rdg>sea</rdg></app> still.",
        'The <anchor xml:id="a"/>boats<app from="#a"><lem>boats</lem><rdg>ships</rdg></app> lay still.',
        "The <choice><unclear>boats</unclear><unclear>goats</unclear></choice> lay still.",
        "The <choice><corr>boats</corr><corr>coats</corr><sic>baots</sic></choice> lay still.",
        "The <choice><abbr>boats</abbr></choice> lay still.",
        "The <choice><sic>b</sic><choice><reg>ships</reg><orig>boats</orig></choice></choice> lay still.",
        'The <w reg="ships">boats</w> <sic corr="lay">lya</sic> still.',
        "The boat<subst>\n <del>man</del>\n <add>s</add>\n</subst> lay still.",
        "The <restore><del>boats</del></restore> lay <surplus>lay </surplus>still.",
        'The boats <delSpan spanTo="#z"/>sank <hi>fast</hi><anchor xml:id="z"/>lay still.',
        'The boats <delSpan spanTo="#z"/>sank <seg xml:id="z">fast</seg>lay still.',
        'The boats <delSpan spanTo="#nowhere"/>lay still.',
        "The boats<space/>lay<metamark>^</metamark> still.",
        'The bo⸗<lb/>\n<fw type="catch">ats</fw><lb/><pb/><fw>Head</fw><lb/>\n<hi>ats</hi> lay still.',
        "The bo\xad<lb/>\nats lay still.",
        'The bo-<lb/>\n<note place="foot">At the foot</note><pb/>\nats lay still.',
        "The bo-\n<pb/>\nats lay still.",
        "The bo<note>\n<p>One.</p><p>Two.</p>\n</note>ats lay still.",
    ],
)
def test_one_reading_of_the_text(markup):
    assert text_of(tei(f"<body><p>{markup}</p></body>")) == BOATS


def test_what_is_not_the_author_s_is_cut():
    body = (
        "<byline>By Doe</byline><quote>The boats</quote><cit><quote>lay still.</quote><bibl>Log</bibl></cit>"
    )
    reading = reading_of(tei(f"<body>{body}</body>"))
    assert reading.text.split() == BOATS.split()
    assert cuts_of(reading) == [("Byline", "By Doe"), ("Citation", "Log")]


def test_entities():
    own = reading_of('<!DOCTYPE TEI [<!ENTITY ring "boats">]>' + tei("<p>The &ring; lay still&period;</p>"))
    assert (own.text, own.notices) == (BOATS, ())
    outside = reading_of('<!DOCTYPE TEI SYSTEM "x.dtd">' + tei("<p>Ni&yogh;t fell&flourish;.</p>"))
    assert (outside.text, "&flourish;" in outside.notices[0]) == ("Niȝt fell.", True)


def test_parts_that_are_not_read_are_named():
    include = '<i:include xmlns:i="http://www.w3.org/2001/XInclude" href="b.xml"/>'
    reading = reading_of(tei(f"<p>{BOATS}<del>Gone</del></p>{include}", titled("Title", "Doe")))
    assert reading.notices == ("Not read: deleted words; other files that this one includes.",)


@pytest.mark.parametrize(
    "tokens",
    [
        '<w><x:form>boats</x:form> <x:ana type="#enpos">N</x:ana><x:ana type="#enlemma">boat</x:ana></w>',
        '<w lemma="boat" pos="N" reg="ships">boats</w>',
        '<w lemma="boat" pos="N">bo-\n<lb/>\nats</w>',
        '<w lemma="boat" pos="N" part="I">bo</w><pc>-</pc><lb/><w part="F">ats</w>',
        '<choice><orig><w>boats</w></orig><reg><w lemma="boat" pos="N">ships</w></reg></choice>',
    ],
)
def test_tokens(tokens):
    layer = reading_of(tei(f'<p xmlns:x="urn:x">{tokens}<w lemma="lie" pos="V">lay</w></p>')).tokens
    columns = [layer[column].values() for column in ("form", "lemma", "tag")]
    assert columns == [["boats", "lay"], ["boat", "lie"], ["N", "V"]]


def test_a_joint_work_names_its_authors():
    text = imported("play.xml", tei(f"<p>{BOATS}</p>", titled("Play", "Doe", "Roe")).encode())
    assert (text.description.author, text.description.fields) == ("Doe; Roe", {})
    assert "several authors" in text.reading.notices[0]


def test_one_author_with_two_names_and_a_translator():
    header = titled("Play", "<persName>Pen</persName><persName>Doe</persName>")
    header = header.replace("</author>", '</author><author role="translator">Roe</author>')
    header += f"<sourceDesc><biblFull>{titled('Old', 'Doe, J.')}</biblFull></sourceDesc>"
    assert reading_of(tei(f"<p>{BOATS}</p>", header)).header == {"author": "Pen", "title": "Play"}


def test_the_main_language():
    usage = '<langUsage><language ident="la" usage="5"/><language ident="en" usage="95"/></langUsage>'
    markup = tei(f"<p>{BOATS}</p>", usage).replace("<teiHeader>", '<teiHeader xml:lang="de">')
    assert reading_of(markup).header == {"language": "en"}


def test_a_corpus_is_its_texts():
    one, two = tei("<p>Première &end;</p>", titled("A", "Doe")), tei("<p>Second.</p>", titled("B"))
    markup = (
        '<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE teiCorpus [<!ENTITY end "fin.">]>'
        f"<teiCorpus><teiHeader>{titled('All', 'Editor')}</teiHeader><!-- <TEI> -->{one}"
        f"<teiCorpus><teiHeader>{titled('Part', 'Roe')}</teiHeader>{two}</teiCorpus></teiCorpus>"
    )
    texts = [imported(entry.name, entry.data) for entry in entries("my_corpus.xml", markup.encode("latin-1"))]
    assert [(text.description.author, text.description.work, text.reading.text) for text in texts] == [
        ("Doe", "A", "Première fin."),
        ("Roe", "B", "Second."),
    ]
    assert "damaged" in next(entries("a.xml", markup[:-30].encode("latin-1"))).cause
