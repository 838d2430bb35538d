"""Searches a view for the place, size and slant at which a row of digits shows what was stated."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, projected, scaling
from segbench.camera.survey.stills.stated import StatedRow, Still
from segbench.camera.survey.stills.view import View

# Each size is searched in an image shrunk to make a digit this high, from the middle of a stroke.
_HEIGHT = 16
_WIDTHS = (6, 7, 8, 9, 10, 12)
_SLANTS = (-0.1, 0.02, 0.14, 0.26)
_SIZE_STEP = 1.13
_SMALLEST = 26  # a digit's height in the view
_BESIDE = 3
_MAX_SEARCHED = 8  # photographs


class Sighting(NamedTuple):
    """Roughly where a row is, in the view's pixels."""

    row: StatedRow
    score: float  # about how many lit strokes it explains
    wanted: float  # the score if it explained all
    centres: dict[int, Array]  # of the digits that were ever lit
    width: float
    height: float
    slant: float

    @property
    def share(self) -> float:
        return self.score / self.wanted

    def enlarged(self, scale: Pose) -> "Sighting":
        centres = {at: projected(scale, each) for at, each in self.centres.items()}
        return self._replace(
            centres=centres, width=self.width * scale[0, 0], height=self.height * scale[1, 1]
        )

    def box(self) -> Array:
        centres, reach = np.array(list(self.centres.values())), np.array([self.width, self.height]) * 0.58
        return np.array([centres.min(axis=0) - reach, centres.max(axis=0) + reach])


class RowSearch:
    def __init__(self, view: View, stills: Sequence[Still], poses: Sequence[Pose]) -> None:
        chosen = _most_varied(stills)
        self._view, self._stills = view, [stills[at] for at in chosen]
        tones = [view.tone(stills[at].frame.grey, poses[at]) for at in chosen]
        strengths = np.array([view.strength(view.ink(tone)) for tone in tones], np.float32)
        strengths = np.maximum(strengths, 0.5 * np.median(strengths))  # a blank glass has only faint strokes
        self._tones = [tone / strength for tone, strength in zip(tones, strengths, strict=True)]

    def rows(self, rows: Sequence[StatedRow]) -> list[Sighting]:
        """Of those that were ever lit. A row whose digits are of two sizes is given in parts."""
        whole = self._apart(rows)
        poor = [each.row for each in whole if 0.4 < each.share < 0.85 and len(each.row.parted()) > 1]
        if not poor:
            return whole
        parted = self._apart([part for row in rows for part in (row.parted() if row in poor else [row])])
        return parted if total(parted) > 1.06 * total(whole) else whole

    def whole(self, row: StatedRow) -> list[Sighting]:
        """One at most."""
        return self._apart([row])

    def _apart(self, rows: Sequence[StatedRow]) -> list[Sighting]:
        """The best explained row takes its place first, and no other may overlap it."""
        found: list[Sighting] = []
        left = [row for row in rows if (row.signs(self._stills) > 0).any()]
        while left and (best := self._best(left, found)):
            for index, each in enumerate(sorted(best, key=lambda each: -(each.score**2) / each.wanted)):
                if not index or not any(_overlap(each.box(), other.box()) for other in found):
                    found.append(each)
                    left.remove(each.row)
        return found

    def _best(self, rows: Sequence[StatedRow], taken: Sequence[Sighting]) -> list[Sighting]:
        free = self._view.inside().astype(np.float32)
        for each in taken:
            (left, top), (right, bottom) = np.maximum(each.box(), 0).astype(int)
            free[top:bottom, left:right] = 0
        signs = {row: row.signs(self._stills) for row in rows}
        best: dict[StatedRow, Sighting] = {}
        for pose, flat, upright in self._ridges(free):
            for row in rows:
                lit = np.flatnonzero((signs[row] > 0).any(axis=(0, 2)))
                weights = signs[row][:, lit]
                maps = {
                    stroke: np.tensordot(weights[..., stroke].T, flat if stroke in (0, 3, 6) else upright, 1)
                    for stroke in range(7)
                }
                for width in _WIDTHS:
                    to_beat = best[row].score if row in best else 0
                    if chain := _chain(
                        _digit_scores(maps, width), lit, row.marks_before[lit], width, to_beat
                    ):
                        score, places = chain
                        centres = projected(pose, places + np.array([width, _HEIGHT]) / 2)
                        best[row] = Sighting(
                            row,
                            score,
                            float((weights > 0).sum()),
                            dict(zip(map(int, lit), centres, strict=True)),
                            width * pose[0, 0],
                            _HEIGHT * pose[1, 1],
                            -pose[0, 1] / pose[1, 1],
                        )
        return list(best.values())

    def _ridges(self, free: Array) -> Iterator[tuple[Pose, Array, Array]]:
        """For each size and slant: the way back to the view, and the flat and the upright ridges."""
        view, height = self._view, float(self._view.height)
        while (height := height / _SIZE_STEP) >= _SMALLEST:
            if view.width <= height / 3:
                continue
            scale = _HEIGHT / height
            images = [
                cv2.resize(each, None, None, scale, scale, cv2.INTER_AREA) for each in (free, *self._tones)
            ]
            rows, columns = images[0].shape
            for slant in _SLANTS:
                shear = np.array([[1, -slant, slant * rows / 2], [0, 1, 0], [0, 0, 1]])
                flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
                mask, *tones = (
                    cv2.warpAffine(each, shear[:2], (columns, rows), None, flags, cv2.BORDER_REPLICATE)
                    for each in images
                )
                flat = np.array([_ridge(cv2.blur(tone, (3, 1)), 0) for tone in tones]) * mask
                upright = np.array([_ridge(cv2.blur(tone, (1, 5)), 1) for tone in tones]) * mask
                if columns > max(_WIDTHS):
                    yield np.linalg.inv(scaling(scale)) @ shear, flat, upright


def total(sightings: Sequence[Sighting]) -> float:
    return sum(each.score for each in sightings)


def _most_varied(stills: Sequence[Still]) -> list[int]:
    """A few that between them show each stroke both lit and dark."""
    chosen: list[int] = []
    seen: dict[tuple[str, bool], int] = {}

    def novelty(at: int) -> float:
        return sum((2 if pair[1] else 1) / 4.0 ** seen.get(pair, 0) for pair in stills[at].lit.items())

    for _ in range(min(_MAX_SEARCHED, len(stills))):
        chosen.append(max((at for at in range(len(stills)) if at not in chosen), key=novelty))
        seen |= {pair: seen.get(pair, 0) + 1 for pair in stills[chosen[-1]].lit.items()}
    return chosen


def _ridge(tone: Array, axis: int) -> Array:
    """Standing out from both sides, which the edge of a reflection does not."""
    sides = np.zeros((2 * _BESIDE + 1, 1), np.uint8)
    sides[[0, -1]] = 1
    beside = cv2.dilate(tone, sides.T if axis else sides, borderType=cv2.BORDER_REPLICATE)
    return np.asarray(np.clip((tone - beside) * 1.7, 0, 1))


def _digit_scores(maps: dict[int, Array], width: int) -> Array:
    """By digit, and by the place of its top left corner."""
    rows, columns = maps[0].shape[1] - _HEIGHT, maps[0].shape[2] - width
    across, down = (0, width // 2, width), np.arange(5) * _HEIGHT // 4
    middles = ((1, 0), (2, 1), (2, 3), (1, 4), (0, 3), (0, 1), (1, 2))
    scores = np.zeros((len(maps[0]), rows, columns), np.float32)
    for stroke, (x, y) in enumerate(middles):
        scores += maps[stroke][:, down[y] : down[y] + rows, across[x] : across[x] + columns]
    return scores


def _chain(
    scores: Array, digits: Array, marks: Array, width: int, to_beat: float
) -> tuple[float, Array] | None:
    """The best places for the digits, each a likely step to the right of the last and about level with it."""
    if scores.max(axis=(1, 2)).sum() <= to_beat:
        return None
    steps = [
        (count * (width + 3), round(width * (2.4 * count + 1.2 * between)))
        for count, between in zip(np.diff(digits), np.diff(marks), strict=True)
    ]
    sums = [scores[0]]
    for score, (least, most) in zip(scores[1:], steps, strict=True):
        span = most - least
        before = cv2.dilate(sums[-1], np.ones((3, span + 1), np.uint8), anchor=(span, 1))
        sums.append(np.full_like(score, -1e6))
        sums[-1][:, least:] = score[:, least:] + before[:, :-least]
    _, best, _, (x, y) = cv2.minMaxLoc(sums[-1])
    if best <= to_beat:
        return None
    places = [(x, y)]
    for earlier, (least, most) in zip(sums[-2::-1], steps[::-1], strict=True):
        near = product(range(max(0, x - most), x - least + 1), range(max(0, y - 1), min(y + 2, len(earlier))))
        x, y = max(near, key=lambda place: earlier[place[::-1]])
        places.append((x, y))
    return best, np.array(places[::-1], np.float32)


def _overlap(one: Array, other: Array) -> bool:
    shared = np.minimum(one[1], other[1]) - np.maximum(one[0], other[0])
    return bool((shared > 0.15 * min(np.ptp(one, axis=0).min(), np.ptp(other, axis=0).min())).all())
