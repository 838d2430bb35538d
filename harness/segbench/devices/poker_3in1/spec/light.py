"""Judges the backlight against its slide switch."""

from segbench.spec.record import Finding
from segbench.spec.scoreboard import Scoreboard
from segbench.turns.turn import SLOWEST_RESPONSE, View

LINE = "light"
_LEAD_ON_THE_GLASS = 0.2  # a unit going to sleep may put out its light first


class LightWatch:
    def __init__(self, scoreboard: Scoreboard) -> None:
        self._scoreboard = scoreboard
        self._switch: bool | None = None  # unknown until it is moved
        self._lit = False
        self._unit_on: bool | None = None
        self._settled_at = 0.0
        self._judged = True

    def slide(self, t: float, on: bool) -> None:
        self._switch = on
        self._unsettle(t)

    def line(self, t: float, lit: bool) -> None:
        self._lit, self._judged = lit, False
        self._settled_at = max(self._settled_at, t + _LEAD_ON_THE_GLASS)

    def power(self, t: float, unit_on: bool | None) -> None:
        if unit_on != self._unit_on:
            self._unit_on = unit_on
            self._unsettle(t)

    def _unsettle(self, t: float) -> None:
        self._settled_at, self._judged = t + SLOWEST_RESPONSE, False

    def pass_time(self, t: float, view: View) -> None:
        if self._judged or t < self._settled_at or self._switch is None or self._unit_on is None:
            return
        self._judged = True
        expected = self._switch and self._unit_on
        clause = "light.off" if not self._switch else "light.on" if self._unit_on else "light.dark"
        if self._lit == expected:
            self._scoreboard.passed(clause)
        else:
            wanted, seen = ("lit", "out") if expected else ("out", "lit")
            self._scoreboard.violated(
                clause, Finding(t, f"the backlight {wanted}", f"it {seen}", view.picture)
            )
