"""Steers play by the ROM's own branches and compared values, keeping each input that reaches a new one.

That only chooses what to play. The monitor still sees nothing but keys, glass and sound.
"""

from functools import partial
from typing import NamedTuple

from segbench.spec.stimulus import Search
from segbench.validation.generated.agenda import Item
from segbench.validation.generated.twin import Snapshot, Twin

_MAX_STEPS = 6
_MAX_REPEATS = 20
_MAX_SECONDS = 30  # of a disturbance; the long ones are for the situations


class _KeptCase(NamedTuple):
    at: int
    places: list[int]
    end: Snapshot


class Searcher:
    def __init__(self, twin: Twin) -> None:
        self._twin, self._random, self._emulator = twin, twin.random, twin.session.emulator
        agenda = twin.agenda
        self._searches = [at for at in agenda.possible if isinstance(agenda.stimulus[at], Search)]
        self._disturbances = [each for each in agenda.disturbances if each.seconds < _MAX_SECONDS]
        self._emulator.start_coverage()
        self._start = twin.snapshot()
        self._states = [self._start]  # in which the unit waits, just after something new
        self._cases: list[_KeptCase] = []
        self._discoveries = 0

    def search(self, trials: int) -> None:
        twin, random = self._twin, self._random
        for _ in range(trials):
            before, draw = self._emulator.discoveries, random.random()
            if draw < 0.4 and self._cases:
                kept = self._recent(self._cases)
                trial = partial(self._play_case, kept.at, self._changed(kept), kept.end)
            elif draw < 0.65 and twin.agenda.possible:
                at = random.choice(self._searches if self._searches and draw < 0.58 else twin.agenda.possible)
                places = [random.randrange(len(each)) for each in twin.agenda.stimulus[at].ranges.values()]
                trial = partial(self._play_case, at, places, self._start)
            else:
                trial = partial(self._wander, self._states[-self._how_far_back(len(self._states))])
            if twin.attempt("the search", trial):
                twin.conclude("the search")
            twin.outcome.trials += 1
            twin.outcome.finds += self._emulator.discoveries > before

    def _recent(self, kept: list[_KeptCase]) -> _KeptCase:
        return kept[-self._how_far_back(len(kept))]

    def _how_far_back(self, count: int) -> int:
        """The later finds are the rarer ones."""
        return 1 + int(count * self._random.random() ** 2)

    def _changed(self, kept: _KeptCase) -> list[int]:
        random, places = self._random, kept.places.copy()
        sizes = [len(values) for values in self._twin.agenda.stimulus[kept.at].ranges.values()]
        for which in random.choices(range(len(sizes)), k=random.choice((1, 1, 2))):
            nearby = (places[which] + random.choice((-1, 1))) % sizes[which]
            places[which] = nearby if random.random() < 0.3 else random.randrange(sizes[which])
        return places

    def _is_new(self) -> bool:
        before, self._discoveries = self._discoveries, self._emulator.discoveries
        return self._discoveries > before

    def _play_case(self, at: int, places: list[int], start: Snapshot) -> None:
        twin, cases = self._twin, self._twin.agenda.stimulus[at]
        twin.restore(start)
        self._is_new()
        cases.play(twin.seat, number := cases.number(places))
        twin.seat.settle()
        twin.drop_stacked()
        if is_new := self._is_new():
            self._states.append(twin.snapshot())
        twin.spec.finish(twin.seat)
        if (self._is_new() or is_new) and places:
            self._cases.append(_KeptCase(at, places, twin.snapshot()))
        if at in self._searches:
            twin.outcome.done.add(Item(at, number))

    def _wander(self, start: Snapshot) -> None:
        twin, random = self._twin, self._random
        twin.restore(start)
        self._is_new()
        for _ in range(random.randint(1, _MAX_STEPS)):
            seat, draw = twin.seat, random.random()
            if draw < 0.2 or not seat.game_keys:
                random.choice(self._disturbances).run(seat)
            else:
                seat.press(*[seat.any_key()] * (random.randint(2, _MAX_REPEATS) if draw < 0.25 else 1))
            seat.settle()
            if self._is_new():
                self._states.append(twin.snapshot())
        twin.spec.finish(twin.seat)
