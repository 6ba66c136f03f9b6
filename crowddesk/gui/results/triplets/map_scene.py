"""What a part of the map shows: pictures where there is room for them, and dots for every image."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from crowddesk.methods.hashing import mix
from crowddesk.methods.problem import NONE, Floats, Ints

SHAPES = 6
_ASPECT, _MOST_STRETCH = 2.0, 3.0
"""A map that is flatter than this is drawn taller, up to a point, which makes room for more pictures."""
_CROWDED = 1500
"""From this many images in sight, pictures keep further apart, so that the dots between them show."""


@dataclass(frozen=True)
class Points:
    """The placed images, in the order in which they claim room for a picture."""

    items: Ints
    x: Floats
    y: Floats
    """Centred on 0."""
    places: Ints
    """Each one's cluster, as its place in the legend."""
    extent: tuple[float, float]

    @classmethod
    def of(cls, positions: Floats, members: list[Ints]) -> "Points":
        """`members` has each cluster's items, the centroid first. Centroids lead; the rest are shuffled."""
        items = np.concatenate(members)
        places = np.repeat(np.arange(len(members)), [len(part) for part in members])
        order = np.lexsort((mix(items), ~np.isin(items, [part[0] for part in members])))
        xy = positions[items[order]]
        low, high = xy.min(axis=0), xy.max(axis=0)
        x, y = (xy - (low + high) / 2).T
        width, height = np.maximum(high - low, 1e-3).tolist()
        if height > width:  # windows are wider than high, and a map has no up
            x, y, width, height = y, x, height, width
        stretch = min(max(width / height / _ASPECT, 1), _MOST_STRETCH)
        y, height = y * stretch, height * stretch
        return cls(
            items[order], np.ascontiguousarray(x), np.ascontiguousarray(y), places[order], (width, height)
        )


@dataclass(frozen=True)
class Scene:
    """The points in sight, as rows of `Points`, with their places in pixels."""

    rows: Ints
    x: Floats
    y: Floats
    side: float
    pictured: list[int]
    """Positions in the three arrays above."""

    @classmethod
    def of(
        cls,
        points: Points,
        scale: float,
        origin: tuple[float, float],
        size: tuple[int, int],
        side: float,
        only: int = NONE,
    ) -> "Scene":
        """`origin` is the pixel of the map's centre. `only` gives pictures to one cluster alone."""
        x, y = points.x * scale + origin[0], points.y * scale + origin[1]
        margin = side / 2
        rows = np.flatnonzero((x > -margin) & (x < size[0] + margin) & (y > -margin) & (y < size[1] + margin))
        x, y = x[rows], y[rows]
        wanted = np.arange(len(rows)) if only == NONE else np.flatnonzero(points.places[rows] == only)
        gap = side * (1.25 if len(wanted) > _CROWDED else 1) + 2
        # Measured from the map's centre, so that panning does not change which pictures are chosen.
        apart = _spread((x[wanted] - origin[0]) / gap, (y[wanted] - origin[1]) / gap)
        return cls(rows, x, y, side, wanted[apart].tolist())

    def at(self, x: float, y: float, reach: float) -> int | None:
        """The row of the picture under a pixel, or else of the nearest dot within reach."""
        far = np.maximum(np.abs(self.x - x), np.abs(self.y - y))
        for spot in self.pictured:
            if far[spot] <= self.side / 2:
                return int(self.rows[spot])
        return int(self.rows[far.argmin()]) if len(far) and far.min() <= reach else None

    def dots(
        self, places: Ints, inks: NDArray[np.uint32], size: tuple[int, int], ratio: float
    ) -> NDArray[np.uint32]:
        """An ARGB layer of `size` with each point as its cluster's shape. `places` is that of `Points`."""
        radius = round((5 if len(self.rows) <= _CROWDED else 2.6) * ratio)
        width, height = round(size[0] * ratio), round(size[1] * ratio)
        x, y = (self.x * ratio).astype(np.int32), (self.y * ratio).astype(np.int32)
        inside = np.flatnonzero((x >= 0) & (x < width) & (y >= 0) & (y < height))
        if len(inside) > _CROWDED:
            inside = inside[_first_in_cell(x[inside] / (1.5 * radius), y[inside] / (1.5 * radius))]
        stride, place = width + 2 * radius, places[self.rows[inside]]
        layer = np.zeros((height + 2 * radius) * stride, np.uint32)
        for number in range(SHAPES):
            own = place % SHAPES == number
            down, across = np.nonzero(shape(number, radius))
            corners = y[inside[own]] * stride + x[inside[own]]
            layer[corners[:, None] + (down * stride + across)] = inks[place[own]][:, None]
        return np.ascontiguousarray(layer.reshape(-1, stride)[radius:-radius, radius:-radius])


@cache
def shape(place: int, radius: int) -> NDArray[np.bool_]:
    """A cluster's marker, which tells it from the others where colour does not."""
    y, x = np.mgrid[-radius : radius + 1, -radius : radius + 1] / radius
    across, down = np.abs(x), np.abs(y)
    shapes = (
        x**2 + y**2 <= 1.1,
        2 * across <= y + 1.01,
        np.maximum(across, down) <= 0.81,
        np.minimum(across, down) <= 0.3,
        across + down <= 1.01,
        np.abs(across - down) <= 0.3,
    )
    found: NDArray[np.bool_] = shapes[place % SHAPES]
    return found


def _first_in_cell(x: Floats, y: Floats) -> Ints:
    """The first point in each cell of the unit grid, in order. Needs no sort of all the points."""
    if not len(x):
        return np.empty(0, int)
    column, row = np.floor(x).astype(np.int64), np.floor(y).astype(np.int64)
    cells = (row - row.min()) * (np.ptp(column) + 1) + column - column.min()
    first = np.full(cells.max() + 1, len(x))
    np.minimum.at(first, cells, np.arange(len(x)))
    return np.sort(first[first < len(x)])


def _spread(x: Floats, y: Floats) -> list[int]:
    """Points whose unit squares do not overlap, the earlier ones first."""
    candidates = _first_in_cell(3 * x, 3 * y)
    x, y = x[candidates], y[candidates]
    free, chosen = np.ones(len(candidates), np.bool_), []
    while free.any():
        first = int(free.argmax())
        chosen.append(int(candidates[first]))
        free &= (np.abs(x - x[first]) >= 1) | (np.abs(y - y[first]) >= 1)
    return chosen
