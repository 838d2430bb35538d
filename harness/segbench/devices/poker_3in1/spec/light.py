"""Judges the backlight against its slide switch."""

import math

from segbench import Watch, pace

from .terms import LIGHT

LINE = "light"
_LEAD_ON_THE_GLASS = 0.2  # a unit going to sleep may put out its light first


class LightWatch(Watch):
    """A light that is slow to follow is noted. One that never does, or strays and comes back, fails."""

    due = math.inf
    _switch: bool | None = None  # unknown until it is moved
    _lit = False
    _since = -math.inf  # when the switch or the power changed, or the light strayed
    _has_followed = _is_wrong = False

    def key(self, t: float, name: str, down: bool) -> None:
        if name == LIGHT:
            self._switch = down
            self.switched(t)

    def switched(self, t: float) -> None:
        self._since, self.due = t, t + pace.SLOWEST_RESPONSE
        self._has_followed = self._is_wrong = False

    def line(self, t: float, name: str, on: bool) -> None:
        if name != LINE or on == self._lit:
            return
        if self._has_followed and self._is_wrong:
            self.violated(*self._departure(" all the while"))
        self._lit, self._is_wrong = on, False
        if self._has_followed:
            self._since, self.due = t, t + _LEAD_ON_THE_GLASS
        else:
            self.due = max(self._since + pace.SLOWEST_RESPONSE, t + _LEAD_ON_THE_GLASS)

    def pass_time(self, t: float) -> None:
        self.due = math.inf
        if self._switch is None or self.is_on is None:
            return
        if self._lit == (self._switch and self.is_on):
            self._has_followed = True
            self.passed(self._clause)
        elif t > self._since + pace.LATEST_RESPONSE:
            self.violated(*self._departure())
        else:
            self._is_wrong, self.due = True, self._since + pace.LATEST_RESPONSE
            self.noted(*self._departure("" if self._has_followed else f" within {pace.SLOWEST_RESPONSE:g} s"))

    @property
    def _clause(self) -> str:
        return "light.off" if not self._switch else "light.on" if self.is_on else "light.dark"

    def _departure(self, when: str = "") -> tuple[str, str, str]:
        wanted, seen = ("out", "lit") if self._lit else ("lit", "out")
        return self._clause, f"the backlight {wanted}{when}", f"it {seen}"
