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
    from stylolib.reading.files import read
    from stylolib.reading.language import detect_language
    from stylolib.reading.metadata.labels import describe

    reading = read(file.name, file_bytes(file))
    output = reading.text
    if as_json:
        description = describe(file.name, reading.header)
        report = {
            "file": file.name,
            "author": description.author,
            "work": description.work,
            "language": description.language or detect_language(reading.text),
            "fields": description.fields,
            "cuts": [
                {"reason": cut.reason, "text": reading.source[cut.start : cut.end]} for cut in reading.cuts
            ],
            "text": reading.text,
        }
        output = json.dumps(report, ensure_ascii=False)
    # As bytes, so that the output is UTF-8 whatever the terminal's locale.
    click.echo(output.encode(errors="replace"))
