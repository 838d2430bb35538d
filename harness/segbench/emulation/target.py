"""The emulator as a target."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ht1130 import StrictError
from ht1130.board.board import Board, BoardSnapshot
from segbench.emulation.firmware import Firmware, load_firmware
from segbench.emulation.stacker import Stacker, Waiting
from segbench.emulation.taps import current_tap
from segbench.emulation.unit import EmulatedUnit
from segbench.support.errors import InputError, MissingCapability, MissingSymbols, UnitFailure
from segbench.target import Capability, Target
from segbench.trace.events import Key, Line, Picture, Power, Sink, Stacked, Supply, Tone
from segbench.trace.probes import Probed
from segbench.variables import Value, Variable

MAX_CLOCK_ERROR = 50


@dataclass(frozen=True)
class EmulatorOptions:
    rom: Path | None = None
    seed: int = 0
    clock_error: float | None = None
    strict: bool = False
    random_ram: bool = False
    every_scan: bool = False
    no_symbols: bool = False  # the user's word that there are none, so that stacking is done without


class Checkpoint(NamedTuple):
    clock: int
    nanoseconds: int
    board: BoardSnapshot
    stacking: Waiting


def check_clock_error(percent: float | None) -> None:
    if percent is not None and not abs(percent) <= MAX_CLOCK_ERROR:
        raise InputError(f"the clock error must be within {MAX_CLOCK_ERROR}% either way, not {percent}")


class _PinsToEvents:
    def __init__(self, sink: Sink) -> None:
        self._sink = sink

    def picture(self, t: float, picture: str) -> None:
        self._sink(Picture(t, picture))

    def tone(self, t: float, hz: float, noise: bool) -> None:
        self._sink(Tone(t, hz, noise))

    def line(self, t: float, name: str, on: bool) -> None:
        self._sink(Line(t, name, on))

    def key(self, t: float, name: str, down: bool) -> None:
        self._sink(Key(t, name, down))

    def power(self, t: float, on: bool) -> None:
        self._sink(Power(t, on))


class EmulatorTarget(Target):
    """Runs a device's firmware on its emulated board, and reports what the pins do."""

    def __init__(
        self,
        unit: EmulatedUnit,
        options: EmulatorOptions,
        sink: Sink,
        firmware: Firmware | None = None,
        is_twin: bool = False,
    ) -> None:
        check_clock_error(options.clock_error)
        if options.strict:
            try:
                unit.model.check_timer_divider(unit.board.mask.timer_divider)
            except ValueError as error:
                raise InputError(f"strict mode: {error}, in the board file") from None
        self._unit, self._options, self._sink = unit, options, sink
        self._firmware = firmware or load_firmware(options.rom or unit.firmware, unit.model)
        self._stacker: Stacker | None = None
        # For the debugger: called after each wait with False, and after each input with True.
        self.on_change: Callable[[bool], None] = lambda is_input: None
        self.on_wait: Callable[[float], None] | None = None  # for a watchdog: given the seconds that passed
        self.board = Board(
            unit.board,
            self._firmware.rom,
            unit.sound,
            _PinsToEvents(sink),
            seed=options.seed,
            clock_error_percent=options.clock_error,
            strict=options.strict,
            random_ram=options.random_ram,
            every_scan=options.every_scan,
        )
        current_tap().opened(self, is_twin)

    @property
    def unit(self) -> EmulatedUnit:
        return self._unit

    @property
    def origin(self) -> Mapping[str, object]:
        return {
            "target": "emulator",
            "rom_sha256": self._firmware.sha256,
            "seed": self._options.seed,
            "clock_hz": round(self._unit.board.clock.hz * (1 + self.board.oscillator.error_percent / 100), 1),
            "segs": self._unit.panel.segs,
            "coms": self._unit.panel.coms,
            "probed": Probed.all_of(self._unit.board.keys, self._unit.board.lines).statement,
            **({"symbols": "none"} if self._options.no_symbols else {}),
        }

    @property
    def time(self) -> float:
        return self.board.time

    def wait(self, seconds: float, or_until_picture: bool = False) -> None:
        start = self.time if self.on_wait else 0.0
        try:
            self.board.wait(seconds, or_until_picture)
        except StrictError as error:
            raise UnitFailure(f"strict mode: {error}, after {self.time:.3f} s") from None
        finally:
            self.on_change(False)
        if self.on_wait:
            self.on_wait(self.time - start)

    def set_key(self, key: str, down: bool) -> None:
        self.board.set_key(key, down)
        self.on_change(True)

    def set_power(self, on: bool) -> None:
        self.board.set_power(on)
        self.on_change(True)

    def set_supply(self, volts: float) -> None:
        self._sink(Supply(self.time, volts))
        self.board.set_supply(volts)
        self.on_change(True)

    def require(self, capability: Capability) -> None:
        if capability == "stacking":
            _ = self.stacker

    def stack(self, variable: str, values: Sequence[Value]) -> None:
        self.stacker.stack(self._unit.variable(variable), values)
        self.on_change(True)

    def write_ram(self, address: int, nibbles: Sequence[int]) -> None:
        if not self.board.snapshot().state.powered:
            raise InputError("the unit has no power, so its RAM would not keep what is written")
        self.board.chip.ram[address : address + len(nibbles)] = bytes(nibbles)
        self._sink(Stacked.in_ram(self.time, address, nibbles))
        self.on_change(True)

    def symbols(self) -> Mapping[str, int]:
        if self._options.no_symbols:
            raise MissingCapability("a symbol cannot be used: the ROM is said to have none")
        return self._firmware.symbols()

    def not_yet_set(self) -> list[Variable]:
        waiting = self._stacker.snapshot() if self._stacker else ()
        return [variable for variable, _ in waiting if not variable.IS_QUEUED]

    @property
    def stacker(self) -> Stacker:
        unit, firmware = self._unit, self._firmware
        if self._stacker is None:
            if self._options.no_symbols:
                raise MissingCapability("stacking is not possible: the ROM is said to have no symbols")
            try:
                if not unit.variables:
                    raise MissingSymbols("the device file has no [stacking] or [variables]")
                variables = [*unit.variables.values(), *unit.decisions]
                self._stacker = Stacker(self.board, variables, firmware.symbols(), firmware.rom, self._sink)
            except MissingSymbols as error:
                raise MissingSymbols(f"stacking is not possible: {error}") from None
        return self._stacker

    def log_cards(self) -> list[Value | None]:
        """A list that gains each card drawn from now on, if the device file says where."""
        card = self._unit.variables.get("card")
        return self.stacker.log([card]) if card else []

    def start_coverage(self) -> None:
        self.board.chip.start_coverage()

    @property
    def discoveries(self) -> int:
        """How many distinct branches and compared values the ROM has come to. `restore` leaves it as is."""
        return self.board.chip.discoveries

    @property
    def firmware(self) -> Firmware:
        return self._firmware

    @property
    def portable_firmware(self) -> Firmware:
        """With its symbols, if it has any, so that another process needs no file."""
        try:
            return replace(self._firmware, built_symbols=self._firmware.symbols())
        except MissingSymbols:
            return self._firmware

    @property
    def options(self) -> EmulatorOptions:
        return self._options

    @property
    def options_of_a_twin(self) -> EmulatorOptions:
        """With this unit's clock, whatever the seed."""
        return replace(self._options, clock_error=self.board.oscillator.error_percent)

    def twin(self, sink: Sink) -> "EmulatorTarget":
        """Another of the same unit, which can take up this one's checkpoints."""
        return EmulatorTarget(self._unit, self._options, sink, self._firmware, is_twin=True)

    def checkpoint(self) -> Checkpoint:
        waiting = self._stacker.snapshot() if self._stacker else ()
        return Checkpoint(self.board.chip.clock, self.board.nanoseconds, self.board.snapshot(), waiting)

    def restore(self, checkpoint: Checkpoint) -> None:
        self.board.restore(checkpoint.board)
        if self._stacker or checkpoint.stacking:
            self.stacker.restore(checkpoint.stacking)
