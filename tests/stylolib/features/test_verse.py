import pytest

from stylolib.errors import Refusal
from stylolib.features.catalogue import SetOptions
from stylolib.features.sets import Vectoriser
from stylolib.reading.files import read
from stylolib.text.documents import Content, MemoryStore
from stylolib.text.samples import Sample, Samples

# Four lines, of which two speakers share the third.
PLAY = """<TEI><text><body><sp><speaker>A</speaker>
<l>The day is done, and we have lost the light.</l><l>I would not stay to hear the story of</l>
<l part="I">His coming here.</l></sp><sp><speaker>B</speaker><l part="F">Then leave the house by night,</l>
<l>And walk in solitude</l><p>This is prose, and has no rhyme.</p></sp></body></text></TEI>"""


def features(name, text=PLAY, file="a.xml", language="en", end=None):
    reading = read(file, text.encode())
    document = MemoryStore().add(Content(reading.text, spans=reading.spans), name=file, language=language)
    samples = Samples([Sample(document, 0, reading.text.index(end) if end else document.characters)])
    vectoriser = Vectoriser(SetOptions().sets_named([name])).fit(samples)
    return {
        key: value
        for key, value in zip(vectoriser.names_, vectoriser.transform(samples)[0], strict=True)
        if value
    }


def test_a_shared_line_has_one_rhyme_word():
    assert features("rhyme-words") == {f"rhyme {word}": 0.25 for word in ("light", "of", "night", "solitude")}
    assert features("rhyme-words", end="Then leave") == {"rhyme light": 0.5, "rhyme of": 0.5}


def test_line_endings():
    assert features("line-endings") == {
        "lines that end a sentence": 0.25,
        "lines that end in a pause": 0.25,
        "lines that run on": 0.5,
        "lines that end in a function word": 0.25,
        "lines that end in a monosyllable": 0.75,
        "lines that end in three syllables or more": 0.25,
        "lines that end like a neighbour": 0.5,
        "lines that speakers share": 0.25,
        "line ending in ght": 0.5,
        "line ending in of": 0.25,
        "line ending in ude": 0.25,
    }


def test_line_lengths():
    assert features("line-lengths") == {
        "words a line": (10 + 9 + 9 + 4) / 4,
        "syllables a line": (10 + 10 + 10 + 6) / 4,
        "10-syllable lines": 0.75,
        "6-syllable lines": 0.25,
    }


def test_prose_is_refused_and_not_given_zeros():
    with pytest.raises(Refusal, match="a has no lines of verse"):
        features("rhyme-words", "This is prose, and has no rhyme.", "a.txt")


def test_affixes_are_shorter_than_their_words():
    text = "Undo, unsay it to me."
    assert features("prefixes", text, "a.txt") == {"prefix un-": 0.4, "prefix und-": 0.2, "prefix uns-": 0.2}
    assert features("suffixes", text, "a.txt") == {
        f"suffix -{end}": 0.2 for end in ("do", "ndo", "ay", "say")
    }


def test_the_list_of_function_words_follows_the_language():
    found = features("function-list", "L'homme qu'il voit dans la rue", "a.txt", "fr")
    assert found == {f"listed {word}": 1 / 8 for word in ("l", "qu", "dans", "la")}
    with pytest.raises(Refusal, match="no list of function words for the language fi"):
        features("function-list", language="fi")
