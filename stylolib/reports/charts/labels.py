"""Places labels so that none covers a point, another label or a leader line. Lengths are pixels, and y runs down."""

import math
import unicodedata
from dataclasses import dataclass
from typing import Self

import numpy as np

from stylolib.text.counts import Floats

# Upper bounds on the widths of Arial's and Liberation Sans's characters, in ems.
WIDTHS = {
    **dict.fromkeys("abcdeghknopqsuvxyz0123456789_–?JL", 0.56),
    **dict.fromkeys(" fijlrt.,:;!'’()-/I", 0.34),
    **dict.fromkeys("mwMW@%…—ЖМФШЩЫЮжмфшщыюÆæŒœ", 1.02),
}
DIRECTIONS = 48
# Sideways first, where a label reads best.
_ANGLES = sorted(np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS, key=lambda a: round(abs(math.sin(a)), 3))
_RAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
SHORTEST_LEADER, STEP = 5, 3
# How much longer a leader may be, to cross one pixel less of other points and leaders.
DETOUR = 4
# And to end near one point fewer, since a label inside a crowd bars the way of other leaders.
CROWDING, NEAR = 15, 40


def text_width(text: str, size: float) -> float:
    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF":
            return 1.3 if unicodedata.category(character) == "So" else 1
        return WIDTHS.get(character, 0.8 if character.isupper() else 0.65)

    return size * sum(map(ems, text))


@dataclass(frozen=True)
class Place:
    """A label's anchor, and the end of its leader if it needs one, both measured from its point."""

    anchor: Floats
    align: str
    leader: Floats | None

    @classmethod
    def of(cls, centre: Floats, half: Floats, ray: Floats, leader: Floats | None) -> Self:
        """Anchored on the side of its point, since its width is only an upper bound."""
        side = round(np.clip(ray[0] * 2, -1, 1) * 0.51)
        return cls(centre - [side * (half[0] - 1), 0], ("center", "left", "right")[side], leader)


class Sheet:
    """A plot, with what has been drawn on it so far."""

    def __init__(self, points: Floats, size: tuple[int, int], radius: float) -> None:
        self.points, self.size, self.radius = points, np.array(size), math.ceil(radius) + 1
        self.inked, self.written = np.zeros(size, dtype=bool), np.zeros(size, dtype=bool)
        self.crowd = np.zeros(size, dtype=np.int16)
        for point in points:
            self.inked[_box(point, np.full(2, radius))] = True
            self.crowd[_box(point, np.full(2, NEAR))] += 1

    def crowded_first(self) -> list[int]:
        """Points in a crowd need a way out for their leaders before their neighbours' labels close it."""
        apart = np.linalg.norm(self.points[:, None] - self.points, axis=2)
        return np.argsort(-np.exp(-apart / 15).sum(axis=1).round(6), kind="stable").tolist()

    def place(
        self, row: int, text: str, font_size: float, *, reach: int, shun_crowds: bool = False
    ) -> Place | None:
        """The nearest free place, with a leader no longer than `reach`."""
        point, half = self.points[row], np.array([text_width(text, font_size) / 2 + 1.5, font_size / 2 + 0.5])
        # From the middle of the side, or the corner, that faces the point, to the label's centre.
        inwards = np.clip(_RAYS * 2, -1, 1) * half
        others = np.delete(self.points, row, axis=0)
        for ray, centre in enumerate(_RAYS * self.radius + inwards):
            # Without a leader, a label must be clearly nearer to its own point than to any other.
            if self._is_free(point + centre, half):
                gaps = np.linalg.norm(np.maximum(np.abs(others - point - centre) - half, 0), axis=1)
                if gaps.min(initial=np.inf) > self.radius + 5:
                    self._write(point + centre, half)
                    return Place.of(centre, half, _RAYS[ray], None)

        lengths = np.arange(self.radius, self.radius + reach)
        paths = point + _RAYS[:, None] * lengths[:, None]
        x, y = np.clip(paths.astype(int), 0, self.size - 1).transpose(2, 0, 1)
        costs = lengths + DETOUR * self.inked[x, y].cumsum(axis=1) + shun_crowds * CROWDING * self.crowd[x, y]
        is_open = ~self.written[x, y].cumsum(axis=1).astype(bool) & ~self.inked[x, y]
        is_open &= (lengths >= self.radius + SHORTEST_LEADER) & (lengths % STEP == 0)
        for ray, end in np.argwhere(is_open)[np.argsort(costs[is_open], kind="stable")].tolist():
            centre = paths[ray, end] + inwards[ray]
            if self._is_free(centre, half):
                self.inked[x[ray, :end], y[ray, :end]] = True
                self._write(centre, half)
                return Place.of(centre - point, half, _RAYS[ray], paths[ray, end] - point)
        return None

    def _is_free(self, centre: Floats, half: Floats) -> bool:
        across, down = _box(centre, half)
        inside = centre[0] >= half[0] and centre[1] >= half[1]
        inside = inside and across.stop <= self.size[0] and down.stop <= self.size[1]
        return bool(inside and not self.inked[across, down].any())

    def _write(self, centre: Floats, half: Floats) -> None:
        self.inked[_box(centre, half)] = self.written[_box(centre, half)] = True


def _box(centre: Floats, half: Floats) -> tuple[slice, slice]:
    (x, y), (wide, high) = centre.tolist(), half.tolist()
    return (
        slice(max(round(x - wide), 0), round(x + wide)),
        slice(max(round(y - high), 0), round(y + high)),
    )
