"""JSON and JSON Lines that list messages. Any other JSON is refused."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.messages import columns, telegram
from stylolib.reading.messages.columns import Choices
from stylolib.reading.messages.message import MessageFile
from stylolib.reading.messages.tables import distinct_headings, read_table

NO_MESSAGES = (
    "The file is JSON, but no list of messages. Give each message a “text” and an “author”, "
    "or save the text as plain text."
)
DEEPEST_KEY = 3

_LISTS = (
    "messages",
    "data",
    "tweets",
    "posts",
    "comments",
    "statuses",
    "emails",
    "texts",
    "items",
    "records",
    "rows",
)


def read_json(name: str, text: str, choices: Choices) -> MessageFile:
    values = list(_values(text))
    if len(values) == 1 and (chats := telegram.chats_in(values[0])):
        return telegram.read_chats(chats)
    is_lines = len(values) > 1 or name.lower().endswith((".jsonl", ".ndjson"))
    items = [item for value in values for item in _items(value, is_lines)]
    limits.check_messages(len(items))
    if not items or not all(isinstance(item, dict) for item in items):
        raise Refusal(NO_MESSAGES)
    records = [dict(_flattened(item)) for item in items]
    counts = Counter(key for record in records for key in record)
    common = {key for key, _ in counts.most_common(limits.SHEET_COLUMNS)}
    keys = [key for key in counts if key in common]
    limits.check_cells(len(keys) * len(records))
    header, rows = distinct_headings(keys), [[record.get(key, "") for key in keys] for record in records]
    roles = columns.headed_roles(header, rows)
    if "text" not in roles and "author" in roles and (at := columns.wordiest(rows, len(header))) is not None:
        roles = {role: own for role, own in roles.items() if own != at} | {"text": at}
    is_prose = "text" in roles and columns.share_of_messages(columns.cells_of(rows, roles["text"])) >= 0.25
    if not (is_prose or {"text", "author"} <= roles.keys() or "text" in choices):
        raise Refusal(NO_MESSAGES)
    read = read_table(header, rows, roles, choices)
    if len(counts) > len(keys):
        read.notices.append(f"Only the {len(keys)} commonest keys were read.")
    return read


def _values(text: str) -> Iterator[Any]:
    """One, or one after another."""
    decoder, position = json.JSONDecoder(strict=False, parse_int=str, parse_float=str), 0
    while (position := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise Refusal(f"The file is JSON, but damaged in line {error.lineno:,}: {error.msg}.") from error
        except RecursionError as error:
            raise Refusal(NO_MESSAGES) from error
        yield value


def _items(value: Any, is_lines: bool) -> list[Any]:
    if isinstance(value, list):
        return value
    if isinstance(value, dict):
        lists = (own for key in _LISTS if isinstance(own := value.get(key), list))
        found = next((own for own in lists if own and isinstance(own[0], dict)), None)
        if found and not (is_lines and any(key in value for key in ("text", "body", "content"))):
            return found
    return [value] if is_lines else []


def _flattened(item: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Keys inside objects are joined by dots, as in user.name. Lists of objects are passed over."""
    for key, value in item.items():
        if isinstance(value, str):
            yield prefix + key, value
        elif isinstance(value, dict):
            if prefix.count(".") < DEEPEST_KEY - 1:
                yield from _flattened(value, f"{prefix}{key}." if prefix or len(item) > 1 else "")
        elif isinstance(value, list):
            if value and all(isinstance(own, str) for own in value):
                yield prefix + key, ", ".join(value)
        elif value is not None:
            yield prefix + key, json.dumps(value)
