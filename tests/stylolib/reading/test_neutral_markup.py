"""Wrapping words in neutral markup, or breaking lines and pages inside them, never changes the words."""

import random
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import pytest

from stylolib.reading.files import read
from tests.stylolib.reading.samples import docx, epub, odt, run, tei

# No word here splits into two others, so a hyphen at a line's end is never a compound's.
TEXT = "Nobody thought to tell us that winter had closed every café along the northern harbour."
ROUNDS = 60


class Format(NamedTuple):
    document: Callable[[str], str | bytes]
    wrappers: list[str]
    anywhere: list[str]
    inside_words: list[str]
    between_words: list[str]
    plain: Callable[[str], str] = str


WEB = (
    ["<b>{}</b>", '<span class="x"><i>{}</i></span>', '<a href="#">{}</a>', "<ins>{}</ins>"],
    ["<!-- x -->", '<a id="p"></a>', '<span class="pagenum">7</span>', "<span hidden> x </span>"],
    ["<wbr>", "&shy;", "-<br>\n", '-<span class="pagenum">7</span><br>'],
    ["<br>", "\n  "],
)
FORMATS = {
    "a.xml": Format(
        lambda body: tei(f"<body><p>{body}</p></body>"),
        [
            *("<hi>{}</hi>", "<supplied><seg>{}</seg></supplied>", "<![CDATA[{}]]>"),
            "<choice>\n<sic>x</sic>\n<corr>{}</corr>\n</choice>",
            "<app>\n<rdg>x</rdg>\n<lem>{}</lem>\n</app>",
            "<subst>\n<del>x</del>\n<add>{}</add>\n</subst>",
        ],
        ["<pb/>", "<anchor/>", "<!-- x -->", "<note>\n<p>Note</p>\n</note>", "<milestone/>"],
        [
            '\n<lb break="no"/>\n',
            "-<lb/>\n",
            "¬<lb/>\n<fw>x</fw><pb/>\n<lb/>",
            '\n<pb break="no"/><fw>x</fw>\n',
        ],
        ["<lb/>", "\n<pb/><fw>Head</fw>\n", "<space/>"],
    ),
    "a.html": Format("<html><body><p>{}</p></body></html>".format, *WEB),
    "a.epub": Format(lambda body: epub([f"<p>{body}</p>"]), *WEB),
    "a.docx": Format(
        lambda body: docx(f"<w:p>{body}</w:p>"),
        [wrapper.format(run("{}", "<w:b/>")) for wrapper in ("{}", "<w:ins>{}</w:ins>", "<w:sdt>{}</w:sdt>")],
        [
            *("<w:bookmarkStart/>", "<w:r><w:lastRenderedPageBreak/></w:r>", run(" x ", "<w:vanish/>")),
            "<w:del><w:r><w:br/><w:delText> x</w:delText></w:r></w:del>",
            "<w:r><w:txbxContent><w:p/></w:txbxContent></w:r>",
        ],
        ["<w:r><w:softHyphen/></w:r>", "<w:r><w:t>-</w:t><w:br/></w:r>"],
        ["<w:r><w:tab/></w:r>", '<w:r><w:br w:type="page"/></w:r>'],
        run,
    ),
    "a.odt": Format(
        lambda body: odt(f"<t:p>{body}</t:p>"),
        ["<t:span>{}</t:span>", "<t:a><t:span>{}</t:span></t:a>", "<t:meta>{}</t:meta>"],
        [
            *("<t:soft-page-break/>", "<t:bookmark/>", "<o:annotation><t:p>x</t:p></o:annotation>"),
            "<t:note><t:note-body><t:p>Note</t:p></t:note-body></t:note>",
            "<o:frame> <o:title>x</o:title> </o:frame>",
        ],
        ["\xad", "-<t:line-break/>"],
        ["<t:s/>", "<t:tab/>", "<t:line-break/>"],
    ),
    "a.fb2": Format(
        "<FictionBook><body><section><p>{}</p></section></body></FictionBook>".format,
        ["<strong>{}</strong>", "<emphasis><style>{}</style></emphasis>"],
        ["<image/>", '<a type="note">1</a>'],
        ["\xad"],
        ["\n"],
    ),
    "a.rtf": Format(
        lambda body: rf"{{\rtf1\ansi {body}}}".encode("cp1252"),
        [r"{{\b {}}}", r"\i {}\i0 ", r"{{\field{{\*\fldinst x}}{{\fldrslt {}}}}}"],
        ["\r\n", r"{\*\bkmkstart x}", r"{\v x }", r"\v x\v0 ", r"{\footnote x}"],
        [r"\-", r"-\line "],
        [r"\tab ", r"\line ", r"\page "],
    ),
    "a.md": Format(
        "{}\n".format,
        ["[{}](x)", "[{}]{{.smallcaps}}", "<span>{}</span>"],
        ["<a></a>", "![x](y)"],
        ["&shy;", "-\\\n"],
        ["\n"],
    ),
}


def marked_up(form, generator):
    def piece(text):
        return generator.choice(form.wrappers).format(text) if generator.random() < 0.4 else form.plain(text)

    def word(text):
        places = sorted(generator.sample(range(1, len(text) - 1), min(generator.randrange(3), len(text) - 2)))
        first, *rest = (piece(text[a:b]) for a, b in pairwise([0, *places, len(text)]))
        joints = form.inside_words if len(rest) == 1 and len(text) > 4 else ["", *form.anywhere]
        return first + "".join(generator.choice(joints) + more for more in rest)

    spaces = [form.plain(" "), *form.between_words]
    return "".join(
        word(text) + generator.choice(["", *form.anywhere]) + generator.choice(spaces)
        for text in TEXT.split()
    )


@pytest.mark.parametrize("name", FORMATS)
def test_marked_up_formats(name):
    generator = random.Random(name)
    for _ in range(ROUNDS):
        body = marked_up(FORMATS[name], generator)
        data = FORMATS[name].document(body)
        assert read(name, data if isinstance(data, bytes) else data.encode()).text.split() == TEXT.split(), (
            body
        )


def printed_lines(generator):
    lines = [[]]
    for word in TEXT.split():
        if len(word) > 4 and generator.random() < 0.4:
            at = generator.randrange(2, len(word) - 2)
            lines[-1].append(word[:at] + generator.choice("-¬⸗"))
            lines.append([word[at:]])
        else:
            lines[-1].append(word)
            lines += [[]] * (generator.random() < 0.2)
    return list(filter(None, lines))


def alto(lines, generator):
    breaks = ["", "</TextBlock><TextBlock>", "</TextBlock></Page><Page><TextBlock>"]
    strings = ("<SP/>".join(f'<String CONTENT="{word}"/>' for word in line) for line in lines)
    body = "".join(f"<TextLine>{line}</TextLine>{generator.choice(breaks)}" for line in strings)
    return f"<alto><Page><TextBlock>{body}</TextBlock></Page></alto>"


def page_xml(lines, generator):
    text = "<TextEquiv><Unicode>{}</Unicode></TextEquiv>".format
    breaks = [
        "",
        "</TextRegion><TextRegion>",
        f'</TextRegion><TextRegion type="header">{text("Head")}</TextRegion><TextRegion>',
    ]
    forms = ([text(" ".join(line)), "".join(f"<Word>{text(word)}</Word>" for word in line)] for line in lines)
    body = "".join(
        f"<TextLine>{generator.choice(both)}</TextLine>{generator.choice(breaks)}" for both in forms
    )
    return f"<PcGts><Page><TextRegion>{body}</TextRegion></Page></PcGts>"


@pytest.mark.parametrize("document", [alto, page_xml])
def test_recognised_pages(document):
    generator = random.Random(2)
    for _ in range(ROUNDS):
        markup = document(printed_lines(generator), generator)
        assert read("a.xml", markup.encode()).text.split() == TEXT.split(), markup
