"""Drawn in a process that sees none of the system's fonts."""

import json
import os
import subprocess
import sys

import pypdfium2
import pytest

from tests.building import corpus_of, finished_run, prose

NAMES = [
    "曹雪芹",
    "夏目漱石 なつめ",
    "한강",
    "طه Hussein",
    "עגנון",
    "कमल",
    "Ὅμηρος",
    "Толстой",
    "ไทย",
    "Թուման ილია",
]
DRAW = """
import json, sys
from stylolib.reports.exports import pictures
sys.stdout.buffer.write(pictures.picture(json.load(sys.stdin), "pdf"))
"""


@pytest.fixture(autouse=True)
def no_system_fonts(tmp_path, monkeypatch):
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><dir>{tmp_path}</dir></fontconfig>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))


def missing(pdf):
    """A letter that no font has is drawn as a box, which is no text."""
    text = "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))
    return set("".join(NAMES)) - set(text)


def test_a_chart_has_every_script():
    spec = {
        "data": {"values": [{"name": name, "size": 1} for name in NAMES]},
        "mark": "bar",
        "encoding": {"y": {"field": "name"}, "x": {"field": "size", "type": "quantitative"}},
    }
    command = [sys.executable, "-c", DRAW]
    assert not missing(subprocess.check_output(command, input=json.dumps(spec).encode(), env=os.environ))


@pytest.mark.django_db
def test_a_report_has_every_script(project, owner, client):
    corpus = corpus_of(project, {f"{name}_One.txt": prose(0, n, 120) for n, name in enumerate(NAMES)})
    run = finished_run(corpus, owner, "describe")
    client.force_login(owner)
    assert not missing(client.get(f"{run.get_absolute_url()}report.pdf").getvalue())
