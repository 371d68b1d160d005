"""How much one upload may ask of the server. docs/guides/importing.md lists these for users."""

from stylolib.errors import Refusal

MB = 1_000_000

FILE_BYTES = 200 * MB
TEXT_CHARACTERS = 40_000_000
TEXT_LINES = 5_000_000
INDEX_BYTES = 10 * MB  # a document's list of parts, styles or properties
READING_SECONDS = 120
PDF_MEMORY_BYTES = 1_500 * MB

UNPACKED_BYTES = 2_000 * MB
ARCHIVE_MEMBERS = 50_000
ARCHIVE_DEPTH = 3

SHEET_BYTES = 50 * MB
SHEET_ROWS = 100_000
SHEET_COLUMNS = 200
SHEET_CELL_CHARACTERS = 100_000
GRID_CELLS = 20_000_000
MESSAGES = 250_000


def check_size(size: int, limit: int = FILE_BYTES) -> None:
    if size > limit:
        raise Refusal(f"The file is too large: it holds more than {limit // MB:,} MB. Split it into parts.")


def check_length(characters: int, lines: int = 0) -> None:
    for count, limit, unit in ((characters, TEXT_CHARACTERS, "characters"), (lines, TEXT_LINES, "lines")):
        if count > limit:
            raise Refusal(f"The text is too long: it has more than {limit:,} {unit}. Split it into parts.")


def check_cells(cells: int) -> None:
    if cells > GRID_CELLS:
        raise Refusal(
            f"The sheet is too large: it spans more than {GRID_CELLS:,} cells. Split it into parts."
        )


def check_messages(messages: int) -> None:
    if messages > MESSAGES:
        raise Refusal(f"One upload can hold {MESSAGES:,} messages, and this has more. Send it in parts.")


def too_slow() -> Refusal:
    return Refusal(f"The file took more than {READING_SECONDS} seconds to read. Save it as plain text.")
