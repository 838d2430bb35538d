"""The play that a spec asks for: set procedures, and the ranges from which more is generated."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, get_args

from segbench.observe.fields import shown
from segbench.support.errors import InputError, unknown
from segbench.target import Capability

MAX_VALUES = 1_000_000  # of one range


def check_needs(whose: str, needs: str | None) -> None:
    """Or else no target would have it, and the play or the clause would be left out unseen."""
    if needs not in (None, *get_args(Capability)):
        raise InputError(f"in what {whose} needs: {unknown('capability', str(needs), get_args(Capability))}")


@dataclass(frozen=True)
class Procedure:
    """A piece of directed play that brings some clauses into use."""

    name: str
    aims: Sequence[str]  # the clauses that it is for, as ids or prefixes
    run: Callable[[], None]
    needs: Capability | None = None

    def __post_init__(self) -> None:
        if isinstance(self.aims, str):
            raise TypeError(f"the aims of a Procedure must be a list, such as [{self.aims!r}]")
        check_needs(repr(self.name), self.needs)


class Cases:
    """Every combination of some values, numbered so that the last range changes fastest."""

    MAX_CASES: float = 100_000

    def __init__(
        self,
        name: str,
        play: Callable[..., object],
        /,
        needs: Capability | None = None,
        **ranges: Iterable[Any],
    ) -> None:
        check_needs(repr(name), needs)
        try:
            inspect.signature(play).bind("seat", **ranges)
        except TypeError as error:
            raise TypeError(f"the function of {name!r} must take the seat and each range: {error}") from None
        self.name, self.needs, self._play = name, needs, play
        self.ranges: Mapping[str, Sequence[Any]] = {
            key: _listed(f"{key} of {name!r}", values) for key, values in ranges.items()
        }
        self.count = math.prod(map(len, self.ranges.values()))
        if self.count > self.MAX_CASES:
            kind = type(self).__name__
            raise InputError(
                f"{name!r} has {self.count:,} cases, and a {kind} may have {self.MAX_CASES:,}; try a Search"
            )

    def places(self, number: int) -> list[int]:
        """Of that case's value in each range."""
        places = []
        for values in reversed(list(self.ranges.values())):
            number, place = divmod(number, len(values))
            places.append(place)
        return places[::-1]

    def number(self, places: Sequence[int]) -> int:
        number = 0
        for values, place in zip(self.ranges.values(), places, strict=True):
            number = number * len(values) + place
        return number

    def case(self, number: int) -> dict[str, Any]:
        return {key: self.ranges[key][at] for key, at in zip(self.ranges, self.places(number), strict=True)}

    def text(self, number: int) -> str:
        return ", ".join([self.name, *(f"{key} {shown(value)}" for key, value in self.case(number).items())])

    def play(self, seat: object, number: int) -> None:
        self._play(seat, **self.case(number))


class Situation(Cases):
    """A state in which the unit waits. `play(seat, **case)` leads there, to meet each disturbance."""

    MAX_CASES = 10_000


class Sweep(Cases):
    """`play(seat, **case)` plays one case. On the emulator, every case is played."""


class Search(Cases):
    """A sweep too large to play whole, in which the emulator looks for cases that the ROM treats anew."""

    MAX_CASES = math.inf


def _listed(what: str, values: Iterable[Any]) -> Sequence[Any]:
    if isinstance(values, str | set | frozenset) or not isinstance(values, Iterable):
        raise InputError(f"the values for {what} must be a list or a range, so that they have an order")
    listed = values if isinstance(values, range) else list(islice(values, MAX_VALUES + 1))
    if not 1 <= len(listed) <= MAX_VALUES:
        raise InputError(f"there must be from 1 to {MAX_VALUES:,} values for {what}")
    return listed
