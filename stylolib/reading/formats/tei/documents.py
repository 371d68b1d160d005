"""A TEI file as a whole: one text, or a corpus of them."""

import re
from collections.abc import Iterator

from stylolib.errors import Refusal
from stylolib.reading import limits
from stylolib.reading.aligning import trimmed
from stylolib.reading.formats.tei.text import TeiText
from stylolib.reading.formats.writer import structure
from stylolib.reading.reading import Reading, disjoint, not_read

_TOKEN_ELEMENT = re.compile(r"<(?:\w+:)?w[\s>]")
_CORPUS_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)((?:\w+:)?(teiCorpus|TEI(?:\.2)?))(?:\s[^<>]*+)?>", re.S)
_DEEPEST = 20
_AUTHOR = re.compile(r"<(?:\w+:)?author[\s>]")


def read_tei(markup: str) -> Reading:
    if _TOKEN_ELEMENT.search(markup):
        from stylolib.reading.formats.tei.tokens import TeiTokens

        tagged = TeiTokens()
        tagged.read(markup)
        source, tokens = tagged.layer.finish()
        # An edition may mark a few words only, and has then no tokens of its own.
        if tagged.untagged < len(tokens) / 10:
            cuts = disjoint(tagged.cuts)
            spans = (own for span in tagged.spans or () for own in trimmed(span, source))
            marked = structure(source, cuts, spans)
            return Reading(source, cuts, tagged.stated(), tokens, not_read(tagged.unread), marked=marked)
    document = TeiText()
    document.read(markup)
    return document.reading()


def split_corpus(name: str, markup: str) -> dict[str, bytes]:
    """A file for each text of a <teiCorpus>, named as if the corpus were a folder. Nothing for a single text."""
    base = name.rpartition("/")[2].rpartition(".")[0] or name
    files, size = {}, 0
    for number, member in enumerate(_members(markup), 1):
        size += len(member)
        limits.check_size(size, 2 * limits.FILE_BYTES)
        if number > limits.ARCHIVE_MEMBERS:
            raise Refusal(f"The corpus has more than {limits.ARCHIVE_MEMBERS:,} texts. Split it into parts.")
        # Author_Title would override each text's own author.
        stem = base.replace("_", " ") if _AUTHOR.search(member) else base
        files[f"{name}/{stem} {number}.xml"] = member.encode()
    return files if len(files) > 1 else {}


def _members(markup: str) -> Iterator[str]:
    """Each text inside its corpus's tags, and so with that header, its entities and its namespaces."""
    corpora: list[tuple[str, str]] = []  # what opens and closes each corpus around this place
    opened: re.Match[str] | None = None  # a corpus whose header has not ended yet
    depth = start = 0
    for tag in _CORPUS_TAG.finditer(markup):
        if not tag[2]:
            continue
        if opened:
            opening = markup[opened.start() if corpora else 0 : tag.start()]
            corpora.append((re.sub(r"\A\s*<\?xml[^>]*>", "", opening), f"</{opened[2]}>"))
            opened = None
            if len(corpora) > _DEEPEST:
                raise Refusal(f"The file nests its corpora more than {_DEEPEST} deep. Split it into parts.")
        if tag[3] == "teiCorpus":
            opened = None if tag[1] else tag
            del corpora[len(corpora) - bool(tag[1]) :]
        elif not tag[1]:
            depth, start = depth + 1, start if depth else tag.start()
        elif (depth := depth - 1) == 0:
            openings, closings = "".join(pair[0] for pair in corpora), "".join(p[1] for p in corpora[::-1])
            yield openings + markup[start : tag.end()] + closings
    if corpora or depth:
        raise Refusal("The file's markup is damaged: the corpus breaks off before its end.")
