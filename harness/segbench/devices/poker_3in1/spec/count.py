"""Judges a count as it runs. One that goes wrong may never end, and a hand is judged only once it has."""

import math

from segbench import Press, View, Watch, pace
from segbench.devices.poker_3in1.spec.terms import TAKE, TIE, House


class CountWatch(Watch):
    """`due` is when TAKE must have emptied the pot."""

    due = math.inf
    _start: View | None = None  # the last picture before the bank began to move
    _given_up = _slept = False

    def pass_time(self, t: float) -> None:
        self._violated("result.take", "an empty pot after TAKE")

    def see(self, view: View) -> None:
        start, slept, self._slept = self._start, self._slept, False
        if view.screen == "result":  # the pot is empty, and must stay so
            self.due = math.inf
        elif view.screen == "off" and start:
            self._slept, self.due = True, math.inf
        elif view.screen != "counting":
            self._start, self.due, self._given_up = None, math.inf, False
        elif start is None or (view["bank"] == start["bank"] and not slept):
            self._start = view
        elif view["bank"] < House.largest_bank:
            left = start["pot"] - (view["bank"] - start["bank"])
            if abs(view["pot"] - left) > 1:  # the two need not be redrawn together
                clause = "sleep.resume" if slept else "result.counts"
                self._violated(clause, f"pot {max(left, 0)} beside bank {view['bank']}")

    def press(self, press: Press) -> None:
        if not (press.is_sure and TAKE in press.keys and self.is_on and self.view.screen == "counting"):
            self.due = math.inf
        else:
            self.due = min(self.due, press.t + pace.SLOWEST_RESPONSE)

    def stacked(self, t: float, name: str, value: str) -> None:
        if name != "card":
            self.stop(t)

    def stop(self, t: float) -> None:
        """Gives up until the next count."""
        self._given_up, self.due = self.view.screen == "counting", math.inf

    def _violated(self, clause: str, expected: str) -> None:
        view = self.view
        if not self._given_up:
            self.violated("result.tie" if view["result"] == TIE else clause, expected, f"pot {view['pot']}")
        self.stop(view.t)
