"""What judges a mutant: the spec, or scenarios. `suite.py` has pytest.

A judge opens units with the good firmware, and `Substitution` gives them the mutant's ROM.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from segbench.device.device import Device
from segbench.dut.session import Session
from segbench.emulation.firmware import Firmware
from segbench.emulation.taps import Tap
from segbench.emulation.target import EmulatorOptions, EmulatorTarget
from segbench.spec.record import Outcome, given
from segbench.spec.scoreboard import ANY_FAILURE
from segbench.support.errors import InputError, NoVerdict, UnitFailure
from segbench.validation.limits import Limits
from segbench.validation.runner import validate_unit

_LEAST_WAIT = 0.001  # that any wait counts for, so that a loop of empty ones ends too


class Verdict(NamedTuple):
    outcome: Outcome
    failed: tuple[str, ...] = ()  # clauses, scenarios or tests
    noted: tuple[str, ...] = ()
    reason: str | None = None


class Hung(BaseException):
    """Not an `Exception`, which the loop that hangs might catch."""


class Watchdog(Tap):
    """Ends a test that has waited for too much of the unit's time. It hands each unit on to another tap."""

    def __init__(self, tap: Tap, limit: float = math.inf) -> None:
        self._tap, self._limit = tap, limit
        self._waited = self.longest = 0.0

    def opened(self, target: EmulatorTarget, is_twin: bool) -> None:
        target.on_wait = self._note_wait
        self._tap.opened(target, is_twin)

    def next_test(self) -> None:
        self._waited = 0.0

    def _note_wait(self, seconds: float) -> None:
        self._waited += max(seconds, _LEAST_WAIT)
        self.longest = max(self.longest, self._waited)
        if self._waited > self._limit:
            raise Hung(f"it hung, and was stopped after {self._limit:,.0f} s of the unit's time")


Judge = Callable[[Device, Watchdog], Verdict]


def validated(session: Session, limits: Limits) -> Verdict:
    try:
        record = validate_unit(session, limits)
    except (InputError, NoVerdict, Hung) as error:  # such as a Reader that trips over a garbled glass
        return Verdict("inconclusive", reason=str(error))
    failed, noted = tuple(given("fail", record)), tuple(given("noted", record))
    reason = record.inconclusive or record.stopped or "a required clause was not exercised"
    return Verdict(record.outcome, failed, noted, reason if record.outcome == "inconclusive" else None)


@dataclass(frozen=True)
class SpecJudge:
    firmware: Firmware
    seed: int
    depth: int

    def __call__(self, device: Device, watchdog: Watchdog) -> Verdict:
        session = Session.emulated(device, EmulatorOptions(seed=self.seed), self.firmware)
        return validated(session, Limits(seed=self.seed, depth=self.depth, stop_at=ANY_FAILURE))


@dataclass(frozen=True)
class ScenarioJudge:
    firmware: Firmware
    seed: int
    scenarios: Sequence[Path]

    def __call__(self, device: Device, watchdog: Watchdog) -> Verdict:
        verdict = Verdict("pass")
        for scenario in self.scenarios:
            watchdog.next_test()
            try:
                with Session.emulated(device, EmulatorOptions(seed=self.seed), self.firmware) as session:
                    session.play(scenario)
            except UnitFailure as error:
                return Verdict("fail", (str(scenario),), reason=str(error))
            except (InputError, NoVerdict, Hung) as error:
                verdict = Verdict("inconclusive", reason=f"{scenario}: {error}")
        return verdict
