import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stylosite
from stylolib.editions.options import SpellingOptions
from stylolib.editions.respelling import Respelling
from stylolib.public.inputs import document_of
from stylolib.reading.intake import imported
from tests.editions import regularised_tei
from tests.stylolib.reading.samples import tei


def document(body):
    return document_of("a.xml", imported("a.xml", tei(f"<body>{body}</body>").encode(), language="en"))


def counted(*texts, **options):
    respelt = Respelling(SpellingOptions(**options)).documents(texts)
    return [" ".join(text.words["form"].values()) for text in respelt]


def choice(printed, regular):
    return f"<choice><orig>{printed}</orig><reg>{regular}</reg></choice>"


@pytest.mark.parametrize(
    ("markup", "printed", "regular"),
    [
        (f"The {choice('botes', 'boats')}, then", "The botes, then", "The boats , then"),
        ("<choice>\n<reg>So</reg>\n<orig>Soe</orig>\n</choice> be", "Soe be", "So be"),
        (f"{choice('v', 'u')}pon lo{choice('u', 'v')}e", "vpon loue", "upon love"),
        (f"{choice('v', 'u')}nlo{choice('u', 'v')}ed", "vnloued", "unloved"),
        (
            f"It {choice('shalbe', 'shall be')} {choice('to day', 'today')}.",
            "It shalbe to day.",
            "It shall be today .",
        ),
        (
            f"“So”<note>N</note> ({choice('&amp;', 'and')} {choice('hee', 'he')}).",
            '"So" (& hee).',
            '" So " ( and he ) .',
        ),
        (f"{choice('Ile', 'I’ll')} go", "Ile go", "I'll go"),
        (
            choice("Goe hence", "Go <choice><sic>hnce</sic><corr>hence</corr></choice><note>N</note>"),
            "Goe hence",
            "Go hence",
        ),
        (
            'Some of the <w norm="boats">botes</w> <orig reg="lay">laie</orig>',
            "Some of the botes laie",
            "Some of the boats lay",
        ),
        ('<w reg="Boats">Botes</w><pc>,</pc><w norm="lay">lay</w>', "Botes, lay", "Boats , lay"),
        (
            f'<w lemma="upon">{choice("v", "u")}pon</w>{choice("<w>vs</w>", "<w>us</w>")}',
            "vpon vs",
            "upon us",
        ),
    ],
)
def test_the_text_is_as_printed_and_its_words_are_regular(markup, printed, regular):
    text = document(f"<p>{markup}</p>")
    assert text.text == printed
    assert counted(text) == [regular]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.booleans(),
            st.sampled_from([" ", ", ", "—", "… ", " (", ") ", " <note>N</note>", "<lb/>", "</p><p>"]),
        ),
        min_size=1,
    )
)
def test_the_words_are_those_of_the_same_text_in_regular_spelling(pieces):
    old = "".join((choice("vnto", "unto") if is_old else "her") + gap for is_old, gap in pieces)
    new = re.sub("<choice>.*?</choice>", "unto", old)
    assert counted(document(f"<p>{old}</p>")) == counted(document(f"<p>{new}</p>"))


def test_all_the_texts_must_have_them_unless_the_user_says_otherwise():
    one, other = document(f"<p>{choice('vs', 'us')} all</p>"), document("<p>vs too</p>")
    assert counted(one, other) == ["vs all", "vs too"]
    assert counted(one, other, regularised="wherever-given") == ["us all", "vs too"]
    assert counted(one, regularised="never") == ["vs all"]
    assert counted(one, replacements="us, we") == ["we all"]


@pytest.fixture
def editions(tmp_path):
    for name, markup in regularised_tei().items():
        (tmp_path / name).write_text(markup)
    return stylosite.read(tmp_path)


def test_a_spelling_does_not_decide(editions):
    def closest(**options):
        return stylosite.attribute(editions, method="delta", **options).data["results"][0]["author"]

    assert (closest(), closest(regularised="never")) == ("B", "A")


def test_an_estimator_reads_new_texts_as_it_read_the_known_ones(editions):
    known = [text for text in editions if text.author]
    model = stylosite.Delta().fit(known)
    assert list(model.predict([text for text in editions if not text.author])) == ["B"]
    with pytest.warns(UserWarning, match="regularised forms, which these lack"):
        model.predict([known[0].text])
