"""Gives an author the same colour and shape in every chart and shaded text."""

from collections.abc import Iterable, Mapping, Sequence

from stylolib.reports.charts import palette
from stylolib.reports.charts.palette import COLOURS, SHAPES
from stylolib.reports.schema import Chart, Section, Shading

# How a verification labels the sentences that speak for an author.
LIKE = "like "


def colour_by_author(sections: Iterable[Section], authors: Sequence[str]) -> None:
    """In place. An author's place in `authors` is their place in the palette."""
    numbers = {author: number for number, author in enumerate(authors)}
    for block in (block for section in sections for block in section.blocks):
        if isinstance(block, Shading):
            labels = sorted({stretch.label for stretch in block.stretches})
            block.hues = _hues(labels, {LIKE + author: n for author, n in numbers.items()} | numbers)
        elif isinstance(block, Chart):
            scales = list(palette.group_scales(block.spec))
            for channel, scale in scales:
                groups = palette.groups_of(scale)
                if numbers.keys().isdisjoint(groups):
                    continue
                hues = _hues(groups, numbers, has_shapes=any(own == "shape" for own, _ in scales))
                styles = COLOURS if channel == "color" else SHAPES
                palette.restyle(scale, {group: styles[hue % len(styles)] for group, hue in hues.items()})


def _hues(groups: Sequence[str], numbers: Mapping[str, int], *, has_shapes: bool = False) -> dict[str, int]:
    """Groups that are not authors take spare places from the end. So does an author who would look like another."""
    if numbers.keys().isdisjoint(groups):
        return {group: number for number, group in enumerate(groups)}
    looks = len(COLOURS) * (len(SHAPES) if has_shapes else 1)
    wanted = {group: numbers[group] % looks for group in groups if group in numbers}
    spare = [hue for hue in range(looks) if hue not in wanted.values()]
    hues: dict[str, int] = {}
    for group in sorted(groups, key=lambda group: numbers.get(group, len(numbers))):
        is_own = group in wanted and wanted[group] not in hues.values()
        hues[group] = wanted[group] if is_own else spare.pop() if spare else wanted.get(group, 0)
    return hues
