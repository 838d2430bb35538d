"""Averages a camera's readings over short spells, and compares each segment with its neighbours."""

from typing import Literal, NamedTuple

import numpy as np

from segbench.camera.arrays import Array
from segbench.camera.frames import Frame
from segbench.camera.layout import Layout
from segbench.camera.reading import Reading
from segbench.trace.probes import MAX_ALWAYS_VISIBLE

Screen = Literal["all", "none", "play"]  # which segments should be lit

SHOWS = 0.3  # a share that the shadow of a lit neighbour stays under
_LOOK_SECONDS, _MIN_FRAMES = 0.3, 3
_STEADY = 0.25  # the most by which a segment's level moves in a look
NEIGHBOURS, NEXT_TO = 9, 4
_UNLIKE = 0.25  # a segment with strokes twice as wide counts as this much of the glass further off
_NEARLY_ALL, _MIN_LIT = 0.7, 3
_WEAK = 0.8
_ALIKE_ALL_OVER = 0.85  # the contrast of one part of a good glass, against the whole


class Look(NamedTuple):
    frame: Frame
    reading: Reading


class Looks:
    """Give it every frame and its reading. A segment has the benefit of its best look.

    A *share* is a segment's contrast against that of the lit ones near it. The arrays have an item for each
    segment, which is NaN until it has been in clear view.
    """

    def __init__(self, layout: Layout, used: Array) -> None:
        """`used` are the segments that a test of them all lights."""
        count = len(layout.segments)
        self.layout, self.used = layout, used
        self.last: dict[Screen, Look] = {}
        self.when_weak: dict[int, Look] = {}  # of each that has shown, but never strongly
        self.strongest, self.weakest = np.full(count, np.nan), np.full(count, np.nan)  # shares
        self.weakest_with_power = np.full(count, np.nan)
        self.at_most = np.full(count, np.nan)  # that its share could have been, if glare lay on it
        self.contrast = np.full(count, np.nan)  # when it was last lit
        self.driven, self.undriven, self.shown, self.seen = np.zeros((4, count), int)  # in how many looks
        self._screen: Screen = "play"
        self._run: list[Reading] = []
        self._most_lit = 0
        apart = np.linalg.norm(layout.centres[:, None] - layout.centres, axis=-1) / layout.side
        np.fill_diagonal(apart, np.inf)
        self._apart = apart + _UNLIKE * np.abs(np.log2(layout.widths[:, None] / layout.widths))
        self._next_to = np.argsort(apart, 1)[:, : min(NEXT_TO, count - 1)]

    def expect(self, screen: Screen) -> None:
        self._screen, self._run = screen, []

    def __call__(self, frame: Frame, reading: Reading) -> None:
        run = self._run
        run.append(reading)
        if reading.pose is None:
            run.clear()
        elif len(run) >= _MIN_FRAMES and reading.t - run[0].t >= _LOOK_SECONDS:
            self._add(Look(frame, reading), run)
            run.clear()

    def _add(self, look: Look, run: list[Reading]) -> None:
        contrast, level, lit, dark = np.mean([(r.contrast, r.level, r.lit, r.dark) for r in run], 0)
        in_view = ~np.isnan(contrast)
        is_steady = in_view & (np.ptp(np.clip([each.level for each in run], 0, 1), axis=0) <= _STEADY)
        lit, dark = is_steady & (lit > 0.5), is_steady & (dark > 0.5)
        screen = self._screen_of(lit, in_view)
        self._most_lit = max(self._most_lit, int(lit.sum()))
        if screen == "none":
            when_lit = self._near(self.contrast, ~np.isnan(self.contrast))
        elif lit.sum() >= _MIN_LIT:
            when_lit = self._near(contrast, lit)
        else:
            return
        ghost = 0 if screen == "all" else np.clip(np.nan_to_num(self._near(contrast, dark)), 0, when_lit / 2)
        # The edge of a finger or of glare may lie over one that is next to a hidden one.
        is_clear = is_steady & (in_view[self._next_to].all(1) | (lit & (screen != "none")))
        share = np.where(is_clear, (contrast - ghost) / (when_lit - ghost), np.nan)
        is_clear = ~np.isnan(share)
        self.last[screen], self.weakest = look, np.fmin(self.weakest, share)
        if screen == "none":
            self.undriven += is_clear
            return
        # Neighbours that glare has weakened must not make a faint segment seem strong.
        undimmed = np.minimum(1, when_lit / (_ALIKE_ALL_OVER * np.median(contrast[lit])))
        self.strongest = np.fmax(self.strongest, share * undimmed)
        self.weakest_with_power = np.fmin(self.weakest_with_power, share)
        self.at_most = np.fmax(self.at_most, np.where(is_steady, np.fmax(share, level), np.nan))
        self.contrast = np.where(lit, contrast, self.contrast)
        self.seen += is_clear
        self.shown += share > SHOWS
        self.driven += is_clear & self.used & (screen == "all")
        weak = self.when_weak | dict.fromkeys(map(int, np.flatnonzero(share > SHOWS)), look)
        self.when_weak = {place: each for place, each in weak.items() if self.at_most[place] < _WEAK}

    def _screen_of(self, lit: Array, in_view: Array) -> Screen:
        """A dead key or relay leaves some other screen."""
        judged = in_view & self.used
        is_in_view = judged.sum() > self.used.sum() / 2
        if self._screen == "all" and is_in_view and lit[judged].mean() >= _NEARLY_ALL:
            return "all"
        if self._screen == "none" and lit.sum() <= min(MAX_ALWAYS_VISIBLE, self._most_lit / 2):
            return "none"
        return "play"

    def _near(self, values: Array, among: Array) -> Array:
        """For each segment, the median over the chosen others that are nearest to it, and like it in size."""
        if (count := min(NEIGHBOURS, int(among.sum()) - 1)) < 1:
            return np.full(len(values), np.nan)
        nearest = np.argpartition(self._apart[:, among], count - 1, 1)[:, :count]
        return np.asarray(np.median(values[among][nearest], 1))
