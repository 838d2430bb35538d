"""Compares a unit that runs the emulator's own ROM with it: segment for segment, and note for note."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from segbench.crosscheck.reference import DictatedEmulator, Dictation
from segbench.crosscheck.state import StateWatcher
from segbench.crosscheck.steps import Step
from segbench.device import Device
from segbench.diff.compare import Comparison, compare
from segbench.emulation.firmware import Firmware
from segbench.events import End, Event, Key, Picture, Power
from segbench.trace import Trace

_MOST_LATENESS = 0.5


@dataclass(frozen=True)
class Replay:
    device: Device
    firmware: Firmware
    dictation: Dictation
    steps: Sequence[Step]

    def compared_with(self, unit: Trace, clock: float | None) -> tuple[Comparison, float]:
        """Also gives the unit's clock, which a first replay finds if the sound map could not."""
        unit = _from_switching_on(unit)
        if clock is None:
            first = compare(self._of(unit, 1.0), unit)
            clock = 1 / (first.pitch_ratio or first.ratio)
        return compare(self._of(unit, clock), unit, known_ratio=1.0), clock

    def _of(self, unit: Trace, clock: float) -> Trace:
        events: list[Event] = []
        watcher = StateWatcher(self.device, ()) if self.steps else None

        def keep(event: Event) -> None:
            events.append(event)
            if watcher:
                watcher.take(event)

        emulator = DictatedEmulator(self.device, self.firmware, clock, self.dictation, keep)
        target, offset = emulator.target, 0.0
        events.clear()
        awaited = {step.inputs[0].t for step in self.steps if step.key}
        for event in (event for event in unit.events if isinstance(event, Key | Power)):
            # A key that came just as the unit became ready must not find the emulator a frame short of it.
            if watcher and event.t in awaited:
                target.wait(max(0, event.t + offset - target.time))
                deadline = target.time + _MOST_LATENESS
                while watcher.settles_at() > target.time and deadline - target.time > 1e-6:
                    target.wait(deadline - target.time, or_until_picture=True)
                offset = target.time - event.t
            emulator.replay([event], offset)
        target.wait(max(0, unit.duration + offset - target.time))
        events.append(End(target.time))
        return _from_switching_on(Trace(Path("emulator"), {"target": "emulator"}, events))


def _from_switching_on(trace: Trace) -> Trace:
    """Less the glass that has yet to light, which the emulator reports and a fixture cannot."""
    first = next(n for n, event in enumerate(trace.events) if type(event) is Power and event.power)
    events = trace.events[first:]
    lit = next((n for n, each in enumerate(events) if type(each) is Picture and each.lcd.strip("0")), 0)
    return Trace(
        trace.path,
        trace.header,
        [each for n, each in enumerate(events) if n >= lit or type(each) is not Picture],
    )
