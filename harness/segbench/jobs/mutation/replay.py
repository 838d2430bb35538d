"""Tells whether a mutant behaves differently at all, by giving it the keys, cards and choices of a good run.

Each key is timed from the change on the glass that came before it. At fixed times, a mutant that was merely
slower would miss its keys, and so seem to play a different game.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from segbench.cards.stacking import Decision
from segbench.device.device import Device
from segbench.dut.session import Session
from segbench.observe.sound.listener import Listener
from segbench.observe.sound.sound_map import UNKNOWN
from segbench.trace.events import End, Event, Key, Line, Power, Stacked, Tone
from segbench.variables import Value, Variable

_COMPARE_EVERY = 200  # inputs
_PATIENCE = 30.0  # seconds beyond what the good run took to give a cue
_ASKED_EARLY = 0.001  # a bank is asked for before the firmware gets to where it is replaced


class CuedInput(NamedTuple):
    event: Event
    after_changes: int  # of the Reader's fields, since the start
    cue_took: float  # from the last input to the last of those changes
    delay: float  # from whichever of the two came later


@dataclass(frozen=True)
class RecordedRun:
    inputs: Sequence[CuedInput]
    values: Sequence[Sequence[Value | None]]  # of each group of `_left_to_chance`
    only_ready: bool  # whether screens on which the unit is busy are left out, as cues and as behaviour


class Behaviour(NamedTuple):
    """What a person could tell apart, in order but without times."""

    fields: list[object]
    sounds: list[object]
    lines: list[object]


def _left_to_chance(device: Device) -> list[Sequence[Variable]]:
    """The cards, and the opponent's moves."""
    unit = device.emulated()
    drawn = [each for each in unit.variables.values() if each.IS_QUEUED]
    return [group for group in (drawn, unit.decisions) if group]


class _Watcher:
    def __init__(self, device: Device, only_ready: bool) -> None:
        self.behaviour = Behaviour([], [], [])
        self.changed_at = 0.0
        self._only_ready = only_ready
        self._feed = device.reader_feed()
        self._listener = Listener(device.sounds, lambda heard: self.behaviour.sounds.append(heard.name))

    def __call__(self, event: Event) -> None:
        fields = self.behaviour.fields
        if self._feed.take(event):
            read = self._feed.read()
            reading = tuple(read.values())
            if (not fields or reading != fields[-1]) and (read.get("ready") or not self._only_ready):
                fields.append(reading)
                self.changed_at = event.t
        elif type(event) is Tone:
            self._listener.hear(event)
        elif type(event) is Line and event.on:
            self.behaviour.lines.append(event.line)


class RunRecorder:
    """Notes every input to a session, and all that the unit left to chance."""

    def __init__(self, session: Session, only_ready: bool) -> None:
        self._inputs: list[CuedInput] = []
        self._watcher = _Watcher(session.device, only_ready)
        self.behaviour = self._watcher.behaviour
        self._only_ready = only_ready
        self._values = [session.emulator.stacker.log(group) for group in _left_to_chance(session.device)]
        session.listen(self._note)

    def _note(self, event: Event) -> None:
        self._watcher(event)
        if isinstance(event, Key | Power | End) or (isinstance(event, Stacked) and event.changes_state):
            last = self._inputs[-1].event.t if self._inputs else 0.0
            cue = max(last, self._watcher.changed_at)
            self._inputs.append(CuedInput(event, len(self.behaviour.fields), cue - last, event.t - cue))

    def script(self) -> RecordedRun:
        return RecordedRun(self._inputs, self._values, self._only_ready)


def _next_of(values: Iterator[Value | None], variable: Variable) -> Value | None:
    return next(values, 0 if isinstance(variable, Decision) else None)


def _replaying(session: Session, script: RecordedRun) -> Iterator[Behaviour]:
    watcher, last = _Watcher(session.device, script.only_ready), 0.0
    session.listen(watcher)
    for group, values in zip(_left_to_chance(session.device), script.values, strict=True):
        session.emulator.stacker.dictate(group, partial(_next_of, iter(values)))
    for count, (event, after_changes, cue_took, delay) in enumerate(script.inputs, 1):
        deadline = last + cue_took + _PATIENCE
        while len(watcher.behaviour.fields) < after_changes:
            if session.time >= deadline:
                yield watcher.behaviour
                return
            session.wait_for_picture(_PATIENCE)
        last = max(last, watcher.changed_at) + delay
        for _ in range(2):  # a wait that starts just after a picture can end part of an instruction early
            session.wait(max(last - _ASKED_EARLY * isinstance(event, Stacked) - session.time, 0))
        if isinstance(event, Key | Power):
            session.target.replay(event)
        elif isinstance(event, Stacked) and event.is_in_ram:
            session.write_ram(event.stacked.removeprefix("ram "), [int(each, 16) for each in event.value])
        elif isinstance(event, Stacked):
            session.set_variable(event.stacked, int(event.value))
        if count % _COMPARE_EVERY == 0:
            yield watcher.behaviour
    yield watcher.behaviour


def changes_behaviour(session: Session, script: RecordedRun, good: Behaviour) -> bool:
    checked = [0, 0, 0]
    for behaviour in _replaying(session, script):
        for channel, (seen, expected) in enumerate(zip(behaviour, good, strict=True)):
            pairs = zip(seen[checked[channel] :], expected[checked[channel] :], strict=False)
            # Whether a sound that a key cuts off lasts long enough to be named is a matter of milliseconds.
            if any(ours != theirs and UNKNOWN not in (ours, theirs) for ours, theirs in pairs):
                return True
            checked[channel] = len(seen)
    return checked != list(map(len, good))
