"""spaCy's tokens for a text, found by tokenising each distinct run of visible characters once."""

import re
from dataclasses import dataclass
from itertools import batched

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from stylolib.text.tokens import Column

# What a tokeniser may say of a token. The Japanese one, for instance, tags as well.
ATTRIBUTES: list[int | str] = ["ORTH", "NORM", "TAG", "POS", "LEMMA", "MORPH"]

# These marks stand alone, whatever they touch, except a comma in a number.
_ALONE = r'—–―…"“”„«»\[\]{},。，、！？；：「」『』'
# A chunk's length is capped because spaCy's time grows with its square.
_CHUNK = re.compile(rf"(-{{2,100}}|[{_ALONE}]|(?:[^\s\x00-\x1f{_ALONE}-]|-(?!-)|(?<=\d),(?=\d)){{1,100}})")
# Sudachi, which tokenises Japanese, refuses more than 49,149 bytes at a time.
_CHUNKS_A_CALL = 100
_CLINGS_LEFT = re.compile(r"(?i)[,.;:!?)\]]+|n['’]t|['’](?:s|d|m|ll|re|ve)")
_CLINGS_RIGHT = re.compile(r"(?i)[(\[]|(?:[cdjlmnst]|\w*qu)['’]")


@dataclass(frozen=True)
class Tokenised:
    """Token i is of the type `types[i]`, which indexes `forms`, `rows` (of ATTRIBUTES) and `spaced`."""

    vocab: Vocab
    starts: NDArray
    ends: NDArray
    types: NDArray
    forms: list[str]
    rows: NDArray
    spaced: NDArray

    def doc(self, types: NDArray) -> Doc:
        words = [self.forms[number] for number in types.tolist()]
        doc = Doc(self.vocab, words, self.spaced[types].tolist())
        given = [number for number in range(1, len(ATTRIBUTES)) if self.rows[:, number].any()]
        return doc.from_array([ATTRIBUTES[number] for number in given], self.rows[types][:, given])


def tokenise(nlp: Language, text: str) -> Tokenised:
    """No token is white space, and the kind of white space makes no difference."""
    parts = _CHUNK.split(text)
    chunk_starts = np.cumsum([len(part) for part in parts])[:-1:2]
    chunks = Column.of(parts[1::2])
    rows, offsets, lengths, counts = _tokenise_each(nlp, chunks.strings)

    sizes = counts[chunks.ids]
    firsts = (np.cumsum(counts) - counts)[chunks.ids]
    found = np.arange(sizes.sum()) + np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes)
    starts = np.repeat(chunk_starts, sizes) + offsets[found]
    ends = starts + lengths[found]

    rows, kinds = np.unique(rows, axis=0, return_inverse=True)
    kinds = kinds[found]
    forms = [nlp.vocab.strings[orth] for orth in rows[:, 0].tolist()]
    pairs, types = np.unique(2 * kinds + _spaced(forms, kinds, starts, ends), return_inverse=True)
    forms = [forms[kind] for kind in (pairs // 2).tolist()]
    return Tokenised(nlp.vocab, starts, ends, types, forms, rows[pairs // 2], pairs % 2 == 1)


def _tokenise_each(nlp: Language, chunks: list[str]) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    """Each token's attributes, offset in its chunk and length; and each chunk's number of tokens."""
    found = [_tokenise_some(nlp, some) for some in batched(chunks or [""], _CHUNKS_A_CALL, strict=False)]
    rows, offsets, lengths, counts = map(np.concatenate, zip(*found, strict=True))
    return rows, offsets, lengths, counts


def _tokenise_some(nlp: Language, chunks: tuple[str, ...]) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    table = nlp.tokenizer("\n".join(chunks)).to_array([*ATTRIBUTES, "IDX", "LENGTH", "IS_SPACE"])
    is_visible: NDArray[np.bool_] = table[:, -1] == 0
    table = table[is_visible]
    positions, lengths = table[:, -3:-1].astype(int).T
    chunk_starts = np.cumsum([0, *(len(chunk) + 1 for chunk in chunks)])
    owners = np.searchsorted(chunk_starts, positions, side="right") - 1
    counts = np.bincount(owners, minlength=len(chunks))
    return table[:, :-3], positions - chunk_starts[owners], lengths, counts


def _spaced(forms: list[str], kinds: NDArray, starts: NDArray, ends: NDArray) -> NDArray:
    """Whether a space would follow each token in ordinary print, which is what the model has learned."""
    left, right = (
        np.array([pattern.fullmatch(form) is not None for form in forms], bool)[kinds]
        for pattern in (_CLINGS_LEFT, _CLINGS_RIGHT)
    )
    spaced = np.zeros(len(kinds), bool)
    spaced[:-1] = (starts[1:] > ends[:-1]) & ~left[1:] & ~right[:-1]
    return spaced
