"""Works out which reading of an unclear passage a unit follows, and then holds it to that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from segbench.spec.record import InferredReading
from segbench.support.errors import InputError, unknown
from segbench.target import Capability

Option = TypeVar("Option")
Result = TypeVar("Result")
Leeway = Literal["round", "turn"] | None  # for how long an alternative is taken at a time, if it may be

_MAX_PATHS = 2000  # with alternatives, which may be asked about in every turn


@dataclass(frozen=True)
class Reading:
    id: str
    matter: str
    default: str
    other: str
    needs: Capability | None = None  # without it, play is not steered towards this reading


class Choices:
    """One path through everything that a piece of play leaves open."""

    def __init__(self, settled: Mapping[str, bool | None], path: Sequence[int], leeway: Leeway) -> None:
        """`settled` has every reading, with None for those that are still open."""
        self._settled, self._path, self._leeway = settled, path, leeway
        self.alternatives: dict[tuple[str, str, int], bool] = {}  # those asked about: clause, name and turn
        self.taken: list[tuple[int, int]] = []  # at each fork: the branch, and how many there are
        self.supposed: dict[str, bool] = {}

    def one_of(self, options: Sequence[Option]) -> Option:
        if len(options) == 1:
            return options[0]
        branch = self._path[len(self.taken)] if len(self.taken) < len(self._path) else 0
        self.taken.append((branch, len(options)))
        return options[branch]

    def other_reading(self, reading: str) -> bool:
        """Ask only where the two readings differ, since each open question doubles the paths."""
        if reading not in self.supposed:
            if reading not in self._settled:
                raise ValueError(f"{reading} is not among the spec's READINGS")
            known = self._settled[reading]
            self.supposed[reading] = self.one_of((False, True)) if known is None else known
        return self.supposed[reading]

    def alternative(self, clause: str, name: str, turn: int) -> bool:
        key = clause, name, turn if self._leeway == "turn" else 0
        if key not in self.alternatives:
            self.alternatives[key] = bool(self._leeway) and self.one_of((False, True))
        return self.alternatives[key]


class Readings:
    """Which side of each unclear passage the unit has been seen to take."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        self.by_id = {reading.id: reading for reading in readings}
        self._all_open: dict[str, bool | None] = dict.fromkeys(self.by_id)
        self.settled: dict[str, bool] = {}  # True for the other reading

    def pin(self, reading: str, other: bool) -> None:
        if reading not in self.by_id:
            raise InputError(unknown("reading", reading, self.by_id))
        self.settled[reading] = other

    def explore(
        self, attempt: Callable[[Choices], Result], reopened: str | None = None, leeway: Leeway = None
    ) -> list[Result]:
        """Calls `attempt` once for each path, the one with every default first."""
        settled = self._all_open | self.settled | ({reopened: None} if reopened else {})
        results, path = [], list[int]()
        while True:
            choices = Choices(settled, path, leeway)
            results.append(attempt(choices))
            forks = choices.taken.copy()
            while forks and forks[-1][0] + 1 == forks[-1][1]:
                forks.pop()
            if not forks or (leeway and len(results) >= _MAX_PATHS):
                return results
            path = [branch for branch, _ in forks]
            path[-1] += 1

    def learn(self, fitting: Sequence[Choices]) -> None:
        """Settles each reading on which all the paths that fit the unit's behaviour agree."""
        for reading, other in fitting[0].supposed.items() if fitting else ():
            if all(choices.supposed.get(reading) == other for choices in fitting):
                self.settled[reading] = other

    def wording(self, reading: str, other: bool) -> str:
        return self.by_id[reading].other if other else self.by_id[reading].default

    def inferred(self) -> list[InferredReading]:
        return [
            InferredReading(
                name,
                reading.matter,
                self.wording(name, self.settled[name]) if name in self.settled else None,
                not self.settled.get(name, False),
            )
            for name, reading in self.by_id.items()
        ]
