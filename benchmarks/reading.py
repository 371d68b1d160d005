"""Times reading, with structure, and overlap finding.

    python benchmarks/reading.py FOLDER...

The yardstick is the least that any script does with a text: decode it and list its words in lower case.
"""

import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from stylolib.reading.files import read
from stylolib.reading.language import detect_language
from stylolib.text.overlap import fingerprint, overlaps
from stylolib.text.tokens import Column, Tokens, no_ints

WORDS_A_TEXT = 20_000


def cpu_seconds(*jobs: Callable[[], object]) -> list[float]:
    """The best of five rounds, in each of which the jobs take turns."""
    rounds = []
    for _ in range(5):
        times = [time.process_time()]
        for job in jobs:
            job()
            times.append(time.process_time())
        rounds.append(np.diff(times))
    return np.min(rounds, axis=0).tolist()


def bare_words(data: bytes) -> int:
    return len(re.findall(r"[^\W\d_]+", data.decode(errors="replace").lower()))


def time_reading(folder: Path) -> None:
    files = [path.read_bytes() for path in sorted(folder.glob("*.txt"))]
    texts = [read("a.txt", data).text for data in files]
    millions = sum(map(bare_words, files)) / 1e6
    reading, bare, language = cpu_seconds(
        lambda: [(own.text, own.spans) for own in (read("a.txt", data) for data in files)],
        lambda: [bare_words(data) for data in files],
        lambda: [detect_language(text) for text in texts],
    )
    print(
        f"{folder.name:16} {millions:5.2f}M words  {reading / millions:.3f} s a million"
        f"  {reading / bare:.2f} of the yardstick  language {1000 * language / len(files):.1f} ms a text"
    )


def time_overlaps(count: int) -> None:
    """Random texts, of which every hundredth lifts 250 words from the one before."""
    generator = np.random.default_rng(0)
    vocabulary = ["".join(letters) for letters in generator.choice(list("abcdefghijklmnop"), (500, 6))]
    prints, previous = [], no_ints()
    for number in range(count):
        ids = generator.integers(len(vocabulary), size=WORDS_A_TEXT, dtype=np.int32)
        if number % 100 == 1:
            ids[:250] = previous[1000:1250]
        prints.append(fingerprint(Tokens(ids, ids, {"form": Column(vocabulary, ids)})))
        previous = ids
    (seconds,) = cpu_seconds(lambda: overlaps(prints))
    print(f"{count:5} texts: {len(overlaps(prints))} of {count // 100} passages found in {seconds:.2f} s")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        time_reading(Path(argument))
    for size in (500, 5000):
        time_overlaps(size)
