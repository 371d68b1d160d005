import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_the_wheel_holds_every_template_static_file_and_migration(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        held = set(archive.namelist())

    for pattern in ("templates/**/*.*", "stylosite/static/**/*.*", "*/migrations/0*.py"):
        needed = {path.relative_to(ROOT).as_posix() for path in ROOT.glob(pattern)}
        assert needed
        assert needed <= held
    assert not [name for name in held if name.startswith("tests/")]


@pytest.mark.parametrize(
    ("lock", "wanted"),
    [
        ("requirements.txt", PROJECT["dependencies"]),
        ("requirements-dev.txt", PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]),
    ],
)
def test_the_lock_meets_pyproject_and_names_no_address(lock, wanted):
    text = (ROOT / lock).read_text()
    assert "://" not in text
    pins = re.findall(r"^([\w.-]+)==(\S+)", text, re.MULTILINE)
    for requirement in map(Requirement, wanted):
        versions = [version for name, version in pins if name == canonicalize_name(requirement.name)]
        assert versions, f"{requirement} is missing: run scripts/lock"
        assert all(version in requirement.specifier for version in versions), (
            f"{requirement}: run scripts/lock"
        )
