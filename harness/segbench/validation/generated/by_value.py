"""Plays the agenda on a unit that cannot go back, in the order of what it teaches a minute."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from segbench.spec.seat import Seat
from segbench.spec.spec import Spec
from segbench.spec.stimulus import Search
from segbench.validation.generated.agenda import Agenda, Item

SECONDS = 15 * 60  # of the unit's time, at depth 1
_FIRST_GUESS = 15.0  # seconds to reach a case and play it out
# Any item is worth 1, and more as the first of its disturbance, of that in its situation, or of its case.
_NEW_DISTURBANCE, _NEW_PAIR, _NEW_CASE = 1000, 4, 2
_MAX_CASES = 100  # of one sweep that are considered

Attempt = Callable[[str, Callable[[], None]], bool]


class ByValue:
    def __init__(self, agenda: Agenda, spec: Spec, seat: Seat) -> None:
        self._agenda, self._spec, self._seat = agenda, spec, seat
        self._left = [
            item
            for at in agenda.possible
            if not (isinstance(cases := agenda.stimulus[at], Search) or cases.needs)
            for number in seat.random.sample(range(cases.count), min(cases.count, _MAX_CASES))
            for item in agenda.items_of_case(at, number)
        ]
        seat.random.shuffle(self._left)  # so that equals are not always taken in one order
        self._seen: set[object] = set()
        self._trips, self._trip_seconds = Counter[int](), dict.fromkeys(agenda.possible, _FIRST_GUESS)
        self._at: tuple[int, int] | None = None  # the case that the unit is still in

    def play(self, seconds: float, attempt: Attempt) -> None:
        """Goes on past the time only for disturbances that have not been played at all."""
        end = self._seat.unit.time + seconds
        while self._left:
            item = max(self._left, key=self._worth)
            is_new = item.disturbance is not None and item.disturbance not in self._seen
            if self._seat.unit.time > end and not is_new:
                break
            self._left.remove(item)
            if attempt("generated play", partial(self._play, item)):
                self._agenda.done.add(item)
                self._seen |= {
                    item.disturbance,
                    (item.cases, item.disturbance),
                    (item.cases, "case", item.number),
                }
            else:  # it may never get there, so the rest of the situation is left too
                self._at, self._left = None, [each for each in self._left if each.cases != item.cases]
        attempt("generated play", self._leave)

    def _worth(self, item: Item) -> float:
        cases, number, place = item
        seen, gain, seconds = self._seen, 1 + _NEW_CASE * ((cases, "case", number) not in self._seen), 0.0
        if place is not None:
            disturbance = self._agenda.disturbances[place]
            is_new = place not in seen and (disturbance.in_every_case or disturbance.seconds < _FIRST_GUESS)
            gain += _NEW_DISTURBANCE * is_new + _NEW_PAIR * ((cases, place) not in seen)
            seconds = disturbance.seconds
        return gain / (seconds + (self._trip_seconds[cases] if self._at != (cases, number) else 0))

    def _play(self, item: Item) -> None:
        seat = self._seat
        if self._at != item[:2]:
            self._leave()
            began = seat.unit.time
            self._agenda.stimulus[item.cases].play(seat, item.number)
            seat.settle()
            self._trips[item.cases] += 1
            change = seat.unit.time - began + _FIRST_GUESS / 3 - self._trip_seconds[item.cases]
            self._trip_seconds[item.cases] += change / self._trips[item.cases]
            self._at = item[:2]
        if disturbance := self._agenda.disturbance(item):
            state = seat.state
            disturbance.run(seat)
            seat.settle()
            if disturbance.is_harmless or seat.state == state:
                return
        self._leave()

    def _leave(self) -> None:
        if self._at:
            self._at = None
            self._spec.finish(self._seat)
