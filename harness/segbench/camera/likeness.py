"""Holds a frame against the face's case and printing, which say where the glass is whatever is lit."""

from functools import lru_cache

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, projected, scaling
from segbench.camera.layout import Layout
from segbench.camera.sight import Pyramid

_SIDE = 160
_UNTIL = (cv2.TERM_CRITERIA_EPS | cv2.TERM_CRITERIA_COUNT, 25, 1e-3)


def likeness(layout: Layout, pyramid: Pyramid, pose: Pose) -> float:
    """The correlation of their edges, away from the segments."""
    ours, theirs, counts = _both_edges(layout, pyramid, pose)
    ours, theirs = ours[counts], theirs[counts]
    if len(ours) < 50 or not (ours.std() and theirs.std()):
        return 0
    return float(np.corrcoef(ours, theirs)[0, 1])


def likelier(layout: Layout, pyramid: Pyramid, pose: Pose) -> Pose:
    """The pose nearby at which their edges agree best."""
    ours, theirs, counts = _both_edges(layout, pyramid, pose)
    to_small, start = _backdrop_edges(layout)[2], np.eye(3, dtype=np.float32)
    try:
        _, change = cv2.findTransformECC(
            ours, theirs, start, cv2.MOTION_HOMOGRAPHY, _UNTIL, counts.astype(np.uint8), 3
        )
    except cv2.error:  # they have too little in common
        return pose
    return np.asarray(pose @ np.linalg.inv(to_small) @ change @ to_small)


def _both_edges(layout: Layout, pyramid: Pyramid, pose: Pose) -> tuple[Array, Array, Array]:
    """The face's, the frame's in the same place, and which pixels count."""
    edges, counts, to_small = _backdrop_edges(layout)
    size, to_frame = edges.shape[::-1], pose @ np.linalg.inv(to_small)
    points = projected(to_frame, np.moveaxis(np.indices(size, np.float32), 0, -1).swapaxes(0, 1))
    counts = counts & ((points >= 0) & (points < pyramid[0].shape[::-1])).all(-1)
    return edges, _edges(pyramid.warped(to_frame, size)), counts


@lru_cache(4)
def _backdrop_edges(layout: Layout) -> tuple[Array, Array, Pose]:
    scale = _SIDE / max(layout.view.shape)
    edges = _edges(cv2.resize(layout.view, None, None, scale, scale, cv2.INTER_AREA))
    to_small = scaling(scale) @ layout.to_view
    counts = np.ones(edges.shape, np.uint8)
    cv2.fillConvexPoly(counts, projected(to_small, layout.corners).round().astype(np.int32), (0,))
    return edges, counts > 0, to_small


def _edges(grey: Array) -> Array:
    """Whichever side is the lighter."""
    light = cv2.GaussianBlur(np.log(grey + np.float32(20)), (0, 0), 1.2)
    return np.asarray(np.sqrt(cv2.magnitude(cv2.Sobel(light, -1, 1, 0), cv2.Sobel(light, -1, 0, 1))))
