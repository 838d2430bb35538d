"""Times the auto-off, allowing for keys that may or may not have restarted the unit's count."""

from segbench.spec.event_assembler import Setup
from segbench.spec.record import Finding, Measurement
from segbench.spec.scoreboard import Scoreboard

# Two minutes less 20%; and two minutes on a clock that is 20% slow, with 2% for its drift.
EARLIEST_AUTO_OFF, LATEST_AUTO_OFF = 96.0, 153.0
_CLAUSE = "power.auto-off"


class IdleWatch:
    def __init__(self, setup: Setup, scoreboard: Scoreboard) -> None:
        self._scoreboard, self._response = scoreboard, setup.response_seconds
        self._surely_active: float | None = None  # the last key that must have restarted the idle time
        self._active_before: float | None = None
        self._maybe_active: float | None = None

    def woke(self, t: float) -> None:
        self._surely_active = self._active_before = t

    def may_have_counted(self, t: float) -> None:
        self._maybe_active = t

    def surely_counted(self, t: float) -> None:
        self._active_before, self._surely_active = self._surely_active, t

    def lose_track(self) -> None:
        self._surely_active = None

    def may_be_turning_off(self, t: float) -> bool:
        long_idle = self._surely_active is None or t - self._surely_active > EARLIEST_AUTO_OFF
        return long_idle and self._maybe_active is not None

    def judge_still_on(self, t: float, picture: str) -> None:
        """It fails only once for each idle spell."""
        if self._maybe_active is not None and t - self._maybe_active > LATEST_AUTO_OFF:
            seen, self._maybe_active = f"on at {t - self._maybe_active:.0f} s", None
            self._scoreboard.violated(_CLAUSE, Finding(t, f"off within {LATEST_AUTO_OFF:g} s", seen, picture))

    def judge_turning_off(self, t: float, picture: str) -> None:
        active = self._surely_active
        if active is not None and t - active < self._response:  # that key came too late
            active = self._active_before
        if active is None or self._maybe_active is None:
            return
        longest, shortest = t - active, t - self._maybe_active
        idle = longest if longest <= LATEST_AUTO_OFF else shortest
        if longest >= EARLIEST_AUTO_OFF > idle:  # it depends on which keys counted
            return
        limits = EARLIEST_AUTO_OFF, LATEST_AUTO_OFF
        self._scoreboard.measured(Measurement("auto-off", round(idle, 2), "s", *limits, _CLAUSE))
        if idle < EARLIEST_AUTO_OFF:
            expected = f"on for {EARLIEST_AUTO_OFF:g} s at least"
            self._scoreboard.violated(_CLAUSE, Finding(t, expected, f"off at {idle:.1f} s", picture))
        elif idle <= LATEST_AUTO_OFF:
            self._scoreboard.passed(_CLAUSE)
