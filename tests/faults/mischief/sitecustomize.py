"""On PYTHONPATH, this gives real workers some actions that misbehave."""

import ctypes
import json
import os
import sys
import time
from pathlib import Path

import django

if os.environ.get("BROKEN_WORKER") and "celery" in sys.orig_argv:
    print("ImportError: a missing library", file=sys.stderr)
    os._exit(1)


def crash(context):
    os.kill(os.getpid(), 9)


def hog(context):
    blocks = []
    for _ in range(30):
        blocks.append(bytes(100_000_000))


def stick(context, seconds):
    """One call into C that keeps the interpreter's lock, so not even another thread could stop it."""
    ctypes.PyDLL(None).sleep(seconds)


def nap(context, seconds=0):
    time.sleep(seconds)


def square(context, folder, gates=(), crashing=None, long=True):
    """Two rounds of four pieces. Each notes who began it, and those in `gates` wait for a file of their name."""
    import numpy as np

    from stylolib.cautions import caution, collecting
    from stylolib.pieces import in_pieces

    def work(number):
        Path(folder, f"began-{number}-{os.getpid()}").touch()
        while number in gates and not Path(folder, str(number)).exists():
            time.sleep(0.02)
        time.sleep(0.4 * (number == 0 and not long))
        if number == crashing and context.unit.action == "help_out":
            raise KeyError(number)
        caution(f"Piece {number}")
        return [np.array([number**2])]

    with collecting() as cautions:
        found = [in_pieces(work, range(n, n + 4), "Piece", context.progress, long=long) for n in (0, 4)]
    squares = [array.item() for own in found for (array,) in own]
    Path(folder, "result").write_text(json.dumps([squares, cautions]))


def setup(original=django.setup, **options):
    original(**options)
    from projects.jobs.runner import action

    for function in (crash, hog, stick, nap, square):
        action(function)


django.setup = setup
