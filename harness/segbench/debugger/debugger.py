"""`dut.debugger`. See docs/reference/player.md."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from ht1130.board.board import Board
from segbench.debugger.history import History, Hit, Search, wait_until_clock
from segbench.debugger.listing import Listing, listing_of
from segbench.debugger.ram import Nibbles, Ram
from segbench.debugger.watches import hex_digits, watch_of
from segbench.device.checks import DEFAULT_WITHIN
from segbench.device.device import Device
from segbench.emulation.target import EmulatorTarget
from segbench.support.errors import InputError, UnitFailure, quoted
from segbench.support.quantities import checked_seconds

MAX_INSTRUCTIONS = 1_000_000
_LONGEST_HALT = 2.0  # a step waits this long for a halted chip to wake
_LOOK_BACK = 60.0
_STRIDE = 1.0  # a search runs this far ahead of the unit at a time


@dataclass(frozen=True)
class Instruction:
    """An instruction, with the registers as they were just before it."""

    time: float
    address: int
    place: str
    source: str
    text: str
    a: int
    carry: int
    r: tuple[int, ...]

    def __str__(self) -> str:
        registers = f"A={self.a:X} C={self.carry} R0-4={hex_digits(self.r)}"
        return (
            f"{self.time:.6f}  {self.address:04X}  {registers}  {self.text:<24} {self.place}, {self.source}"
        )


class Debugger:
    """Stops, steps and inspects the emulated firmware.

    Stepping back only looks at the past. The unit stays in the present, and using it returns there.
    """

    def __init__(self, device: Device, target: EmulatorTarget, wait: Callable[[float], None]) -> None:
        self._device, self._target, self._wait = device, target, wait
        self._ram = Ram(device, target)
        self._begin_history()
        target.on_change = self._unit_changed

    @property
    def instruction(self) -> Instruction:
        """The one that runs next."""
        board = self._board()
        chip = board.chip
        return self._described(
            Hit(chip.clock, board.chip_time(), chip.next_pc, chip.a, chip.carry, (*chip.r,))
        )

    @property
    def ram(self) -> bytes:
        """A nibble a byte, laid out as `ht1130.Chip.ram`."""
        return bytes(self._board().chip.ram)

    @property
    def variables(self) -> dict[str, tuple[int, ...]]:
        """The nibbles of each variable that the source declares, lowest address first."""
        ram = self.ram
        return {name: tuple(ram[at.start : at.stop]) for name, at in self._listing.variables.items()}

    def read_ram(self, at: str | int, count: int | None = None) -> int | tuple[int, ...]:
        """As `Dut.read_ram`, at the moment that is being looked at."""
        return self._ram.read(at, count, self._board())

    def write_ram(self, at: str | int, nibbles: Nibbles) -> None:
        """As `Dut.write_ram`, just before the next instruction."""
        if self._past is not None:
            raise InputError("the past cannot be changed; step or run forwards to the present first")
        self._ram.write(at, nibbles)

    def step(self, count: int = 1) -> Instruction:
        """Run that many instructions, or fewer if the chip halts and stays so."""
        left = _checked_count(count)
        while left:
            start = self._clock
            end = self._history.clock_in(_LONGEST_HALT, start)
            hits = self._history.after(start, end, self._everywhere, left + 1)
            if later := [hit for hit in hits if hit.clock > start][:left]:
                left -= len(later)
                self._stop_at(later[-1].clock)
            else:
                self._stop_at(start + len(hits))  # over the HALT, if there is one
                break
        return self.instruction

    def step_back(self, count: int = 1) -> Instruction:
        """Look that many instructions back, or as far as the history goes."""
        if hits := self._last(count):
            self._stop_at(hits[0].clock)
        return self.instruction

    def run_to(
        self, *places: str | int, changes: str | Iterable[str] = (), within: float = DEFAULT_WITHIN
    ) -> Instruction:
        """Run until just before one of the places, or just after a segment or variable changes."""
        if not self._run(self._search(places, changes), checked_seconds(within)):
            raise UnitFailure(f"{_wanted(places, changes)} did not come within {within:g} s")
        return self.instruction

    def run_back_to(
        self, *places: str | int, changes: str | Iterable[str] = (), within: float = _LOOK_BACK
    ) -> Instruction:
        """Look back to the last moment at which `run_to` would have stopped."""
        if not self._run_back(self._search(places, changes), checked_seconds(within)):
            raise UnitFailure(f"{_wanted(places, changes)} is not in the last {within:g} s of the history")
        return self.instruction

    def log(self, count: int = 20) -> list[Instruction]:
        """The last instructions that ran, oldest first."""
        return [self._described(hit) for hit in self._last(count)]

    def _begin_history(self) -> None:
        self._history = History(self._target)
        self._past: int | None = None  # the clock that is being looked at
        self._stopped_at: int | None = None  # so that a breakpoint here is not met again

    @cached_property
    def _listing(self) -> Listing:
        unit = self._device.emulated()
        return listing_of(self._target.firmware, unit.model, unit.firmware)

    @property
    def _everywhere(self) -> Search:
        return Search(range(len(self._target.firmware.rom)))

    @property
    def _clock(self) -> int:
        return self._target.board.chip.clock if self._past is None else self._past

    def _board(self) -> Board:
        return self._target.board if self._past is None else self._history.visit(self._past)

    def _unit_changed(self, is_input: bool) -> None:
        self._past = None
        self._history.note(is_input)

    def _search(self, places: Iterable[str | int], changes: str | Iterable[str]) -> Search:
        listing = self._listing
        addresses = {address for place in places for address in listing.addresses_of(place)}
        watches = [watch_of(name, self._device, listing) for name in _each(changes)]
        if not addresses and not watches:
            raise InputError("give a place to stop at, or something whose change to stop after")
        return Search(addresses, watches, listing.after_writes if watches else ())

    def _last(self, count: int) -> list[Hit]:
        return self._history.before(self._clock, self._everywhere, _checked_count(count))

    def _run(self, search: Search, seconds: float) -> Hit | None:
        while True:
            start, stride = self._clock, min(seconds, _STRIDE)
            end = self._history.clock_in(stride, start)
            for hit in self._history.after(start, end, search, 2):
                if hit.clock != self._stopped_at or hit.change:
                    self._stop_at(hit.clock)
                    return hit
            if self._past is None:
                self._wait(stride)
            else:
                self._go_to(end)
            seconds -= stride
            if seconds <= 0:
                return None

    def _run_back(self, search: Search, seconds: float) -> Hit | None:
        earliest = self._history.clock_in(-seconds, self._clock)
        for hit in self._history.before(self._clock, search, 1, earliest):
            self._stop_at(hit.clock)
            return hit
        return None

    def _stop_at(self, clock: int) -> None:
        self._go_to(clock)
        self._stopped_at = self._clock

    def _go_to(self, clock: int) -> None:
        board = self._target.board
        self._past = clock if clock < board.chip.clock else None
        wait_until_clock(board, clock, self._wait)

    def _described(self, hit: Hit) -> Instruction:
        listing, pc = self._listing, hit.pc
        source = str(listing.line_at(pc))
        return Instruction(hit.time, pc, listing.place(pc), source, listing.text(pc), hit.a, hit.carry, hit.r)


def _checked_count(count: int) -> int:
    if not isinstance(count, int) or not 1 <= count <= MAX_INSTRUCTIONS:
        raise InputError(f"a count of instructions is from 1 to {MAX_INSTRUCTIONS:,}, not {quoted(count)}")
    return count


def _each(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _wanted(places: Iterable[str | int], changes: str | Iterable[str]) -> str:
    named = [f"0x{place:03X}" if isinstance(place, int) else place for place in places]
    return " or ".join([*named, *(f"a change of {name}" for name in _each(changes))])
