"""The emulator that a unit is compared with: its cards and its opponent's moves are dictated to it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from segbench.cards.stacking import Decision
from segbench.checks.crosscheck.deal import Deal
from segbench.checks.crosscheck.state import State, StateWatcher
from segbench.checks.crosscheck.transitions import Transition
from segbench.device.device import Device
from segbench.emulation.firmware import Firmware, assemble_file, load_firmware
from segbench.emulation.target import Checkpoint, EmulatorOptions, EmulatorTarget
from segbench.spec.record import InferredReading
from segbench.target import wait_until
from segbench.trace.events import Event, Key, Power, Sink
from segbench.variables import Value, Variable

_RESPONSE_SECONDS = 0.4
_LONGEST_STEP = 120.0


def firmware_for(device: Device, readings: Iterable[InferredReading]) -> Firmware:
    """Each other reading is a constant of the source, named after it."""
    others = {reading.id.upper().replace("-", "_"): 1 for reading in readings if not reading.is_default}
    if not others:
        return load_firmware(device.emulated().firmware, device.emulated().model)
    program, _ = assemble_file(device.firmware_source(), others)
    return Firmware(device.firmware_source(), program.rom, program.symbols)


class DictatedEmulator:
    """Draws the cards and makes the moves of a `Deal`. It starts switched off."""

    def __init__(self, device: Device, firmware: Firmware, clock: float, deal: Deal, sink: Sink) -> None:
        unit, options = device.emulated(), EmulatorOptions(clock_error=100 * (clock - 1))
        self.target, self.deal = EmulatorTarget(unit, options, sink, firmware), deal
        self.target.set_power(False)
        self.drawn = self.chosen = 0
        self.target.stacker.dictate([unit.variable("card"), *unit.decisions], self._next)

    def replay(self, inputs: Iterable[Key | Power], offset: float) -> None:
        """Each at its own time plus `offset`."""
        for event in inputs:
            self.target.wait(max(0, event.t + offset - self.target.time))
            if isinstance(event, Power):
                self.target.set_power(False)  # in case it missed being switched off
            self.target.replay(event)

    def _next(self, variable: Variable) -> Value | None:
        if isinstance(variable, Decision):
            self.chosen += 1
            return self.deal.choice(self.chosen - 1, variable.values)
        self.drawn += 1
        return self.deal.card(self.drawn - 1)


@dataclass(frozen=True)
class ReferenceState:
    emulator: Checkpoint
    watcher: StateWatcher
    drawn: int
    chosen: int
    last_input: float


class Reference(DictatedEmulator):
    """The emulator as the search drives it. Takes a step at a time, and can go back."""

    def __init__(self, device: Device, firmware: Firmware, clock: float, names: Sequence[str]) -> None:
        self._watcher, self._press = StateWatcher(device, names), device.press_seconds
        super().__init__(device, firmware, clock, Deal(), self._see)
        self._last_input = 0.0
        self.reset_keys = {name for name, key in device.emulated().board.keys.items() if key.pin == "RES"}

    def take(self, step: Transition) -> State:
        target, watcher = self.target, self._watcher
        if step.key:
            watcher.key_pressed(target.time)
            target.press(step.key, self._press)
        else:
            start = max(target.time, self._last_input + step.pause)
            watcher.key_pressed(start)
            self.replay(step.inputs, start - step.inputs[0].t)
        self._last_input = target.time
        target.wait(_RESPONSE_SECONDS)
        latest = self._last_input + _LONGEST_STEP
        wait_until(target, lambda: False, lambda: min(watcher.settles_at(), latest), slack=1e-6)
        return watcher.state()

    def moment(self) -> ReferenceState:
        emulator = self.target.checkpoint()
        return ReferenceState(emulator, self._watcher.fork(), self.drawn, self.chosen, self._last_input)

    def go_back(self, moment: ReferenceState) -> None:
        self.target.restore(moment.emulator)
        self._watcher, self._last_input = moment.watcher.fork(), moment.last_input
        self.drawn, self.chosen = moment.drawn, moment.chosen

    def _see(self, event: Event) -> None:
        self._watcher.take(event)  # which `go_back` replaces
