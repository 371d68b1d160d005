import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stylolib.reading.reading import Cut, apply_cuts, disjoint
from tests.stylolib.reading.samples import PROSE, cuts_of, reading_of, text_of

START = "Title: Harbour\n\nAuthor: A. Writer\n\n*** START OF THE PROJECT GUTENBERG EBOOK HARBOUR ***"
END = "*** END OF THE PROJECT GUTENBERG EBOOK HARBOUR ***\n\nThe licence follows here."
BODY = "\n\n".join([PROSE] * 20)


def paragraphs(*texts):
    return "\n\n".join(texts)


def test_a_book_loses_everything_but_its_text():
    reading = reading_of(
        paragraphs(
            *(START, "Produced by some volunteers", "HARBOUR", "CONTENTS", "I. The Inn\nII. The Boat"),
            *("INTRODUCTION", "The writer of this book was born by the sea.", "CHAPTER I.", "THE INN.", BODY),
            *("[Illustration: The inn [detail]]", "* * *", "Chapter 2: The Boat", BODY, "THE END", END),
        )
    )
    assert reading.text == paragraphs(BODY, BODY)
    assert reading.header == {"title": "Harbour", "author": "A. Writer"}
    assert [reason for reason, _ in cuts_of(reading)] == [
        *("Project Gutenberg header", "Title page", "Contents", "Preface or introduction", "Heading"),
        *("Illustration note", "Section break", "Heading", "Closing matter", "Project Gutenberg footer"),
    ]


def test_old_small_print():
    header = (
        "The Project Gutenberg Etext of Harbour, by A. Writer\n\n*END*THE SMALL PRINT! FOR ETEXTS*Ver.04*END*"
    )
    reading = reading_of(paragraphs(header, BODY, "End of Project Gutenberg's Harbour, by A. Writer"))
    assert (reading.text, reading.header["author"]) == (BODY, "A. Writer")


def test_books_pasted_together_lose_the_notices_between_them():
    assert text_of(paragraphs(START, BODY, END, START, BODY, END)) == paragraphs(BODY, BODY)


def test_a_frame_story_before_the_first_chapter_stays():
    assert text_of(paragraphs(START, PROSE, PROSE, "CHAPTER I", BODY, END)) == paragraphs(PROSE, PROSE, BODY)


def test_an_essay_keeps_its_introduction():
    assert text_of(paragraphs("Introduction", PROSE, "Part 1", BODY)) == paragraphs(
        "Introduction", PROSE, BODY
    )


@pytest.mark.parametrize(
    "line",
    [
        "Project Gutenberg is a library, and the start of the Project Gutenberg ebook was in 1971.",
        "The end of Project Gutenberg's first decade came quietly.",
        "Chapter 3 shows why this is so.",
        "Part of me wanted to stay.",
        "Book I read last week was awful",
        "I did.",
        "1. Leave the money by the gate.",
        "PAY US BY FRIDAY OR ELSE!",
        "XXX",
        "She laughed [as she always did] and left.",
    ],
)
def test_an_author_s_lines_stay(line):
    for text in (paragraphs(line, BODY), paragraphs(BODY, line, BODY), paragraphs(BODY, line)):
        assert text_of(text) == text


@pytest.mark.parametrize(
    "heading",
    [
        *(
            "CHAPTER XLII.",
            "Chapter Twenty-One",
            "BOOK THE THIRD",
            "XIV.",
            "12",
            "Chapter 6\n\nBaskerville Hall",
        ),
        *(
            "Drittes Kapitel",
            "3. Kapitel",
            "DEUXIÈME PARTIE",
            "Chapitre premier",
            "Глава 2",
            "第三章",
            "## A title",
        ),
    ],
)
def test_headings_go(heading):
    assert text_of(paragraphs(BODY, heading, BODY)) == paragraphs(BODY, BODY)


def test_a_text_that_is_all_heading_is_kept():
    assert text_of("Chapter One") == "Chapter One"


def test_metadata_lines_are_read_but_a_dialogue_stays():
    reading = reading_of(paragraphs("Titre : Le Port\nAuteur : Untel\nSource : Gallica", PROSE))
    assert (reading.text, reading.header) == (PROSE, {"title": "Le Port", "author": "Untel"})
    interview = "Interviewer: Where were you?\nAuthor: At home.\nInterviewer: Alone?"
    assert text_of(interview) == interview


@pytest.mark.parametrize(
    ("source", "cut", "text"),
    [
        ("a [1] b", "[1]", "a b"),
        ("a [1], b", "[1]", "a, b"),
        ("a\n\nX\n\nb", "X", "a\n\nb"),
        ("a X\nb", " X\n", "a\nb"),
    ],
)
def test_cuts_leave_tidy_seams(source, cut, text):
    assert apply_cuts(source, [Cut(source.index(cut), source.index(cut) + len(cut), "")]) == text


@settings(derandomize=True, deadline=None)
@given(st.text("abc \n", max_size=30), st.lists(st.tuples(st.integers(0, 30), st.integers(0, 9)), max_size=5))
def test_cuts_remove_exactly_their_characters(source, ranges):
    cuts = [Cut(start, start + length, "") for start, length in ranges]
    kept = "".join(c for at, c in enumerate(source) if not any(cut.start <= at < cut.end for cut in cuts))
    for given_cuts in (cuts, disjoint(cuts)):
        assert "".join(apply_cuts(source, given_cuts).split()) == "".join(kept.split())
