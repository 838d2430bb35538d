"""Tells whether a mutant behaves differently, by giving it and the good ROM the same keys at the same times.

The keys are random, so they owe nothing to the tests that are being measured.
"""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

from segbench.device.device import Device
from segbench.dut.session import Session
from segbench.emulation.firmware import Firmware
from segbench.emulation.mutants import Coverage, Mutant, coverage_of
from segbench.emulation.taps import tapping
from segbench.emulation.target import EmulatorOptions, EmulatorTarget
from segbench.emulation.usage import Measurement
from segbench.emulation.variants import Trial, play_trial, trials_in
from segbench.support.errors import NoVerdict, UnitFailure
from segbench.trace.events import Event, Key, Line, Picture, Power, Tone
from segbench.trace.picture import bits

_SECONDS_A_PLAY, _SECONDS_LEFT_ALONE = 60.0, 600.0
_LEAST_PLAYS, _MAX_PLAYS, _MAX_FRUITLESS = 4, 300, 30  # the last is of those in a row that reach nothing new
_OPENING_SECONDS = 10.0  # at most, with favourites of its own to choose a game; then any key may start it
_TOLERANCE = 0.1  # seconds by which a change may be early or late
_BRIEFEST_PICTURE, _BRIEFEST_SIGNAL = 0.05, 0.005
_STEPS_AN_OCTAVE = 120  # to which a pitch is rounded

Signal = tuple[list[float], list[object]]  # the times of its changes, and its values


class Play(NamedTuple):
    trial: Trial
    outputs: dict[str, Signal]
    touched: frozenset[int]


@dataclass(frozen=True)
class FixedPlay:
    firmware: Firmware
    seed: int
    visible: int  # the mask of the segments that are on the glass
    plays: Sequence[Play]
    coverage: Coverage

    def is_changed_by(self, device: Device, mutant: Mutant) -> bool:
        firmware = replace(self.firmware, rom=mutant.program.rom)
        for trial, good, touched in self.plays:
            if mutant.address in touched:
                seen = _outputs(device, firmware, self.seed, self.visible, trial)
                if any(_differs(name, good, seen, trial.seconds) for name in {*good, *seen}):
                    return True
        return False


def fixed_play(device: Device, firmware: Firmware, seed: int, scenarios: Sequence[Path] = ()) -> FixedPlay:
    """Plays the scenarios' keys and then random ones, and keeps the plays that reach new code."""
    visible = device.face.drawn() | device.mapped or -1  # some ROMs keep variables in spare display RAM
    trials = [trial for path in scenarios for trial in _trials_of(device, firmware, seed, path)]
    plays, whole, fruitless = list[Play](), Measurement(), 0
    coverage = Coverage(frozenset(), frozenset(), frozenset())
    for trial in chain(trials, _random_trials(device, Random(seed))):
        with tapping(Measurement()) as measurement:
            outputs = _outputs(device, firmware, seed, visible, trial)
        play = Play(trial, outputs, measurement.touched(firmware.rom))
        whole.add(measurement.usages())
        before, coverage = coverage, coverage_of(whole.usages()[0])
        if coverage != before or len(plays) < len(trials) + _LEAST_PLAYS:
            plays.append(play)
            fruitless = 0
        elif (fruitless := fruitless + 1) == _MAX_FRUITLESS:
            break
    return FixedPlay(firmware, seed, visible, plays, coverage)


def _random_trials(device: Device, random: Random) -> Iterator[Trial]:
    """Each favours other keys. If all were as likely, every game would soon be paused or switched off."""
    names = sorted(device.keys)
    for number in range(_MAX_PLAYS):
        t, keys = 1.0, []
        opening, weights = ([random.random() ** 6 for _ in names] for _ in range(2))
        opening_ends = _OPENING_SECONDS * random.random()
        while names and t < _SECONDS_A_PLAY:
            [name] = random.choices(
                names, opening if t < opening_ends else None if t < opening_ends + 2 else weights
            )
            held = device.press_seconds * (10 if random.random() < 0.1 else 1)
            keys += [Key(t, name, True), Key(t + held, name, False)]
            t += held + device.press_seconds + 2 * random.random() ** 4
        yield Trial(tuple(keys), max(t, _SECONDS_A_PLAY) + _SECONDS_LEFT_ALONE * (number == _LEAST_PLAYS - 1))


def _trials_of(device: Device, firmware: Firmware, seed: int, scenario: Path) -> list[Trial]:
    """Only its keys and its power count, and not what it expects."""
    events: list[Event] = []
    with Session.emulated(device, EmulatorOptions(seed=seed), firmware) as session:
        session.listen(events.append)
        with suppress(UnitFailure, NoVerdict):
            session.play(scenario)
    inputs = (event for event in events if isinstance(event, Key | Power))
    return [trial for _, trial in trials_in(inputs, session.time)]


def _outputs(device: Device, firmware: Firmware, seed: int, visible: int, trial: Trial) -> dict[str, Signal]:
    outputs = defaultdict[str, Signal](lambda: ([0.0], [0]))

    def note(event: Event) -> None:
        value: object
        if type(event) is Picture:
            name, value = "glass", bits(event.lcd)[0] & visible
        elif type(event) is Tone:
            name, value = (
                "buzzer",
                event.tone and (round(_STEPS_AN_OCTAVE * math.log2(event.tone)), event.noise),
            )
        elif type(event) is Line:
            name, value = f"line {event.line}", event.on
        else:
            return
        times, values = outputs[name]
        if value != values[-1]:
            times.append(event.t)
            values.append(value)

    target = EmulatorTarget(device.emulated(), EmulatorOptions(seed=seed), note, firmware)
    target.set_power(False)
    play_trial(target, trial)
    return dict(outputs)


def _differs(name: str, good: dict[str, Signal], seen: dict[str, Signal], end: float) -> bool:
    first, second = (outputs.get(name, ([0.0], [0])) for outputs in (good, seen))
    briefest = _BRIEFEST_PICTURE if name == "glass" else _BRIEFEST_SIGNAL
    return first != second and (_lacks(first, second, briefest, end) or _lacks(second, first, briefest, end))


def _lacks(signal: Signal, other: Signal, briefest: float, end: float) -> bool:
    """Whether the other takes a value that the signal has not got at about that moment."""
    times, values = signal
    for start, stop, value in zip(other[0], [*other[0][1:], end], other[1], strict=True):
        for t in (start, stop) if stop - start >= briefest and start < end - _TOLERANCE else ():
            first = max(0, bisect_right(times, t - _TOLERANCE) - 1)
            if value not in values[first : bisect_right(times, t + _TOLERANCE)]:
                return True
    return False
