"""Looks for ink that a face lacks. One that was drawn from a film has only the segments that lit in it."""

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, projected
from segbench.camera.layout import Layout
from segbench.camera.raster import Crop, Raster
from segbench.camera.sight import Pyramid
from segbench.observe.lcd.face import Face

STRAY = {"stray": "the glass shows something that the face lacks; add this film to `learn`, and run it again"}
_CUT_OFF = {"hidden": "some of the glass cannot be seen; keep the whole window in clear view, with no glare"}
_STROKE, _MAX_SIDE = 4.0, 700  # pixels of the image that is searched
_PARALLAX = 0.025  # of the window's length
_EDGE, _FAINTEST_EDGE, _PRINT = 0.4, 0.13, 0.1  # a share of a lit segment's contrast; and two contrasts
_MIN_INK = 0.5 * _STROKE**2
_MAX_UNSEEN = 0.08  # of the window
_WHITE = 252
_NEAR = np.ones((5, 5), np.uint8)


class StrayInk:
    """Ink has sharp edges, which shadows and glare lack. So any edge on the bare glass counts."""

    def __init__(self, face: Face, layout: Layout) -> None:
        raster = Raster(face)
        x, y, width, height = cv2.boundingRect(
            cv2.max(raster.watched(raster.whole), raster.cover(raster.whole))
        )
        scale = min(_STROKE / layout.stroke * layout.from_canvas[0, 0], _MAX_SIDE / max(width, height))
        crop = Crop(x, y, width, height, scale)
        self._to_canvas, self._size = np.linalg.inv(crop.from_canvas), crop.size
        bare, cover = cv2.cvtColor(raster.image(crop), cv2.COLOR_BGR2GRAY), raster.cover(crop) > 40
        bare = cv2.bitwise_not(bare) if layout.is_negative else bare
        printed = (
            (_edges(bare) > _PRINT) | (bare < 0.5 * np.median(bare[cover])) | (raster.watched(crop) < 128)
        )
        reach = np.ones((2 * round(_PARALLAX * max(crop.size)) + 1,) * 2, np.uint8)
        near_print = cv2.dilate(printed.view(np.uint8), reach, borderValue=(1,))
        self._bare = cv2.max(near_print, cv2.dilate(cover.view(np.uint8), _NEAR)) == 0
        self._samples = np.argwhere(self._bare[::8, ::8])[:, ::-1] * 8

    def trouble(self, pyramid: Pyramid, pose: Pose, contrast: float) -> dict[str, str]:
        """Empty if all the rest of the glass is seen to be bare. `pose` is from the canvas."""
        pose = pose @ self._to_canvas
        grey, points = pyramid.warped(pose, self._size), projected(pose, self._samples)
        is_unseen = ((points < 0) | (points >= pyramid[0].shape[::-1])).any(1)
        is_unseen |= grey[self._samples[:, 1], self._samples[:, 0]] > _WHITE
        if is_unseen.sum() > _MAX_UNSEEN * len(points):
            return _CUT_OFF
        ink = self._bare & (_edges(grey) > max(_FAINTEST_EDGE, _EDGE * contrast))
        if np.count_nonzero(ink) < _MIN_INK:
            return {}
        sizes = cv2.connectedComponentsWithStats(ink.view(np.uint8))[2][1:, cv2.CC_STAT_AREA]
        return STRAY if sizes.max() >= _MIN_INK else {}


def _edges(grey: Array) -> Array:
    """How much darker each pixel is than the lightest close by, from 0 to 1."""
    soft = cv2.GaussianBlur(grey, (3, 3), 0.6)
    return np.asarray(1 - (soft + np.float32(8)) / (cv2.dilate(soft, _NEAR) + np.float32(8)))
