"""Makes a face's backdrop of one frame: the real surroundings, round a glass on which nothing is lit."""

from typing import NamedTuple

import cv2
import numpy as np

from segbench.camera.arrays import Array, Pose, projected
from segbench.camera.frames import Frame
from segbench.camera.layout import Layout
from segbench.camera.raster import Crop
from segbench.camera.reading import Reading

_SURROUNDINGS = 0.5  # of the segments' longer side
_LONGEST_SIDE = 1400
_PLAIN, _FADING = 0.8, 1.5  # strokes beyond the segments, where the glass is painted over
_DIMMEST_GLASS, _LIGHTEST_GLASS = 130, 90  # greys against which the ink of a positive or a negative shows


class Backdrop(NamedTuple):
    crop: Crop
    image: Array
    is_negative: bool


def backdrop_of(layout: Layout, frame: Frame, reading: Reading) -> Backdrop:
    """All the glass is painted over, or its lit segments, shadows and glare would be taken for print."""
    assert reading.pose is not None
    crop = _crop_round(layout, frame, reading.pose)
    from_layout = crop.from_canvas @ np.linalg.inv(layout.from_canvas)

    def warped(image: Array, pose: Pose, border: int = cv2.BORDER_CONSTANT) -> Array:
        return cv2.warpPerspective(image, pose, crop.size, borderMode=border).astype(np.float32)

    photo = warped(frame.bgr(), crop.from_canvas @ np.linalg.inv(reading.pose), cv2.BORDER_REPLICATE)
    lit = np.zeros(layout.cover.shape, np.uint8)
    for index in np.flatnonzero(reading.lit):
        lit[layout.shapes[index].place] |= layout.shapes[index].ink
    cover = warped(layout.cover, from_layout) > 0.5
    outside = np.ones(cover.shape, np.uint8)
    cv2.fillConvexPoly(outside, cv2.convexHull(cv2.findNonZero(cover.astype(np.uint8))), (0,))
    strokes = cv2.distanceTransform(outside, cv2.DIST_L2, 5) / (layout.stroke * from_layout[0, 0])
    glass = np.median(photo[(strokes < _PLAIN) & ~cover], 0) + 1
    is_negative = bool(np.median(photo[warped(lit, from_layout) > 200].mean(-1)) > glass.mean())

    is_glass = np.abs(photo.mean(-1) - glass.mean()) < 0.35 * glass.mean()  # and not yet the bezel
    painted = np.where(strokes < _PLAIN, 1, np.clip(1 - (strokes - _PLAIN) / _FADING, 0, 1) * is_glass)
    # What the face prints between the segments stays.
    shade = warped(layout.shade, from_layout, cv2.BORDER_REPLICATE)
    if is_negative or layout.is_negative:
        shade = np.ones_like(shade)
    image = photo + painted[..., None] * (shade[..., None] * glass - photo)
    level = glass.mean()
    gain = min(1, _LIGHTEST_GLASS / level) if is_negative else max(1, _DIMMEST_GLASS / level)
    return Backdrop(crop, np.clip(image * gain, 0, 255).astype(np.uint8), is_negative)


def _crop_round(layout: Layout, frame: Frame, pose: Pose) -> Crop:
    """The surroundings, as far as the frame shows them."""
    box = projected(np.linalg.inv(layout.from_canvas), layout.corners)
    side, (height, width) = np.ptp(box, axis=0).max(), frame.grey.shape
    seen = projected(np.linalg.inv(pose), np.array([[0, 0], [width, 0], [width, height], [0, height]]))
    low = np.clip(seen.min(0), box[0] - _SURROUNDINGS * side, box[0] - 0.1 * side)
    high = np.clip(seen.max(0), box[2] + 0.1 * side, box[2] + _SURROUNDINGS * side)
    (x, y), (across, down) = low.tolist(), (high - low).tolist()
    return Crop(x, y, across, down, _LONGEST_SIDE / max(across, down))
