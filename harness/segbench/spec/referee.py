"""Tries a round under every reading that is still open, and enters the best fit in the scoreboard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from segbench.spec.readings import Choices
from segbench.spec.record import Finding
from segbench.spec.scoreboard import Scoreboard
from segbench.spec.tally import Odds

Memory = TypeVar("Memory")


@dataclass
class Candidate(Generic[Memory]):
    """One way of explaining a round. None of it counts unless it turns out to be the best."""

    choices: Choices
    memory: Memory
    turns_begun: int = 0
    derailed: bool = False
    passed: list[str] = field(default_factory=list)
    departures: list[tuple[str, Finding]] = field(default_factory=list)
    failures: int = 0  # how many departures were from the manual itself
    samples: list[Sequence[str]] = field(default_factory=list)  # cards by which to test the shuffle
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


_Attempt = TypeVar("_Attempt", bound=Candidate[Any])


class Referee:
    """Judges a round under each open reading, and keeps the explanation that fits best."""

    def __init__(self, scoreboard: Scoreboard) -> None:
        self._scoreboard = scoreboard
        # For each other reading that the unit was taken to follow: what would otherwise have been a fault.
        self._excused: dict[str, list[tuple[str, Finding]]] = {}

    def judge(self, try_with: Callable[[Choices], _Attempt], *, may_learn: bool) -> _Attempt:
        attempts = self._scoreboard.readings.explore(try_with)
        best = min(attempts, key=lambda attempt: attempt.misfit)
        if may_learn:
            self._learn(attempts)
        self._enter(best)
        if best.failures:
            self._withdraw_excuses(try_with)
        return best

    def _enter(self, attempt: Candidate[Any]) -> None:
        scoreboard = self._scoreboard
        scoreboard.passed(*attempt.passed)
        for clause, finding in attempt.departures:
            scoreboard.violated(clause, self._with_readings(finding, attempt.choices))
        for odds, kind in attempt.hands:
            scoreboard.tally.count_hand(odds, kind)
        for game, staked, returned in attempt.money:
            scoreboard.tally.count_money(game, staked, returned)

    def _learn(self, attempts: Sequence[Candidate[Any]]) -> None:
        readings = self._scoreboard.readings
        readings.learn([attempt.choices for attempt in attempts if attempt.fits])
        for attempt in attempts:
            for name, other in attempt.choices.supposed.items():
                if not other and readings.settled.get(name):
                    self._excused.setdefault(name, attempt.departures)

    def _withdraw_excuses(self, try_with: Callable[[Choices], Candidate[Any]]) -> None:
        """One wrong rate can pass for another reading, until the unit follows the default elsewhere."""
        readings = self._scoreboard.readings
        for name, departures in self._excused.items():
            if departures and any(attempt.fits for attempt in readings.explore(try_with, reopened=name)):
                self._excused[name] = []
                for clause, finding in departures:
                    self._scoreboard.violated(clause, finding)

    def _with_readings(self, finding: Finding, choices: Choices) -> Finding:
        readings = self._scoreboard.readings
        held_to = [
            f"{readings.by_id[name].matter}: {readings.wording(name, other)}"
            for name, other in choices.supposed.items()
            if name in readings.settled
        ]
        if not held_to:
            return finding
        return replace(finding, expected=f"{finding.expected} (by the unit's reading. {'. '.join(held_to)})")
