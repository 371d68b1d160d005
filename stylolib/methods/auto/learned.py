"""All that answers and their evidence need of the known texts. Their store keeps it for the next question."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import scipy
from numpy.typing import NDArray

import stylolib
from stylolib.cautions import caution, collecting
from stylolib.editions.devices import CONVENTIONS
from stylolib.errors import Refusal
from stylolib.methods.auto.blocks import BLOCK_WORDS
from stylolib.methods.auto.calibration import Calibration
from stylolib.methods.auto.features import Habits
from stylolib.methods.auto.known import Known
from stylolib.methods.auto.model import Model
from stylolib.methods.auto.packing import packed, unpacked
from stylolib.methods.auto.pasted import Prose
from stylolib.methods.auto.streams import Preparation
from stylolib.methods.auto.trials import HeldOut, work_folds
from stylolib.methods.auto.verdicts import Judge
from stylolib.methods.subjects import Subjects
from stylolib.text.documents import Layer
from stylolib.text.samples import Samples
from stylolib.validation.splitting import tested_rows

FEWEST_WORKS_TESTED = 4
FEWEST_WORDS_TESTED = 10_000
# Storing takes several copies in memory, and a larger model is learned again.
MOST_BYTES_STORED = 120_000_000


@dataclass(frozen=True)
class Tested:
    held_out: HeldOut
    judge: Judge
    subjects: Subjects

    @classmethod
    def of(
        cls, texts: Samples, authors: NDArray[np.str_], known: Known, model: Model, seed: int
    ) -> Self | None:
        """None if the corpus is too small to tell how far the model can be trusted."""
        if not (folds := work_folds(known.layout, seed)):
            return None
        layout = known.layout.take(tested_rows(folds))
        if (
            len(np.unique(layout.authors)) < 2
            or len(np.unique(layout.copies)) < FEWEST_WORKS_TESTED
            or layout.sizes.sum() * BLOCK_WORDS < FEWEST_WORDS_TESTED
        ):
            return None
        try:
            held_out = HeldOut.run(known, folds)
        except Refusal:
            return None
        names, owners = np.unique(authors, return_inverse=True)
        works = known.layout.works_by_author.tolist()
        judge = Judge(names.tolist(), works, model.lines, Calibration.of(held_out), known.preparation)
        return cls(held_out.with_scores_only(), judge, Subjects(texts, owners, known.preparation.levelling))


@dataclass(frozen=True)
class Learned:
    """`prose` is for texts that their writers typed."""

    preparation: Preparation
    model: Model
    tested: Tested | None
    habits: Habits
    prose: Prose | None

    @classmethod
    def of(cls, texts: Samples, authors: NDArray[np.str_], known: Known, model: Model, seed: int) -> Self:
        preparation = known.preparation
        prose = Prose(known.samples, preparation.common) if preparation.typing.is_writers else None
        tested = Tested.of(texts, authors, known, model, seed)
        return cls(preparation, model, tested, Habits.of(known, model), prose)


def remembered(
    learn: Callable[[], Learned], texts: Samples, authors: NDArray[np.str_], layer: Layer, settings: object
) -> Learned:
    """What `learn` gives. The store adds the texts' versions and languages to the key."""
    documents = texts.documents
    labels = [(text.author, text.word_count, sorted(text.fields.items())) for text in documents]
    rows = (
        [(own.start, own.end) for own in texts],
        texts.texts.tolist(),
        texts.works.tolist(),
        authors.tolist(),
    )
    key = hashlib.sha256(repr([CODE_VERSION, settings, labels, rows]).encode()).hexdigest()
    given, fresh = [*documents, *CONVENTIONS], []

    def compute() -> bytes:
        with collecting() as cautions:
            fresh.append((learn(), cautions))
        return packed(fresh[0], given, MOST_BYTES_STORED)

    data = documents[0].store.remember_together(layer, dict.fromkeys(documents, f"auto {key}"), compute)
    learned, cautions = fresh[0] if fresh else unpacked(data, given) if data else (learn(), [])
    for text in cautions:
        caution(text)
    return learned


def _code_version() -> str:
    """Any change to the library retires the stored models, so nobody need remember to."""
    digest = hashlib.sha256(f"{np.__version__} {scipy.__version__}".encode())
    for folder, folders, files in Path(stylolib.__file__).parent.walk():
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(files):
            digest.update((folder / name).read_bytes())
    return digest.hexdigest()


# Taken on import: a worker that outlives an upgrade must not store its models under the new code's name.
CODE_VERSION = _code_version()
