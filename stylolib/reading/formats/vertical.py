"""Files with one token a line: bare forms, a tagger's columns, and CoNLL-U."""

import io
import re
from operator import itemgetter

from stylolib.errors import Refusal
from stylolib.reading.cleaning.wrapping import SPACELESS
from stylolib.reading.reading import Reading

_CONLLU_ROW = re.compile(r"^1(?:-\d+)?(?:\t[^\t\n]++){9}\t*$", re.MULTILINE)
_CONLLU_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
_OWN_COLUMNS = re.compile(r"\s*# *global\.columns *= *(.*)")
_STRUCTURE = re.compile(r"</?(\w+)(?: [^<>]*)?/?>")
_NO_VALUE = ("_", "<unknown>")


def is_conllu(text: str) -> bool:
    head = text[:20_000].lstrip()
    return head.startswith(("#", "1")) and bool(_OWN_COLUMNS.match(head) or _CONLLU_ROW.search(head))


def is_vertical(text: str) -> bool:
    """Nearly every line is one token. A few may hold a space, as "parce que" does."""
    lines = _sample(text)
    forms = [line.partition("\t")[0] for line in lines]
    single = sum(" " not in form and len(form) < 25 for form in forms)
    # A line of Chinese has no spaces either, but it is longer than a word.
    clauses = sum(len(form) > 4 and bool(SPACELESS.match(form)) for form in forms)
    if len(lines) < 10 or single < 0.93 * len(lines) or clauses > 0.2 * len(lines):
        return False
    return _has_columns(lines) or not any("\t" in line for line in lines)


def _sample(text: str) -> list[str]:
    middle = len(text) // 2
    lines = (text if middle < 4000 else text[:4000] + text[middle : middle + 4000]).split("\n")
    return [line for line in map(str.strip, lines) if line and not _STRUCTURE.fullmatch(line)]


def _has_columns(lines: list[str]) -> bool:
    return sum("\t" in line and " " not in line for line in lines) >= 0.9 * len(lines)


def read_vertical(text: str) -> Reading:
    from stylolib.reading.layers import LayerBuilder, layer_of_forms

    sample = _sample(text)
    if not _has_columns(sample):
        forms = list(filter(None, map(str.strip, text.split("\n"))))
        source, tokens = layer_of_forms(
            [f for f in forms if not _STRUCTURE.fullmatch(f)] if "<" in text else forms
        )
        return Reading(source, source_tokens=tokens)

    lemma_at, tag_at = _column_order([line.split("\t") for line in sample])
    marks_sentences = "</s>" in text or "\n\n" in text.strip()
    layer = LayerBuilder()
    for line in map(str.strip, io.StringIO(text)):
        structure = _STRUCTURE.fullmatch(line)
        if line and not structure:
            cells = dict(enumerate(line.split("\t")))
            layer.add(cells[0], _value(cells.get(lemma_at, "")), _value(cells.get(tag_at, "")))
            if not marks_sentences and cells[0] in (".", "!", "?"):
                layer.end_sentence()
        elif not structure or structure[1] == "s":
            layer.end_sentence()
        elif structure[1] in ("p", "g"):
            layer.part("\n\n" if structure[1] == "p" else "")
    source, tokens = layer.finish()
    return Reading(source, source_tokens=tokens)


def _column_order(rows: list[list[str]]) -> tuple[int, int]:
    """Where the lemma and the tag stand (-1 if nowhere). Taggers differ, but lemmas resemble their forms."""
    columns = range(1, min(len(rows[len(rows) // 2]), 4))
    alike = {
        at: sum(row[0][:2].lower() == "".join(row[at : at + 1])[:2].lower() for row in rows) for at in columns
    }
    lemma_at = next((at for at in columns if alike[at] > len(rows) / 2), -1)
    return lemma_at, next((at for at in columns if at != lemma_at), -1)


def _value(cell: str) -> str:
    return "" if cell in _NO_VALUE else cell


def read_conllu(text: str) -> Reading:
    from stylolib.reading.layers import LayerBuilder

    layer = LayerBuilder()
    # CoNLL-U Plus names its columns in its first line.
    columns = (own[1] if (own := _OWN_COLUMNS.match(text)) else _CONLLU_COLUMNS).split()
    if "FORM" not in columns:
        raise Refusal("The CoNLL-U Plus file has no FORM column, and so no words.")
    wanted = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "MISC")
    pick = itemgetter(*(columns.index(name) if name in columns else -1 for name in wanted))
    contraction, last_contracted = None, 0
    for number, line in enumerate(map(str.strip, io.StringIO(text)), 1):
        if not line:
            layer.end_sentence()
            last_contracted = 0
        elif line.startswith(("# newpar", "# newdoc")):
            layer.part("\n\n")
        elif line[0] != "#":
            cells = line.split("\t")
            index, form, lemma, pos, tag, notes = (
                pick([*cells, "_"]) if len(cells) == len(columns) else [""] * 6
            )
            index = "1" if index == "_" and "ID" not in columns else index
            if not re.fullmatch(r"\d{1,9}(?:[-.]\d{1,9})?", index):
                raise Refusal(
                    f"The CoNLL-U file is damaged: line {number} is not a token with {len(columns)} columns."
                )
            if "-" in index:
                contraction, last_contracted = layer.write(form), int(index.partition("-")[2])
            elif "." not in index:
                span = contraction if int(index) <= last_contracted else None
                layer.add(form, _value(lemma), _value(tag), _value(pos), span)
            if "SpaceAfter=No" in notes:
                layer.part("")
    source, tokens = layer.finish()
    return Reading(source, source_tokens=tokens)
