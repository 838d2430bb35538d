"""The emulator as a target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ht1130 import StrictError
from ht1130.board.board import Board
from segbench.emulation.firmware import Firmware, load_firmware
from segbench.emulation.stacking import Stacker, Variables
from segbench.emulation.unit import EmulatedUnit
from segbench.errors import InputError, MissingCapability, UnitFailure
from segbench.events import Key, Line, Picture, Power, Sink, Supply, Tone
from segbench.target import Capability, Target

MAX_CLOCK_ERROR = 50


@dataclass(frozen=True)
class EmulatorOptions:
    rom: Path | None = None
    seed: int = 0
    clock_error: float | None = None
    strict: bool = False
    random_ram: bool = False
    every_scan: bool = False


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
    def __init__(
        self, unit: EmulatedUnit, options: EmulatorOptions, sink: Sink, firmware: Firmware | None = None
    ) -> None:
        check_clock_error(options.clock_error)
        self._unit, self._options, self._sink = unit, options, sink
        self._firmware = firmware or load_firmware(options.rom or unit.firmware, unit.model)
        self._stacker: Stacker | None = None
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

    @property
    def origin(self) -> Mapping[str, object]:
        return {
            "target": "emulator",
            "rom_sha256": self._firmware.sha256,
            "seed": self._options.seed,
            "clock_hz": round(self._unit.board.clock.hz * (1 + self.board.oscillator.error_percent / 100), 1),
            "segs": self._unit.panel.segs,
            "coms": self._unit.panel.coms,
        }

    @property
    def time(self) -> float:
        return self.board.time

    def wait(self, seconds: float, or_until_picture: bool = False) -> None:
        try:
            self.board.wait(seconds, or_until_picture)
        except StrictError as error:
            raise UnitFailure(f"strict mode: {error}, after {self.time:.3f} s") from None

    def set_key(self, key: str, down: bool) -> None:
        self.board.set_key(key, down)

    def set_power(self, on: bool) -> None:
        self.board.set_power(on)

    def set_supply(self, volts: float) -> None:
        self._sink(Supply(self.time, volts))
        self.board.set_supply(volts)

    def require(self, capability: Capability) -> None:
        if capability == "stacking":
            self._stacking()

    def stack_cards(self, cards: Sequence[str]) -> None:
        self._stacking().add_cards(cards)

    def stack_bank(self, amount: int) -> None:
        self._stacking().set_bank(amount)

    def log_cards(self) -> list[str]:
        return self._stacking().log_cards() if self._unit.stacking else []

    def variables(self) -> Variables:
        if self._unit.stacking is None:
            raise MissingCapability("stacking is not possible: the device file has no [stacking]")
        try:
            return Variables(
                self.board, self._unit.stacking, self._firmware.symbols(), len(self._firmware.rom)
            )
        except InputError as error:
            raise MissingCapability(f"stacking is not possible: {error}") from None

    def _stacking(self) -> Stacker:
        if self._stacker is None:
            self._stacker = Stacker(self.variables(), self._sink)
        return self._stacker
