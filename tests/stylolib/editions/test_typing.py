"""Texts as typed: putting the typing back, deciding whose it is, and undoing a device's."""

import io
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from stylolib.editions.as_typed import AsTyped
from stylolib.editions.typists import Typing
from stylolib.public.inputs import as_documents, labelled
from stylolib.reading.files import read
from stylolib.text.samples import Sample
from tests.building import WORDS, prose
from tests.shared import CORPORA, needs_shared

TYPED = "hey  u there ??  i’m SOOO late ... “sry” -- :-) 😅\nttyl"


def restored(data, name="note.txt"):
    reading = read(name, data)
    return AsTyped.of(reading.text, reading.as_typed).between(0, len(reading.text))


def texts_of(by_author):
    pairs = [(text, author) for author, own in by_author.items() for text in own]
    return labelled(as_documents([text for text, _ in pairs], "en"), [author for _, author in pairs], None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_file_gives_what_was_typed_however_it_was_saved(encoding, line_end):
    assert read("note.txt", TYPED.encode()).text != TYPED
    assert restored(f"{TYPED}\n".replace("\n", line_end).encode(encoding)) == TYPED


def test_a_word_processors_file_keeps_the_typing_and_a_web_page_does_not():
    first, second = TYPED.split("\n")
    body = f"<w:p><w:r><w:t>{first}</w:t><w:br/><w:t>{second}</w:t></w:r></w:p>"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        package.writestr("word/document.xml", f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>')
    assert restored(file.getvalue(), "note.docx") == TYPED
    assert read("note.html", f"<html><p>{TYPED}</p></html>".encode()).as_typed == ""


def test_lines_that_a_program_broke_are_joined():
    typed = "We could meet at the station at about ten if that still suits you and\nyour sister,  or later.\n\nok?"
    assert restored(typed.encode()) == typed.replace("and\nyour", "and your")


@pytest.mark.parametrize("seed", range(20))
def test_whatever_is_cut_the_rest_keeps_its_typing(seed):
    random = np.random.default_rng(seed)
    gaps = [" ", "  ", " ,", "... ", " !! ", " -- "]
    items = [f"{word}{number}" + random.choice(gaps) for number, word in enumerate(random.choice(WORDS, 40))]
    first = random.integers(4, 20)
    stop = first + random.integers(1, 15)
    cleaned = " ".join(item.strip(" ,.!-") for item in items[:first] + items[stop:])
    typed = AsTyped.of(cleaned, "".join(items))
    seam = items[first - 1].strip(" ,.!-") + " "
    assert typed.between(0, len(cleaned)) == "".join([*items[: first - 1], seam, *items[stop:]]).strip()
    middle = cleaned.index(" ", len(cleaned) // 2) + 1
    halves = typed.between(0, middle) + typed.between(middle, len(cleaned))
    assert "".join(halves.split()) == "".join(typed.between(0, len(cleaned)).split())


def test_the_writers_typed_if_enough_of_them_left_what_an_editor_would_not():
    plain = {author: [prose(style, seed) for seed in range(2)] for style, author in enumerate("ABCD")}
    chatty = {author: [text.replace(".", "!! :)", 3) for text in own] for author, own in plain.items()}
    assert not Typing(texts_of(plain), "auto").is_writers
    assert not Typing(texts_of(plain | {"A": chatty["A"]}), "auto").is_writers
    assert Typing(texts_of(chatty), "auto").is_writers
    assert Typing([replace(text, fields={"thread": "1"}) for text in texts_of(plain)], "auto").is_writers
    assert Typing(texts_of(plain), "writer").is_writers
    assert "an editor's, and ignored, because you said so" in Typing(texts_of(chatty), "editor").in_words()


@needs_shared
@pytest.mark.parametrize(
    ("case", "is_writers"), [("mail", True), ("caesar", False), ("same-beat", False), ("red-chamber", False)]
)
def test_real_corpora_are_told_apart(case, is_writers):
    from stylolib.public.folders import read as read_folder

    assert Typing(list(read_folder(CORPORA / "cases" / case / "known")), "auto").is_writers == is_writers


def typed_by(typing, text):
    return next(typing.of([Sample.whole(as_documents([text], "en")[0])]))


def test_marks_that_divide_the_writers_are_levelled_unless_they_use_both():
    straight, curly = ["It's fine... isn't it"] * 6, ["It’s fine… isn’t it"] * 6
    divided = Typing(texts_of({"A": straight, "B": curly}), "writer")
    assert typed_by(divided, "It’s  over…") == "It's  over..."
    assert "curly quotation marks and an ellipsis in one character" in divided.in_words()
    mixed = Typing(texts_of({"A": straight + curly, "B": straight + curly[:3]}), "writer")
    assert typed_by(mixed, "It’s  over…") == "It’s  over…"


def test_capitals_are_a_habit_unless_the_writers_programs_differ():
    texts = texts_of({"A": ["So I went. It's OK"] * 6, "B": ["so i went.  its OK"] * 6})
    assert typed_by(Typing(texts, "writer"), "So I went.  It's OK") == "So I went.  It's OK"
    for programs, expected in (
        ({"A": "Mail 15.1", "B": "Mail 16"}, "So I went.  It's OK"),
        ({"A": "iPhone Mail", "B": "Mutt"}, "so i went. its OK"),
    ):
        told = [replace(text, fields={"program": programs[text.author]}) for text in texts]
        assert typed_by(Typing(told, "writer"), "So I went.  It's OK") == expected
