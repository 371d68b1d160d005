"""The commands that run a job on folders of texts."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from stylolib.errors import Refusal

FOLDER = click.Path(exists=True, path_type=Path)
Command = Callable[..., None]

method_option = click.option("--method", help="The attribution method; `stylosite options` lists them.")


def common_options(command: Command) -> Command:
    for option in (
        click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object."),
        click.option(
            "--set",
            "settings",
            multiple=True,
            metavar="KEY=VALUE",
            help="Any option of the job or method; @FILE reads the value from a file.",
        ),
        click.option(
            "--column",
            "columns",
            multiple=True,
            metavar="ROLE=HEADING",
            help="In a sheet of messages, the column for a role, such as author=From.",
        ),
        click.option(
            "--language", default="", help="The texts' language, such as en. By default it is detected."
        ),
        click.option(
            "--split",
            metavar="INTO",
            default="",
            help="Split the questioned texts, or else all, into parts, scenes, acts, chapters, poems or speakers.",
        ),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("known", type=FOLDER)
@click.argument("questioned", type=FOLDER)
@method_option
@common_options
def attribute(known: Path, questioned: Path, **options: Any) -> None:
    """Attribute each text in QUESTIONED, from those in KNOWN. Each is a folder or a file."""
    _perform("attribute", known, questioned, **options)


@click.command()
@click.argument("corpus", type=FOLDER)
@method_option
@click.option("--protocol", help="work-held-out (the default), leave-one-out or k-fold.")
@common_options
def evaluate(corpus: Path, **options: Any) -> None:
    """Cross-validate a method on the texts in CORPUS."""
    _perform("evaluate", corpus, **options)


@click.command()
@click.argument("kind")
@click.argument("corpus", type=FOLDER)
@click.argument("questioned", type=FOLDER, required=False)
@method_option
@common_options
def run(kind: str, corpus: Path, questioned: Path | None, **options: Any) -> None:
    """Run a job of any KIND; `stylosite options` lists them."""
    _perform(kind, corpus, questioned, **options)


@click.command()
@click.argument("paper", type=click.Choice(["savoy", "bronte"]))
@click.argument("folder", type=FOLDER)
@common_options
def replicate(paper: str, folder: Path, **options: Any) -> None:
    """Print a paper's tables beside ours, from its corpora in FOLDER."""
    _perform(paper, folder, **options)


def _perform(
    kind: str,
    corpus: Path,
    questioned: Path | None = None,
    *,
    language: str,
    split: str,
    settings: tuple[str, ...],
    columns: tuple[str, ...],
    as_json: bool,
    **flags: str | None,
) -> None:
    from stylosite.commands.console import Console
    from stylosite.commands.handover import Request, handed_over
    from stylosite.commands.session import session

    options = dict(map(_setting, settings)) | {key: value for key, value in flags.items() if value}
    paths = [str(path.absolute()) for path in (corpus, questioned) if path]
    request, console = Request(kind, options, paths, language, list(columns), split, as_json), Console()
    if handed_over(request, console):
        return
    with session(workers=True):
        from stylosite.commands.folders import show_result, submit_folders

        if request.run is None:
            submit_folders(request, console, helping=True)
        show_result(request, console)


def _setting(setting: str) -> tuple[str, str]:
    key, equals, value = setting.partition("=")
    if not equals:
        raise Refusal(f"--set takes KEY=VALUE, such as mfw=150, and “{setting}” has no equals sign.")
    if value.startswith("@"):
        from stylolib.reading.batches import file_bytes
        from stylolib.reading.decoding import decode

        value = decode(file_bytes(Path(value[1:]).expanduser()))
    return key.strip().replace("-", "_"), value.strip()
