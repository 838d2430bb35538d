"""Judges a count as it runs. One that goes wrong may never end, and a hand is judged only once it has."""

import math

from segbench import Press, View, Watch, pace

from .terms import LOWEST_CAP, TAKE, TIE


class CountWatch(Watch):
    """It also sees that no money is lost to sleep or to a stray key, after which the rules cannot follow."""

    due = math.inf  # when TAKE should have emptied the pot
    _taken_at = math.inf
    _start: View | None = None  # the last picture before the bank began to move
    _given_up = _slept = False

    def pass_time(self, t: float) -> None:
        if t > self._taken_at + pace.LATEST_RESPONSE:
            self._violated("result.take", "an empty pot after TAKE")
        elif not self._given_up:
            self.noted(
                self._blamed("result.take"), f"an empty pot within {pace.SLOWEST_RESPONSE:g} s of TAKE"
            )
            self.due = self._taken_at + pace.LATEST_RESPONSE

    def see(self, view: View) -> None:
        start, slept, self._slept = self._start, self._slept, False
        if view.screen != "counting":
            self.due = self._taken_at = math.inf
        if view.screen == "result":  # the pot is empty, and must stay so
            return
        if view.screen == "off" and start:
            self._slept = True
        elif view.screen != "counting":
            if start and view["bank"] is not None:
                self._judge_end(start, view, slept=slept)
            self._start, self._given_up = None, False
        elif start is None or (view["bank"] == start["bank"] and not slept):
            self._start = view
        elif view["bank"] < LOWEST_CAP:
            left = start["pot"] - (view["bank"] - start["bank"])
            if abs(view["pot"] - left) > 1:  # the two need not be redrawn together
                clause = "sleep.resume" if slept else "result.counts"
                self._violated(clause, f"pot {max(left, 0)} beside bank {view['bank']}")

    def _judge_end(self, start: View, view: View, *, slept: bool) -> None:
        """A key may have begun the next hand at once, with the computer's ante in the pot."""
        whole, now = start["bank"] + start["pot"], view["bank"] + view["pot"]
        is_wrong = now != whole if view.ready and not view["pot"] else now < whole - 1
        if is_wrong and whole < LOWEST_CAP:
            self._violated("sleep.resume" if slept else "result.counts", f"{whole} in the bank and the pot")

    def press(self, press: Press) -> None:
        if not (press.is_sure and TAKE in press.keys and self.is_on and self.view.screen == "counting"):
            self.due = self._taken_at = math.inf
        elif self._taken_at == math.inf:
            self._taken_at, self.due = press.t, press.t + pace.SLOWEST_RESPONSE

    def stacked(self, t: float, name: str, value: str) -> None:
        if name == "bank":
            self.stop(t)

    def stop(self, t: float) -> None:
        """Gives up until the next count."""
        self._given_up = self._start is not None
        self.due = self._taken_at = math.inf

    def _blamed(self, clause: str) -> str:
        return "result.tie" if self._start and self._start["result"] == TIE else clause

    def _violated(self, clause: str, expected: str) -> None:
        view = self.view
        if not self._given_up:
            self.violated(self._blamed(clause), expected, f"bank {view['bank']}, pot {view['pot']}")
        self.stop(view.t)
