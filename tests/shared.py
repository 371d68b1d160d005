"""The reference material that lies beside the checkout."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
CORPORA = SHARED / "corpora"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference material in ../shared is absent")
