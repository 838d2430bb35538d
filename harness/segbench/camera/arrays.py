"""The arrays that the camera's code passes round, and the geometry of a pose."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Pose = NDArray[Any]
"""A 3 × 3 homography from the face's canvas to a frame. In both, a pixel's centre is at whole numbers."""


_ROW = 256
_NO_MAP: Any = None


def projected(pose: Pose, points: Array) -> Array:
    """Points of any shape that ends in x and y."""
    flat = np.ascontiguousarray(points, np.float32).reshape(1, -1, 2)
    return cv2.perspectiveTransform(flat, pose).reshape(np.shape(points)) if flat.size else points


def pose_between(corners: Array, seen: Array) -> Pose:
    return cv2.getPerspectiveTransform(np.asarray(corners, np.float32), np.asarray(seen, np.float32))


def scaling(scale: float, x: float = 0, y: float = 0) -> Pose:
    """From an image to its part whose left and top edges are `x` and `y` pixels in, enlarged."""
    return np.array([[scale, 0, (0.5 - x) * scale - 0.5], [0, scale, (0.5 - y) * scale - 0.5], [0, 0, 1]])


def magnification(pose: Pose, points: Array) -> Array:
    """How many pixels of the frame one of the canvas spans at each point, the way that it spans fewest."""
    here = projected(pose, points)
    steps = [projected(pose, points + step) - here for step in np.eye(2, dtype=np.float32)]
    return np.asarray(np.linalg.svd(np.stack(steps, -1), compute_uv=False)[..., 1])


def sampled(image: Array, points: Array, outside: float) -> Array:
    """The image between its pixels, at points of any shape that ends in x and y."""
    flat = np.asarray(points, np.float32).reshape(-1, 2)
    rows = np.zeros((len(flat) // _ROW + 1, _ROW, 2), np.float32)  # OpenCV takes no side over 32,767
    rows.reshape(-1, 2)[: len(flat)] = flat
    values = cv2.remap(image, rows, _NO_MAP, cv2.INTER_LINEAR, None, cv2.BORDER_CONSTANT, (outside,) * 4)
    return values.reshape(-1, *image.shape[2:])[: len(flat)].reshape(*points.shape[:-1], *image.shape[2:])
