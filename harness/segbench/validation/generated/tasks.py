"""The pieces of play that twins are given. Each follows from its seed alone, whichever worker has it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Literal

from segbench.spec.disturbances import disturb_now_and_then
from segbench.spec.stimulus import Search, Situation
from segbench.spec.switches import MuteKey
from segbench.validation.generated.agenda import Agenda, Item
from segbench.validation.generated.search import Searcher
from segbench.validation.generated.twin import Original, Outcome, Twin, TwinDone

_CASES_OF_A_SWEEP, _CASES_OF_A_SITUATION = 300, 8  # in one task
# At depth 1.
_SEARCHES, _TRIALS = 2, 200
_SPELLS_AT_RANDOM, _HANDS = 2, 400
_CASES_AGAIN = 10  # of each sweep: muted, and with a disturbance


class Task(ABC):
    @abstractmethod
    def play(self, twin: Twin) -> None: ...


@dataclass(frozen=True)
class _Crossing(Task):
    """Reaches each case of a situation once, and branches from there for each disturbance."""

    at: int
    numbers: range

    def play(self, twin: Twin) -> None:
        cases, start = twin.agenda.stimulus[self.at], twin.snapshot()
        for number in self.numbers:
            twin.restore(start)
            if not twin.attempt(cases.text(number), partial(self._reach, twin, number)):
                continue
            twin.drop_stacked()
            reached = twin.snapshot()
            for item in twin.agenda.items_of_case(self.at, number):
                twin.restore(reached)
                if twin.attempt(doing := twin.agenda.text(item), partial(self._disturb, twin, item)):
                    twin.conclude(doing)
                    twin.outcome.done.add(item)

    def _reach(self, twin: Twin, number: int) -> None:
        twin.agenda.stimulus[self.at].play(twin.seat, number)
        twin.seat.settle()

    def _disturb(self, twin: Twin, item: Item) -> None:
        """What a disturbance does to a value that is not on the glass shows only in the next hand."""
        disturbance = twin.agenda.disturbance(item)
        assert disturbance
        disturbance.run(twin.seat)
        twin.spec.finish(twin.seat)
        twin.spec.play(twin.seat, frozenset())


@dataclass(frozen=True)
class _Sweeping(Task):
    """Plays the cases one after another, since each is mostly set up by the one before."""

    at: int
    numbers: Sequence[int]
    mode: Literal["plain", "muted", "disturbed"] = "plain"

    def play(self, twin: Twin) -> None:
        start, doing = twin.snapshot(), f"the {self.mode} sweep of {twin.agenda.stimulus[self.at].name}"
        for number in self.numbers:
            if twin.attempt(doing, partial(self._play_case, twin, number)):
                twin.outcome.done.add(Item(self.at, number))
                twin.drop_stacked()
            else:
                twin.restore(start)
        twin.conclude(doing)

    def _play_case(self, twin: Twin, number: int) -> None:
        if self.mode == "disturbed":
            disturb_now_and_then(twin.seat, twin.agenda.disturbances, chance=1)
        elif self.mode == "muted" and (mute := twin.spec.declared_part(MuteKey)) and not twin.is_muted:
            twin.seat.tap(mute.key)
        twin.agenda.stimulus[self.at].play(twin.seat, number)
        twin.spec.finish(twin.seat)


@dataclass(frozen=True)
class _Searching(Task):
    trials: int

    def play(self, twin: Twin) -> None:
        Searcher(twin).search(self.trials)


@dataclass(frozen=True)
class _AtRandom(Task):
    """For the test of the shuffle, and for what takes a long run of hands to show."""

    hands: int

    def play(self, twin: Twin) -> None:
        for _ in range(self.hands):
            disturb_now_and_then(twin.seat, twin.agenda.disturbances)
            if not twin.attempt("random play", partial(twin.spec.play, twin.seat, frozenset())):
                break
        else:
            twin.conclude("random play")
        twin.outcome.tally = twin.scoreboard.tally


def tasks_of(agenda: Agenda, depth: int, random: Random) -> Iterator[Task]:
    """The longest come early, so that no core is left waiting for them."""
    yield from [_AtRandom(_HANDS)] * _SPELLS_AT_RANDOM * depth
    yield from [_Searching(_TRIALS * depth)] * _SEARCHES
    for at in agenda.possible:
        cases = agenda.stimulus[at]
        if isinstance(cases, Situation):
            yield from (_Crossing(at, each) for each in _pieces(cases.count, _CASES_OF_A_SITUATION))
        elif not isinstance(cases, Search):
            yield from (_Sweeping(at, each) for each in _pieces(cases.count, _CASES_OF_A_SWEEP))
            for mode in ("muted", "disturbed") if agenda.has_mute else ("disturbed",):
                some = random.sample(range(cases.count), min(cases.count, _CASES_AGAIN * depth))
                yield _Sweeping(at, sorted(some), mode)


def _pieces(count: int, size: int) -> Iterator[range]:
    return (range(count)[first : first + size] for first in range(0, count, size))


def run_task(original: Original, seeded: tuple[int, Task]) -> Outcome:
    seed, task = seeded
    twin = Twin(original, seed)
    with suppress(TwinDone):
        twin.seat.dither()
        if twin.attempt("starting", twin.seat.settle):
            task.play(twin)
    return twin.outcome
