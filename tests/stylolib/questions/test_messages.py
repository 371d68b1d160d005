import pytest

import stylosite
from stylolib.reports.schema import Link, Shading, Table
from stylolib.text.documents import MemoryStore
from stylolib.text.works import Works
from tests.building import prose

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    folder = tmp_path_factory.mktemp("messages")
    known = [f"{author},{prose(style, n, 24)}" for style, author in enumerate("ABC") for n in range(25)]
    (folder / "known.csv").write_text("\n".join(["author,text", *known, "A,👍", "B,", "D,🙂"]))
    asked = [f"q{n},{prose(1, 100 + n % 11, 12)}" for n in range(12)]
    (folder / "questioned.csv").write_text(
        "\n".join(["id,text", *asked, "emoji,👍", "empty,", "link,http://x.org"])
    )
    return {"texts": stylosite.read(folder / "known.csv"), "questioned": folder / "questioned.csv"}


@pytest.mark.parametrize("method", ["auto", "delta", "svm", "zscore"])
def test_every_questioned_row_gets_a_result(case, method):
    results = {own["file"][15:]: own for own in stylosite.attribute(**case, method=method).data["results"]}
    assert len(results) == 15
    assert [results[name]["verdict"] for name in ("emoji", "empty")] == ["inconclusive"] * 2
    assert "no words" in results["emoji"]["doubt"]


@pytest.mark.parametrize("kind", ["attribute", "verify"])
def test_messages_are_judged_together_and_the_result_links_to_each(case, kind):
    result = stylosite.run(kind, **case, together=True, **{"candidate": "B"} if kind == "verify" else {})
    (only,) = result.data["results"]
    assert only["author"] == "B" if kind == "attribute" else only["likelihood_ratio"] > 1
    # The twelfth repeats the first.
    assert len(result.data["together"][only["file"]]) == 13
    assert "one person wrote them all" in result.report.answer[-1]
    texts = [*case["texts"], *stylosite.read(case["questioned"])]
    links = [cell for table in result.report.blocks(Table) for row in table.rows for cell in row]
    ends = [(link.document, link.end) for link in links if isinstance(link, Link)]
    ends += [
        (own.document, stretch.end) for own in result.report.blocks(Shading) for stretch in own.stretches
    ]
    assert all(end <= texts[number].characters for number, end in ends)


@pytest.mark.parametrize("kind", ["evaluate", "cluster", "describe"])
def test_a_message_without_words_stops_no_other_job(case, kind):
    assert "no words" in " ".join(stylosite.run(kind, case["texts"]).data["cautions"])


def works_of(*texts):
    store = MemoryStore()
    added = [
        store.add(text, name=str(n), author=author, work=work) for n, (author, work, text) in enumerate(texts)
    ]
    return Works(added).numbers.tolist()


def test_near_copies_of_a_short_message_are_one_work():
    assert works_of(
        ("A", "", "Win a free phone today, just call us on this number now"),
        ("A", "", "WIN a free tablet today just call us on this number now!"),
        ("A", "", "We came down late, and the inn was shut for the night"),
        ("A", "", "Good morning all"),
        ("A", "", "good morning, all!"),
    ) == [0, 0, 1, 2, 2]


def test_a_stock_phrase_ties_neither_days_nor_authors():
    days = [("A", "Monday"), ("A", "Tuesday"), ("B", "Monday")]
    texts = [(*day, text) for n, day in enumerate(days) for text in ("see you later", prose(0, n, 12))]
    assert works_of(*texts) == [0, 0, 1, 1, 2, 2]
