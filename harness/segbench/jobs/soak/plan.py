"""Shares a soak's hands among units. Each unit follows from the seed and its own number alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, cycle, islice, product

from segbench.emulation.target import check_clock_error
from segbench.emulation.unit import EmulatedUnit
from segbench.support.errors import InputError
from segbench.support.quantities import MAX_VOLTS

MAX_HANDS = 1_000_000_000
MAX_CORNERS = 100
# The hands of a unit in each round of the corners, and from then on the last. Short lives come first,
# so that a short soak still visits every corner, and a common fault is found in few steps.
LIVES = (20, 100, 400, 1000)
_FRESH_CELLS = 1.1  # times the nominal voltage
_SEEDS_APART = 10_000_000  # more than any soak has units


@dataclass(frozen=True)
class Corner:
    clock_error: float  # in percent, at the nominal supply
    volts: float


@dataclass(frozen=True)
class PlannedUnit:
    number: int
    seed: int
    corner: Corner
    hands_before: int  # those of all the units before it
    hands: int
    cut_short: bool  # the last, if a longer soak would play it further


@dataclass(frozen=True)
class Plan:
    seed: int
    hands: int
    corners: Sequence[Corner]

    def __post_init__(self) -> None:
        if not 1 <= self.hands <= MAX_HANDS:
            raise InputError(f"a soak plays from 1 to {MAX_HANDS:,} hands, not {self.hands:,}")

    def units(self) -> Iterator[PlannedUnit]:
        left = self.hands
        for number, corner in zip(count(), cycle(self.corners)):
            life = LIVES[min(number // len(self.corners), len(LIVES) - 1)]
            seed = self.seed * _SEEDS_APART + number
            yield PlannedUnit(number, seed, corner, self.hands - left, min(life, left), left < life)
            if (left := left - life) <= 0:
                return

    def unit(self, number: int) -> PlannedUnit | None:
        return next(islice(self.units(), number, None), None)


def corners_of(unit: EmulatedUnit, clock_errors: Sequence[float], supplies: Sequence[float]) -> list[Corner]:
    """Each clock at each supply. Where none is given, the board's nominal one and its two extremes."""
    tolerance, supply = unit.board.clock.tolerance_percent, unit.board.supply
    fresh = min(round(supply.volts * _FRESH_CELLS, 3), MAX_VOLTS)
    for clock_error in clock_errors:
        check_clock_error(clock_error)
    for volts in supplies:
        if volts < supply.minimum_volts:
            raise InputError(f"the unit does not run on {volts:g} V; it needs {supply.minimum_volts:g} V")
    clocks = sorted({percent + 0.0 for percent in clock_errors or (0, -tolerance, tolerance)})  # never -0.0
    voltages = sorted(set(supplies or (supply.minimum_volts, supply.volts, fresh)))
    if len(clocks) * len(voltages) > MAX_CORNERS:
        raise InputError(f"these clocks and supplies make over {MAX_CORNERS} corners; give fewer")
    return [Corner(*pair) for pair in product(clocks, voltages)]
