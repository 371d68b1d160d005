from stylolib.reports.exports.references import SOURCES, WORKS


def test_every_cited_work_has_an_entry_with_its_author_and_year():
    assert {work for works in SOURCES.values() for work in works} <= set(WORKS)
    for name, entry in WORKS.items():
        assert entry.startswith(name.split()[0])
        assert f"({name[-4:]})" in entry
