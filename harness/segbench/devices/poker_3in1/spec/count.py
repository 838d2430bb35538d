"""Judges a count as it runs. One that goes wrong may never end, and a hand is judged only once it has."""

from segbench.devices.poker_3in1.spec.terms import TIE
from segbench.spec.scoreboard import Scoreboard
from segbench.turns.turn import SLOWEST_RESPONSE, View


class CountWatch:
    def __init__(self, scoreboard: Scoreboard, largest_bank: int) -> None:
        self._scoreboard, self._largest_bank = scoreboard, largest_bank
        self._view = View()
        self._start: View | None = None  # the last picture before the bank began to move
        self._given_up = False
        self._empty_by: float | None = None

    def pass_time(self, t: float) -> None:
        if self._empty_by is not None and t > self._empty_by:
            self._violated("result.take", "an empty pot after TAKE")

    def see(self, view: View) -> None:
        self._view, start = view, self._start
        if view.screen == "result":  # the pot is empty, and must stay so
            self._empty_by = None
        elif view.screen != "counting":
            self._start, self._empty_by, self._given_up = None, None, False
        elif start is None or view["bank"] == start["bank"]:
            self._start = view
        elif view["bank"] < self._largest_bank:
            left = start["pot"] - (view["bank"] - start["bank"])
            if abs(view["pot"] - left) > 1:  # the two need not be redrawn together
                self._violated("result.counts", f"pot {max(left, 0)} beside bank {view['bank']}")

    def expect_take(self, t: float | None) -> None:
        """Given the time of a sure TAKE; or None, for any other key."""
        if t is None or self._view.screen != "counting":
            self._empty_by = None
        elif self._empty_by is None:
            self._empty_by = t + SLOWEST_RESPONSE

    def give_up(self) -> None:
        """Until the next count."""
        self._given_up, self._empty_by = self._view.screen == "counting", None

    def _violated(self, clause: str, expected: str) -> None:
        view = self._view
        if not self._given_up:
            finding = view.finding(expected, f"pot {view['pot']}")
            self._scoreboard.violated("result.tie" if view["result"] == TIE else clause, finding)
        self.give_up()
