"""Where a command's words go."""

import sys
import time

import click

# In a log, each line of progress stays.
LOG_SECONDS = 3.0


class Console:
    def __init__(self) -> None:
        self._shown = time.monotonic()

    def result(self, text: str) -> None:
        click.echo(text)

    def note(self, text: str) -> None:
        click.echo(text, err=True)

    def progress(self, line: str) -> None:
        """An empty line clears the last."""
        if sys.stderr.isatty():
            click.echo(f"\r\x1b[K{line}", err=True, nl=False)
        elif line and time.monotonic() - self._shown >= LOG_SECONDS:
            self._shown = time.monotonic()
            self.note(line)
