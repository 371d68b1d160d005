"""RTF. striprtf reads it, once the parts that it would take for text have been taken out."""

import re
from collections.abc import Iterator

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from stylolib.errors import Refusal
from stylolib.reading.formats.office.common import DELETIONS, HIDDEN_TEXT, RUNNING_HEADS
from stylolib.reading.formats.writer import Writer
from stylolib.reading.reading import Reading

_DAMAGED = "The RTF file is damaged or incomplete. Save it again, or as DOCX."
_TOKEN = re.compile(r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\.|[{}]|[^\\{}]+", re.DOTALL)
_HIDING = {"v": HIDDEN_TEXT, "deleted": DELETIONS}
_UNREAD = {
    "footnote": "footnotes",
    "annotation": "comments",
    "shptxt": "text boxes",
    **{f"{edge}{page}": RUNNING_HEADS for edge in ("header", "footer") for page in ("", "l", "r", "f")},
}
_RESPELT = {
    **dict.fromkeys(("par", "cell", "nestcell"), r"\par\par "),
    # Otherwise striprtf writes each link's address after its words.
    "fldinst": r"\fldinst ",
}


def read_rtf(data: bytes) -> Reading:
    document = Writer(keeps_typing=True)
    try:
        source = "".join(_visible(remove_pict_groups(data.decode("latin-1")), document.unread))
        # Bytes beyond ASCII are in the document's code page, like escaped ones.
        text = rtf_to_text(re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):x}", source))
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise Refusal(_DAMAGED) from error
    for paragraph in text.split("\n\n"):
        document.part("\n\n")
        for number, line in enumerate(paragraph.split("\n")):
            if number:
                document.break_line()
            document.data(line)
    return document.reading()


def _visible(source: str, unread: set[str]) -> Iterator[str]:
    groups: list[frozenset[str]] = []  # for each open group, the properties that hide its text
    for token in _TOKEN.finditer(source):
        word = token[1]
        if token[0] == "{":
            groups.append(groups[-1] if groups else frozenset())
            yield "{"
        elif token[0] == "}":
            groups.pop()
            yield "}"
            if not groups:
                return
        elif word in _HIDING:
            groups[-1] = groups[-1] - {word} if token[2] == "0" else groups[-1] | {word}
        elif word == "plain":
            groups[-1] = frozenset()
        elif not groups[-1]:
            if word in _UNREAD:
                unread.add(_UNREAD[word])
            if word:
                # The space keeps a control word from running into what followed a dropped one.
                yield _RESPELT.get(word, token[0].rstrip() + " ")
            else:
                yield _RESPELT["par"] if token[0] in ("\\\n", "\\\r") else token[0]
        elif token[0][0] != "\\" and not token[0].isspace():
            unread.update(_HIDING[word] for word in groups[-1])
    raise Refusal(_DAMAGED)
