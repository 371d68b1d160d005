"""What a text's page says of its structure."""

from typing import Any

import numpy as np

from corpora.curating.structure import structure_of
from corpora.models import Annotation, Version
from stylolib.reading.splitting import MOST_PARTS, ways_to_split
from stylolib.text.words import word_mask

MOST_SPEAKERS = 200
QUOTED = 50


def contents(version: Version, marks: list[int]) -> dict[str, Any]:
    structure = structure_of(version.pk)
    words = version.annotations.get(layer=Annotation.Layer.WORDS).tokens()
    starts = words.starts[word_mask(words["form"])]

    def count(spans: Any) -> int:
        return int(np.diff(np.searchsorted(starts, [span[:2] for span in spans])).sum())

    def per_cent(spans: Any) -> float:
        return 100 * int(structure.mask(spans)[starts].sum()) / max(len(starts), 1)

    speakers = sorted(
        ((name, count(own)) for name, own in structure.speakers.items()), key=lambda own: -own[1]
    )
    return {
        "ways": ways_to_split(structure),
        "parts": [(part, count([part])) for part in structure.parts()[:MOST_PARTS]],
        "speakers": speakers[:MOST_SPEAKERS],
        "verse": per_cent(structure.lines),
        "speech": per_cent(structure.speeches),
        "marks": [
            (mark, structure.text[mark : mark + QUOTED], [other for other in marks if other != mark])
            for mark in marks
        ],
    }
