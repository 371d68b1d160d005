"""Files of messages, read as an import reads them."""

from typing import NamedTuple

from stylolib.errors import Refusal
from stylolib.reading import intake
from stylolib.reading.batches import entries
from stylolib.reading.gathering import gather
from tests.stylolib.reading.samples import cuts_of


class Read(NamedTuple):
    name: str
    author: str | None
    work: str
    text: str
    typed: str
    fields: dict
    cuts: list
    language: str


def gathered(files, **choices):
    data = {name: own.encode() if isinstance(own, str) else own for name, own in files.items()}
    return gather((entry for name, own in data.items() for entry in entries(name, own)), choices)


def read_all(files, **choices):
    found = gathered(files, **choices)
    if found.skipped:
        raise Refusal(next(iter(found.skipped.values())))
    texts = []
    for name, data in found.files.items():
        text = intake.imported(name, data, found.sheet)
        said, reading = text.description, text.reading
        own = reading.text, reading.as_typed, said.fields, cuts_of(reading), text.language
        texts.append(Read(name, said.author, said.work, *own))
    return texts


def read_one(name, content, **choices):
    return read_all({name: content}, **choices)


def mail(body, sender="Writer A <a@example.org>", **headers):
    headers = {"From": sender, "To": "b@example.org", "Date": "Mon, 4 Jan 2021 10:00:00 +0100", **headers}
    return "".join(f"{name.replace('_', '-')}: {value}\n" for name, value in headers.items()) + f"\n{body}\n"


def mailbox(*mails):
    return "".join(f"From someone@example.org Mon Jan  4 10:00:00 2021\n{own}\n" for own in mails)
