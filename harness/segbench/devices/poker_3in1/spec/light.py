"""Judges the backlight against its slide switch."""

import math

from segbench import Watch, pace
from segbench.devices.poker_3in1.spec.terms import LIGHT

LINE = "light"
_LEAD_ON_THE_GLASS = 0.2  # a unit going to sleep may put out its light first


class LightWatch(Watch):
    due = math.inf
    _switch: bool | None = None  # unknown until it is moved
    _lit = False
    _changed_at = -math.inf  # the switch or the power

    def key(self, t: float, name: str, down: bool) -> None:
        if name == LIGHT:
            self._switch = down
            self.switched(t)

    def switched(self, t: float) -> None:
        self._changed_at, self.due = t, t + pace.SLOWEST_RESPONSE

    def line(self, t: float, name: str, on: bool) -> None:
        if name == LINE:
            self._lit, self.due = on, max(self._changed_at + pace.SLOWEST_RESPONSE, t + _LEAD_ON_THE_GLASS)

    def pass_time(self, t: float) -> None:
        self.due = math.inf
        if self._switch is None or self.is_on is None:
            return
        expected = self._switch and self.is_on
        clause = "light.off" if not self._switch else "light.on" if self.is_on else "light.dark"
        wanted, seen = ("lit", "out") if expected else ("out", "lit")
        self.check(clause, self._lit == expected, f"the backlight {wanted}", f"it {seen}")
