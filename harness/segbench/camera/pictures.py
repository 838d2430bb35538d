"""Makes pictures of a film's readings. Liquid crystal is slow, so a frame between two pictures shows both."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from segbench.camera.arrays import Array
from segbench.camera.reading import Reading
from segbench.trace.events import Picture
from segbench.trace.picture import Panel, picture_of

_CRYSTAL = 0.1  # seconds that a segment is allowed for a change
_STEADY = 0.06  # for which a picture must then hold
_MOVING, _FADING, _STILL_FADING = 0.3, 0.13, 0.02  # changes of level in that time
_HALF = 0.45


class Timing(NamedTuple):
    late: float  # the most by which a picture is stamped after the chip drove it
    shortest: float  # a briefer picture may be missed


def timing_for(frame_seconds: float) -> Timing:
    steady = max(_STEADY, frame_seconds) + 2 * frame_seconds
    return Timing(round(_CRYSTAL + frame_seconds, 3), round(_CRYSTAL + steady, 2))


def picture_in(panel: Panel, segments: Array, lit: Array, dark: Array, unseen: int = 0) -> str:
    def mask(chosen: Array) -> int:
        flags = np.zeros(4 * panel.digits, bool)
        flags[segments[chosen]] = True
        return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")

    return picture_of(mask(lit), mask(~(lit | dark)) | unseen, panel.digits)


class _State(NamedTuple):
    lit: Array
    dark: Array
    changing: bool = False

    @property
    def unknown(self) -> Array:
        return np.asarray(~(self.lit | self.dark))

    def is_like(self, other: "_State") -> bool:
        are_same = np.array_equal(self.lit, other.lit) and np.array_equal(self.dark, other.dark)
        return are_same and self.changing == other.changing


class PictureFinder:
    """`unseen` is the mask of segments that are always unknown."""

    def __init__(self, panel: Panel, frame_seconds: float = 1 / 30, unseen: int = 0) -> None:
        self._panel, self._unseen = panel, unseen
        self._patience = timing_for(frame_seconds).shortest
        self._recent: deque[Reading] = deque()
        self._shown: _State | None = None
        self._sure_at = self._shown_at = -math.inf
        self.until = -math.inf
        """No picture before this time is still to come."""

    def feed(self, reading: Reading) -> list[Picture]:
        recent, pictures = self._recent, []
        if recent and reading.t - recent[-1].t > self._patience:  # frames are missing
            none = np.zeros_like(reading.lit)
            pictures = self._show(_State(none, none), recent[-1].t + 1e-3)
            recent.clear()
        if not recent:
            self._sure_at = reading.t
        recent.append(reading)
        while len(recent) > 2 and recent[1].t <= reading.t - self._patience:
            recent.popleft()
        return pictures + self._newest()

    def finish(self) -> list[Picture]:
        """A film that ends before anything is steady still has its picture."""
        if self._shown or not self._recent:
            return []
        return self._show(_throughout(list(self._recent)), self._recent[0].t)

    def _newest(self) -> list[Picture]:
        recent, shown = list(self._recent), self._shown
        last = recent[-1]
        if shown and not shown.changing and shown.is_like(_State(last.lit, last.dark)):
            self._sure_at = self.until = last.t
            return []
        first = max((at for at, each in enumerate(recent) if each.t <= last.t - _STEADY), default=None)
        if first is None:
            return []
        state = _steady(recent, first)
        is_overdue = last.t - self._sure_at >= self._patience
        doubted = state.unknown & ~shown.unknown if shown and not shown.changing else state.unknown
        if not state.changing and (not doubted.any() or (is_overdue and _stay_unsure(recent, doubted))):
            pictures = self._show(state, _since(recent, state))
            self._sure_at = last.t
            self.until = max(self.until, recent[first].t)
            return pictures
        if not is_overdue:
            return []
        state, start = _throughout(recent), recent[0].t
        self.until = max(self.until, start)
        still_holds = shown and not ((shown.lit & ~state.lit).any() or (shown.dark & ~state.dark).any())
        if (
            shown
            and still_holds
            and shown.changing == state.changing
            and start - self._shown_at < self._patience
        ):
            return []
        return self._show(state, start)

    def _show(self, state: _State, t: float) -> list[Picture]:
        if self._shown and self._shown.is_like(state):
            return []
        self._shown, self._shown_at = state, max(t, self.until, self._shown_at + 1e-3)
        self.until = self._shown_at
        last = self._recent[-1]
        unseen = last.unknown_of(self._unseen) if (state.lit | state.dark).any() else self._unseen
        lcd = picture_in(self._panel, last.segments, state.lit, state.dark, unseen)
        return [Picture(self._shown_at, lcd, changing=state.changing)]


def _votes(readings: list[Reading]) -> tuple[Array, Array, Array]:
    """How many of them have each segment lit, and dark; and its levels."""
    lit, dark = np.sum([(each.lit, each.dark) for each in readings], 0)
    return lit, dark, np.array([each.level for each in readings])


def _steady(recent: list[Reading], first: int) -> _State:
    """From `first` on. One frame that is unsure of a segment does not spoil it, if its level holds."""
    readings = recent[first:]
    lit, dark, levels = _votes(readings)
    moving = (np.ptp(np.clip(levels, 0, 1), axis=0) > _MOVING) | ((lit > 0) & (dark > 0))
    # A cold crystal is so slow that only a longer time shows which way it is going.
    now, before = levels[-1], np.clip([each.level for each in recent], 0, 1)
    falls, rises = np.fmax.reduce(before) - now > _FADING, now - np.fmin.reduce(before) > _FADING
    falls, rises = falls & (levels[0] - now > _STILL_FADING), rises & (now - levels[0] > _STILL_FADING)
    moving |= np.where(lit > 0, (now < 0.8) & falls, (now > 0.2) & rises)
    enough = max(2, len(readings) / 2)
    seen = ~np.isnan(levels[-1])
    return _State(seen & (lit >= enough), seen & (dark >= enough), bool(moving.any()))


def _stay_unsure(readings: list[Reading], among: Array) -> bool:
    """Whether those segments were unsure for so long that they are not merely slow."""
    return not (_moving(*_votes(readings)) & among).any()


def _moving(lit: Array, dark: Array, levels: Array) -> Array:
    levels = np.clip(levels, 0, 1)
    return np.asarray(
        (np.fmax.reduce(levels) - np.fmin.reduce(levels) > 1.5 * _MOVING) | ((lit > 0) & (dark > 0))
    )


def _throughout(readings: list[Reading]) -> _State:
    """What held in all of them."""
    lit, dark, levels = _votes(readings)
    moving = _moving(lit, dark, levels)
    held = ~moving & ~np.isnan(levels).any(0)
    enough = 0.7 * len(readings)
    is_hidden = np.isnan(levels).all(0).any()  # which matters more than a flicker elsewhere
    return _State(held & (lit >= enough), held & (dark >= enough), bool(moving.any() and not is_hidden))


def _since(readings: list[Reading], state: _State) -> float:
    """The first of the frames in which every segment is already nearer to its new state than to the other."""
    start = readings[-1].t
    for each in reversed(readings):
        if (state.lit & ~(each.level > _HALF)).any() or (state.dark & ~(each.level < _HALF)).any():
            break
        start = each.t
    return start
