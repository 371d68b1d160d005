import os
from pathlib import Path

import platformdirs


def cache() -> Path:
    """The folder for downloads, which all homes share."""
    folder = Path(os.environ.get("STYLOSITE_CACHE") or platformdirs.user_cache_dir("stylosite"))
    return folder.expanduser().resolve()
