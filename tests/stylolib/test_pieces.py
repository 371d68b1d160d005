import numpy as np
import pytest

from stylolib.pieces import MOST_PIECES, Outcome, in_pieces, in_turn, shared_by
from stylolib.progress import silently
from stylolib.questions import specs
from stylolib.questions.base import Study
from tests.building import documents

BLOCKS = {"blocks": [100, 200], "folds": 3}
JOBS = [
    ("evaluate", {"use_tags": False}),
    ("attribute", {"method": "delta"}),
    ("rolling", {"use_tags": False}),
    ("verify", {"verifier": "imposters"}),
    ("sweep", {"mfw": [10, 30], "folds": 3}),
    ("feature-grid", {"rows": ["words", "letter-bigrams"], **BLOCKS}),
    ("learning-curve", {"rows": ["words"], "protocol": "k-fold", "shuffles": 2, **BLOCKS}),
    ("controls", {"features": ["words"], **BLOCKS, "blocks": [50]}),
]


@pytest.mark.parametrize(("kind", "options"), JOBS)
def test_a_report_is_the_same_from_pieces_that_another_run_computed_backwards(kind, options):
    def run(sharer):
        with shared_by(sharer):
            return specs.parse(kind, options).run(
                Study(documents(questioned=[0], words=1100 if kind == "controls" else 600))
            )

    def helper(pieces):
        stored.extend(pieces.compute(number).to_bytes() for number in reversed(range(pieces.count)))
        raise InterruptedError

    stored = []
    with pytest.raises(InterruptedError):
        run(helper)
    assert len(stored) > 1
    assert run(lambda pieces: list(map(Outcome.from_bytes, reversed(stored)))) == run(in_turn)


@pytest.mark.parametrize("count", [0, 1, MOST_PIECES, MOST_PIECES + 1, 1000])
def test_many_items_are_batched_and_come_back_in_order(count):
    def sharer(pieces):
        assert pieces.count <= MOST_PIECES
        return [Outcome.from_bytes(outcome.to_bytes()) for outcome in in_turn(pieces)]

    with shared_by(sharer):
        found = in_pieces(lambda n: [np.array(n)] * (n % 3), range(count), "Item", silently)
    assert found == [[n] * (n % 3) for n in range(count)]
