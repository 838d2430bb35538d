"""Spares the reading of a frame in which no stroke has changed, as most are."""

from dataclasses import replace

import numpy as np

from segbench.camera.arrays import Array, Pose, projected, sampled
from segbench.camera.fitting import Fit
from segbench.camera.probes import MIDDLE, PROBES, SIDES
from segbench.camera.reading import Reading
from segbench.camera.sight import Pyramid, halved

_LONGEST = 0.32  # seconds for which a reading may stand
_ALIKE = 0.12  # of the change that a lit segment makes
_LIGHT = 0.12  # by which the glass may grow lighter or darker
_MEAN = np.full(PROBES, 1 / PROBES, np.float32)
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
        self._depths, self._glass = self._greys(pyramid, fit.pose)

    def reading_of(self, pyramid: Pyramid, pose: Pose) -> Reading | None:
        """None if the frame must be read."""
        t = pyramid.frame.t
        if t - self._reading.t > _LONGEST or pyramid[0].shape != self._shape:
            return None
        depths, glass = self._greys(pyramid, pose)
        light = glass / self._glass
        if (np.abs(depths / light - self._depths) > self._slack).any() or (np.abs(light - 1) > _LIGHT).any():
            return None
        return replace(self._reading, t=t, pose=pose @ self._fit.gauge.probes.layout.from_canvas)

    def _greys(self, pyramid: Pyramid, pose: Pose) -> tuple[Array, Array]:
        """How much darker each stroke is than the glass beside it, and the grey of that."""
        gauge = self._fit.gauge
        points = projected(halved(gauge.level) @ pose, gauge.points[: SIDES.stop])
        greys = sampled(pyramid[gauge.level], points, 0) @ _MEAN
        glass = greys[SIDES].mean(0) + 1
        return glass - greys[MIDDLE], glass
