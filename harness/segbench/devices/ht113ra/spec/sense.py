"""Judges a glass that rests on patterns which can each be read, but make no sense together."""

import math

from segbench import View, Watch, pace

from ..picture import why_nonsense


class SenseWatch(Watch):
    BEARS_MISSED_PICTURES = True
    due = math.inf
    _was_ready = True

    def see(self, view: View) -> None:
        if view.ready and not self._was_ready:
            self.passed("display.sense")
        self._was_ready = view.ready
        is_unreadable = view.screen == "unreadable"
        self.due = min(self.due, view.t + pace.LONGEST_ANIMATION) if is_unreadable else math.inf

    def pass_time(self, t: float) -> None:
        self.due = t + pace.LONGEST_ANIMATION
        if self.is_on and (nonsense := why_nonsense(self.view.glass)):
            self.violated("display.sense", "whole cards and sums, in one game", nonsense)
