"""The parts of a chip that only a board uses: the LCD scan, RES, events, breakpoints and coverage."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple, Protocol

from ht1130.board.config import OutputLine
from ht1130.chip import Chip
from ht1130.isa import EXTERNAL_VECTOR, TIMER_VECTOR
from ht1130.models import BANK_SIZE, OUTPUT_PORTS


class ChipEvents(Protocol):
    def picture(self, slot: int, picture: str) -> None: ...
    def tone(self, clock: int, period: float, noise: bool) -> None: ...
    def lines(self, clock: int, active: int) -> None: ...
    def breakpoint(self, pc: int) -> None: ...


class Coverage(NamedTuple):
    """Addresses: of the instructions that ran, and of the conditional jumps that went each way."""

    executed: frozenset[int]
    fell_through: frozenset[int]
    jumped: frozenset[int]


@cache
def _as_c_struct(dtype: Any) -> Any:
    import numpy as np

    return np.ctypeslib.as_ctypes_type(dtype)


class WiredChip(Chip):
    """A `Chip` that reports its pictures, tones and output lines as it runs."""

    def connect(self, lines: Iterable[OutputLine], every_scan: bool) -> None:
        state, model = self._state, self._model
        # Plain views of the same memory, which Python handles far faster than NumPy's records.
        self._numbers = _as_c_struct(self._machine.dtype).from_buffer(self._machine)
        self._inputs = state["inputs"].reshape(-1).data
        self._other_inputs = state["other_inputs"].reshape(-1).data
        self._event_tuples = self._events.view("i8,i8,i8,S128")
        self._periods = [self._period_of(tone) for tone in range(2 * self._kernel.NOISE)]
        state["recording"], state["every_scan"], state["coms"] = 1, every_scan, model.coms
        offsets = [address - model.display_start for address in model.pin_order]
        state["pin_order"][: len(offsets)] = offsets
        nibbles_per_seg = model.coms // 4
        for com in range(model.coms):
            state["com_masks"][com, offsets[com // 4 :: nibbles_per_seg]] = 1 << com % 4
        # No picture at all, so that the first is reported even if it is blank.
        state["shown"][: len(offsets)] = state["last_scan"][: len(offsets)] = 0xFF
        for bit, line in enumerate(lines):
            for value in range(16):
                if value & line.mask == line.equals:
                    state["lines_of_output"][OUTPUT_PORTS.index(line.port), value] |= 1 << bit

    @property
    def clock(self) -> int:
        return int(self._numbers.clock)

    @property
    def last_scan(self) -> str:
        """What the last whole scan drew, whether or not it settled into a picture. Empty before the first."""
        order = self._state["pin_order"][: len(self._model.pin_order)]
        digits = self._state["last_scan"][order].tobytes().hex()
        return "" if digits.startswith("ff") else digits[1::2]

    def time_peripherals(self, clock_at_zero: float, clocks_per_slot: float, rtc_period: int | None) -> None:
        """The LCD and the crystal have clocks of their own, so this follows each change of the RC clock."""
        numbers = self._numbers
        numbers.slot_origin, numbers.slot_clocks = clock_at_zero, clocks_per_slot
        numbers.slot_due = math.ceil(clock_at_zero + (numbers.slot + 1) * clocks_per_slot)
        if rtc_period:
            numbers.rtc_period = rtc_period

    def drive_inputs(self, levels: bytes) -> None:
        """For each input port in turn, its levels at each of the sixteen values of PA."""
        if self._numbers.halted:
            for port in self._wake:
                self._drive(port, memoryview(levels)[16 * port : 16 * port + 16])
        self._inputs[:] = levels

    def swap_inputs_at(self, clocks: list[int], levels: bytes) -> None:
        """At each of these clocks in turn, the inputs go over to those levels, or back again."""
        self._other_inputs[:] = levels
        self._numbers.swap_due[len(clocks) : 0 : -1] = clocks
        self._numbers.swaps_left = len(clocks)

    @property
    def may_break(self) -> bool:
        return bool(self._breakpoints or self._numbers.strict)

    def hold_in_reset(self, held: bool) -> None:
        if held:
            self._clear()
        self._state["in_reset"] = held

    def fill_ram(self, next_nibble: Callable[[], int]) -> None:
        self._state["ram"] = [next_nibble() for _ in self._state["ram"]]

    def dump(self) -> bytes:
        """Unlike a `Snapshot`, this takes in the scan and the wiring, and is only for this process."""
        return self._machine.tobytes()

    def load(self, dump: bytes) -> None:
        discoveries = self._numbers.discoveries
        self._machine.view("u1").data[:] = dump
        self._numbers.discoveries = discoveries

    @property
    def stopped(self) -> bool:
        """Halted, held in reset or without power."""
        return self.halted or bool(self._state["in_reset"])

    @property
    def next_pc(self) -> int:
        """As `pc`, but the vector if an interrupt is about to be taken."""
        state = self._state
        if state["interrupts_on"] and not state["in_call"] and not self.stopped:
            for flag, vector in (("external_flag", EXTERNAL_VECTOR), ("timer_flag", TIMER_VECTOR)):
                if state[flag]:
                    return self.pc - self.pc % BANK_SIZE + vector
        return self.pc

    @property
    def ram_bank(self) -> int:
        return int(bool(self._state["low_ram_offset"]))

    def set_breakpoints(self, addresses: Iterable[int]) -> None:
        self._marks[self._breakpoints] &= ~self._kernel.BREAK_HERE
        self._breakpoints = list(addresses)
        self._marks[self._breakpoints] |= self._kernel.BREAK_HERE
        self._choose_handlers()

    def run_instead(self, rom: bytes) -> None:
        """The chip still passes for one with its first ROM, so that one's snapshots fit it."""
        from ht1130.handlers import shared_rom

        self._model.check_rom(rom)
        self._shared = shared_rom(rom, self._model)
        self._choose_handlers()

    def start_coverage(self) -> None:
        """Starts afresh. Going back to a dump neither ends it nor undoes what was seen."""
        self._marks &= self._kernel.BREAK_HERE
        self._covering, self._numbers.discoveries = True, 0
        self._choose_handlers()

    @property
    def discoveries(self) -> int:
        """How many distinct facts coverage has seen. A search keeps the inputs that raise it.

        A fact is an address with one of these: the value of A at a sum, a difference, an AND or an XOR;
        whether A was below, equal to or above its operand in RAM; or A at a conditional jump, and the way
        that the jump went.
        """
        return int(self._numbers.discoveries)

    def coverage(self) -> Coverage:
        kernel, actions = self._kernel, self._shared.program["action"]
        is_jump = (actions >= kernel.Action.JUMP_BIT) & (actions <= kernel.Action.JUMP_TIMER)
        at_jumps = self._marks * is_jump
        ways = (at_jumps >> start & 0xFFFF for start in (kernel.WITH_A, kernel.JUMPED_WITH_A))
        return Coverage(
            *(frozenset(each.nonzero()[0].tolist()) for each in (self._marks & ~kernel.BREAK_HERE, *ways))
        )

    def run_reporting(self, until: int, listener: ChipEvents, stop_at_picture: bool) -> bool:
        """Runs on, and returns False if it stopped early at a picture."""
        kernel, numbers = self._kernel, self._numbers
        numbers.stop_at_picture = stop_at_picture
        while True:
            finished = self._run_kernel(until)
            if count := numbers.event_count:
                for kind, when, value, picture in self._event_tuples[:count].tolist():
                    if kind == kernel.TONE:
                        listener.tone(when, self._periods[value], value >= kernel.NOISE)
                    elif kind == kernel.PICTURE:
                        listener.picture(when, picture.decode())
                    else:
                        listener.lines(when, value)
            if finished:
                return True
            if numbers.stop == kernel.NEW_PICTURE:
                return False
            if numbers.stop == kernel.BREAKPOINT:
                listener.breakpoint(numbers.pc)
            else:
                self._attend_to_stop()
