import pytest

from analysis.storage import read_ahead
from analysis.storage.read_ahead import ReadAhead
from stylolib.text.documents import MemoryStore


@pytest.fixture
def reads():
    return []


@pytest.fixture
def contents(reads, monkeypatch):
    """Ten texts of ten characters. Three are read at a time, and six are kept."""
    monkeypatch.setattr(read_ahead, "CHARACTERS_A_READ", 30)
    monkeypatch.setattr(read_ahead, "MOST_CHARACTERS_KEPT", 60)
    store = MemoryStore()

    def read(documents):
        reads.append([document.id for document in documents])
        return {document.id: document.text for document in documents}

    return ReadAhead([store.add(str(number) * 10, name="t") for number in range(10)], read)


def test_texts_in_order_are_read_several_at_a_time(contents, reads):
    assert [contents[number] for number in range(10)] == [str(number) * 10 for number in range(10)]
    assert reads == [[0, 1, 2], [3, 4, 5], [6, 7, 8], [9]]


def test_the_longest_unused_make_room(contents, reads):
    assert [contents[number][0] for number in (0, 3, 0, 3, 0, 6, 0, 3, 1)] == list("030306031")
    assert reads == [[0, 1, 2], [3, 4, 5], [0, 1, 2], [6, 7, 8], [1]]


def test_nothing_is_kept_until_a_text_is_wanted_twice(contents, reads):
    assert [contents[number][0] for number in (0, 3, 0, 3, 0)] == list("03030")
    assert reads == [[0, 1, 2], [3, 4, 5], [0, 1, 2]]
