"""Plays the emulator all that a unit was played, with the unit's timing and its cards."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from segbench.checks.crosscheck.deal import Deal
from segbench.checks.crosscheck.judging import OUT_OF_STEP
from segbench.checks.crosscheck.reference import DictatedEmulator
from segbench.checks.crosscheck.state import StateWatcher
from segbench.checks.crosscheck.transitions import Transition
from segbench.device.device import Device
from segbench.emulation.firmware import Firmware
from segbench.target import Target, wait_until
from segbench.trace.events import End, Event, Key, Picture, Power
from segbench.trace.trace_file import Trace

_MAX_LATENESS = 0.5
_CLOCK_SPREAD, _KEY_SPREAD_SECONDS = 0.002, 0.02


@dataclass(frozen=True)
class Replay:
    """Makes the emulator's trace of a unit's play, once the cards are known."""

    device: Device
    firmware: Firmware
    deal: Deal
    steps: Sequence[Transition]

    def of(self, unit: Trace, clock: float, until: float = math.inf, random: Random | None = None) -> Trace:
        """With `random`, the clock and the moments of the keys are a little off."""
        events: list[Event] = []
        watcher = StateWatcher(self.device, ())

        def keep(event: Event) -> None:
            events.append(event)
            watcher.take(event)

        def error(spread: float) -> float:
            return random.uniform(-spread, spread) if random else 0.0

        clock *= 1 + error(_CLOCK_SPREAD)
        emulator = DictatedEmulator(self.device, self.firmware, clock, self.deal, keep)
        target, offset = emulator.target, OUT_OF_STEP
        key_error = error(_KEY_SPREAD_SECONDS)
        events.clear()
        awaited = {step.inputs[0].t for step in self.steps if step.key}
        for event in (event for event in unit.events if isinstance(event, Key | Power) and event.t <= until):
            # A key that came just as the unit became ready must not find the emulator a frame short of it.
            if event.t in awaited:
                target.wait(max(0, event.t + offset + key_error - target.time))
                _await_settling(target, watcher)
                offset = target.time - event.t - key_error
            emulator.replay([event], offset + key_error * isinstance(event, Key))
        target.wait(max(0, min(until, unit.duration) + offset - target.time))
        events.append(End(target.time))
        return from_switching_on(Trace(Path("emulator"), {"target": "emulator"}, events))


def _await_settling(target: Target, watcher: StateWatcher) -> None:
    deadline = target.time + _MAX_LATENESS
    wait_until(target, lambda: watcher.settles_at() <= target.time, lambda: deadline, slack=1e-6)


def from_switching_on(trace: Trace) -> Trace:
    """Less the glass that has yet to light, which the emulator reports and a fixture cannot."""
    first = next(n for n, event in enumerate(trace.events) if type(event) is Power and event.power)
    events = trace.events[first:]
    lit = next((n for n, each in enumerate(events) if type(each) is Picture and each.lcd.strip("0")), 0)
    kept = [each for n, each in enumerate(events) if n >= lit or type(each) is not Picture]
    return Trace(trace.path, trace.header, kept, trace.counts)
