"""Finds lit segments whose ink runs on where the glass has none. A lead or a crack may lie along them."""

from functools import lru_cache

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, projected, scaling
from segbench.camera.fitting import Fit
from segbench.camera.layout import Layout
from segbench.camera.probes import MIDDLE
from segbench.camera.searching import ink_in, unprinted
from segbench.camera.sight import Pyramid

_STROKE, _LONGEST_SIDE = 4.0, 700  # pixels, in the image that is searched
_CLEARANCE = np.ones((5, 5), np.uint8)
_SOLID = np.ones((2, 2), np.uint8)
_INK = 0.6  # of a lit segment's contrast
_LEAST, _REACH = 1.0, 4  # a stroke's width squared; strokes' widths


def stray_ink(pyramid: Pyramid, fit: Fit) -> float:
    """How much ink lies among the segments but on none of them, in usual segments' areas."""
    layout = fit.gauge.probes.layout
    _, among, to_small = _bare(layout)
    stray = _inks(pyramid, fit)[1] & among
    return float(np.count_nonzero(stray) / (np.median(layout.areas) * to_small[0, 0] ** 2))


def overrun(pyramid: Pyramid, fit: Fit) -> Array:
    """The segments whose ink is joined to stray ink close by."""
    if not fit.lit:
        return fit.measured.lit
    layout, (ink, stray) = fit.gauge.probes.layout, _inks(pyramid, fit)
    to_small = _bare(layout)[2]
    stroke = max(2, layout.stroke * to_small[0, 0])
    if np.count_nonzero(stray) < _LEAST * stroke**2:
        return np.zeros(len(layout.segments), bool)
    _, patches, sizes, _ = cv2.connectedComponentsWithStats(stray)
    spread = (sizes[:, cv2.CC_STAT_AREA] >= _LEAST * stroke**2)[patches.astype(np.intp)].view(
        np.uint8
    ) & stray
    for _ in range(round(_REACH * stroke)):
        spread = cv2.dilate(spread, _CLEARANCE[:3, :3]) & ink
    places = projected(to_small, fit.gauge.probes.points[MIDDLE]).round().astype(int)
    return np.asarray(spread[places[..., 1], places[..., 0]].any(1))


def _inks(pyramid: Pyramid, fit: Fit) -> tuple[Array, Array]:
    """1 on all ink, and on that which lies on bare glass."""
    layout = fit.gauge.probes.layout
    bare, _, to_small = _bare(layout)
    image = pyramid.warped(fit.pose @ np.linalg.inv(to_small), bare.shape[::-1])
    ink = (ink_in(image, layout, to_small[0, 0], most=1) > _INK * fit.measured.memory.contrast).view(np.uint8)
    return ink, cv2.morphologyEx(ink & bare, cv2.MORPH_OPEN, _SOLID)


@lru_cache(4)
def _bare(layout: Layout) -> tuple[Array, Array, Pose]:
    """1 on the glass that is clear of segments and print; 1 among the segments; and the pose of both."""
    scale = min(_STROKE / layout.stroke, _LONGEST_SIDE / layout.side)
    cover = (cv2.resize(layout.cover, None, None, scale, scale, cv2.INTER_AREA) > 0.1).view(np.uint8)
    among = cv2.fillConvexPoly(np.zeros_like(cover), cv2.convexHull(cv2.findNonZero(cover)), (1,))
    is_bare = (cv2.dilate(cover, _CLEARANCE) == 0) & (unprinted(layout, scale, 0) > 0)
    return is_bare.view(np.uint8), among, scaling(scale)
