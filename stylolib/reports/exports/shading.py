"""A shaded text, in pieces that a page or a PDF can set."""

from typing import Any

from stylolib.reports.charts import palette
from stylolib.reports.schema import Shading


def shaded(text: str, shading: Shading) -> dict[str, Any]:
    labels = sorted({stretch.label for stretch in shading.stretches})
    hues = {
        label: shading.hues.get(label, number) % len(palette.COLOURS) for number, label in enumerate(labels)
    }
    parts: list[dict[str, Any]] = []
    position = 0
    for stretch in sorted(shading.stretches, key=lambda stretch: stretch.start):
        parts.append(
            {
                "plain": text[position : stretch.start],
                "text": text[max(position, stretch.start) : stretch.end],
                "label": stretch.label,
                "hue": hues[stretch.label],
                "depth": round(stretch.strength * 3),
            }
        )
        position = max(position, stretch.end)
    return {"hues": list(hues.items()), "parts": [*parts, {"plain": text[position:]}]}
