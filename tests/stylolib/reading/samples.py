"""Small files of each format, made in memory."""

import io
import zipfile

from stylolib.reading.files import read

PROSE = (
    "It was late in the year when we came down to the harbour, and the boats were already drawn up on the"
    " shingle for the winter. Nobody had thought to tell us that the inn was shut, so that we stood for a"
    " long while in the rain with our boxes about us, and wondered aloud what was to be done with the night."
    " At last a woman came out with a lantern."
)


def reading_of(text, name="a.txt"):
    return read(name, text.encode())


def text_of(text, name="a.txt"):
    return reading_of(text, name).text


def cuts_of(reading):
    return [(cut.reason, reading.source[cut.start : cut.end].strip()) for cut in reading.cuts]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def docx(body, **parts):
    document = f'<w:document xmlns:w="urn:w"><w:body>{body}</w:body></w:document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document, **parts})


def odt(body, **parts):
    content = (
        f'<o:document-content xmlns:o="urn:o" xmlns:t="urn:t"><o:body>{body}</o:body></o:document-content>'
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content, **parts})


def tei(body, header=""):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader><text>{body}</text></TEI>'
    )


def pdf(pages, trailer=""):
    """Each page is a list of lines."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        stream = "BT /F 10 Tf 14 TL 50 750 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        resources = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def epub(pages, spine="", metadata=""):
    """Each page is the content of a <body>."""
    items = "".join(
        f'<item id="c{n}" href="{n}.html" media-type="application/xhtml+xml"/>' for n in range(len(pages))
    )
    spine = spine or "".join(f'<itemref idref="c{n}"/>' for n in range(len(pages)))
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="p.opf"/></container>',
            "p.opf": f"<package><metadata>{metadata}</metadata>{items}{spine}</package>",
            **{f"{n}.html": f"<html><body>{page}</body></html>" for n, page in enumerate(pages)},
        }
    )
