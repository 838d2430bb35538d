"""Works out which reading of an unclear passage a unit follows, and then holds it to that."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from segbench.spec.record import InferredReading
from segbench.support.errors import InputError, unknown
from segbench.target import Capability

Option = TypeVar("Option")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Reading:
    id: str
    matter: str
    default: str
    other: str
    needs: Capability | None = None  # without it, play is not steered towards this reading


class Choices:
    """One path through everything that a piece of play leaves open."""

    def __init__(self, settled: Mapping[str, bool | None], path: Sequence[int], lenient: bool) -> None:
        """`settled` has every reading, with None if it is still open. With `lenient`, so are assumptions."""
        self._settled, self._path, self._lenient = settled, path, lenient
        self.alternatives: dict[tuple[str, str], bool] = {}  # that were asked about, by clause and name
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

    def alternative(self, clause: str, name: str) -> bool:
        if (clause, name) not in self.alternatives:
            self.alternatives[clause, name] = self._lenient and self.one_of((False, True))
        return self.alternatives[clause, name]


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
        self, attempt: Callable[[Choices], Result], reopened: str | None = None, lenient: bool = False
    ) -> list[Result]:
        """Calls `attempt` once for each path, the one with every default first."""
        settled = self._all_open | self.settled | ({reopened: None} if reopened else {})
        results, path = [], list[int]()
        while True:
            choices = Choices(settled, path, lenient)
            results.append(attempt(choices))
            forks = choices.taken.copy()
            while forks and forks[-1][0] + 1 == forks[-1][1]:
                forks.pop()
            if not forks:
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
