"""On PYTHONPATH, this gives real workers some actions that misbehave."""

import ctypes
import os
import sys
import time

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


def setup(original=django.setup, **options):
    original(**options)
    from projects.jobs.runner import action

    for function in (crash, hog, stick, nap):
        action(function)


django.setup = setup
