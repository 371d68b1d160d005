import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stylolib.reading.cleaning.characters import normalise_characters
from stylolib.reading.cleaning.typography import unify_typography
from stylolib.reading.cleaning.wrapping import unwrap
from tests.stylolib.reading.samples import PROSE, text_of


@pytest.mark.parametrize(
    "edition",
    [
        "“Don’t go,” she said—“it’s ‘late’…”",
        "‘Don’t go,’ she said – ‘it’s “late”...’",
        "'Don't go,' she said--'it's \"late\" . . .'",
        "\"Don't _go_,\"  she said - \"it's 'late'....\"",
        "« Don’t go, » she said — « it’s ‹ late ›… »",
        "»Don't go,« she said -- »it's ›late‹ ...«",
        "„Don’t *go*,“ she said – „it’s ‚late‘…“",
        "``Don't go,\" she said---\"it's `late'...\"",
    ],
)
def test_editions_come_out_alike(edition):
    assert unify_typography(edition) == '"Don\'t go," she said — "it\'s "late"…"'


@pytest.mark.parametrize(
    ("raw", "unified"),
    [
        ("‘The boys’ hats,’ he said.", '"The boys\' hats," he said.'),
        ("The ‘boys’ had the girls’ hats.", 'The "boys" had the girls\' hats.'),
        ("'Tis goin' to rain on 'em.", "'Tis goin' to rain on 'em."),
        ("‘He told me ‘at I was wrong.’", '"He told me \'at I was wrong."'),
        ("“It is them 'at's gone, i' the end.”", "\"It is them 'at's gone, i' the end.\""),
        ("“Give ‘em all ‘at they want.”", "\"Give 'em all 'at they want.\""),
        ("‘It is the old ‘un!’ he said.", '"It is the old \'un!" he said.'),
        ("He 'll have the boys' hats.", "He 'll have the boys' hats."),
        ("‘’Tis well,’ he said. ''Twas not.'", '"\'Tis well," he said. "\'Twas not."'),
        ("‘Yes,’ he said; ‘at home or abroad.’", '"Yes," he said; "at home or abroad."'),
        ("She was ‘at home’ to ‘un ami’ only.", 'She was "at home" to "un ami" only.'),
        ("'One speech.\n\n'It goes on.'", '"One speech.\n\n"It goes on."'),
        ("Quoi ? Lui ! Oui ; non : peut-être.", "Quoi? Lui! Oui; non: peut-être."),
        ("see you :) at 9 ;-) ok", "see you :) at 9 ;-) ok"),
        (
            "snake_case_name and a_b@c.org, 2*3*4, and/or 1/2",
            "snake_case_name and a_b@c.org, 2*3*4, and/or 1/2",
        ),
        ("Haus- und Hof, 1914–18, -5", "Haus- und Hof, 1914-18, -5"),
        ("- Oui.\n\n--Non.", "— Oui.\n\n— Non."),
        ("June 10_th_, any_body_", "June 10th, anybody"),
    ],
)
def test_marks_are_told_apart(raw, unified):
    assert unify_typography(raw) == unified


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("ab ab \n\n_*'‘’\"«»<>.,;!-—…=/", max_size=60))
def test_typography_keeps_every_letter(text):
    assert re.sub("[^ab]", "", unify_typography(unwrap(text))) == re.sub("[^ab]", "", text)


def test_characters_have_one_spelling():
    assert normalise_characters("e\u0301\x00 ﬁ\xadn\u00a0\ud800ſo\r\n\ufeffक्\u200dष") == "é fin so\nक्\u200dष"


@pytest.mark.parametrize("width", [45, 60, 72, 100])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_wraps_are_undone(width, line_end):
    wrapped = "\n\n".join([textwrap.fill(PROSE, width)] * 3)
    assert text_of(wrapped.replace("\n", line_end)) == "\n\n".join([PROSE] * 3)


def test_paragraphs_are_found_without_blank_lines():
    expected = "\n\n".join([PROSE] * 12)
    assert text_of("\n".join([PROSE] * 12)) == expected
    assert text_of("\n".join([textwrap.fill(PROSE, 64)] * 12)) == expected


def test_verse_keeps_its_lines():
    verse = "The tide is out, the boats are dry,\nThe gulls go crying down the sky,\nAnd no one comes."
    assert text_of(verse) == verse
    assert text_of(f"{textwrap.fill(PROSE)}\n\n{textwrap.indent(verse, '   ')}") == f"{PROSE}\n\n{verse}"


def test_line_end_hyphens_follow_the_text_s_own_spelling():
    lines = [
        "the harbour was well-known to all of us and so the har-",
        "bour master, who was a man of some standing and well-",
        "known in the town, came out.",
    ]
    assert "the harbour master, who was a man of some standing and well-known in" in text_of("\n".join(lines))
