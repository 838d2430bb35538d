"""Emulated units that differ as good real ones do, to learn what a ROM is sure to do and what is chance."""

from collections.abc import Iterable, Iterator
from itertools import count
from random import Random
from typing import NamedTuple

from segbench.emulation.firmware import load_firmware
from segbench.emulation.target import MAX_CLOCK_ERROR, EmulatorOptions, EmulatorTarget
from segbench.emulation.unit import EmulatedUnit
from segbench.target import Target
from segbench.trace.events import End, Event, Key, Power

_CLOCK_SPREAD = 0.005
_KEY_SPREAD_SECONDS = 0.008
# Real RAM need not come up evenly random, so nothing that hangs on unset RAM may look sure.
_CLEAR_RAM_EVERY = 4


class Trial(NamedTuple):
    """Keys from a power-up at time 0. Those that go down at 0 are held as the batteries go in."""

    keys: tuple[Key, ...]
    seconds: float

    def jittered(self, random: Random) -> "Trial":
        """Most games draw their random numbers from the moments at which keys come."""
        keys, last = [], 0.0
        for key in self.keys:
            last = key.t and max(last, key.t + random.uniform(0, _KEY_SPREAD_SECONDS))
            keys.append(Key(last, key.key, key.down))
        return Trial(tuple(keys), max(self.seconds, last))

    def without(self, key: str) -> "Trial":
        return Trial(tuple(each for each in self.keys if each.key != key), self.seconds)

    def until(self, t: float) -> "Trial":
        """Any key that is down by then is let go as it would have been."""
        keys: list[Key] = []
        down: set[str] = set()
        for key in self.keys:
            if key.t <= t or key.key in down:
                keys.append(key)
                (down.add if key.down else down.discard)(key.key)
        return Trial(tuple(keys), max(t, keys[-1].t) if keys else t)


def trials_in(inputs: Iterable[Key | Power], end: float) -> Iterator[tuple[float, Trial]]:
    """Cuts what was done to a unit at each power-up, and gives the time of that too."""
    start: float | None = None
    keys: list[Key] = []
    down: set[str] = set()
    for event in (*inputs, Power(end, False)):
        if isinstance(event, Key):
            (down.add if event.down else down.discard)(event.key)
            keys += [] if start is None else [Key(event.t - start, event.key, event.down)]
        elif event.power:
            start, keys = event.t, [Key(0.0, key, True) for key in sorted(down)]
        elif start is not None:
            yield start, Trial(tuple(keys), event.t - start)
            start = None


def play_trial(target: Target, trial: Trial) -> None:
    """Starts with the power off, and leaves the unit running."""
    start, powered = target.time, False
    for key in (*trial.keys, None):
        if not powered and (key is None or key.t > 0):
            target.set_power(powered := True)
        target.wait(max(0, start + (key.t if key else trial.seconds) - target.time))
        if key:
            target.set_key(key.key, key.down)


def varied_options(clock: float, random: Random, number: int) -> EmulatorOptions:
    clock_error = _clock_error(clock + random.uniform(-_CLOCK_SPREAD, _CLOCK_SPREAD))
    return EmulatorOptions(
        seed=random.getrandbits(32),
        clock_error=clock_error,
        random_ram=number % _CLEAR_RAM_EVERY > 0,
    )


def _clock_error(clock: float) -> float:
    return max(-MAX_CLOCK_ERROR, min(100 * (clock - 1), MAX_CLOCK_ERROR))


class Variants:
    """Each play is on another unit, with its own RAM, its own timing, and a clock near `clock`."""

    def __init__(self, unit: EmulatedUnit) -> None:
        self._unit, self._firmware = unit, load_firmware(unit.firmware, unit.model)
        self._random, self._plays = Random(0), count()
        self.clock = 1.0  # against nominal

    def play(self, trial: Trial) -> list[Event]:
        """Timed from the power-up."""
        random = self._random
        options = varied_options(self.clock, random, next(self._plays))
        off = random.uniform(0.1, 0.2)  # which moves the LCD's scan against the firmware
        return self._played(trial.jittered(random), options, off)

    def play_exactly(self, trial: Trial) -> list[Event]:
        """With clear RAM, at `clock` itself, and each key on time."""
        return self._played(trial, EmulatorOptions(clock_error=_clock_error(self.clock)), 0)

    def _played(self, trial: Trial, options: EmulatorOptions, seconds_off: float) -> list[Event]:
        events: list[Event] = []
        target = EmulatorTarget(self._unit, options, events.append, self._firmware)
        target.set_power(False)
        target.wait(seconds_off)
        events.clear()
        start = target.time
        play_trial(target, trial)
        events.append(End(target.time))
        for event in events:
            event.t -= start
        return events
