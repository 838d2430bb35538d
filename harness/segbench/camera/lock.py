"""Keeps hold of a glass that has been found, from one frame to the next."""

from copy import copy
from dataclasses import replace

import numpy as np

from segbench.camera.arrays import Array, Pose
from segbench.camera.concluding import concluded
from segbench.camera.finding import Found
from segbench.camera.fitting import Fit, fitted, fitted_from_afar
from segbench.camera.following import Follower
from segbench.camera.frames import Frame
from segbench.camera.overruns import overrun
from segbench.camera.reading import Reading
from segbench.camera.searching import best_shifts
from segbench.camera.sight import Gauge, Pyramid
from segbench.camera.stillness import Stillness, is_still

_PATIENCE = 0.1  # seconds for which a doubt may be only a change of picture
_LONGEST_WAIT = 2.0  # between two tries at a better pose
_STUBBORN, _STEADY = 0.2, 0.12  # seconds for which an unsure segment's level must hold, and how nearly


class Lock:
    def __init__(self, found: Found) -> None:
        fit, t = found.fit, found.pyramid.frame.t
        self.fit, self._layout = fit, fit.gauge.probes.layout
        self.good_at = t
        """When the face last fitted the ink, or the glass was blank."""
        self.pyramid, self._pose, self._cover = found.pyramid, fit.pose, found.cover()
        self._follower = Follower(self._layout, found.pyramid, fit.pose)
        self._stillness: Stillness | None = None
        self._is_at_rest = False
        self._checked_at, self._wait = t, _PATIENCE
        self._doubted_at = np.full(len(self._layout.segments), t, float)
        self._doubted_level = np.zeros(len(self._layout.segments))
        self._crossed = self._lit_when_searched = np.zeros_like(fit.measured.lit)
        self.first_reading = self._concluded(found.pyramid, fit)

    def read(self, frame: Frame) -> Reading | None:
        """None if the glass is not to be seen. Its place is kept, in case it comes back."""
        self.pyramid = pyramid = Pyramid(frame, self.pyramid.is_negative)
        t = frame.t
        if self._is_at_rest and (same := self._unchanged(pyramid, self._pose)):
            return same
        motion = self._follower.motion(pyramid)
        pose = self._pose if motion is None else motion @ self._pose
        if motion is not None and (same := self._unchanged(pyramid, pose)):
            return same
        fit = self._fitted(pyramid, pose, is_followed=motion is not None)
        self._stillness, self._is_at_rest = None, False
        if motion is None and not fit.is_proved_by_ink():
            return None
        if (fit.is_good and not fit.has_slipped) or fit.is_blank:
            self.good_at = t
            if self._follower.is_stale:
                self._follower = Follower(self._layout, pyramid, fit.pose)
        elif not fit.is_good:
            fit = replace(fit, pose=pose, gauge=replace(fit.gauge, bend=self.fit.gauge.bend))
        reading = self._concluded(pyramid, fit)
        if (reading.lit | reading.dark).all():
            self._stillness, self._is_at_rest = Stillness(pyramid, fit, reading), is_still(self.fit, fit)
        self.fit, self._pose = fit, fit.pose
        return reading

    @property
    def is_steady(self) -> bool:
        """Whether every segment was sure in the last frame."""
        return self._stillness is not None

    def glance(self, frame: Frame) -> Reading | None:
        """The last reading, if it holds for this frame too. If not, earlier frames may still be read."""
        pyramid, follower = Pyramid(frame, self.pyramid.is_negative), copy(self._follower)
        motion = follower.motion(pyramid)
        if motion is None or not (same := self._unchanged(pyramid, motion @ self._pose)):
            return None
        self._follower = follower
        return same

    def _unchanged(self, pyramid: Pyramid, pose: Pose) -> Reading | None:
        same = self._stillness.reading_of(pyramid, pose) if self._stillness else None
        if same:
            self._pose, self.good_at = pose, same.t
            self._doubted_at[self.fit.measured.lit | self.fit.measured.dark] = same.t
        return same

    def _fitted(self, pyramid: Pyramid, pose: Pose, is_followed: bool) -> Fit:
        """If doubts last, the pose may have slipped further than small steps can mend."""
        t, memory = pyramid.frame.t, self.fit.measured.memory
        gauge = self.fit.gauge
        if not gauge.suits(pose):
            gauge = replace(Gauge.at(self._layout, pose), bend=gauge.bend)
        fit = fitted(gauge, pyramid, pose, memory, steps=3)
        is_doubted = (fit.measured.uneven & (t - self._doubted_at > _PATIENCE)).any()
        is_doubted |= not (fit.is_good or fit.is_blank) and t - self.good_at > _PATIENCE
        if is_followed and not is_doubted:
            self._wait = _PATIENCE
        elif t - self._checked_at >= self._wait or (not is_followed and self.good_at > self._checked_at):
            self._checked_at, self._wait = t, min(_LONGEST_WAIT, 1.6 * self._wait)
            for match in best_shifts(self._layout, pyramid, pose, 1):
                other = fitted_from_afar(gauge, pyramid, match.pose, memory)
                is_better = other.is_good and other.uneven < fit.uneven and other.score > 1.03 * fit.score
                if is_better and not other.may_be_a_cell_out(pose):
                    return other
        return fit

    def _concluded(self, pyramid: Pyramid, fit: Fit) -> Reading:
        """Stray ink takes long to seek, so that is done once for each new picture, unless there is some."""
        lit = fit.measured.lit
        has_settled = not fit.uneven or np.array_equal(lit, self.fit.measured.lit)
        if self._crossed.any() or (has_settled and (lit & ~self._lit_when_searched).any()):
            self._crossed, self._lit_when_searched = overrun(pyramid, fit) & lit, lit
        self._lit_when_searched = self._lit_when_searched & ~fit.measured.dark
        return concluded(pyramid, fit, self._cover, self._stubborn(fit, pyramid.frame.t), self._crossed)

    def _stubborn(self, fit: Fit, t: float) -> Array:
        """The unsure segments that are not merely on their way from one state to the other."""
        measured, level = fit.measured, np.nan_to_num(fit.measured.level)
        afresh = measured.lit | measured.dark | (np.abs(level - self._doubted_level) > _STEADY)
        self._doubted_at[afresh], self._doubted_level[afresh] = t, level[afresh]
        return np.asarray(t - self._doubted_at > _STUBBORN)
