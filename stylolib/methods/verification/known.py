"""The known texts as the trials use them: each writer's in a few parts, and each part in blocks."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import numpy as np
from numpy.typing import NDArray

from stylolib.text.cutting import equal_parts, spread
from stylolib.text.documents import Document, MemoryStore
from stylolib.text.samples import Sample
from stylolib.text.works import Works

LONGEST_BLOCK = 2000
SHORTEST_BLOCK = 100  # shorter texts, such as messages, are joined
MOST_BLOCKS, MOST_AUTHOR_BLOCKS = 1500, 30
MOST_AUTHOR_WORDS = 60_000
MOST_WORDS = 1_500_000
# Trials cannot speak for a candidate who is known from so many times more, or less, text than the median writer.
MOST_TIMES_MEDIAN, LEAST_SHARE_OF_MEDIAN = 8, 1 / 4
FEWEST_AUTHORS, FEWEST_WORKS = 3, 8
# With this many writers of several works, the others' single works need not be halved.
AMPLE_AUTHORS = 10


@dataclass(frozen=True, eq=False)
class Part:
    """What is held out at once: whole works or, for want of a second work, half of one."""

    author: str
    works: frozenset[int]
    texts: Sequence[Sample]
    rows: NDArray[np.intp]  # of the blocks
    is_half: bool


def enough(works_by_author: Collection[int]) -> bool:
    """Whether works can be held out in the numbers that a calibration needs."""
    return len(works_by_author) >= FEWEST_AUTHORS and sum(works_by_author) >= FEWEST_WORKS


def words_by_author(texts: Iterable[Document]) -> Counter[str]:
    words: Counter[str] = Counter()
    for text in texts:
        words[text.author or ""] += text.word_count
    return words


def matched_amount(words: int, typical: float) -> int | None:
    """For a candidate who is known from unusually few words: how many of each writer's to learn from."""
    if words >= LEAST_SHARE_OF_MEDIAN * min(typical, MOST_AUTHOR_WORDS / 4):
        return None
    return round(1000 * 2.0 ** round(math.log2(words / 1000)))


class Known:
    """Blocks are of about one length, since a text is nearer to blocks of its own length whoever wrote them."""

    def __init__(self, texts: Sequence[Document], *, most_parts: int, amount: int | None = None) -> None:
        works = Works(texts)
        self.work_of = dict(zip(texts, works.numbers.tolist(), strict=True))
        by_author: dict[str, dict[int, list[Document]]] = defaultdict(lambda: defaultdict(list))
        for text in sorted(texts, key=lambda text: (text.author, text.work, text.name)):
            by_author[text.author or ""][self.work_of[text]].append(text)
        several = [min(count, most_parts) for count in works.testable.values()]
        ample = enough(several) and len(several) >= min(AMPLE_AUTHORS, len(by_author) / 2)

        words = words_by_author(texts)
        allowance = min(
            MOST_AUTHOR_WORDS, MOST_WORDS / len(words), MOST_TIMES_MEDIAN * median(words.values())
        )
        most_blocks = min(max(MOST_BLOCKS // len(words), most_parts), MOST_AUTHOR_BLOCKS)
        usual = median(median(_sizes(own.values())) for own in by_author.values())
        filling = min(median(words.values()), allowance) / most_blocks
        block = min(max(usual, filling, SHORTEST_BLOCK), LONGEST_BLOCK)
        if amount:
            block, allowance, most_parts = min(block, amount), 2 * amount, 2 if ample else most_parts

        self.blocks: list[Sample] = []
        self.parts: dict[str, list[Part]] = {}
        self._holders: dict[int, list[int]] = defaultdict(list)
        self._joined = MemoryStore()
        for author, own in by_author.items():
            groups = np.array_split(list(own), min(len(own), most_parts))
            pieces = [self._pieces([text for n in group for text in own[n]], block) for group in groups]
            if is_half := len(own) == 1 and not ample:
                pieces = _halves(pieces[0])
            share = min(allowance, most_blocks * block) / words[author]
            self.parts[author] = [self._part(author, each, round(block), share, is_half) for each in pieces]

    @property
    def has_joined_texts(self) -> bool:
        return any(block.document.store is self._joined for block in self.blocks)

    @cached_property
    def owners(self) -> NDArray[np.str_]:
        return np.array([block.document.author for block in self.blocks])

    @cached_property
    def usual_length(self) -> float:
        """Of a text that can be held out."""
        return median(
            median(text.word_count for part in parts for text in part.texts) for parts in self.parts.values()
        )

    def holding(self, works: Iterable[int]) -> NDArray[np.bool_]:
        """The blocks that come from these works, under any author's name."""
        found = np.zeros(len(self.blocks), bool)
        found[[row for work in works for row in self._holders[work]]] = True
        return found

    def _pieces(self, texts: list[Document], block: float) -> list[tuple[Sample, frozenset[int]]]:
        """Each text with its works. Neighbours that are far shorter than a block become one text."""
        runs: list[list[Document]] = []
        size = math.inf
        for text in texts:
            if size + text.word_count / 2 > block or text.word_count > block / 2:
                runs.append([])
                size = 0
            runs[-1].append(text)
            size += text.word_count
        pieces = []
        for run in spread(runs, 2 * MOST_AUTHOR_BLOCKS):
            first = text = run[0]
            if len(run) > 1:
                joined = "\n\n".join(each.text for each in run)
                text = self._joined.add(joined, name=first.name, author=first.author, language=first.language)
            pieces.append((Sample.whole(text), frozenset(map(self.work_of.__getitem__, run))))
        return pieces

    def _part(
        self,
        author: str,
        pieces: list[tuple[Sample, frozenset[int]]],
        block: int,
        share: float,
        is_half: bool,
    ) -> Part:
        blocks = [(each, works) for text, works in pieces for each in equal_parts(text, block)]
        first = len(self.blocks)
        for sample, works in spread(blocks, max(round(len(blocks) * share), 1)):
            for work in works:
                self._holders[work].append(len(self.blocks))
            self.blocks.append(sample)
        texts, works_of_each = zip(*pieces, strict=True)
        return Part(
            author, frozenset().union(*works_of_each), texts, np.arange(first, len(self.blocks)), is_half
        )


def _sizes(works: Iterable[list[Document]]) -> list[int]:
    return [text.word_count for work in works for text in work]


def _halves(pieces: list[tuple[Sample, frozenset[int]]]) -> list[list[tuple[Sample, frozenset[int]]]]:
    if len(pieces) == 1:
        [(text, works)] = pieces
        middle = text.word_count // 2
        pieces = [(text.words(0, middle), works), (text.words(middle, text.word_count), works)]
    return [pieces[: len(pieces) // 2], pieces[len(pieces) // 2 :]]
