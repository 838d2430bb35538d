"""Lays a photograph on the rows of digits, by the ink that it is said to show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, pose_between, scaling
from segbench.camera.survey.stills.row import DigitRow, robust_step
from segbench.camera.survey.stills.stated import Still
from segbench.camera.survey.stills.view import View, best_shift, shifting, warped

LIT, DARK = 0.5, 0.25  # levels, as shares of a lit stroke's; between them is unsure
_ZOOMS = (1, 0.95, 1.05)
_FAINTEST = 0.02  # contrast


@dataclass(frozen=True)
class Aligned:
    still: Still
    window: Pose  # of the case
    pose: Pose  # of the glass, which lies behind that
    tone: Array  # in which a lit stroke stands out by about 1
    levels: Sequence[Array]  # for each row, by digit and stroke
    agreement: float  # with the statement, from -1 to 1
    strength: float | None  # how far a lit stroke stands out, if one is stated

    @classmethod
    def measured(
        cls, view: View, still: Still, window: Pose, pose: Pose, rows: Sequence[DigitRow], usual: float = 0
    ) -> Self:
        """`usual` is the strength of the other photographs."""
        tone = view.glass_tone(still.frame.grey, pose, window)
        contrasts, signs = [row.contrast(tone) for row in rows], [_signs(row, still) for row in rows]
        lit = [each[sign > 0] for each, sign in zip(contrasts, signs, strict=True)]
        if not any(each.size for each in lit):
            strength = max(view.strength(view.ink(tone)), 0.7 * usual)
            return cls(still, window, pose, tone / strength, [each / strength for each in contrasts], 1, None)
        strength = max(float(np.percentile(np.concatenate(lit), 65)), _FAINTEST)
        levels = [  # thin strokes are paler in a photograph
            each / (np.clip(np.percentile(own, 65), 0.5 * strength, 2 * strength) if own.size else strength)
            for each, own in zip(contrasts, lit, strict=True)
        ]
        said = np.concatenate([each.ravel() for each in signs])
        inked = np.clip(np.concatenate([each.ravel() for each in levels]) / 0.4 - 0.5, 0, 1)
        agreement = max(-1, inked @ said / (said > 0).sum())
        return cls(still, window, pose, tone / strength, levels, agreement, strength)


def aligned(
    view: View, still: Still, guesses: Sequence[tuple[Pose, Pose]], rows: Sequence[DigitRow]
) -> Aligned:
    """From the first guess that fits, or else the best. Each has the poses of window and glass."""
    tried = []
    for window, pose in guesses:
        if any((_signs(row, still) > 0).any() for row in rows):
            pose = settled(view, still, window, _roughly(view, still, pose, rows), rows)
        tried.append(Aligned.measured(view, still, window, pose, rows))
        if tried[-1].agreement > 0.9:
            break
    return max(tried, key=lambda each: each.agreement)


def settled(view: View, still: Still, window: Pose, pose: Pose, rows: Sequence[DigitRow]) -> Pose:
    """Moves the pose until the middle of each lit stroke is where the model has it."""
    lit = [_signs(row, still) > 0 for row in rows]
    if not any(each.any() for each in lit):
        return pose
    points = np.concatenate([row.stations()[on] for row, on in zip(rows, lit, strict=True)])
    normals = np.concatenate([row.normals[on] for row, on in zip(rows, lit, strict=True)])
    slopes = np.einsum("spkd,sd->spk", _motions(view, points), normals).reshape(-1, 8)
    leeway = min(view.width, view.height) * np.array([0.2] * 2 + [0.02] * 4 + [0.01] * 2)
    for _ in range(3):
        tone = view.glass_tone(still.frame.grey, pose, window)
        seen = [np.array(row.sightings(row.profiles(tone)))[:, on] for row, on in zip(rows, lit, strict=True)]
        offsets, _, heights = np.concatenate(seen, axis=1).reshape(3, -1)
        weights = np.clip(heights / max(np.percentile(heights, 70), _FAINTEST), 0, 1) ** 2
        step = robust_step(slopes, offsets, weights, 1.2, np.zeros(8), leeway)
        moved = view.corners + np.einsum("ckd,k->cd", _motions(view, view.corners), step)
        pose = pose @ pose_between(view.corners, moved)
    return pose


def _motions(view: View, points: Array) -> Array:
    """How the points move, for each of the eight ways in which a pose can change a little."""
    x, y = np.moveaxis((points - view.corners.mean(axis=0)) / (view.width / 2, view.height / 2), -1, 0)
    one, none, aspect = np.ones_like(x), np.zeros_like(x), view.height / view.width
    ways = [(one, none), (none, one), (x, none), (y, none), (none, x), (none, y)]
    ways += [(x * x, x * y * aspect), (x * y, y * y * aspect)]
    return np.stack([np.stack(way, axis=-1) for way in ways], axis=-2)


def _roughly(view: View, still: Still, pose: Pose, rows: Sequence[DigitRow]) -> Pose:
    pattern = np.zeros(view.size[::-1], np.float32)
    for row in rows:
        for outline, sign in zip(row.outlines().reshape(-1, 6, 2), _signs(row, still).ravel(), strict=True):
            cv2.fillConvexPoly(pattern, outline.round().astype(np.int32), (float(max(sign, -0.6)),))
    ink = view.ink(view.tone(still.frame.grey, pose), 2.5 * max(row.thickness.max() for row in rows))
    ink = np.minimum(ink / (0.7 * view.strength(ink)), 1)
    ink, pattern = (cv2.resize(each, None, None, 0.5, 0.5, cv2.INTER_AREA) for each in (ink, pattern))
    pattern = pattern - cv2.GaussianBlur(pattern, (0, 0), max(row.thickness.max() for row in rows))
    # Any further, and one digit could pass for the next.
    reach = round(min(view.margin, 0.45 * max(row.pitch for row in rows)) / 2), view.margin // 2
    found = []
    for zoom in _ZOOMS:
        zooming = scaling(zoom, *(np.array(ink.shape[::-1]) / 2 * (1 - 1 / zoom)))
        shift, score = best_shift(warped(ink, zooming, ink.shape[::-1]), pattern, reach)
        found.append((score * (1 - abs(zoom - 1)), scaling(2) @ zooming @ shifting(shift) @ scaling(0.5)))
    return np.asarray(pose @ max(found, key=lambda each: each[0])[1])


def _signs(row: DigitRow, still: Still) -> Array:
    return np.asarray(row.stated.signs([still])[0])
