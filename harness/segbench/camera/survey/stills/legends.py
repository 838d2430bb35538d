"""Finds what is not a digit's stroke: lamps, points and other shapes, from the photographs that show them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from segbench.camera.arrays import Array
from segbench.camera.survey.stills.aligning import DARK, LIT, Aligned
from segbench.camera.survey.stills.row import DigitRow
from segbench.camera.survey.stills.stated import signs_of
from segbench.camera.survey.stills.view import View

_FAINT, _CLEAR = 0.28, 0.42  # of a lit stroke's ink: the least of a shape's edge, and of its middle
_MIN_PIXELS = 10


class Shape(NamedTuple):
    mask: Array
    levels: Array  # in each photograph, as a share of its level when lit
    label: str | None = None


class Legends:
    """Each shape that is given takes its ink out of the search for the next."""

    def __init__(self, view: View, photographs: Sequence[Aligned], rows: Sequence[DigitRow]) -> None:
        self._view, self._stills = view, [each.still for each in photographs]
        self._side = min(view.width, view.height)
        self._free = np.ones(view.size[::-1], bool)
        for row in rows:
            self._free &= ~row.cover(view.size)
        inks = []
        for each in photographs:
            inside = view.inside(0.012, np.linalg.inv(each.pose) @ each.window)
            ink = view.ink(each.tone, 0.3 * self._side)
            ground = cv2.medianBlur(
                np.clip(ink[::4, ::4] * 100, 0, 255).astype(np.uint8), 2 * (self._side // 12) + 1
            )
            ground = np.minimum(cv2.resize(ground, view.size), 25) / np.float32(100)
            inks.append(np.clip(ink - ground, 0, 1.2) * inside)
        self._inks = np.array(inks)

    def lamp(self, label: str, zone: Array | None = None) -> Shape | None:
        """Of one that is said to be lit. A mark has a zone, since its row tells where it must be."""
        signs = signs_of([label], self._stills)[:, 0]
        parts = self._parts_for(signs, zone)
        if not parts:
            return None
        groups = self._grouped(parts) if zone is None else [parts]
        sizes = [sum(int(part.mask.sum()) for part in group) for group in groups]
        if (signs < 0).any():  # a speck in one photograph is no part of it
            parts = [
                part
                for group, size in zip(groups, sizes, strict=True)
                if size >= 0.3 * max(sizes)
                for part in group
            ]
        elif len(groups) > 1:
            return None  # any of them may be print
        return self._taken(parts, signs > 0, label)

    def unnamed(self, lit: Array, is_constant: bool) -> list[Shape]:
        """The words and signs that show in just those photographs."""
        parts = self._parts_for(np.where(lit, 1, 0 if is_constant else -1), None)
        return [self._taken(group, lit) for group in self._grouped(parts)]

    def dot(self, zone: Array, stroke: float) -> Shape | None:
        """A point or a colon that nobody declared, but that is always there."""
        everywhere = np.ones(len(self._inks))
        parts = [
            part
            for part in self._parts_for(everywhere, zone)
            if (part.levels > DARK).all() and part.mask.sum() > 0.4 * stroke**2
        ]
        return self._taken(parts, everywhere > 0) if parts else None

    def changing(self) -> Iterator[Shape]:
        """Whatever else is plainly lit in some photographs and plainly dark in the others."""
        is_all_on = np.array([still.is_all_on for still in self._stills])
        if len(self._inks) < 3:
            return
        ordered = np.sort(self._inks, axis=0)
        strongest = self._inks[is_all_on].mean(axis=0) if is_all_on.any() else ordered[-2]
        for mask in self._blobs((strongest - ordered[0]) * self._free * (strongest > 0.6)):
            levels = self._inks[:, mask].mean(axis=1) / strongest[mask].mean()
            is_even = np.abs(self._inks[:, mask] - np.outer(levels, strongest[mask])).mean(axis=1).max() < 0.2
            is_plain = ((levels > 0.65) | (levels < DARK)).all() and levels.min() < DARK
            if is_even and is_plain and self._is_crisp(mask, levels > LIT):
                yield self._taken([Shape(mask, levels)], levels > LIT)

    def _is_crisp(self, mask: Array, lit: Array) -> bool:
        """As a segment is, and a reflection is not."""
        near, far = (cv2.dilate(mask.astype(np.uint8), _disc(radius)) > 0 for radius in (3, 6))
        beside = self._inks[lit][:, far & ~near].mean(axis=1)
        return bool(lit.any() and (beside < 0.3 * self._inks[lit][:, mask].mean(axis=1)).all())

    def _parts_for(self, signs: Array, zone: Array | None) -> list[Shape]:
        """Those that come and go as the signs say; or else but for one photograph, which may be misstated."""
        on, off = signs > 0, signs < 0
        evidence = self._inks[on].mean(axis=0) - (self._inks[off].mean(axis=0) if off.any() else 0)
        if on.sum() > 2 and not off.any():
            evidence = np.median(self._inks[on], axis=0)
        parts = []
        for mask in self._blobs(evidence * self._free, zone):
            inks = self._inks[:, mask].mean(axis=1)
            levels = inks / np.percentile(inks[on], 65)
            parts.append((int((levels[on] < DARK).sum() + (levels[off] > LIT).sum()), Shape(mask, levels)))
        exact = [part for wrong, part in parts if not wrong]
        if exact or on.sum() < 2 or (on | off).sum() < 4:
            return exact
        return [part for wrong, part in parts if wrong == 1]

    def _blobs(self, evidence: Array, zone: Array | None = None) -> Iterator[Array]:
        peaks = cv2.dilate(evidence.astype(np.float32), np.ones((9, 9), np.uint8))
        inked = (evidence > np.maximum(_FAINT, 0.5 * peaks)) & (True if zone is None else zone)
        count, labels, stats, _ = cv2.connectedComponentsWithStats(inked.astype(np.uint8))
        rim = ~self._view.inside(0.03)
        for label in np.flatnonzero(stats[1:count, cv2.CC_STAT_AREA] >= _MIN_PIXELS)[:400] + 1:
            mask = labels == label
            width, height = stats[label, 2:4]
            # The bezel's shadow lies along the window's edge.
            is_shadow = (
                rim[mask].mean() > 0.3 or width > 0.7 * self._view.width or height > 0.8 * self._view.height
            )
            if evidence[mask].max() > _CLEAR and not is_shadow:
                yield mask

    def _grouped(self, parts: Sequence[Shape]) -> list[list[Shape]]:
        """As letters make a word."""
        near = np.zeros(self._free.shape, np.uint8)
        for part in parts:
            x, y, width, height = cv2.boundingRect(part.mask.astype(np.uint8))
            across, down = (round(share * max(height, 0.05 * self._side)) for share in (0.25, 0.12))
            near[max(0, y - down) : y + height + down, max(0, x - across) : x + width + across] = 1
        labels = cv2.connectedComponents(near)[1]
        groups: dict[int, list[Shape]] = {}
        for part in parts:
            groups.setdefault(int(labels[part.mask][0]), []).append(part)
        return list(groups.values())

    def _taken(self, parts: Sequence[Shape], lit: Array, label: str | None = None) -> Shape:
        mask = np.any([part.mask for part in parts], axis=0)
        self._free &= cv2.dilate(mask.astype(np.uint8), _disc(2)) == 0
        inks = self._inks[:, mask].mean(axis=1)
        return Shape(mask, inks / np.percentile(inks[lit], 65), label)


def _disc(radius: float) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(radius) + 1,) * 2)
