import gc


def collect_rarely() -> None:
    """For our own programs: the library leaves its host's collector alone.

    Imports and texts make many small objects, and every few hundred would set the collector walking them all.
    """
    gc.set_threshold(50_000)
