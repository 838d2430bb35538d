"""Where to look for each segment, at one size of picture.

A *probe* is seven points in a line across a stroke: its middle, the glass on either side, its two edges, and
a point just inside and just outside one of those, which show how sharp the picture is.
Arrays have the shape (point, segment, probe).
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from segbench.camera.arrays import Array, sampled
from segbench.camera.layout import Layout
from segbench.camera.raster import Shape

PROBES = 9
MIDDLE, SIDES, EDGES, INSIDE, OUTSIDE = 0, slice(1, 3), slice(3, 5), 5, 6
BLURS = (0.6, 0.85, 1.15, 1.55, 2.1, 2.8)  # in pixels of the picture
_DIRECTIONS, _STEPS = 24, 26
_LEAST_GAIN, _LEAST_SPILL = 0.12, 0.02


@dataclass(frozen=True)
class Response:
    """How dark each point goes when a segment lights, at one blur, from 0 to 1."""

    own: Array
    neighbours: Array  # the two other segments that darken it most, by index
    spill: Array  # and how much they do
    shade: Array  # how light the backdrop is there
    slope: Array  # for each probe: how the difference between its edges grows as the segment moves in x and y

    @cached_property
    def gain(self) -> Array:
        """How much darker than its sides each probe's middle goes."""
        return np.asarray(np.maximum(_LEAST_GAIN, self.own[MIDDLE] - np.maximum(*self.own[SIDES])))

    @cached_property
    def is_resolved(self) -> Array:
        return np.asarray(np.median(self.gain, 1) > _LEAST_GAIN)

    @cached_property
    def own_on_sides(self) -> Array:
        return np.asarray(np.maximum(*self.own[SIDES]).mean(1))

    def unspilled(self, greys: Array, ink: Array, depth: Array) -> Array:
        """The greys with the neighbours' ink taken out. `ink` and `depth` are by segment."""
        points, owners, neighbours, spill = self._spills
        result = greys.copy()
        result.ravel()[points] += depth[owners] * (ink[neighbours] * spill).sum(0)
        return result

    @cached_property
    def _spills(self) -> tuple[Array, Array, Array, Array]:
        """Only at the points that have any, which on most glasses are few."""
        spill = self.spill.reshape(2, -1)
        points = np.flatnonzero(spill.sum(0) > _LEAST_SPILL)
        owners = points // PROBES % self.own.shape[1]
        return points, owners, self.neighbours.reshape(2, -1)[:, points].copy(), spill[:, points].copy()


class Probes:
    def __init__(self, layout: Layout, pixel: float) -> None:
        """`pixel` is the size of the picture's pixels, in the layout's."""
        self.layout, self.pixel = layout, pixel
        clutter = layout.cover + np.minimum(1, _unevenness(layout.shade, pixel))
        clutter = _blurred(clutter, np.hypot(pixel, 0.12 * layout.stroke))
        ink = _blurred(layout.cover, pixel)
        middles = np.array([_middles(shape, clutter, pixel) for shape in layout.shapes], np.float32)
        depth = cv2.distanceTransform((layout.cover > 0.5).astype(np.uint8), cv2.DIST_L2, 3)
        reach = 3 * sampled(depth, middles, 0).max(1) + 6 * pixel
        sides = _sides(middles, reach, clutter)
        edges = [_edge(middles, side, ink) for side in sides]
        outwards = np.where((np.arange(PROBES) % 2)[:, None], *edges) - middles
        distance = np.linalg.norm(outwards, axis=-1, keepdims=True) + 1e-3
        astride = (middles + outwards * np.maximum(0, 1 + way * pixel / distance) for way in (-1, 1))
        self.points = np.array([middles, *sides, *edges, *astride], np.float32)
        self._responses: dict[float, Response] = {}

    @cached_property
    def bends(self) -> Array:
        """How each probe moves, in x and y, with a bow in x, a bow in y and a bulge, each of one pixel."""
        place = (self.points[MIDDLE] - self.layout.corners.mean(0)) / (self.layout.side / 2)
        far = (place**2).sum(-1, keepdims=True)
        return np.stack(
            [(far - 0.5) * (1, 0), (far - 0.5) * (0, 1), (far - 0.7) * place], -1, dtype=np.float32
        )

    def response(self, blur: float) -> Response:
        if blur not in self._responses:
            self._responses[blur] = self._worked_out(blur * self.pixel)
        return self._responses[blur]

    def _worked_out(self, sigma: float) -> Response:
        shape = self.points.shape[:3]
        flat, owner = self.points.reshape(-1, 2), np.broadcast_to(np.arange(shape[1])[:, None], shape).ravel()
        order = np.argsort(flat[:, 0])
        xs, ys = flat[order].T
        own, slopes = np.zeros(len(flat), np.float32), np.zeros((shape[1], 2, PROBES, 2), np.float32)
        neighbours, spill = np.zeros((2, len(flat)), np.intp), np.zeros((2, len(flat)), np.float32)
        half = np.eye(2, dtype=np.float32) / 2
        for index, each in enumerate(self.layout.shapes):
            ink, origin = _blurred_shape(each, sigma)
            first, last = np.searchsorted(xs, [origin[0], origin[0] + ink.shape[1] - 1])
            within = (ys[first:last] >= origin[1]) & (ys[first:last] < origin[1] + ink.shape[0] - 1)
            near = order[first:last][within]
            values, is_own = sampled(ink, flat[near] - origin, 0), owner[near] == index
            own[near[is_own]] = values[is_own]
            near, values = near[~is_own], values[~is_own]
            slot = spill[:, near].argmin(0)
            more = values > spill[slot, near]
            spill[slot[more], near[more]], neighbours[slot[more], near[more]] = values[more], index
            edges = (self.points[EDGES, index] - origin)[:, :, None]
            slopes[index] = sampled(ink, edges + half, 0) - sampled(ink, edges - half, 0)
        return Response(
            own.reshape(shape),
            neighbours.reshape(2, *shape),
            spill.reshape(2, *shape),
            np.maximum(0.2, sampled(_blurred(self.layout.shade, sigma), self.points, 1)),
            slopes[:, 0] - slopes[:, 1],
        )


def probes_for(layout: Layout, pixel: float) -> Probes:
    """Sizes go in steps of half an octave, so that few sets are ever made."""
    return _probes(layout, round(2 * np.log2(pixel)))


@lru_cache(8)
def _probes(layout: Layout, step: int) -> Probes:
    return Probes(layout, 2 ** (step / 2))


def _blurred(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), sigma)


def _blurred_shape(shape: Shape, sigma: float) -> tuple[Array, Array]:
    """With room for the blur, and so with a new origin."""
    room = int(2.5 * sigma) + 1
    ink = cv2.copyMakeBorder(shape.ink, room, room, room, room, cv2.BORDER_CONSTANT).astype(np.float32) / 255
    return _blurred(ink, sigma), np.array([shape.x - room, shape.y - room], np.float32)


def _unevenness(shade: Array, pixel: float) -> Array:
    """Near 1 on print and at its edges."""
    size = np.ones((2 * round(pixel) + 1,) * 2, np.uint8)
    return np.asarray(2 * cv2.morphologyEx(shade, cv2.MORPH_GRADIENT, size) + 3 * np.maximum(0, 0.7 - shade))


def _middles(shape: Shape, clutter: Array, pixel: float) -> Array:
    """Spread along the segment, well inside it and clear of the others."""
    solid = cv2.copyMakeBorder((shape.ink > 127).astype(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    depth = cv2.distanceTransform(solid, cv2.DIST_L2, 3)[1:-1, 1:-1]
    ink, origin = _blurred_shape(shape, pixel)
    room = int(shape.x - origin[0])
    own = ink[room:-room, room:-room]
    merit = own - 1.5 * np.maximum(0, clutter[shape.place] - own)
    merit[depth < 0.75 * cv2.dilate(depth, np.ones((2 * int(depth.max()) + 1,) * 2, np.uint8))] -= 0.5
    merit[depth == 0] = -9
    rows, columns = np.nonzero(merit >= np.percentile(merit[depth > 0], 95) - 0.15)
    order = np.argsort(columns if np.ptp(columns) > np.ptp(rows) else rows, kind="stable")
    chosen = order[((np.arange(PROBES) + 0.5) / PROBES * len(order)).astype(int)]
    return np.stack([columns[chosen] + shape.x, rows[chosen] + shape.y], -1)


def _sides(middles: Array, reach: Array, clutter: Array) -> list[Array]:
    """For each middle, the two opposite points of bare glass that are clearest and nearest."""
    angles = np.arange(_DIRECTIONS) * 2 * np.pi / _DIRECTIONS
    directions = np.stack([np.cos(angles), np.sin(angles)], -1).astype(np.float32)
    along = np.linspace(0.1, 1, _STEPS, dtype=np.float32)
    rays = directions[:, None] * along[:, None]
    half, sides = _DIRECTIONS // 2, np.zeros((2, *middles.shape), np.float32)
    for probe in range(PROBES):
        points = middles[:, probe, None, None] + reach[:, None, None, None] * rays
        cost = sampled(clutter, points, 1) + 0.35 * along
        best = cost.min(2)
        # Where it costs little, each probe takes a direction of its own, so that together they fix x and y.
        turn = np.abs(np.sin(angles[:half] - np.pi * (probe * 4 % PROBES) / PROBES))
        line = (best[:, :half] + best[:, half:] + 0.06 * turn).argmin(1)
        every = np.arange(len(middles))
        for side, direction in enumerate((line, line + half)):
            sides[side, :, probe] = points[every, direction, cost[every, direction].argmin(1)]
    return list(sides)


def _edge(middles: Array, sides: Array, ink: Array) -> Array:
    """Where the ink first falls half way."""
    along = np.linspace(0, 1, _STEPS, dtype=np.float32)
    points = middles[:, :, None] + (sides - middles)[:, :, None] * along[:, None]
    values = sampled(ink, points, 0)
    first = (values <= (values[..., :1] + values.min(-1, keepdims=True)) / 2).argmax(-1)
    return np.asarray(middles + (sides - middles) * along[first][..., None])
