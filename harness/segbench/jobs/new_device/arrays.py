"""Finds the regular arrays among a face's shapes: segments that look alike, in even rows and columns."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from segbench.jobs.new_device.shapes import Points, Shape
from segbench.observe.lcd.grid import MAX_GRID_SIDE

_SIZE_TOLERANCE, _PIXELS = 0.15, 2
_THUMBNAIL = 4
_MAX_UNLIKENESS = 0.3  # the share of the ink that lies elsewhere
_MAX_PITCH, _MAX_CLOSE_PITCH = 12, 2.5  # times a cell's longer side
_PITCH_TOLERANCE = 0.2
_MIN_CELLS, _MIN_FILL, _MIN_FILL_IF_APART = 5, 0.6, 0.9
Array = list[list[Shape | None]]  # by row and column, with None for a hole


def arrays_in(shapes: Sequence[Shape]) -> list[Array]:
    if not shapes:
        return []
    centres = np.array([(each.box.x, each.box.y) for each in shapes])
    sizes = np.array([(each.box.width, each.box.height) for each in shapes])
    alike = _alike(shapes, sizes)
    links = _neighbours(alike, centres, sizes, 0) | _neighbours(alike, centres, sizes, 1)
    links = _at_one_pitch(links, centres)
    arrays = (
        _laid_out([shapes[at] for at in group], centres[group], sizes[group]) for group in _joined(links)
    )
    return [each for each in arrays if each]


def _alike(shapes: Sequence[Shape], sizes: Points) -> NDArray[np.bool_]:
    """For each pair, whether they have one size, and their ink in the same parts of it."""
    spread = np.array([_spread(each) for each in shapes])
    return np.array(
        [
            (abs(sizes - size) <= _SIZE_TOLERANCE * np.maximum(sizes, size) + _PIXELS).all(1)
            & (abs(spread - own).sum(1) / 2 < _MAX_UNLIKENESS)
            for size, own in zip(sizes, spread, strict=True)
        ]
    )


def _spread(shape: Shape) -> Points:
    box = shape.box
    within = (shape.points + 0.5 - (box.left, box.top)) / (box.width, box.height)
    parts = (within * _THUMBNAIL).astype(int) @ (1, _THUMBNAIL)
    return np.bincount(parts, minlength=_THUMBNAIL**2) / len(parts)


def _neighbours(alike: NDArray[np.bool_], centres: Points, sizes: Points, axis: int) -> NDArray[np.bool_]:
    """The pairs that are in line along an axis, and no further apart than each is from its nearest."""
    along, off = (abs(centres[:, None, each] - centres[:, each]) for each in (axis, 1 - axis))
    in_line = alike & (off <= 0.2 * sizes[:, 1 - axis] + _PIXELS) & (along > sizes[:, axis] / 2)
    apart = np.where(in_line & (along < _MAX_PITCH * sizes.max(1)), along, np.inf)
    is_next = np.isfinite(apart) & (apart <= (1 + _PITCH_TOLERANCE) * apart.min(1, keepdims=True))
    return np.asarray(is_next & is_next.T)


def _at_one_pitch(links: NDArray[np.bool_], centres: Points) -> NDArray[np.bool_]:
    """Less those that are longer or shorter than most in their group, as to a like sign beside an array."""
    kept = np.zeros_like(links)
    for group in _joined(links):
        among = np.ix_(group, group)
        offsets = abs(centres[group, None] - centres[group])
        for axis in (0, 1):
            along = offsets[..., axis]
            if (these := links[among] & (along > offsets[..., 1 - axis])).any():
                kept[among] |= these & (abs(along / np.median(along[these]) - 1) <= _PITCH_TOLERANCE)
    return kept


def _joined(links: NDArray[np.bool_]) -> Iterator[list[int]]:
    left = set(range(len(links)))
    while left:
        group = [min(left)]
        left.remove(group[0])
        for member in group:
            more = left.intersection(np.flatnonzero(links[member]).tolist())
            left -= more
            group += more
        yield group


def _laid_out(cells: Sequence[Shape], centres: Points, sizes: Points) -> Array | None:
    """None unless they fill most of an even lattice."""
    if len(cells) < _MIN_CELLS:
        return None
    columns, rows = (_ranks(centres[:, axis], float(np.median(sizes[:, axis]))) for axis in (0, 1))
    if not (columns and rows) or max(*columns, *rows) >= MAX_GRID_SIDE:
        return None
    placed = dict(zip(zip(rows, columns, strict=True), cells, strict=True))
    height, width = max(rows) + 1, max(columns) + 1
    pitch = (np.ptp(centres, axis=0) / np.maximum((width - 1, height - 1), 1)).max()
    # Among scattered figures, a few that look alike often fall in line by chance.
    fill = _MIN_FILL if pitch < _MAX_CLOSE_PITCH * sizes.max() else _MIN_FILL_IF_APART
    if len(placed) < len(cells) or len(cells) < fill * height * width:
        return None
    return [[placed.get((row, column)) for column in range(width)] for row in range(height)]


def _ranks(places: Points, size: float) -> list[int] | None:
    """Which row or column each is in, if those are evenly spaced."""
    ordered = np.sort(places)
    lines = np.array(
        [each.mean() for each in np.split(ordered, np.flatnonzero(np.diff(ordered) > size / 2) + 1)]
    )
    steps = np.diff(lines)
    if len(steps) and abs(steps / np.median(steps) - 1).max() > _PITCH_TOLERANCE:
        return None
    return [int(abs(lines - place).argmin()) for place in places]
