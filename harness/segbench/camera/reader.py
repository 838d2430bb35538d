"""Reads a glass from frames: finds it, follows it, and measures each segment."""

import math
from dataclasses import dataclass, replace

import numpy as np

from segbench.camera.arrays import Array, Pose, projected
from segbench.camera.finding import Found, Search
from segbench.camera.fitting import Fit, fitted, fitted_from_afar
from segbench.camera.following import Follower
from segbench.camera.frames import Frame
from segbench.camera.hiding import Cover
from segbench.camera.layout import Layout, layout_of
from segbench.camera.reading import Reading
from segbench.camera.searching import best_shifts
from segbench.camera.sight import Gauge, Pyramid
from segbench.camera.stillness import Stillness, is_still
from segbench.camera.strays import StrayInk
from segbench.camera.troubles import LOST, troubles_of, why_not_found
from segbench.observe.lcd.face import Face
from segbench.trace.picture import union

_PATIENCE = 0.12  # seconds for which a poor fit may be only a change of picture
_CHECK_EVERY, _SEARCH_EVERY, _LONGEST_WAIT = 1.0, 0.25, 4.0
_PATIENCE_WITH_NO_INK = 0.05  # only the case has placed a blank glass, so its first ink may lie well off
_RIVAL = 0.93


@dataclass
class _Lock:
    fit: Fit
    is_negative: bool
    cover: Cover
    follower: Follower
    good_at: float
    checked_at: float
    stillness: Stillness | None = None


class GlassReader:
    def __init__(self, face: Face, layout: Layout | None = None) -> None:
        """`layout` is in place of the face's own, for one whose segments are being moved."""
        self._layout = layout = layout or layout_of(face)
        self.unseen = face.unseen()
        """The mask of the segments that the face lists but cannot place. See `Reading.unknown_of`."""
        self.off_glass = face.panel.mask & ~self.unseen & ~union(1 << int(each) for each in layout.segments)
        self._strays = StrayInk(face, layout) if face.may_lack_segments() else None
        self.has_seen_ink = False
        """Whether lit segments have ever fitted the face. Until then, any blank window would do."""
        self._lock: _Lock | None = None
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
        reading = self._reading(best.pyramid, best.fit, self._cover(best))
        for rival in found[1:]:
            if rival.merit > _RIVAL * best.merit:
                other = rival.fit.measured
                reading = replace(reading, lit=reading.lit & ~other.dark, dark=reading.dark & ~other.lit)
        return reading

    def read(self, frame: Frame) -> Reading:
        """Give it the frames of one film, in order."""
        lock, reading = self._lock, None
        if lock:
            reading = self._followed(lock, Pyramid(frame, lock.is_negative))
        patience = _CHECK_EVERY if self.has_seen_ink else _PATIENCE_WITH_NO_INK
        if lock and reading and frame.t - lock.good_at < patience:
            self._search_at, self._wait = -math.inf, _SEARCH_EVERY
            return reading
        if frame.t >= self._search_at:
            self._search_at, self._wait = frame.t + self._wait, min(_LONGEST_WAIT, 1.3 * self._wait)
            for best in self._search(frame, thorough=False)[:1]:
                follower = Follower(self._layout, best.pyramid, best.fit.pose)
                cover, is_negative = self._cover(best), best.pyramid.is_negative
                self._lock = _Lock(best.fit, is_negative, cover, follower, frame.t, frame.t)
                return self._reading(best.pyramid, best.fit, cover)
        return reading or self._nothing(frame)

    def _search(self, frame: Frame, thorough: bool) -> list[Found]:
        search = Search(self._layout, frame, self._hint, thorough, self._is_certain)
        self._hint, self._why_lost = None, why_not_found(self._layout, frame, search)
        return search.found

    def _followed(self, lock: _Lock, pyramid: Pyramid) -> Reading | None:
        if lock.stillness and (same := lock.stillness.reading_of(pyramid)):
            lock.good_at = same.t
            return same
        lock.stillness = None
        t, memory, motion = pyramid.frame.t, lock.fit.measured.memory, lock.follower.motion(pyramid)
        pose = lock.fit.pose if motion is None else motion @ lock.fit.pose
        gauge = lock.fit.gauge if lock.fit.gauge.suits(pose) else Gauge.at(self._layout, pose)
        fit = fitted(gauge, pyramid, pose, memory, steps=3)
        is_poor = not (fit.is_good or fit.is_blank) and t - lock.good_at > _PATIENCE
        wait = _PATIENCE if is_poor or motion is None else _CHECK_EVERY if fit.uneven else math.inf
        if t - lock.checked_at >= wait or (motion is None and lock.good_at > lock.checked_at):
            lock.checked_at = t
            for match in best_shifts(self._layout, pyramid, pose, 1):
                other = fitted_from_afar(gauge, pyramid, match.pose, memory)
                if other.is_good and other.uneven < fit.uneven and other.score > 1.03 * fit.score:
                    fit = other
        is_sure = fit.lit >= max(6, 4 * fit.uneven)
        if motion is None and not is_sure:
            return None  # it stays where it was, in case it comes back
        if fit.is_good or fit.is_blank:
            lock.good_at = t
            if lock.follower.is_stale:
                lock.follower = Follower(self._layout, pyramid, fit.pose)
        else:
            fit = replace(fit, pose=pose)
        reading = self._reading(pyramid, fit, lock.cover)
        if (reading.lit | reading.dark).all() and is_still(lock.fit, fit) and not self._strays:
            lock.stillness = Stillness(pyramid, fit, reading)
        lock.fit = fit
        return reading

    def _cover(self, found: Found) -> Cover:
        return Cover(self._layout, projected(np.linalg.inv(found.fit.pose), found.guess.window))

    def _reading(self, pyramid: Pyramid, fit: Fit, cover: Cover) -> Reading:
        measured = fit.measured
        hidden = cover.hidden(pyramid, fit.pose, fit.gauge.probes, measured)
        self.has_seen_ink |= fit.is_good and fit.lit > 1
        is_placed = fit.is_blank or fit.lit >= fit.uneven
        contrast, level = (np.where(hidden, np.nan, each) for each in (measured.contrast, measured.level))
        reading = Reading(
            pyramid.frame.t,
            self._layout.segments,
            measured.lit & is_placed,
            measured.dark & ~hidden & is_placed,
            contrast,
            level,
            fit.pose @ self._layout.from_canvas,
            troubles_of(fit, hidden, pyramid),
        )
        if not (self._strays and is_placed):
            return reading
        pose = fit.pose @ self._layout.from_canvas
        if trouble := self._strays.trouble(pyramid, pose, measured.memory.contrast):
            # It may be part of any character, or a digit to the left of them all.
            return replace(self._nothing(pyramid.frame), pose=pose, troubles=reading.troubles | trouble)
        return replace(reading, is_rest_bare=not hidden.any())

    def _nothing(self, frame: Frame) -> Reading:
        segments = self._layout.segments
        none: Array = np.zeros(len(segments), bool)
        unknown = np.full(len(segments), np.nan)
        return Reading(frame.t, segments, none, none, unknown, unknown, None, self._why_lost or LOST)
