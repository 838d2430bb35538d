"""Tries a round under every reading that is still open, and enters the best fit in the scoreboard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

from segbench.spec.readings import Choices, Leeway
from segbench.spec.record import Finding
from segbench.spec.scoreboard import Missed, Scoreboard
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
    # The places of those that a picture which a camera missed could explain, and what it surely missed.
    unsure: dict[int, Missed] = field(default_factory=dict)
    too_brief: list[str] = field(default_factory=list)  # clauses whose evidence a camera could not follow
    notes: list[tuple[str, Finding]] = field(default_factory=list)  # of limits that are ours
    doubt: str | None = None  # why a departure can be neither failed nor excused
    wants_longer_looks: bool = False
    news: list[object] = field(default_factory=list)  # for the watches
    failures: int = 0  # how many departures were from the manual itself
    samples: list[Sequence[str]] = field(default_factory=list)  # cards by which to test the shuffle
    hands: list[tuple[Odds, str]] = field(default_factory=list)
    money: list[tuple[str, int, int]] = field(default_factory=list)

    @property
    def fits(self) -> bool:
        return not self.derailed and not self.failures

    @property
    def sure_departures(self) -> list[tuple[str, Finding]]:
        return [each for place, each in enumerate(self.departures) if place not in self.unsure]

    @property
    def misfit(self) -> tuple[int, ...]:
        """Least for those that follow the round furthest with least fault."""
        if self.derailed:
            return 1, -self.turns_begun, -len(self.passed), self.failures
        return 0, self.failures, len(self.departures) + len(self.notes)


_Attempt = TypeVar("_Attempt", bound=Candidate[Any])


def _misfit(attempt: Candidate[Any]) -> tuple[int, ...]:
    return attempt.misfit


class Referee:
    """Judges a round under each open reading, and keeps the explanation that fits best."""

    def __init__(self, scoreboard: Scoreboard) -> None:
        self._scoreboard = scoreboard
        # For each other reading that the unit was taken to follow: what would otherwise have been a fault.
        self._excused: dict[str, list[tuple[str, Finding]]] = {}

    def judge(self, try_with: Callable[[Choices], _Attempt], *, may_learn: bool) -> _Attempt:
        attempts = self._scoreboard.readings.explore(try_with)
        best = attempts[0] if len(attempts) == 1 else min(attempts, key=_misfit)
        if best.departures and any(attempt.choices.alternatives for attempt in attempts):
            by_our_assumptions = best
            for leeway in ("round", "turn"):  # a unit may take an alternative in only some of its cases
                attempts += self._with_alternatives(try_with, by_our_assumptions, leeway)
                if (best := min(attempts, key=_misfit)).fits:
                    break
        if may_learn:
            self._learn(attempts)
        self._enter(best)
        if best.failures and not best.unsure:
            self._withdraw_excuses(try_with)
        return best

    def _with_alternatives(
        self, try_with: Callable[[Choices], _Attempt], best: _Attempt, leeway: Leeway
    ) -> list[_Attempt]:
        """One that loses the thread no later than our assumptions do has explained nothing."""
        return [
            attempt
            for attempt in self._scoreboard.readings.explore(try_with, leeway=leeway)
            if any(attempt.choices.alternatives.values())
            if not attempt.derailed or attempt.turns_begun > best.turns_begun
        ]

    def _enter(self, attempt: Candidate[Any]) -> None:
        scoreboard = self._scoreboard
        scoreboard.passes.update(attempt.passed)
        if attempt.too_brief:
            scoreboard.lost_in_gaps.update(attempt.too_brief)
        for place, (clause, finding) in enumerate(attempt.departures):
            if place in attempt.unsure:
                scoreboard.unsure(clause, finding, attempt.unsure[place])
            else:
                scoreboard.violated(clause, self._with_readings(finding, attempt.choices))
        for clause, finding in attempt.notes:
            scoreboard.noted(clause, finding)
        if attempt.doubt:
            scoreboard.cannot_tell(attempt.doubt)
        scoreboard.wants_longer_looks |= attempt.wants_longer_looks
        for odds, kind in attempt.hands:
            scoreboard.tally.count_hand(odds, kind)
        for game, staked, returned in attempt.money:
            scoreboard.tally.count_money(game, staked, returned)

    def _learn(self, attempts: Sequence[Candidate[Any]]) -> None:
        readings = self._scoreboard.readings
        if len(attempts) == 1:  # nothing was open
            return
        fitting = [attempt for attempt in attempts if attempt.fits]
        fewest_notes = min((len(attempt.notes) for attempt in fitting), default=0)
        readings.learn([attempt.choices for attempt in fitting if len(attempt.notes) == fewest_notes])
        for attempt in attempts:
            for name, other in attempt.choices.supposed.items():
                if not other and readings.settled.get(name):
                    self._excused.setdefault(name, attempt.sure_departures)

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
