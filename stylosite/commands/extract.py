import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from stylolib.errors import Refusal

if TYPE_CHECKING:
    from stylolib.reading.intake import Imported


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--json",
    "as_json",
    is_flag=True,
    help="Print a line of JSON for each text, with the metadata and the cuts.",
)
def extract(file: Path, as_json: bool) -> None:
    """Print the text of FILE, or each of its messages, as it would be analysed."""
    from stylolib.reading.batches import Entry, file_bytes
    from stylolib.reading.gathering import gather
    from stylolib.reading.intake import imported

    files, _, skipped, notices = gather([Entry(file.name, file_bytes(file))], {})
    if not files:
        raise Refusal(
            next(iter(skipped.values()), "The file is a sheet that describes other files, and no text.")
        )
    for name, data in files.items():
        text = imported(name, data)
        own = [*(notice.removeprefix(f"{file.name}: ") for notice in notices), *text.reading.notices]
        notices = []
        if as_json:
            output = json.dumps(_report(name, text) | {"notices": own}, ensure_ascii=False)
        else:
            for notice in own:
                click.echo(notice, err=True)
            heading = f"== {name}, by {text.description.author or 'an unknown author'}\n"
            output = (heading if len(files) > 1 else "") + text.reading.text
        # As bytes, so that the output is UTF-8 whatever the terminal's locale.
        click.echo(output.encode(errors="replace"))


def _report(name: str, text: Imported) -> dict[str, Any]:
    reading, description = text.reading, text.description
    return {
        "file": name,
        "author": description.author,
        "work": description.work,
        "language": text.language,
        "fields": description.fields,
        "cuts": [{"reason": cut.reason, "text": reading.source[cut.start : cut.end]} for cut in reading.cuts],
        "text": reading.text,
    }
