"""A model of a row of seven-segment digits. What no photograph lit follows from the rest."""

from collections.abc import Sequence

import cv2
import numpy as np

from segbench.camera.arrays import Array
from segbench.camera.survey.stills.row_search import Sighting

# The ends of strokes a to g, in a digit's half widths and half heights from its centre.
_ENDS = np.array(
    [
        [(-1, -1), (1, -1)],
        [(1, -1), (1, 0)],
        [(1, 0), (1, 1)],
        [(-1, 1), (1, 1)],
        [(-1, 0), (-1, 1)],
        [(-1, -1), (-1, 0)],
        [(-1, 0), (1, 0)],
    ]
)
_IS_FLAT = _ENDS[:, 0, 1] == _ENDS[:, 1, 1]
_ACROSS = np.linspace(-2, 2, 33)  # in stroke widths
_MIDDLE = np.abs(_ACROSS) <= 0.25
_STATIONS = np.array([0.37, 0.63])  # where along a stroke its edges are looked for
_SHARED = 8  # x, y, pitch, tilt, the gap for a mark, width, height, and how far the top leans


class DigitRow:
    """Arrays of strokes are by digit and stroke."""

    def __init__(self, sighting: Sighting) -> None:
        self.stated, self._marks = sighting.row, sighting.row.marks_before
        self.count = count = len(self._marks)
        lit, centres = list(sighting.centres), np.array(list(sighting.centres.values()))
        width, height = sighting.width, sighting.height
        pitch = np.median(np.diff(centres[:, 0]) / np.diff(lit)) if len(lit) > 1 else 1.6 * width
        x, y = centres[-1, 0] - lit[-1] * pitch, centres[:, 1].mean()
        shared = [x, y, pitch, 0, 0, width, height, sighting.slant * height]
        # Then come each digit's own shift, each letter's, and each single stroke's.
        self._start = np.concatenate([shared, np.zeros(2 * count + 7 + 7 * count)])
        self._leeway = height * np.concatenate(
            [[9, 9, 9, 0.05, 0.15, 1, 1, 1], np.tile([0.03, 0.01], count), [0.015] * 7, [0.003] * 7 * count]
        )
        self._values = self._start.copy()
        self._values[_SHARED : _SHARED + 2 * count].reshape(-1, 2)[lit] = centres - self.centres[lit]
        self.thickness = np.full(7, 0.13 * height)
        self._insets = np.zeros((7, 2))

    @property
    def pitch(self) -> float:
        return float(self._values[2])

    @property
    def step(self) -> Array:
        """From one digit to the next."""
        return self._values[2:4]

    @property
    def width(self) -> float:
        return float(self._values[5])

    @property
    def height(self) -> float:
        return float(self._values[6])

    @property
    def slant(self) -> float:
        return float(self._values[7] / self.height)

    @property
    def centres(self) -> Array:
        return np.asarray(self._ends(self._values)[:, 6].mean(axis=1))

    @property
    def normals(self) -> Array:
        way = np.diff(self._ends(self._values), axis=2)[:, :, 0]
        return np.asarray(way[..., ::-1] * (1, -1) / np.linalg.norm(way, axis=-1, keepdims=True))

    def points(self, along: Array, values: Array | None = None) -> Array:
        """On the middle line of each stroke, at shares of its length."""
        ends = self._ends(self._values if values is None else values)
        return np.asarray(ends[:, :, :1] + along[:, None] * (ends[:, :, 1:] - ends[:, :, :1]))

    def outlines(self) -> Array:
        """Six corners for each stroke."""
        ends, normals = self._ends(self._values), self.normals
        way, half = normals[..., ::-1] * (-1, 1), self.thickness[:, None] / 2
        insets = np.maximum(self._insets, 0.4 * half)
        start, end = ends[:, :, 0] + way * insets[:, :1], ends[:, :, 1] - way * insets[:, 1:]
        out, on = normals * half, way * half * 0.9
        return np.stack(
            [start, start + on + out, end - on + out, end, end - on - out, start + on - out], axis=2
        )

    def bars(self) -> Array:
        """Four corners round all that may be each stroke's ink, whichever way its ends are cut."""
        ends, out = self._ends(self._values), self.normals * (0.72 * self.thickness[:, None] + 1.5)
        start, end = ends[:, :, 0] + out[..., ::-1] * (1, -1), ends[:, :, 1] - out[..., ::-1] * (1, -1)
        return np.stack([start + out, end + out, end - out, start - out], axis=2)

    def cover(self, size: tuple[int, int]) -> Array:
        mask = np.zeros(size[::-1], np.uint8)
        for bar in self.bars()[np.array([place.strokes for place in self.stated.digits]) != ""]:
            cv2.fillConvexPoly(mask, bar.round().astype(np.int32), (1,))
        return mask > 0

    def profiles(self, tone: Array) -> Array:
        """The tone across each stroke, at each station."""
        along = (_STATIONS[:, None] + (-0.08, -0.03, 0.03, 0.08)).ravel()
        steps = self.normals[:, :, None, None] * (self.thickness[:, None] * _ACROSS)[:, None, :, None]
        values = _sampled(tone, self.points(along)[:, :, :, None] + steps)
        return np.asarray(values.reshape(self.count, 7, len(_STATIONS), -1, len(_ACROSS)).mean(axis=3))

    def contrast(self, tone: Array) -> Array:
        """How far each stroke stands out from both of its sides."""
        profiles = self.profiles(tone)
        sides = [profiles[..., np.abs(_ACROSS - side) <= 0.25].min(axis=-1) for side in (-1.1, 1.1)]
        return np.asarray((profiles[..., _MIDDLE].mean(axis=-1) - np.maximum(*sides)).mean(axis=-1))

    def sightings(self, profiles: Array) -> tuple[Array, Array, Array]:
        """At each station: the stroke's distance from the model, its thickness, and how far it stands out."""
        near = np.abs(_ACROSS) <= 0.9
        peak = np.where(near, profiles, -np.inf).argmax(axis=-1)[..., None]
        top, index = np.take_along_axis(profiles, peak, -1), np.arange(len(_ACROSS))
        sides = [(index - peak) * way for way in (-1, 1)]
        # The higher of the two, since a pale bezel or a reflection would draw the stroke towards itself.
        ground = np.maximum(
            *(np.where((each >= 0) & (each <= 13), profiles, np.inf).min(axis=-1) for each in sides)
        )
        heights = top[..., 0] - ground
        share = (profiles - ground[..., None]) / np.maximum(heights[..., None], 1e-6)
        edges = []
        for way, beyond in zip((-1, 1), sides, strict=True):
            ended = np.where((beyond > 0) & (share < 0.25), beyond, 14).min(axis=-1, keepdims=True)
            reach = (np.clip(2 * share - 0.5, 0, 1) * ((beyond > 0) & (beyond < ended))).sum(axis=-1)
            edges.append(peak[..., 0] + way * (reach + 0.5))
        step = (_ACROSS[1] - _ACROSS[0]) * self.thickness[:, None]
        middle = (edges[0] + edges[1]) / 2 - len(_ACROSS) // 2
        return middle * step, (edges[1] - edges[0]) * step, heights

    def stations(self) -> Array:
        return self.points(_STATIONS)

    def refine(self, tones: Sequence[Array], lit: Array) -> None:
        """In `tones` a lit stroke stands out by 1; `lit` is by photograph, digit and stroke."""
        counts = lit.sum(axis=0)[..., None]
        for _ in range(3):
            profiles = sum(
                self.profiles(tone) * on[..., None, None] for tone, on in zip(tones, lit, strict=True)
            )
            offsets, widths, heights = self.sightings(profiles / np.maximum(counts, 1)[..., None])
            weights = np.minimum(counts, 3) / 3 * np.clip(heights, 0, 1) ** 2
            self._move(offsets, weights)
            for kind in (_IS_FLAT, ~_IS_FLAT):
                clear = weights > 0.4 * weights.max()
                if (found := widths[clear & kind[:, None]] if clear[:, kind].any() else widths[clear]).size:
                    self.thickness[kind] = np.clip(np.median(found), 0.04 * self.height, 0.3 * self.height)
        self._trim(tones, lit)

    def _move(self, offsets: Array, weights: Array) -> None:
        normals, here = self.normals[:, :, None], self.stations()
        nudged = [self.points(_STATIONS, self._values + each) for each in np.eye(len(self._values))]
        slopes = np.array([((each - here) * normals).sum(axis=-1).ravel() for each in nudged]).T
        self._values += robust_step(
            slopes,
            offsets.ravel(),
            weights.ravel(),
            0.008 * self.height,
            self._start - self._values,
            self._leeway,
        )

    def _trim(self, tones: Sequence[Array], lit: Array) -> None:
        """Shortens each letter's stroke to where its ink ends."""
        along = np.linspace(0, 1, 41)
        points, beside = self.points(along), self.normals[:, :, None] * self.thickness[:, None, None] * 1.1
        ink = np.zeros((7, len(along)))
        for tone, on in zip(tones, lit, strict=True):
            ground = sum(_sampled(tone, points[:, :, 16:25] + way * beside) for way in (-1, 1)) / 2
            ink += ((_sampled(tone, points) - np.mean(ground, axis=-1, keepdims=True)) * on[..., None]).sum(
                axis=0
            )
        lengths = np.where(_IS_FLAT, self.width, self.height / 2)
        for stroke in np.flatnonzero(ink[:, 20] > 0):
            for end, half in enumerate((ink[stroke, :13], ink[stroke, :-14:-1])):
                faint = np.flatnonzero(half < 0.55 * ink[stroke, 20])
                self._insets[stroke, end] = along[faint[-1]] * lengths[stroke] if faint.size else 0

    def _ends(self, values: Array) -> Array:
        x, y, pitch, tilt, gap, width, height, lean = values[:_SHARED]
        own, letters, strokes = np.split(values[_SHARED:], [2 * self.count, 2 * self.count + 7])
        index = np.arange(self.count)
        centres = np.stack(
            [x + pitch * index + gap * self._marks, y + tilt * (index - index.mean())], axis=-1
        )
        shape = _ENDS @ np.array([[width, width * tilt / pitch], [-lean, height]]) / 2
        aside = (letters + strokes.reshape(-1, 7))[..., None] * np.stack([~_IS_FLAT, _IS_FLAT], axis=-1)
        return np.asarray((centres + own.reshape(-1, 2))[:, None, None] + shape + aside[:, :, None])


def robust_step(
    slopes: Array, offsets: Array, weights: Array, noise: float, home: Array, leeway: Array
) -> Array:
    """Least squares that heeds wild offsets less, and keeps each value within about its leeway of home."""
    trust, step = weights, np.zeros(len(leeway))
    for _ in range(5):
        weighed = slopes.T * trust / noise**2
        step = np.linalg.solve(weighed @ slopes + np.diag(leeway**-2.0), weighed @ offsets + home / leeway**2)
        trust = weights / (1 + ((offsets - slopes @ step) / (2 * noise)) ** 2)
    return step


def _sampled(image: Array, points: Array) -> Array:
    flat = points.reshape(len(points), -1, 2).astype(np.float32)
    values = cv2.remap(image, flat[..., 0], flat[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return values.reshape(points.shape[:-1])
