"""Typst in a process of its own. A long table takes it hundreds of megabytes, which it never gives back."""

import subprocess
import sys
import threading
from pathlib import Path

from stylolib.reports.exports import fonts

_one_at_a_time = threading.Lock()


def typeset(content: str) -> bytes:
    """The content goes in as JSON, and is never read as markup."""
    with _one_at_a_time:
        command = [sys.executable, "-P", __file__, *fonts.folders()]
        return subprocess.run(command, input=content.encode(), stdout=subprocess.PIPE, check=True).stdout


if __name__ == "__main__":
    import typst

    layout = Path(__file__).with_name("full_report.typ").read_bytes()
    inputs = {"content": sys.stdin.buffer.read().decode()}
    sys.stdout.buffer.write(typst.compile(layout, font_paths=[*sys.argv[1:]], sys_inputs=inputs))  # type: ignore[misc]
