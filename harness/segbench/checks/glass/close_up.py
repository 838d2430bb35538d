"""Looks in the frame itself for anything but a fault that could make a segment seem weak."""

import cv2
import numpy as np

from segbench.camera.arrays import Array
from segbench.camera.layout import Layout
from segbench.checks.glass.looks import NEIGHBOURS, NEXT_TO, Look

_REACH, _SLACK = 3.0, 0.8  # in strokes
_PRINTED = 0.8
_ENOUGH = 0.2  # of the segment's own area
_EVEN = 0.75  # the dimmest light on a segment, against the brightest
_WHITE = 256


class CloseUp:
    """One frame with lit segments, straightened so that it lies on the layout. Ink is dark in it."""

    def __init__(self, layout: Layout, look: Look) -> None:
        assert look.reading.pose is not None
        self._layout, self._reading = layout, look.reading
        self._lit = np.flatnonzero(look.reading.lit)
        pose, size = layout.from_canvas @ np.linalg.inv(look.reading.pose), layout.cover.shape[::-1]
        grey = cv2.warpPerspective(look.frame.grey, pose, size, borderMode=cv2.BORDER_REPLICATE)
        grey = cv2.GaussianBlur(grey, (0, 0), layout.stroke / 6)
        inks = [np.median(self._on(grey, place)) for place in self._lit.tolist()]
        self._grey = 255 - grey if inks and np.median(inks) > np.median(grey[layout.cover == 0]) else grey
        self._glass = cv2.morphologyEx(self._grey, cv2.MORPH_CLOSE, _square(0.75 * layout.widths.max()))

    def clearness(self, place: int) -> float:
        """The least share that a good segment could have in that light; 0 by the edge of glare or shadow."""
        dimmest, brightest = np.percentile(self._on(self._glass, place), [3, 97])
        if dimmest < _EVEN * brightest or not len(self._lit):
            return 0
        apart = np.linalg.norm(self._layout.centres[self._lit] - self._layout.centres[place], axis=1)
        nearest, contrast = self._lit[np.argsort(apart)[:NEIGHBOURS]], self._reading.contrast
        beside = np.median([self._on(self._glass, at).mean() for at in nearest])
        # As if all the extra light were a white veil.
        veiled = (_WHITE - brightest) / (_WHITE - beside) * beside / max(1, brightest)
        # Glare in a shadow is no lighter than the glass outside it, but weakens the next segments too.
        next_to = np.median(contrast[nearest[:NEXT_TO]]) / np.median(contrast[self._lit])
        return float(min(1, veiled, next_to))

    def has_stray_ink(self, place: int) -> bool:
        """Beside that segment, where the face has neither a segment nor print."""
        layout = self._layout
        is_ink = self._grey < self._glass * (1 - 0.6 * np.nanmedian(self._reading.contrast[self._lit]))
        known = ((layout.cover > 0.2) | (layout.shade < _PRINTED)).astype(np.uint8)
        shape, own = layout.shapes[place], np.zeros_like(known)
        own[shape.place] = shape.ink > 127
        near = cv2.dilate(own, _square(_REACH * layout.stroke))
        stray = is_ink & (near > cv2.dilate(known, _square(_SLACK * layout.stroke)))
        return bool(stray.sum() > _ENOUGH * layout.areas[place])

    def _on(self, image: Array, place: int) -> Array:
        shape = self._layout.shapes[place]
        return np.asarray(image[shape.place][shape.ink > 127])


def _square(reach: float) -> Array:
    return np.ones((2 * round(reach) + 1,) * 2, np.uint8)
