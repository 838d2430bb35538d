"""What one recording holds: its inputs, how it starts and ends, and what it could see."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from segbench.device.device import Device
from segbench.recording.unseen import UnseenInputs
from segbench.support.errors import InputError
from segbench.trace.events import End, Event, Key, Line, Picture, Power, Stacked, Supply, Tone
from segbench.trace.picture import is_blank
from segbench.trace.probes import ANY_OTHER_KEY, POWER, TONES, Probed, Signal, keys_named, lines_named
from segbench.trace.trace_file import Trace

INSTANT = 2e-6  # a trace rounds its times to a microsecond
_A_FEW_SAMPLES = 0.001
_USUAL_FRAME_HZ = 64
_SCANS_TO_READ = 3.5  # a glass that is lit all along has given its first picture by then
_LONGEST_PRESS_IN_THE_DARK, _RISE = 0.5, 0.05


def in_words(event: Event) -> str:
    """What giving this input is, as in "the test presses DEAL"."""
    match event:
        case Key():
            return f"{'presses' if event.down else 'releases'} {event.key}"
        case Power():
            return f"switches the power {'on' if event.power else 'off'}"
        case Supply():
            return f"sets the supply to {event.volts:g} V"
        case Stacked():
            return f"sets the {event.stacked} to {event.value}"
    return "ends"


def _without_unpowered_keys(events: list[Event], lit: float) -> list[Event]:
    """Until the batteries go in, a key's pin is low, as if pressed. Its release marks the power-up."""
    dark = [event for event in events if event.t < lit]
    low = {each.key: each for each in dark if type(each) is Key and each.down and each.t < INSTANT}
    releases = {each.key: each for each in reversed(dark) if type(each) is Key and not each.down}
    rises = [releases[key] for key in low if key in releases]
    if not rises:
        return events
    first = min(rises, key=lambda each: each.t)
    power = next((each for each in dark if type(each) is Power), None)
    rose_with_the_power = power and power.t > _RISE and first.t <= power.t + _RISE
    if not (rose_with_the_power or (not power and first.t > _LONGEST_PRESS_IN_THE_DARK)):
        return events
    unreal = {id(each) for rise in rises if rise.t - first.t <= _RISE for each in (rise, low[rise.key])}
    assumed = [] if power else [Power(first.t, True)]
    return sorted([*assumed, *(each for each in events if id(each) not in unreal)], key=lambda each: each.t)


class Recording:
    def __init__(self, device: Device, trace: Trace, began_at_rest: bool | None = None) -> None:
        """`began_at_rest` is whether the glass was undriven at first, if the decoder has said."""
        self.device, self.trace, self.path, self.coverage = device, trace, trace.path, trace.coverage
        self.source = trace.header.get("target")
        self.events = [event for event in trace.events if type(event) is not End]
        self._pictures = [event for event in self.events if type(event) is Picture]
        if not self._pictures:
            raise InputError("it has no picture, so there is nothing to test", self.path)
        self._lit = next((each.t for each in self._pictures if not is_blank(each.lcd)), trace.duration)
        if trace.is_decoded:
            self.events = _without_unpowered_keys(self.events, self._lit)
        self.has_keys = any(type(event) is Key for event in self.events)
        self.unseen = UnseenInputs(device, trace)

        self.inputs = list(self._inputs())  # by their places in `events`
        self.power_up = self._take_power_up()
        self.is_fresh = self._starts_at_power_up(began_at_rest)
        if not self.is_fresh:
            self.power_up = None
        # Until its first picture, a capture knows nothing of the glass.
        starts = [self._pictures[0].t, *(self.events[place].t for place in self.inputs[:1])]
        self.start = self.power_up.t if self.power_up else min(starts)

        self.end, self._is_cut = trace.duration, False
        if self.has_keys and device.crosscheck.fields and self.unseen.first_play <= self.end:
            self.end, self._is_cut = self.unseen.first_play, True
            self.events = [event for event in self.events if event.t < self.end]
            self.inputs = [place for place in self.inputs if place < len(self.events)]

    @property
    def scan(self) -> float:
        hz = self.trace.header.get("frame_hz")
        return 1 / (hz if isinstance(hz, int | float) and hz >= 1 else _USUAL_FRAME_HZ)

    @cached_property
    def is_still(self) -> bool:
        """Whether it is one picture from the midst of play, as a photograph is."""
        is_quiet = not any(type(each) is Line or (type(each) is Tone and each.tone) for each in self.events)
        has_one_picture = len({each.lcd for each in self._pictures}) == 1
        return has_one_picture and is_quiet and not (self.is_fresh or self.inputs)

    @cached_property
    def state_fields(self) -> list[str]:
        """Those that say where the unit has got to."""
        device = self.device
        on_the_glass = [*device.glass.fields, "lit"] if device.glass else ["lcd"]
        names = device.crosscheck.fields or list(device.reader.FIELDS) or on_the_glass
        return list(dict.fromkeys([*names, *{"ready"}.intersection(device.reader.FIELDS)]))

    @cached_property
    def origin(self) -> Mapping[str, object]:
        """For a copy, which counts its events afresh, and so must not claim a probe that is in doubt here."""
        sees, device, header = self.coverage.sees, self.device, self.trace.origin
        probed = Probed(
            frozenset(key.name for key in keys_named(device.keys) if sees(key)),
            frozenset(line.name for line in lines_named(device.lines) if sees(line)),
            sees(TONES),
            sees(POWER),
            sees(Signal("keys", ANY_OTHER_KEY)),
        )
        statement = {**header.get("probed", {}), **probed.statement}
        return {**header, "device": device.name, "probed": statement, "from_trace": str(self.path)}

    def left_out_keys(self, key: str) -> bool:
        """Whether it has no keys at all, and so cannot say that this one was never pressed."""
        counts = self.trace.counts if "format" in self.trace.header else {}
        has_all_it_saw = counts is not None and not counts.get("keys")
        return not (self.has_keys or (has_all_it_saw and self.coverage.is_probed(Signal("keys", key))))

    def what_it_does(self, event: Event) -> str:
        """Such as "the recording presses DEAL at 1.000 s"."""
        if type(event) is End and self._is_cut:
            return f"at {event.t:.3f} s the game moves on with no recorded key, and {self.unseen.reason}"
        return f"the recording {in_words(event)} at {event.t:.3f} s"

    def readings(self, start: float, end: float) -> Iterator[tuple[float, Mapping[str, Any]]]:
        """The fields at `start`, and after each event from then until just before `end`."""
        observer, has_begun = self.device.observer(), False
        for event in self.events:
            if event.t >= end:
                break
            if event.t > start and not has_begun:
                has_begun = True
                yield start, observer.fields(start)
            observer(event)
            if has_begun:
                yield event.t, observer.fields(event.t)
        if start < end and not has_begun:
            yield start, observer.fields(start)

    @property
    def _was_seen_dark(self) -> bool:
        """Whether it begins with a blank glass. One that is out of a camera's view may be lit."""
        is_dark = self.coverage.stated.is_dark
        return all(
            is_dark(each)
            for each in self._pictures[:1] + [each for each in self._pictures if each.t < self._lit]
        )

    def _inputs(self) -> Iterator[int]:
        """What a test must do for itself. A stacked card is not among them: any card may be drawn."""
        supplied = -1.0
        for place, event in enumerate(self.events):
            if type(event) is Supply:
                supplied = event.t
            if type(event) is Power and event.t - supplied < INSTANT:
                continue  # the supply fell too low, or came back
            if type(event) in (Key, Power, Supply) or (type(event) is Stacked and event.changes_state):
                yield place

    def _take_power_up(self) -> Power | None:
        """Takes it from the inputs, if it is the first. A key that is held through it may seem to lead."""
        for place in self.inputs:
            event = self.events[place]
            if event.t > self.events[self.inputs[0]].t + _A_FEW_SAMPLES:
                break
            if type(event) is Power:
                if event.power:
                    self.inputs.remove(place)
                return event if event.power else None
        return None

    def _starts_at_power_up(self, began_at_rest: bool | None) -> bool:
        first = self._pictures[0]
        if self.power_up:
            # A probe on the supply reads "on" from the first sample, whenever that is.
            is_probed = self.trace.is_decoded and self.coverage.is_probed(POWER)
            if not is_probed or self.power_up.t > INSTANT:
                return True
            if began_at_rest is None and first.t > _SCANS_TO_READ * self.scan:
                return True
        if not (began_at_rest or (self.trace.is_decoded and self._was_seen_dark)):
            return False
        presses = (each for each in self.events if type(each) is Key and each.down)
        return not any(INSTANT < each.t < self._lit - 2 * self.scan for each in presses)  # or it was woken
