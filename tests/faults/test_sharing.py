"""A unit's pieces on two real worker processes. The unit starts at the first piece, and its helper at the last."""

import json
import os
import signal
from contextlib import contextmanager

import pytest

from tests.faults.drill import SMALL
from tests.faults.live import ending
from tests.processes import eventually, living, needs_proc

pytestmark = needs_proc


@pytest.fixture
def began(tmp_path):
    return lambda number: [int(path.name.split("-")[2]) for path in tmp_path.glob(f"began-{number}-*")]


@pytest.fixture
def held_up(live, start, began, tmp_path):
    """During the block, the unit and its helper are inside these pieces. Afterwards the job must come out right."""

    @contextmanager
    def held_up(first, last, **arguments):
        job = start("square", folder=str(tmp_path), gates=[first, last], **arguments)
        yield job, eventually(lambda: began(first))[0], eventually(lambda: began(last))[0]
        for gate in (first, last):
            (tmp_path / str(gate)).touch()
        assert ending(live, job) == ("done", "")
        squares, cautions = json.loads((tmp_path / "result").read_text())
        assert squares == [0, 1, 4, 9, 16, 25, 36, 49]
        assert cautions == [f"Piece {number}" for number in range(8)]
        assert live.value("SELECT count(output) FROM projects_unit WHERE job_id = %s", job) == 0

    return held_up


def test_each_piece_is_done_once_and_only_the_first_round_is_shared(held_up, began):
    with held_up(0, 1) as (_, owner, helper):
        assert owner != helper
    assert list(map(began, range(8))) == [[owner], *[[helper]] * 3, *[[owner]] * 4]


def test_help_is_called_once_a_piece_proves_slow(held_up, began):
    with held_up(1, 2, long=False) as (_, owner, helper):
        assert owner != helper
    assert list(map(began, range(4))) == [[owner], [owner], [helper], [helper]]


def test_a_quick_job_adds_no_unit(live, user):
    user.finish(user.upload(corpus := user.new_corpus(), SMALL))
    user.finish(user.submit(corpus, "evaluate", method="delta"))
    job = live.value("SELECT max(job_id) FROM analysis_run")
    assert live.sql("SELECT action FROM projects_unit WHERE job_id = %s", job) == [("carry_out",)]


@pytest.mark.parametrize("victim", ["owner", "helper"])
def test_finished_pieces_outlive_a_kill(held_up, began, victim):
    with held_up(0, 2) as (_, owner, helper):
        os.kill(owner if victim == "owner" else helper, signal.SIGKILL)
    assert began(3) == [helper]


def test_a_helpers_error_does_not_fail_the_job(held_up):
    with held_up(0, 3, crashing=3):
        pass


def test_a_frozen_helper_is_not_waited_for(held_up, began):
    with held_up(0, 3) as (_, owner, helper):
        os.kill(helper, signal.SIGSTOP)
    assert owner in began(3)


def test_a_helper_makes_way_for_another_job(live, start, held_up):
    with held_up(0, 3) as (_, owner, helper):
        assert ending(live, start("nap")) == ("done", "")
        assert living([owner, helper]) == {owner, helper}
        eventually(lambda: live.running() == [("square", owner)])


def test_cancelling_stops_the_helper_too(live, start, began, tmp_path):
    job = start("square", folder=str(tmp_path), gates=[0, 3])
    eventually(lambda: began(0) and began(3))
    live.sql("UPDATE projects_job SET state = 'cancelled', finished = now() WHERE id = %s", job)
    eventually(lambda: not live.running())
