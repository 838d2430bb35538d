"""Tries a round under every reading that is still open, and enters the best fit in the ledger."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol, TypeVar

from segbench.validation.ledger import Ledger
from segbench.validation.readings import Choices
from segbench.validation.record import Finding


class Tried(Protocol):
    """One way of explaining a round."""

    choices: Choices
    passed: list[str]
    departures: list[tuple[str, Finding]]
    derailed: bool

    @property
    def failures(self) -> int:
        """The departures from the manual itself."""

    @property
    def turns_followed(self) -> int: ...


Attempt = TypeVar("Attempt", bound=Tried)


class Referee:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        # For each other reading that the unit was taken to follow: what would otherwise have been a fault.
        self._excused: dict[str, list[tuple[str, Finding]]] = {}

    def judge(self, attempt: Callable[[Choices], Attempt], *, may_learn: bool) -> Attempt:
        ledger = self._ledger
        scripts = ledger.readings.explore(attempt)
        best = min(scripts, key=_misfit)
        if may_learn:
            self._learn(scripts)
        ledger.passed(*best.passed)
        for clause, finding in best.departures:
            ledger.violated(clause, self._with_readings(finding, best))
        if best.failures:
            self._withdraw_excuses(attempt)
        return best

    def _learn(self, scripts: Sequence[Tried]) -> None:
        readings = self._ledger.readings
        readings.learn([each.choices for each in scripts if _fits(each)])
        for script in scripts:
            for name, other in script.choices.supposed.items():
                if not other and readings.settled.get(name):
                    self._excused.setdefault(name, script.departures)

    def _withdraw_excuses(self, attempt: Callable[[Choices], Tried]) -> None:
        """One wrong rate can pass for another reading, until the unit follows the default elsewhere."""
        for name, departures in self._excused.items():
            if departures and any(map(_fits, self._ledger.readings.explore(attempt, reopened=name))):
                self._excused[name] = []
                for clause, finding in departures:
                    self._ledger.violated(clause, finding)

    def _with_readings(self, finding: Finding, script: Tried) -> Finding:
        readings = self._ledger.readings
        held_to = [
            f"{readings.by_id[name].matter}: {readings.wording(name, other)}"
            for name, other in script.choices.supposed.items()
            if name in readings.settled
        ]
        if not held_to:
            return finding
        return replace(finding, expected=f"{finding.expected} (by the unit's reading. {'. '.join(held_to)})")


def _misfit(script: Tried) -> tuple[int, ...]:
    """Orders the ways of explaining a round: those that follow it furthest with least fault come first."""
    if script.derailed:
        return 1, -script.turns_followed, -len(script.passed), script.failures
    return 0, script.failures, len(script.departures)


def _fits(script: Tried) -> bool:
    return not script.derailed and not script.failures
