"""Cuts the ink of a glass into pieces: by what changes apart, and then at every gap.

Two pieces of one segment can be joined later. Two segments in one piece could never be read.
"""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from segbench.camera.arrays import Array
from segbench.camera.survey.place import extremes

_MIN_CONTRAST = 28  # of 255
_FAINT = 0.42  # of the usual ink: a shadow on the reflector, or a segment that is not driven
_LIT, _DARK = 0.62, 0.3  # of a pixel's own strongest ink
_MAX_BETWEEN = 0.35  # the share of views in which ink is neither, against those in which it is lit
_GAP = 0.86  # how deep a gap must be, as a share of the ink on both sides
_ON_AN_EDGE = 0.85  # with this share of it on an edge of the print, a piece is only that edge, shaking
_MIN_PIXELS = 10  # of the film
_COUNTS = np.array([each.bit_count() for each in range(256)], np.uint8)
_NEAR = np.ones((3, 3), np.uint8)

Patch = tuple[Array, int, int]  # a mask, and its left and top


class Cutter:
    def __init__(
        self, inks: Sequence[Array], unsure: Sequence[Array], printed: Array, enlarged: float
    ) -> None:
        self._printed = printed
        self._inks, self._least = inks, _MIN_PIXELS * max(1, enlarged) ** 2
        self._rim = np.ones((2 * round(max(1, enlarged) * 1.6) + 1,) * 2, np.uint8)
        low, high = extremes(inks, unsure)
        self._strength = strength = cv2.subtract(high, low)
        peaks = cv2.dilate(strength, np.ones((9, 9), np.uint8))
        strong = strength[strength > max(_MIN_CONTRAST, int(cv2.blur(strength, (3, 3)).max()) / 2)]
        self._floor = max(_MIN_CONTRAST, _FAINT * float(np.median(strong))) if strong.size else 255
        self._free = (strength > 0.5 * peaks) & (strength > 0.6 * self._floor)
        above, below = (cv2.addWeighted(low, 1, strength, share, 0) for share in (_LIT, _DARK))
        # A bit for each view.
        self._lit, self._dark = (np.zeros((*low.shape, -(-len(inks) // 8)), np.uint8) for _ in range(2))
        between = np.zeros(low.shape, np.float32)
        for index, (ink, hidden) in enumerate(zip(inks, unsure, strict=True)):
            lit, dark = (ink > above) & ~hidden, (ink < below) & ~hidden
            self._lit[..., index // 8] |= lit.view(np.uint8) << index % 8
            self._dark[..., index // 8] |= dark.view(np.uint8) << index % 8
            between += ~(lit | dark | hidden)
        self._muddle = between / np.maximum(1, np.minimum(_count(self._lit), _count(self._dark)) + between)

    def pieces(self) -> Iterator[Patch]:
        """The strongest and steadiest ink claims its pixels first."""
        merit = cv2.blur(self._strength * (1 - self._muddle) * self._free, (3, 3))
        seeds = self._free & (self._strength > self._floor) & (self._muddle < _MAX_BETWEEN)
        rows, columns = np.nonzero(seeds)
        self._taken = np.zeros(seeds.shape, np.uint8)
        order = np.argsort(-merit[rows, columns], kind="stable")
        for y, x in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
            if self._free[y, x]:
                yield from self._grown(x, y)

    def _grown(self, x: int, y: int) -> Iterator[Patch]:
        lit, dark, reach = self._lit[y, x], self._dark[y, x], 24
        while True:
            left, top = max(0, x - reach), max(0, y - reach)
            box = np.s_[top : y + reach + 1, left : x + reach + 1]
            at_odds = _count(self._lit[box] & dark | self._dark[box] & lit)
            alike = self._free[box] & (at_odds <= 1) & (self._lit[box] & lit).any(axis=2)
            labels = cv2.connectedComponents(alike.view(np.uint8), connectivity=4)[1]
            core = (labels == labels[y - top, x - left]).view(np.uint8)
            rows, columns = np.nonzero(core)
            if max(np.abs(rows + top - y).max(), np.abs(columns + left - x).max()) < reach - 4:
                break
            reach *= 2
        self._free[box] &= core == 0
        if np.count_nonzero(core > cv2.dilate(self._taken[box], self._rim)) < self._least:
            return  # a speck, or the blurred edge of another piece
        on, off = (self._mean(views, box) for views in (lit, dark))
        ink = cv2.GaussianBlur(on - off, (3, 3), 0.5)
        peaks = cv2.dilate(ink * core, np.ones((13, 13), np.uint8))
        mask = (
            (cv2.dilate(core, _NEAR) > self._taken[box]) & (ink > 0.5 * peaks) & (peaks > 0.8 * self._floor)
        )
        for piece in _cut(mask, ink, self._least):
            if np.mean(self._printed[box][piece] > 0.7 * ink[piece]) > _ON_AN_EDGE:
                continue
            self._taken[box] |= piece
            self._free[box] &= ~piece
            yield piece, left, top

    def _mean(self, views: Array, box: tuple[slice, slice]) -> Array:
        chosen = np.flatnonzero(np.unpackbits(views, bitorder="little")).tolist()
        return np.asarray(np.mean([self._inks[each][box] for each in chosen], axis=0, dtype=np.float32))


def _cut(mask: Array, ink: Array, least: float) -> Iterator[Array]:
    """At the deepest gap first. Each part then has its own gaps."""
    if np.count_nonzero(mask) < least:
        return
    peak = float(np.percentile(ink[mask], 95))
    for level in (0, *np.arange(0.5, _GAP, 0.05) * peak):
        count, labels, sizes, _ = cv2.connectedComponentsWithStats(
            (mask & (ink > level)).view(np.uint8), connectivity=4
        )
        large = (each for each in range(1, count) if sizes[each, cv2.CC_STAT_AREA] >= least)
        tops = [part for each in large if (ink[part := labels == each] * _GAP > level).sum() >= least / 3]
        if not level:  # what does not touch is never shared out
            if len(tops) != 1:
                for part in tops:
                    yield from _cut(part, ink, least)
                return
            mask = tops[0]
        elif len(tops) > 1:
            apart = [cv2.distanceTransform((~each).view(np.uint8), cv2.DIST_L2, 3) for each in tops]
            first, second = np.sort(apart, axis=0)[:2]
            for each in apart:
                yield from _cut(mask & (each == first) & (second - first > 0.9), ink, least)
            return
    yield mask


def _count(bits: Array) -> Array:
    return np.asarray(_COUNTS[bits].sum(axis=-1, dtype=np.int16))
