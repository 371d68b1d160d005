import json
import re
import subprocess
from pathlib import Path

import pytest
from django.urls import resolve

from stylolib.questions.reference import reference_page
from tests.building import prose
from tests.plays import as_text, scene
from tests.servers import STYLOSITE


@pytest.fixture
def folders(tmp_path):
    known, questioned = tmp_path / "known", tmp_path / "in question"
    known.mkdir()
    questioned.mkdir()
    for seed, name in enumerate(["A_One", "A_Two", "B_Three", "B_Four", "Disputed_Five"]):
        (known / f"{name}.txt").write_text(prose(int(name[0] == "B"), seed))
    # The name claims the wrong author, and must not be believed.
    (questioned / "A_Letter.txt").write_text(prose(1, 9))
    return known, questioned


def attributed(site, folders):
    finished = site.stylosite("attribute", *folders, "--method", "delta", "--set", "mfw=30", "--json")
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def test_attribute_follows_the_folders_as_they_change(site, folders):
    known, questioned = folders
    (questioned / "empty.txt").touch()
    data = attributed(site, folders)
    assert [(result["file"], result["author"]) for result in data["results"]] == [("A_Letter.txt", "B")]
    assert [skipped["file"] for skipped in data["skipped"]] == ["empty.txt"]

    (questioned / "A_Letter.txt").write_text(prose(0, 9))
    (known / "B_Four.txt").unlink()
    (known / "metadata.csv").write_text("file,author\nA_One.txt,Z\nA_Two.txt,Z\n")
    data = attributed(site, folders)
    assert data["results"][0]["author"] == "Z"
    assert data["results"][0]["scores"].keys() == {"Z", "B"}
    assert data["validation"]["untested_authors"] == ["B"]


def test_a_command_that_works_alone_imports_no_view_and_little_of_scipy(site, folders):
    command = [*STYLOSITE, "run", "describe", folders[0]]
    env = site.env | {"PYTHONPROFILEIMPORTTIME": "1", "STYLOSITE_VECTORS_MB": "1999"}
    log = subprocess.run(command, env=env, capture_output=True).stderr
    assert b"scipy.sparse" in log
    assert not re.findall(rb"analysis\.views|unfold\.admin|scipy\.(?:optimize|special|spatial)", log)
    assert resolve(re.search(rb"on the site, at (\S+)", log)[1].decode()).url_name == "run"


def test_evaluate_prints_its_result_in_words(site, folders):
    assert "4 of 4 known texts" in site.stylosite("evaluate", folders[0], "--method", "zscore").stdout


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--set", "colour=red"], "no option “colour”"),
        (["--set", "mfw"], "KEY=VALUE"),
        (["--nonsense"], "--nonsense"),
    ],
)
def test_a_refusal_is_one_line(site, folders, arguments, reason):
    finished = site.stylosite("evaluate", folders[0], "--json", *arguments)
    assert finished.returncode != 0
    assert (finished.stdout, finished.stderr.count("\n")) == ("", 1)
    assert reason in finished.stderr


def test_the_options_page_is_current():
    page = Path(__file__).parents[2] / "docs/reference/options.md"
    assert page.read_text() == reference_page(), "run: stylosite options > docs/reference/options.md"


def test_the_questioned_texts_can_be_split_and_follow_their_files(site, folders):
    for styles in ([0, 1], [1, 0, 0]):
        (folders[1] / "Play.txt").write_text(as_text([scene(style, n, 20) for n, style in enumerate(styles)]))
        finished = site.stylosite("attribute", *folders, "--method", "delta", "--split", "scenes", "--json")
        assert finished.returncode == 0, finished.stderr
        letter, *scenes = json.loads(finished.stdout)["results"]
        second = "Play 2 Act 1, scene 2" if len(styles) > 2 else "Play 2 Scene 2"
        assert (letter["file"], scenes[1]["file"]) == ("A_Letter.txt", second)
        assert [own["author"] for own in scenes] == ["AB"[style] for style in styles]
