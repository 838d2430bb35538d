"""Cuts what a unit did into steps, each from one settled state to the next."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from segbench.checks.crosscheck.state import State, StateWatcher
from segbench.device.device import Device
from segbench.trace.events import Event, Key, Picture, Power, Stacked
from segbench.trace.probes import Probed

_SLOWEST_RESPONSE = 1.0
_SHORTEST_OF_USUAL_PRESS = 0.75
_LONGEST_PRESS = 0.5
_IDLE_SECONDS = 60.0  # after which the state is taken, lest the unit turn itself off first


@dataclass(frozen=True)
class Transition:
    inputs: Sequence[Key | Power]
    pause: float  # since the input before them
    t: float
    state: State
    key: str | None  # if it was one plain press on a unit that had settled, whose timing cannot matter
    sure: bool  # the emulator must follow it; any other step depends on timing, and may be lost
    was_hidden: bool = False  # from a camera, for a while

    def restarts(self, reset_keys: Collection[str]) -> bool:
        return any(each.power if isinstance(each, Power) else each.key in reset_keys for each in self.inputs)


class _Cutter:
    def __init__(self, device: Device, names: Sequence[str], probed: Probed) -> None:
        self._probed, self._used = probed, device.glass.used if device.glass else -1
        self._is_in_a_gap = self._was_hidden = False
        self._watcher = StateWatcher(device, names)
        self._shortest_press = _SHORTEST_OF_USUAL_PRESS * device.press_seconds
        self._inputs: list[Key | Power] = []
        self._down: set[str] = set()
        self._last_input = self._pause = 0.0
        self._before: State | None = None
        self._undisturbed = False

    def take(self, event: Event) -> Iterator[Transition]:
        if event.t - self._last_input > _IDLE_SECONDS:
            yield from self.cut(event.t)
        if type(event) is Picture:
            self._is_in_a_gap = self._probed.hides(event, self._used)
            self._was_hidden |= self._is_in_a_gap and not event.changing
            if self._is_in_a_gap:
                return
        if isinstance(event, Power) or (isinstance(event, Key) and event.down):
            yield from self.cut(event.t)
            self._watcher.key_pressed(event.t)
        self._watcher.take(event)
        if isinstance(event, Key | Power):
            self._add_input(event)
        elif type(event) is Stacked and event.changes_state:
            self._before, self._undisturbed = None, False

    def _add_input(self, event: Key | Power) -> None:
        if not self._inputs:
            before = self._before
            self._undisturbed = before is not None and not before.differences(self._watcher.state())
            self._pause = event.t - self._last_input
        if isinstance(event, Power):
            self._watcher.power_switched()
        elif event.down:
            self._down.add(event.key)
        else:
            self._down.discard(event.key)
        self._inputs.append(event)
        self._last_input = event.t

    def cut(self, t: float) -> Iterator[Transition]:
        inputs = self._inputs
        if not inputs or self._down or t < self._watcher.settles_at():
            return
        if self._is_in_a_gap or t - self._last_input < self._probed.camera_lag:
            return
        if type(inputs[-1]) is Key and t - self._last_input < self._shortest_press:
            return
        state, key, last = self._watcher.state(), None, inputs[-1]
        if len(inputs) == 2 and type(inputs[0]) is type(last) is Key and self._undisturbed:
            is_plain = self._shortest_press <= last.t - inputs[0].t <= _LONGEST_PRESS and not (
                inputs[0].late or last.late
            )
            key = last.key if is_plain else None
        changed = self._before is not None and bool(self._before.differences(state))
        answered = changed or t - inputs[0].t >= _SLOWEST_RESPONSE
        switched_on = type(last) is Power and last.power
        self._inputs, self._before = [], state
        is_sure = switched_on or (key is not None and answered)
        yield Transition(inputs, self._pause, t, state, key, is_sure, self._was_hidden)
        self._was_hidden = False


def steps_of(
    events: Iterable[Event], device: Device, names: Sequence[str], probed: Probed
) -> Iterator[Transition]:
    cutter, end = _Cutter(device, names, probed), 0.0
    for event in events:
        yield from cutter.take(event)
        end = event.t
    yield from cutter.cut(end)
