import random
from dataclasses import replace

import pytest

from stylolib.reading.aligning import carried
from stylolib.reading.divisions import divisions_in
from stylolib.reading.files import read
from stylolib.text.structure import BROKEN_OFF, Span, Structure, as_layer, from_layer
from stylolib.text.tokens import Tokens
from tests.building import prose
from tests.plays import PROSE_SPEECH, SCENES, as_tei, as_text, spoken
from tests.shared import CORPORA, needs_shared

NAMES = ["Act 1, scene 1", "Act 1, scene 2", "Act 2, scene 1"]
STANZA = """The river runs beside the garden wall,
And morning finds the letter on the stair;
We never knew the reason of it all,
Nor who had come by night to leave it there."""


def structure(text, name="a.txt"):
    reading = read(name, text.encode())
    return Structure(reading.text, reading.spans)


def words(found, spans):
    return " ".join(found.text[span.start : span.end] for span in spans).split()


def check_play(found):
    assert found.text.split() == spoken(SCENES)
    assert [part.name for part in found.parts()] == NAMES
    assert [words(found, [part]) for part in found.parts()] == [spoken([scene]) for scene in SCENES]
    assert list(found.speakers) == ["Miller", "Old Widow"]
    assert words(found, found.speakers["Old Widow"]) == spoken(SCENES, "Old Widow")


@pytest.mark.parametrize(
    "label",
    [
        "{NAME}.\n{speech}",
        "{NAME}\n\n{speech}",
        "{NAME}. {speech}",
        "{NAME}: {speech}",
        "{NAME}  {speech}",
        "{NAME}, aside.\n{speech}",
        "{NAME}.--{speech}",
        "{NAME} (softly).\n{speech}",
        "_{name}._ {speech}",
        "{name}: {speech}",
        "{name}.\n{speech}",
    ],
)
def test_a_plain_play_reads_as_its_markup_does(label):
    check_play(structure(as_text(label=label)))


def test_a_web_page_and_tei_give_the_same_play():
    check_play(structure(as_tei(), "a.xml"))
    page = "".join(f"<p>{block.replace(chr(10), '<br>')}</p>" for block in as_text().split("\n\n"))
    check_play(structure(f"<html><body>{page}</body></html>", "a.html"))


@pytest.mark.parametrize(("text", "name"), [(as_tei(), "a.xml"), (as_text(), "a.txt")], ids=["tei", "plain"])
def test_verse_is_told_from_prose(text, name):
    found = structure(text, name)
    assert words(found, found.lines) == " ".join(spoken(SCENES)).replace(PROSE_SPEECH, "").split()


def test_a_shared_line_has_one_ending_and_a_heading_outranks_a_count():
    found = structure(
        '<TEI><text><body><div type="acte" n="1"><head>PROLOGUE</head><l>Venez donc ici -- « vite » !</l></div>'
        '<div type="acte" n="2"><head>ACTE I</head><sp><speaker>LE ROI, seul.</speaker><l part="I">Qui va là ?</l>'
        '</sp><sp who="#x"><l part="F">Un <note><l>vers cité</l></note>ami.</l></sp></div></body></text></TEI>',
        "a.xml",
    )
    assert [part.name for part in found.parts()] == ["Prologue", "Act 1"]
    assert [(found.text[line.start : line.end], line.name) for line in found.lines] == [
        ('Venez donc ici — "vite"!', ""),
        ("Qui va là?", BROKEN_OFF),
        ("Un ami.", ""),
    ]
    assert list(found.speakers) == ["Le Roi", "x"]


@pytest.mark.parametrize("seed", range(5))
def test_structure_holds_whichever_cuts_are_restored(seed):
    reading, draw = read("a.txt", as_text().encode()), random.Random(seed)
    cuts = tuple(cut for cut in reading.cuts if draw.random() < 0.5)
    restored = replace(reading, cuts=cuts, marked=reading.outline)
    found = Structure(restored.text, restored.spans)
    scenes = [part for part in found.parts() if "scene" in part.name]
    assert [part.name for part in scenes] == NAMES
    for part, scene in zip(scenes, SCENES, strict=True):
        said = iter(words(found, [part]))
        assert all(word in said for word in spoken([scene]))


def test_a_play_that_was_stored_with_its_labels_has_speakers():
    reading = read("a.txt", as_text().encode())
    old = replace(reading, cuts=tuple(cut for cut in reading.cuts if cut.reason != "Speaker"))
    found = Structure(old.text, old.spans)
    assert words(found, found.speakers["Old Widow"]) == spoken(SCENES, "Old Widow")


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("ACT IV. SCENE II. A wood.", [("Act", 4, ""), ("Scene", 2, "A wood")]),
        ("Zweiter Aufzug", [("Act", 2, "")]),
        ("Actus tertius, Scaena prima.", [("Act", 3, ""), ("Scene", 1, "")]),
        ("SCÈNE DERNIÈRE. Jupiter", [("Scene", 0, "Jupiter")]),
        ("CHAPTER XLIX\n\nThe End of It", [("Chapter", 49, "The End of It")]),
        ("Book the Second", [("Book", 2, "")]),
        ("Book of Hours", [("", 0, "Book of Hours")]),
        ("XIV.", [("", 14, "")]),
        ("第十二回 王熙凤", [("Chapter", 0, "王熙凤")]),
    ],
)
def test_headings(heading, expected):
    assert divisions_in(heading) == expected


def test_chapters_are_counted_within_their_books():
    chapters = "".join(f"CHAPTER {number}\n\n{prose(0, len(number), 60)}\n\n" for number in ("I", "II"))
    found = structure(f"BOOK I\n\n{chapters}BOOK II\n\n{chapters}")
    assert found.kinds == ["chapter", "book"]
    assert [part.name for part in found.parts()] == [f"Book {b}, chapter {c}" for b in "12" for c in "12"]
    assert not found.lines


@pytest.mark.parametrize("titles", [["I", "II", "III"], ["THE RIVER", "The Letter", "Morning Song"]])
def test_poems_have_numbers_or_titles(titles):
    found = structure("\n\n".join(f"{title}\n\n{STANZA}\n\n{STANZA}" for title in titles))
    assert [(part.name, len(words(found, [part]))) for part in found.parts()] == [
        (f"Poem {number}", 2 * len(STANZA.split())) for number in (1, 2, 3)
    ]


def test_verse_in_lower_case_keeps_its_lines():
    lines = ["arma virumque cano Troiae qui primus ab oris", "Italiam fato profugus Laviniaque venit,"]
    lines += ["litora multum ille et terris iactatus et alto;", "vi superum saevae memorem Iunonis ob iram"]
    assert len(structure("\n".join(lines * 15)).lines) == 60


def test_speech_is_what_is_quoted_and_short_dialogue_is_no_verse():
    found = structure(
        "“Come in,” she said.\n\n“No.”\n\n“Why not?”\n\nHe went away.\n\n— Adieu, then.\n\nThe end came."
    )
    assert words(found, found.speeches) == ['"Come', 'in,"', '"No."', '"Why', 'not?"', "—", "Adieu,", "then."]
    assert not found.lines


@pytest.mark.parametrize(
    "openings",
    [
        ["Mr. Brown came.", "Mrs. Brown left."],
        ["From: Ann\nTo: Bob\nSubject: Gas\n\nWell."],
        ["Yes. So.", "No. So."],
    ],
)
def test_prose_has_no_speakers(openings):
    text = "\n\n".join(f"{opening} {prose(0, n, 24)}" for n in range(12) for opening in openings)
    assert not structure(text).speakers


def test_an_interview_has_speakers():
    found = structure("\n".join(f"Q: {prose(0, n, 12)}\nA: {prose(1, n, 36)}" for n in range(6)))
    assert words(found, found.speakers["A"]) == " ".join(prose(1, n, 36) for n in range(6)).split()


def test_spans_are_found_again_in_another_cleaning_and_survive_storage():
    old, new = "Title\nHe said -- come  in.\nGo.", 'Note\nMore\nTitle\nHe said — "come in."\nGo.'
    spans = list(carried([Span(17, 26, "speech", "He"), Span(26, 30, "line")], old, new))
    assert [new[span.start : span.end].strip('—" ') for span in spans] == ["come in.", "Go."]
    assert from_layer(Tokens.from_bytes(as_layer(spans).to_bytes())) == spans


@needs_shared
def test_henry_viii_has_the_folger_edition_s_scenes_and_lines():
    found = structure((CORPORA / "cases/henry8/whole/henry-viii.xml").read_text(), "a.xml")
    assert (len(found.parts()), len(found.parts("act")), len(found.lines)) == (18, 6, 3165)
    (scene,) = (part for part in found.parts() if part.name == "Act 3, scene 1")
    assert found.text[scene.start :].startswith("Take thy lute, wench.")
