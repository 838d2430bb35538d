"""Spares the reading of a frame in which no stroke has changed, as most from a camera on a stand are."""

from dataclasses import replace

import numpy as np

from segbench.camera.arrays import Array, projected
from segbench.camera.fitting import Fit
from segbench.camera.probes import MIDDLE, SIDES
from segbench.camera.reading import Reading
from segbench.camera.sight import Pyramid

_LONGEST = 0.25  # seconds for which a reading may stand
_ALIKE = 0.08  # of the change that a lit segment makes
_STILL = 0.5  # pixels


def is_still(before: Fit, now: Fit) -> bool:
    corners = now.gauge.probes.layout.corners
    return bool(np.abs(projected(now.pose, corners) - projected(before.pose, corners)).max() < _STILL)


class Stillness:
    """Holds later frames against one that was read in full, so that small changes do not add up."""

    def __init__(self, pyramid: Pyramid, fit: Fit, reading: Reading) -> None:
        self._fit, self._reading, self._shape = fit, reading, pyramid[0].shape
        own = fit.gauge.probes.response(fit.measured.memory.blur).own
        self._slack = _ALIKE * fit.measured.depth * (own[MIDDLE] - np.maximum(*own[SIDES])).mean(1)
        self._depths, self._glass = self._greys(pyramid)

    def reading_of(self, pyramid: Pyramid) -> Reading | None:
        """None if the frame must be read."""
        t = pyramid.frame.t
        if t - self._reading.t > _LONGEST or pyramid[0].shape != self._shape:
            return None
        depths, glass = self._greys(pyramid)
        is_alike = (np.abs(depths - self._depths) < self._slack) & (np.abs(glass / self._glass - 1) < _ALIKE)
        return replace(self._reading, t=t) if is_alike.all() else None

    def _greys(self, pyramid: Pyramid) -> tuple[Array, Array]:
        """How much darker each stroke is than the glass beside it, and the grey of that."""
        greys = self._fit.gauge.samples(pyramid, self._fit.pose)[0].mean(2)
        glass = greys[SIDES].mean(0) + 1
        return glass - greys[MIDDLE], glass
