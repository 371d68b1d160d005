import pytest

from stylolib.reading.files import read
from tests.stylolib.reading.samples import cuts_of, docx, odt, run

BOATS = "The boats lay still."
STYLES = (
    '<styles><style styleId="Secret"><rPr><vanish/></rPr></style>'
    '<style styleId="Aside"><basedOn val="Secret"/></style></styles>'
)
MARK = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(r if r[0] == '<' else run(r) for r in runs)}</w:p>"


@pytest.mark.parametrize(
    "body",
    [
        paragraph("T", properties='<w:framePr w:dropCap="margin"/>')
        + paragraph("he boats lay still.", properties="<w:tabs><w:tab/></w:tabs>"),
        paragraph("The boats ", properties="<w:rPr><w:del/></w:rPr>") + paragraph("lay still."),
        paragraph("The bo", run("unseen", "<w:vanish/>"), run("ats lay still.", '<w:vanish w:val="0"/>')),
        paragraph("The boats ", run("unseen", '<w:rStyle w:val="Aside"/>'), "lay still."),
        paragraph(BOATS) + paragraph("unseen", properties='<w:pStyle w:val="Secret"/>'),
        paragraph(run(BOATS, "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>")),
        paragraph(
            "The ",
            MARK("begin"),
            MARK("begin"),
            MARK("separate"),
            "1",
            MARK("end"),
            MARK("separate"),
            "boats",
            MARK("end"),
            " lay still.",
        ),
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{paragraph('Click here')}</w:sdt>{paragraph(BOATS)}",
    ],
    ids=range(8),
)
def test_docx_as_it_is_shown(body):
    assert read("a.docx", docx(body, **{"word/styles.xml": STYLES})).text == BOATS


def test_a_text_box_follows_its_paragraph_and_is_not_cut_with_it():
    box = f"<w:r><w:txbxContent>{paragraph('In a box.')}</w:txbxContent></w:r>"
    heading = paragraph("Har", box, "bour", properties='<w:pStyle w:val="Heading1"/>')
    reading = read("a.docx", docx(heading + paragraph("The bo", box, "ats lay still.")))
    assert reading.text == f"In a box.\n\n{BOATS}\n\nIn a box."
    assert cuts_of(reading) == [("Heading", "Harbour")]


def test_docx_names_what_it_keeps_elsewhere():
    body = (
        paragraph(BOATS, "<w:r><w:footnoteReference/></w:r>", run("unseen", "<w:vanish/>")) + "<w:altChunk/>"
    )
    (notice,) = read("a.docx", docx(body)).notices
    assert all(part in notice for part in ("footnotes", "hidden text", "embedded document"))
    assert read("a.docx", docx(paragraph(BOATS))).notices == ()


@pytest.mark.parametrize(
    "body",
    [
        "<t:p>The bo<o:frame>\n<o:image/><o:title>Photo</o:title><o:desc>Sea</o:desc></o:frame>ats lay still.</t:p>",
        "<t:p>The <t:meta>boats</t:meta> lay <t:title>still</t:title>.</t:p>",
        '<t:p>The bo<t:span t:style-name="T1">un<t:s/>seen</t:span>ats lay still.</t:p>',
        f'<t:section t:display="none"><t:p>Unseen</t:p></t:section><t:p>{BOATS}</t:p>',
        "<t:p>The <t:ruby><t:ruby-base>boats</t:ruby-base><t:ruby-text>x</t:ruby-text></t:ruby> lay still.</t:p>",
        f"<t:list-item><t:number>1.</t:number><t:p>{BOATS}</t:p></t:list-item>",
    ],
    ids=range(6),
)
def test_odt_as_it_is_shown(body):
    styles = '<d><styles><style name="T1"><text-properties display="none"/></style></styles></d>'
    assert read("a.odt", odt(body, **{"styles.xml": styles})).text == BOATS


def test_an_odt_text_box_follows_its_paragraph():
    body = "<t:p>The bo<o:frame><o:text-box><t:p>In a box.</t:p></o:text-box></o:frame>ats lay still.</t:p>"
    assert read("a.odt", odt(body)).text == f"{BOATS}\n\nIn a box."


def test_rtf():
    data = (
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Times;}{\f1\fcharset204 Cyr;}}{\info{\author Typist}}"
        rb"{\header Page}\f0 The caf\'e9 {\v un{\b seen}}was \deleted open\deleted0 shut{\footnote A note}.\par"
        b"\r\n"
        rb'{\field{\*\fldinst{HYPERLINK "http://example.org"}}{\fldrslt See it}}\line {\f1 \'e4\'e0} \u8364?'
        rb"\u-10179?\u-8694?\par left\cell right\cell}"
    )
    reading = read("a.doc", data)
    assert reading.text == "The café was shut.\n\nSee it\nда €😊\n\nleft\n\nright"
    assert reading.notices == ("Not read: footnotes; headers and footers; hidden text; tracked deletions.",)
