"""Messages from the rows of a table, whether a sheet or JSON held it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.cleaning.characters import fold
from stylolib.reading.formats.grids import cell_text
from stylolib.reading.language import language_code
from stylolib.reading.messages import columns
from stylolib.reading.messages.columns import Choices, Rows
from stylolib.reading.messages.dates import read_dates
from stylolib.reading.messages.message import LONGEST_FIELD, Column, Message, MessageFile, unix_lines

NO_AUTHOR = "No column names the authors, so the messages are questioned."
LONGEST_EXAMPLE = 80

# Headings that mean something else in a text's labels.
_TAKEN = frozenset(("title", "work", "file", *columns.ROLES))
_NO_VALUE = frozenset(("", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", "nan"))
_MAILBOX = re.compile(r'"?([^<>"]*?)"? ?<([^<>\s]+@[^<>\s]+)>|([^<>\s@]+@[^<>\s]+\.\w+)')
_LINK = re.compile(r"<a [^<>]*>([^<>]*)</a>")


def read_table(
    header: Sequence[str], rows: Rows, understood: Mapping[str, int], choices: Choices
) -> MessageFile:
    """No row is blank, or longer than the header."""
    limits.check_messages(len(rows))
    if len(header) > limits.SHEET_COLUMNS:
        raise Refusal(f"The file has more than {limits.SHEET_COLUMNS} columns. Remove some.")
    roles = columns.chosen_roles(header, understood, choices)
    if "text" not in roles:
        raise Refusal("Choose the column that holds the messages.")
    role_at = {at: role for role, at in roles.items()}
    bodies = _cells(rows, roles["text"])
    values = {
        role_at.get(at) or _field_name(heading): _values(_cells(rows, at))
        for at, heading in enumerate(header)
        if at != roles["text"]
    }
    notices = [] if "author" in roles else [NO_AUTHOR]
    notices += [f"There is no column “{own}”." for role, own in choices.items() if own and role not in roles]
    nothing = [""] * len(rows)
    ids, senders, languages = (values.pop(role, nothing) for role in ("id", "author", "language"))
    codes = {language: language_code(language) for language in set(languages)}
    days = nothing
    if "date" in values:
        dates, doubts = read_dates(values["date"])
        values["date"], days = [date.shown for date in dates], [date.day for date in dates]
        notices += doubts
    if "program" in values:
        values["program"] = [_LINK.sub(r"\1", program) for program in values["program"]]
    messages = [
        Message(
            unix_lines(body),
            ids[at],
            *_sender(senders[at]),
            day=days[at],
            thread=values.get("thread", nothing)[at],
            language=codes[languages[at]],
            fields={name: column[at] for name, column in values.items() if column[at]},
        )
        for at, body in enumerate(bodies)
    ]
    examples = (cell_text("".join(columns.cells_of(rows, at)[:1])) for at in range(len(header)))
    shown = [
        Column(heading, role_at.get(at, ""), example[:LONGEST_EXAMPLE])
        for at, (heading, example) in enumerate(zip(header, examples, strict=True))
    ]
    return MessageFile(messages, notices, shown)


def distinct_headings(header: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    result = []
    for number, heading in enumerate(map(cell_text, header), 1):
        heading = heading[:100] or f"column {number}"
        seen[heading.casefold()] += 1
        result.append(heading if seen[heading.casefold()] == 1 else f"{heading} (column {number})")
    return result


def _cells(rows: Rows, column: int) -> list[str]:
    return [row[column] if column < len(row) else "" for row in rows]


def _values(cells: Sequence[str]) -> list[str]:
    tidy = {cell: cell_text(cell[:LONGEST_FIELD]) for cell in set(cells)}
    return ["" if (value := tidy[cell]) in _NO_VALUE else value for cell in cells]


def _field_name(heading: str) -> str:
    if fold(heading) in ("claimed", "claimedauthor", "claimant"):
        return "claimed"
    return f"{heading.lower()} column" if heading.lower() in _TAKEN else heading.lower()


def _sender(cell: str) -> tuple[str, str]:
    """The name, and the address if there is one."""
    found = _MAILBOX.fullmatch(cell) if "@" in cell else None
    return (found[1] or "", (found[2] or found[3]).lower()) if found else (cell, "")
