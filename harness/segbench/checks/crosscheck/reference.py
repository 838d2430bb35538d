"""The emulator that a unit is compared with: its cards and its opponent's moves are dictated to it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from ht1130.board.board import BoardSnapshot
from segbench.checks.crosscheck.state import State, StateWatcher
from segbench.checks.crosscheck.steps import Transition
from segbench.device.device import Device
from segbench.emulation.firmware import Firmware, assemble_file, load_firmware
from segbench.emulation.stacking import ChoiceSettings
from segbench.emulation.target import EmulatorOptions, EmulatorTarget
from segbench.spec.record import InferredReading
from segbench.trace.events import Event, Key, Power, Sink

_RESPONSE_SECONDS = 0.4
_LONGEST_STEP = 120.0


def firmware_for(device: Device, readings: Iterable[InferredReading]) -> Firmware:
    """Each other reading is a constant of the source, named after it."""
    others = {reading.id.upper().replace("-", "_"): 1 for reading in readings if not reading.is_default}
    if not others:
        return load_firmware(device.emulated().firmware, device.emulated().model)
    program, _ = assemble_file(device.firmware_source(), others)
    return Firmware(device.firmware_source(), program.rom, program.symbols)


class Dictation(Protocol):
    def card(self, number: int) -> str | None: ...
    def choice(self, number: int, values: Sequence[int]) -> int | None: ...


class DictatedEmulator:
    """Starts switched off."""

    def __init__(
        self, device: Device, firmware: Firmware, clock: float, dictation: Dictation | None, sink: Sink
    ) -> None:
        options = EmulatorOptions(clock_error=100 * (clock - 1))
        self.target = EmulatorTarget(device.emulated(), options, sink, firmware)
        self.target.set_power(False)
        self.drawn = self.chosen = 0
        if dictation:
            self._dictation, self._variables = dictation, self.target.variables()
            settings, symbols = self._variables.settings, self._variables.symbols
            hooks: dict[int, Callable[[], None]] = {symbols[settings.card_at]: self._card_drawn}
            hooks |= {symbols[choice.at]: partial(self._choice_made, choice) for choice in settings.choices}
            self.target.board.set_hooks(hooks)

    def replay(self, inputs: Iterable[Key | Power], offset: float) -> None:
        """Each at its own time plus `offset`."""
        for event in inputs:
            self.target.wait(max(0, event.t + offset - self.target.time))
            if isinstance(event, Key):
                self.target.set_key(event.key, event.down)
            else:
                self.target.set_power(False)  # in case it missed being switched off
                self.target.set_power(event.power)

    def _card_drawn(self) -> None:
        if card := self._dictation.card(self.drawn):
            self._variables.set_card(card)
        self.drawn += 1

    def _choice_made(self, choice: ChoiceSettings) -> None:
        if (value := self._dictation.choice(self.chosen, choice.values)) is not None:
            self._variables.set_choice(choice, value)
        self.chosen += 1


@dataclass(frozen=True)
class ReferenceState:
    board: BoardSnapshot
    watcher: StateWatcher
    drawn: int
    chosen: int
    last_input: float


class Reference:
    """Takes a step at a time, and can go back."""

    def __init__(
        self, device: Device, firmware: Firmware, clock: float, dictation: Dictation, names: Sequence[str]
    ) -> None:
        self._watcher, self._press = StateWatcher(device, names), device.press_seconds
        self._emulator = DictatedEmulator(device, firmware, clock, dictation, self._see)
        self._target, self._last_input = self._emulator.target, 0.0
        keys: Mapping[str, str] = {name: key.pin for name, key in device.emulated().board.keys.items()}
        self.reset_keys = {name for name, pin in keys.items() if pin == "RES"}

    @property
    def drawn(self) -> int:
        return self._emulator.drawn

    @property
    def chosen(self) -> int:
        return self._emulator.chosen

    def take(self, step: Transition) -> State:
        target, watcher = self._target, self._watcher
        if step.key:
            watcher.key_pressed(target.time)
            target.press(step.key, self._press)
        else:
            start = max(target.time, self._last_input + step.pause)
            watcher.key_pressed(start)
            self._emulator.replay(step.inputs, start - step.inputs[0].t)
        self._last_input = target.time
        target.wait(_RESPONSE_SECONDS)
        while (left := min(watcher.settles_at(), self._last_input + _LONGEST_STEP) - target.time) > 1e-6:
            target.wait(left, or_until_picture=True)
        return watcher.state()

    def moment(self) -> ReferenceState:
        board = self._target.board.snapshot()
        return ReferenceState(board, self._watcher.fork(), self.drawn, self.chosen, self._last_input)

    def go_back(self, moment: ReferenceState) -> None:
        self._target.board.restore(moment.board)
        self._watcher, self._last_input = moment.watcher.fork(), moment.last_input
        self._emulator.drawn, self._emulator.chosen = moment.drawn, moment.chosen

    def _see(self, event: Event) -> None:
        self._watcher.take(event)  # which `go_back` replaces
