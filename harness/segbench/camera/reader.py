"""Reads a glass from frames: finds it, follows it, and measures each segment."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from segbench.camera.arrays import Array, Pose
from segbench.camera.concluding import concluded
from segbench.camera.finding import Found, Search
from segbench.camera.frames import Frame, Shot
from segbench.camera.layout import Layout, layout_of
from segbench.camera.lock import Lock
from segbench.camera.overruns import overrun
from segbench.camera.reading import Reading
from segbench.camera.sight import Pyramid
from segbench.camera.strays import StrayInk
from segbench.camera.troubles import LOST, why_not_found
from segbench.observe.lcd.face import Face
from segbench.trace.picture import each_segment, union

_PATIENCE = 0.4  # seconds for which a glass may fit poorly before it is sought afresh
_PATIENCE_WITH_NO_INK = 0.05  # only the case has placed a blank glass, so its first ink may lie well off
_SEARCH_EVERY, _LONGEST_WAIT = 0.25, 4.0
_GLANCE_EVERY = 0.08  # seconds; a picture that comes and goes so soon could not be read anyway
_RIVAL = 0.93
_SOME_INK = 0.6  # of a lit segment's contrast


class GlassReader:
    def __init__(self, face: Face, layout: Layout | None = None) -> None:
        """`layout` is in place of the face's own, for one whose segments are being moved."""
        self._layout = layout = layout or layout_of(face)
        self.unseen = face.unseen()
        """The mask of the segments that the face lists but cannot place. See `Reading.unknown_of`."""
        self.off_glass = face.panel.mask & ~self.unseen & ~union(1 << int(each) for each in layout.segments)
        self._is_a_guard = np.isin(layout.segments, list(each_segment(face.guards())))
        self._strays = StrayInk(face, layout) if face.may_lack_segments() else None
        self.has_seen_ink = False
        """Whether lit segments have ever fitted the face. Until then, any blank window would do."""
        self._lock: Lock | None = None
        self._hint: Pose | None = None
        self._is_certain = False
        self._search_at, self._wait = -math.inf, _SEARCH_EVERY
        self._why_lost: dict[str, str] = {}

    def place(self, pose: Pose, is_certain: bool = False) -> None:
        """Says roughly where the glass is, for the next frame. If certain, it is sought only there."""
        self._is_certain = is_certain
        self._hint, self._lock, self._search_at = (
            pose @ np.linalg.inv(self._layout.from_canvas),
            None,
            -math.inf,
        )

    def read_still(self, frame: Frame) -> Reading:
        found = self._search(frame, thorough=True)
        if not found:
            return self._nothing(frame)
        best = found[0]
        every, crossed = np.ones_like(best.fit.measured.lit), overrun(best.pyramid, best.fit)
        reading = concluded(best.pyramid, best.fit, best.cover(), every, crossed)
        # A guard's place is only a guess, so the ink there need not fit it.
        is_inked = self._is_a_guard & (crossed | (reading.level > _SOME_INK)) & ~reading.dark
        reading = replace(reading, lit=reading.lit | is_inked)
        for rival in found[1:]:
            if rival.merit > _RIVAL * best.merit:
                other = rival.fit.measured
                reading = replace(reading, lit=reading.lit & ~other.dark, dark=reading.dark & ~other.lit)
        return self._with_strays(reading, best.pyramid, best.fit.measured.memory.contrast)

    def read(self, frame: Frame) -> Reading:
        """Give it the frames of one film, in order."""
        reading = self._followed(frame)
        if not (reading and (lock := self._lock)):
            return self._nothing(frame)
        self.has_seen_ink |= lock.fit.is_good
        return self._with_strays(reading, lock.pyramid, lock.fit.measured.memory.contrast)

    def read_film(self, shots: Iterable[Shot]) -> Iterator[Reading]:
        """As `read`, but it passes over the frames between two that show the same."""
        passed: list[Shot] = []
        looked_at = -math.inf
        for shot in shots:
            lock = self._lock if self._lock and self._lock.is_steady and not self._strays else None
            if lock and shot.t - looked_at < _GLANCE_EVERY:
                passed.append(shot)
                continue
            frame, looked_at = shot.frame(), shot.t
            if lock and passed and (same := lock.glance(frame)):
                yield from (replace(same, t=each.t) for each in (*passed, shot))
            else:
                yield from (self.read(each.frame()) for each in passed)
                yield self.read(frame)
            passed.clear()
        yield from (self.read(each.frame()) for each in passed)

    def _followed(self, frame: Frame) -> Reading | None:
        lock = self._lock
        reading = lock.read(frame) if lock else None
        patience = _PATIENCE if self.has_seen_ink else _PATIENCE_WITH_NO_INK
        if lock and reading and frame.t - lock.good_at < patience:
            self._search_at, self._wait = -math.inf, _SEARCH_EVERY
        elif frame.t >= self._search_at:
            self._search_at, self._wait = frame.t + self._wait, min(_LONGEST_WAIT, 1.3 * self._wait)
            for best in self._search(frame, thorough=False)[:1]:
                self._lock = Lock(best)
                return self._lock.first_reading
        return reading

    def _search(self, frame: Frame, thorough: bool) -> list[Found]:
        search = Search(self._layout, frame, self._hint, thorough, self._is_certain)
        self._hint, self._why_lost = None, why_not_found(self._layout, frame, search)
        return search.found

    def _with_strays(self, reading: Reading, pyramid: Pyramid, contrast: float) -> Reading:
        if not (self._strays and reading.pose is not None and (reading.lit | reading.dark).any()):
            return reading
        if trouble := self._strays.trouble(pyramid, reading.pose, contrast):
            # It may be part of any character, or a digit to the left of them all.
            return replace(
                self._nothing(pyramid.frame), pose=reading.pose, troubles=reading.troubles | trouble
            )
        return replace(reading, is_rest_bare="hidden" not in reading.troubles)

    def _nothing(self, frame: Frame) -> Reading:
        segments = self._layout.segments
        none: Array = np.zeros(len(segments), bool)
        unknown = np.full(len(segments), np.nan)
        return Reading(frame.t, segments, none, none, unknown, unknown, None, self._why_lost or LOST)
