"""The RC oscillator: how many clocks have passed at each moment."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from ht1130.board.config import Oscillator

SECOND = 1_000_000_000  # the board keeps time in whole nanoseconds, so that waits add up exactly


def random_from(*seed: object) -> Callable[[], float]:
    """A source of numbers from 0 to 1 that depend only on the arguments."""
    return Random(repr(seed)).random


def spread(*seed: object) -> float:
    """A number from -1 to 1 that depends only on the arguments."""
    return 2 * random_from(*seed)() - 1


@dataclass(frozen=True, slots=True)
class Rate:
    """A stretch of steady frequency. Fractions of a clock carry over from one stretch to the next."""

    hz: float
    since: int = 0
    clock_then: float = 0.0

    def exact_clock_at(self, time: int) -> float:
        return self.clock_then + (time - self.since) * self.hz / SECOND

    def clock_at(self, time: int) -> int:
        return math.ceil(self.exact_clock_at(time))

    def seconds_at(self, clock: float) -> float:
        return self.since / SECOND + (clock - self.clock_then) / self.hz

    def changed(self, time: int, hz: float) -> "Rate":
        return Rate(hz, time, self.exact_clock_at(time))


class RcOscillator:
    """Each unit has its own error within the tolerance, and wanders from second to second by the jitter."""

    def __init__(self, config: Oscillator, seed: int, error_percent: float | None) -> None:
        self._config, self._seed = config, seed
        self.error_percent = (
            config.tolerance_percent * spread(seed, "tolerance") if error_percent is None else error_percent
        )

    def hz(self, time: int, volts_over_nominal: float) -> float:
        config = self._config
        jitter = config.jitter_percent and config.jitter_percent * spread(self._seed, time // SECOND)
        # Compounded, so that no supply can make the frequency negative.
        supply = math.pow(1 + config.percent_per_volt / 100, volts_over_nominal)
        return config.hz * (1 + self.error_percent / 100) * (1 + jitter / 100) * supply

    def next_wander(self, time: int) -> int | None:
        return (time // SECOND + 1) * SECOND if self._config.jitter_percent else None
