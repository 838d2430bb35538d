"""All the play that a spec's STIMULUS comes to, and how much of it has been done."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from segbench.spec.disturbances import Disturbance, disturbances_of
from segbench.spec.record import Covered
from segbench.spec.seat import Seat
from segbench.spec.spec import Spec
from segbench.spec.stimulus import Cases, Search, Situation
from segbench.spec.switches import MuteKey

_LEFT_NAMED = 3


class Item(NamedTuple):
    """By its places in the spec's lists, so that it means the same in another process."""

    cases: int
    number: int
    disturbance: int | None = None  # for a situation


class Agenda:
    def __init__(self, spec: Spec, seat: Seat, keys: Collection[str], capabilities: Collection[str]) -> None:
        self.stimulus = spec.STIMULUS
        self.disturbances = disturbances_of(spec, keys, seat.game_keys)
        self.possible = [at for at, each in enumerate(self.stimulus) if each.needs in (None, *capabilities)]
        self.has_mute = spec.declared_part(MuteKey) is not None
        self.done: set[Item] = set()

    def items_of_case(self, at: int, number: int) -> list[Item]:
        if not isinstance(self.stimulus[at], Situation):
            return [Item(at, number)]
        places = enumerate(self.disturbances)
        return [Item(at, number, place) for place, each in places if each.in_every_case or not number]

    def items(self, at: int) -> Iterator[Item]:
        return (item for number in range(self.stimulus[at].count) for item in self.items_of_case(at, number))

    def disturbance(self, item: Item) -> Disturbance | None:
        return None if item.disturbance is None else self.disturbances[item.disturbance]

    def text(self, item: Item) -> str:
        case, disturbance = self.stimulus[item.cases].text(item.number), self.disturbance(item)
        return f"{case}: {disturbance.name}" if disturbance else case

    def coverage(self) -> list[Covered]:
        return [self._covered(at, cases) for at, cases in enumerate(self.stimulus)]

    def _covered(self, at: int, cases: Cases) -> Covered:
        played = sum(item.cases == at for item in self.done)
        needs = None if at in self.possible else cases.needs
        if isinstance(cases, Search):
            return Covered(cases.name, "search", cases.count, played, (), needs)
        total = len(self.items_of_case(at, 0)) + (cases.count - 1) * len(self.items_of_case(at, 1))
        left = islice((item for item in self.items(at) if item not in self.done), _LEFT_NAMED)
        kind = "situation" if isinstance(cases, Situation) else "sweep"
        return Covered(cases.name, kind, total, played, tuple(map(self.text, left)), needs)
