"""The package as a user meets it: in a fresh interpreter, in a folder of their own."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def python(tmp_path):
    for name in ("analysis", "corpora", "projects"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('The user’s own module was imported.')")

    def run(code, **variables):
        command = [sys.executable, "-c", code]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | variables, text=True)

    return run


def test_importing_loads_nothing_and_changes_nothing(python):
    code = """
import gc, os, sys, warnings
def state(): return gc.get_threshold(), dict(os.environ), list(warnings.filters), list(sys.path)
before = state()
import stylosite
print(state() == before, [name for name in sys.modules if name.startswith("stylolib")])
from stylosite import cli
cli.stylosite(["--help"], standalone_mode=False)
print(sorted({"numpy", "pydantic", "django"} & sys.modules.keys()))
stylosite.attribute, stylosite.read
print(sorted({"sklearn", "pandas", "spacy", "django"} & sys.modules.keys()))
"""
    first, *_, after_help, after_use = python(code).splitlines()
    assert (first, after_help, after_use) == ("True []", "[]", "[]")


def test_the_manuals_code_runs_and_prints_what_it_says(python, site, token):
    page = (Path(__file__).parents[2] / "docs/reference/library.md").read_text()
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.S))
    last = "import sys; print('django' in sys.modules)"
    printed = python(f"{code}\n{last}", STYLOSITE_URL=site.url, STYLOSITE_TOKEN=token)
    promised = "\n".join(re.findall(r"```text\n(.*?)```", page, re.S))
    assert printed.split() == [*promised.split(), "False"]
