"""Tries a round under every reading that is still open, and enters the best fit in the ledger."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from segbench.validation.ledger import Ledger
from segbench.validation.readings import Choices
from segbench.validation.record import Finding
from segbench.validation.tally import Odds

Memory = TypeVar("Memory")


@dataclass
class Attempt(Generic[Memory]):
    """One way of explaining a round. None of it counts unless it turns out to be the best."""

    choices: Choices
    memory: Memory
    turns_begun: int = 0
    derailed: bool = False
    passed: list[str] = field(default_factory=list)
    departures: list[tuple[str, Finding]] = field(default_factory=list)
    failures: int = 0  # how many departures were from the manual itself
    samples: list[Sequence[str]] = field(default_factory=list)  # for the test of fairness
    hands: list[tuple[Odds, str]] = field(default_factory=list)
    money: list[tuple[str, int, int]] = field(default_factory=list)

    @property
    def fits(self) -> bool:
        return not self.derailed and not self.failures

    @property
    def misfit(self) -> tuple[int, ...]:
        """Least for those that follow the round furthest with least fault."""
        if self.derailed:
            return 1, -self.turns_begun, -len(self.passed), self.failures
        return 0, self.failures, len(self.departures)


_Attempt = TypeVar("_Attempt", bound=Attempt[Any])


class Referee:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        # For each other reading that the unit was taken to follow: what would otherwise have been a fault.
        self._excused: dict[str, list[tuple[str, Finding]]] = {}

    def judge(self, try_with: Callable[[Choices], _Attempt], *, may_learn: bool) -> _Attempt:
        attempts = self._ledger.readings.explore(try_with)
        best = min(attempts, key=lambda attempt: attempt.misfit)
        if may_learn:
            self._learn(attempts)
        self._enter(best)
        if best.failures:
            self._withdraw_excuses(try_with)
        return best

    def _enter(self, attempt: Attempt[Any]) -> None:
        ledger = self._ledger
        ledger.passed(*attempt.passed)
        for clause, finding in attempt.departures:
            ledger.violated(clause, self._with_readings(finding, attempt.choices))
        for odds, kind in attempt.hands:
            ledger.tally.count_hand(odds, kind)
        for game, staked, returned in attempt.money:
            ledger.tally.count_money(game, staked, returned)

    def _learn(self, attempts: Sequence[Attempt[Any]]) -> None:
        readings = self._ledger.readings
        readings.learn([attempt.choices for attempt in attempts if attempt.fits])
        for attempt in attempts:
            for name, other in attempt.choices.supposed.items():
                if not other and readings.settled.get(name):
                    self._excused.setdefault(name, attempt.departures)

    def _withdraw_excuses(self, try_with: Callable[[Choices], Attempt[Any]]) -> None:
        """One wrong rate can pass for another reading, until the unit follows the default elsewhere."""
        readings = self._ledger.readings
        for name, departures in self._excused.items():
            if departures and any(attempt.fits for attempt in readings.explore(try_with, reopened=name)):
                self._excused[name] = []
                for clause, finding in departures:
                    self._ledger.violated(clause, finding)

    def _with_readings(self, finding: Finding, choices: Choices) -> Finding:
        readings = self._ledger.readings
        held_to = [
            f"{readings.by_id[name].matter}: {readings.wording(name, other)}"
            for name, other in choices.supposed.items()
            if name in readings.settled
        ]
        if not held_to:
            return finding
        return replace(finding, expected=f"{finding.expected} (by the unit's reading. {'. '.join(held_to)})")
