"""Measures a picture's blur from its steepest edges, so that it needs no fit of the face."""

import math

import cv2
import numpy as np

from segbench.camera.arrays import Array
from segbench.camera.frames import Frame

_STROKE = 6  # pixels, in the image that is measured
_FINE, _COARSE = 1.0, 3.0
_WORST = 0.33  # of a stroke's width
_LEAST_SLOPE = 0.5  # greys a pixel; a blank picture has nothing to be blurred


def is_blurred(frame: Frame, corners: Array, stroke: float) -> bool:
    """The slope of an edge is inverse to its blur, so more blur flattens a sharp edge the most."""
    margin = 3 * stroke
    (left, top), (right, bottom) = np.maximum(0, [corners.min(0) - margin, corners.max(0) + margin]).astype(
        int
    )
    if not (glass := frame.grey[top:bottom, left:right]).size:
        return False
    scale = min(1, _STROKE / stroke)
    size = [max(1, round(side * scale)) for side in glass.shape[::-1]]
    grey = cv2.resize(glass, size, None, 0, 0, cv2.INTER_AREA).astype(np.float32)

    def slope(blur: float) -> float:
        soft = cv2.GaussianBlur(grey, (0, 0), blur)
        return float(np.percentile(np.hypot(cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1)), 99.9)) / 8

    worst = max(1.5, _WORST * stroke * scale)
    flattening = math.hypot(worst, _COARSE) / math.hypot(worst, _FINE)
    return _LEAST_SLOPE < slope(_FINE) < flattening * slope(_COARSE)
