import random
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.batches import Entry, Problem, entries, folder_entries
from stylolib.reading.files import read
from tests.stylolib.reading.samples import PROSE, docx, odt, pdf, tei, zipped

OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(100)
DOCX = docx(f"<w:p><w:r><w:t>{PROSE}</w:t></w:r></w:p>")
PDF_LOCK = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
BAD_FILES = [
    ("empty.txt", b"", "empty"),
    ("blank.txt", b" \r\n\r\n", "empty"),
    ("blank.docx", docx("<w:p/>"), "empty"),
    ("noise.txt", random.Random(1).randbytes(5000), "binary"),
    ("photo.txt", b"\x89PNG\r\n\x1a\n", "picture"),
    ("old.doc", OFFICE, r"\.doc"),
    ("short.rtf", rb"{\rtf1 text", "damaged"),
    ("locked.docx", OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
    ("locked.odt", odt("", **{"META-INF/manifest.xml": "<encryption-data/>"}), "password"),
    ("locked.pdf", pdf([["Secret"]], PDF_LOCK), "password"),
    ("short.docx", DOCX[:150], "damaged"),
    ("short.pdf", b"%PDF-1.4\n1 0 obj", "damaged"),
    ("short.xml", tei("<p>Text</p>")[:-9].encode(), "damaged"),
    ("short.conllu", b"1\ta\ta\tX\tX\t_\t0\troot\t_\t_\n2\tb\tb", "line 2"),
    ("scan.pdf", pdf([[], []]), "scan"),
    ("deep.html", b"<html>" + b"<div>" * 5000, "deep"),
    ("accents.txt", ("a" + "\u0301\u0323" * 500).encode(), "accents"),
]


@pytest.mark.parametrize(("name", "data", "cause"), BAD_FILES, ids=[name for name, *_ in BAD_FILES])
def test_the_cause_is_named(name, data, cause):
    with pytest.raises(Refusal, match=cause):
        read(name, data)


@pytest.mark.parametrize(
    ("name", "data"), [("a.docx", DOCX), ("a.xml", tei(f"<p>{PROSE}</p>").encode())], ids="dx"
)
def test_damage_gives_a_refusal_or_a_storable_text(name, data):
    generator = random.Random(5)
    for _ in range(200):
        damaged = bytearray(data)
        damaged[generator.randrange(len(data))] = generator.randrange(256)
        with suppress(Refusal):
            assert b"\0" not in read(name, bytes(damaged)).source.encode()


def test_xml_opens_no_other_file(tmp_path):
    (tmp_path / "other.txt").write_text("outside")
    doctype = (
        f'<!DOCTYPE TEI [<!ENTITY own "inside"><!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    )
    assert read("a.xml", (doctype + tei("<p>From &own;</p>")).encode()).text == "From inside"
    with pytest.raises(Refusal, match="other files"):
        read("a.xml", (doctype + tei("<p>From &other;</p>")).encode())


def test_reading_has_a_deadline(monkeypatch):
    monkeypatch.setattr(limits, "READING_SECONDS", 0)
    for name, data in (("a.pdf", pdf([["Text"]])), ("a.docx", DOCX)):
        with pytest.raises(Refusal, match="seconds"):
            read(name, data)


def test_an_archive_yields_its_files_without_litter():
    litter = dict.fromkeys(("__MACOSX/c/._a.txt", "c/.DS_Store", "c/~$a.docx", "c/Thumbs.db", "c/"), "")
    members = {"c/a.txt": "A", "c/b.docx": DOCX, "c/d.zip": zipped({"e.txt": "E"}), "../e\u0301.txt": "F"}
    assert list(entries("all.zip", zipped(members | litter))) == [
        *(
            Entry("é.txt", b"F"),
            Entry("c/a.txt", b"A"),
            Entry("c/b.docx", DOCX),
            Entry("c/d.zip/e.txt", b"E"),
        ),
    ]


def test_one_bad_member_spoils_no_other():
    data = bytearray(zipped({"a.txt": "A", "b.txt": "B", "c.zip": b"PK\x03\x04 and no more"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    locked, good, damaged = entries("all.zip", bytes(data))
    assert ("password" in locked.cause, good, "damaged" in damaged.cause) == (
        True,
        Entry("b.txt", b"B"),
        True,
    )


def test_archives_nest_only_so_deep():
    data = b"A"
    for depth in range(limits.ARCHIVE_DEPTH + 1):
        assert isinstance(next(entries("a.zip", data)), Entry), depth
        data = zipped({"inner": data})
    assert "nested" in next(entries("a.zip", data)).cause


def test_nested_archives_share_one_allowance(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 150_000)
    inner = zipped({"a.txt": "a" * 100_000})
    first, second = entries("all.zip", zipped({"1.zip": inner, "2.zip": inner}))
    assert (type(first), type(second)) == (Entry, Problem)


def test_folders(tmp_path):
    for name in ("b.txt", "sub/a.txt", ".git/config", "b.txt~"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("x")
    (tmp_path / "gone.txt").symlink_to(tmp_path / "nowhere")
    (tmp_path / "sub/loop").symlink_to(tmp_path)
    found = [(type(item), item.name) for item in folder_entries(tmp_path)]
    assert found == [(Entry, "b.txt"), (Problem, "gone.txt"), (Entry, "sub/a.txt")]
    assert list(folder_entries(tmp_path / "b.txt")) == [Entry("b.txt", b"x")]


UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (700_000_000,) * 2)
from stylolib.reading.batches import Problem, folder_entries
from stylolib.reading.files import read
from stylolib.errors import Refusal
for item in folder_entries(sys.argv[1]):
    try:
        print(item.name, item.cause if isinstance(item, Problem) else len(read(item.name, item.data).text.split()))
    except Refusal as refusal:
        print(item.name, refusal)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_limits_hold_under_a_memory_cap(tmp_path):
    (tmp_path / "real.txt").write_text(f"{PROSE}\n\n" * 60_000)
    (tmp_path / "long.txt").write_text("word " * (limits.TEXT_CHARACTERS // 5 + 1))
    (tmp_path / "lines.txt").write_text("a\n" * (limits.TEXT_LINES + 1))
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with zipfile.ZipFile(tmp_path / "bomb.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(limits.FILE_BYTES + 1))
    (tmp_path / "many.zip").write_bytes(
        zipped(dict.fromkeys(map(str, range(limits.ARCHIVE_MEMBERS + 1)), ""))
    )
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    (tmp_path / "entities.xml").write_text(
        f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{entities}]>' + tei("<p>&e10;</p>")
    )

    command = [sys.executable, "-c", UNDER_A_CAP, tmp_path]
    output = subprocess.run(
        command, capture_output=True, text=True, check=True, cwd=Path(__file__).parents[3]
    ).stdout
    results = dict(line.split(" ", 1) for line in output.splitlines())
    assert results.pop("real.txt") == str(60_000 * len(PROSE.split()))
    causes = {"long.txt": "characters", "lines.txt": "lines", "many.zip": "files", "entities.xml": "markup"}
    assert len(results) == 6
    for name, message in results.items():
        assert causes.get(name, "too large") in message
