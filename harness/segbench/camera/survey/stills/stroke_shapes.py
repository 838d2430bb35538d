"""Traces the true shape of each of the seven strokes. All the digits of a row are taken to be alike."""

from collections.abc import Sequence

import cv2
import numpy as np

from segbench.camera.arrays import Array, projected, scaling
from segbench.camera.survey.stills.aligning import DARK, LIT
from segbench.camera.survey.stills.row import DigitRow
from segbench.camera.survey.stills.view import View, warped

_HEIGHT = 160  # of a digit, in the pixels that are traced
_TOLERANCE = 0.9


def stroke_outlines(view: View, row: DigitRow, tones: Sequence[Array], levels: Array) -> list[Array]:
    """For each stroke, by digit and corner. `levels` is by photograph, digit and stroke.

    A pixel goes to the stroke that best explains when it was inked.
    """
    zoom, centres = _HEIGHT / row.height, row.centres
    hexagons, bars = row.outlines()[-1] - centres[-1], row.bars()[-1] - centres[-1]
    start = bars.min(axis=(0, 1))
    size = tuple(map(int, np.ptp(bars, axis=(0, 1)) * zoom + 1))
    to_patch = scaling(zoom, *start)
    gains = np.zeros((7, *size[::-1]), np.float32)
    for tone, own in zip(tones, levels, strict=True):
        ink = view.ink(tone, 2.5 * row.thickness.max() + 3)
        middles = row.profiles(ink).max(axis=-1).mean(axis=-1)
        for digit in np.flatnonzero(((own > LIT) | (own < DARK)).all(axis=1) & (own > LIT).any(axis=1)):
            lit = own[digit] > LIT
            patch = warped(ink, np.linalg.inv(scaling(zoom, *(start + centres[digit]))), size)
            gains[lit] += 2 * np.minimum(patch / np.median(middles[digit, lit]), 1) - 1
    models = np.array([_filled(projected(to_patch, each), size) for each in hexagons])
    is_inked = (gains > 0) & np.array([_filled(projected(to_patch, each), size) for each in bars])
    # Of two strokes that were always lit together, the nearer one has it.
    away = np.array([cv2.distanceTransform((~each).astype(np.uint8), cv2.DIST_L2, 3) for each in models])
    owners = np.where(is_inked, gains - 2 * away / (zoom * row.thickness.max()), -np.inf).argmax(axis=0)
    outlines = []
    for stroke, model in enumerate(models):
        ring = _traced(is_inked[stroke] & (owners == stroke), model)
        shape = hexagons[stroke] if ring is None else projected(np.linalg.inv(to_patch), ring)
        outlines.append(shape + centres[:, None])
    return outlines


def _filled(corners: Array, size: tuple[int, ...]) -> Array:
    return cv2.fillPoly(np.zeros(size[::-1], np.uint8), [corners.round().astype(np.int32)], (1,)) > 0


def _traced(mask: Array, model: Array) -> Array | None:
    """None if it is not much like the model."""
    smooth = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    rings = cv2.findContours(smooth, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    if not rings:
        return None
    ring = cv2.approxPolyDP(max(rings, key=cv2.contourArea), _TOLERANCE, True)[:, 0].astype(np.float32)
    inside = _filled(ring, mask.shape[::-1])
    return ring if (inside & model).sum() > 0.7 * max(model.sum(), 0.7 * inside.sum()) else None
