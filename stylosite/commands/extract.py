import json
from pathlib import Path

import click


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object, with the metadata and the cuts."
)
def extract(file: Path, as_json: bool) -> None:
    """Print the text of FILE as it would be analysed."""
    from stylolib.reading.batches import file_bytes
    from stylolib.reading.intake import imported

    text = imported(file.name, file_bytes(file))
    reading, description = text.reading, text.description
    output = reading.text
    if as_json:
        report = {
            "file": file.name,
            "author": description.author,
            "work": description.work,
            "language": text.language,
            "fields": description.fields,
            "cuts": [
                {"reason": cut.reason, "text": reading.source[cut.start : cut.end]} for cut in reading.cuts
            ],
            "notices": reading.notices,
            "text": reading.text,
        }
        output = json.dumps(report, ensure_ascii=False)
    else:
        for notice in reading.notices:
            click.echo(notice, err=True)
    # As bytes, so that the output is UTF-8 whatever the terminal's locale.
    click.echo(output.encode(errors="replace"))
