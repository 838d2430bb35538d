"""Compares a unit that runs the emulator's own ROM with it: segment for segment, and note for note."""

from collections.abc import Sequence
from pathlib import Path

from segbench.crosscheck.reference import DictatedEmulator, Dictation
from segbench.device import Device
from segbench.diff.compare import Comparison, compare
from segbench.emulation.firmware import Firmware
from segbench.events import End, Event, Key, Picture, Power
from segbench.trace import Trace


def compare_exactly(
    unit: Trace, device: Device, firmware: Firmware, clock: float | None, dictation: Dictation | None
) -> tuple[Comparison, float]:
    """Also gives the unit's clock, which a first replay finds if the sound map could not."""
    unit = _from_switching_on(unit)
    if clock is None:
        first = compare(_replayed(unit, device, firmware, 1.0, dictation), unit)
        clock = 1 / (first.pitch_ratio or first.ratio)
    return compare(_replayed(unit, device, firmware, clock, dictation), unit, known_ratio=1.0), clock


def _from_switching_on(trace: Trace) -> Trace:
    first = next(n for n, event in enumerate(trace.events) if type(event) is Power and event.power)
    return Trace(trace.path, trace.header, _without_opening_blank(trace.events[first:]))


def _without_opening_blank(events: Sequence[Event]) -> list[Event]:
    """The emulator reports a glass that has yet to light; a fixture has nothing to report."""
    lit = next((n for n, each in enumerate(events) if type(each) is Picture and each.lcd.strip("0")), 0)
    return [each for n, each in enumerate(events) if n >= lit or type(each) is not Picture]


def _replayed(
    unit: Trace, device: Device, firmware: Firmware, clock: float, dictation: Dictation | None
) -> Trace:
    events: list[Event] = []
    emulator = DictatedEmulator(device, firmware, clock, dictation, events.append)
    events.clear()
    emulator.replay((event for event in unit.events if isinstance(event, Key | Power)), 0)
    emulator.target.wait(max(0, unit.duration - emulator.target.time))
    events.append(End(emulator.target.time))
    return _from_switching_on(Trace(Path("emulator"), {"target": "emulator"}, events))
