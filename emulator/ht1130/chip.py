"""One chip, seen from its pins and registers.

        +-----------+
 PM --->|           |---> PA (on htg12n0 also PB and PC)
 PS --->|  4-bit    |---> COM, SEG
 PP --->|  CPU      |---> buzzer
RES --->|           |
        +-----------+
"""

import hashlib
import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from ht1130 import isa
from ht1130.models import INPUT_PORTS, OUTPUT_PORTS, model_named
from ht1130.named_state import read_state, write_state
from ht1130.snapshot import Snapshot, digest
from ht1130.sound import CHANNEL_LENGTHS, COUNT_OF_STATE, SoundOptions

if TYPE_CHECKING:
    from ht1130.meter import Meter

_CLEARED_BY_RESET = (
    "pc a carry r stack saved_carry in_call interrupts_on external_flag halted "
    "timer timer_on timer_flag ticks sound_loop outputs low_ram_offset"
)


class StrictError(Exception):
    """In strict mode, the firmware was about to do something that emulators of this chip disagree on."""

    def __init__(self, cause: str, pc: int) -> None:
        super().__init__(cause, pc)
        self.cause, self.pc = cause, pc

    def __str__(self) -> str:
        return f"{self.cause} at {self.pc:#05x}"


def _checked(name: str, value: int, largest: int) -> int:
    if not 0 <= operator.index(value) <= largest:
        raise ValueError(f"{name} must be from 0 to {largest}, not {value}")
    return int(value)


class _Register:
    """An attribute of `Chip` that lives in the compiled loop's state."""

    def __init__(self, largest: int) -> None:
        self._largest = largest

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, chip: "Chip | None", owner: type) -> int:
        return self if chip is None else int(chip._state[self._name])  # type: ignore[return-value]

    def __set__(self, chip: "Chip", value: int) -> None:
        chip._state[self._name] = _checked(self._name, value, self._largest)


class _RegisterList(list[int]):
    """R0 to R4 as they are now; assigning to an item writes the register."""

    def __init__(self, chip: "Chip") -> None:
        super().__init__(chip._state["r"][:5].tolist())
        self._chip = chip

    def __setitem__(self, index: Any, value: Any) -> None:
        values = list(self._chip.r)
        values[index] = value
        self._chip.r = values
        super().__setitem__(slice(None), values)


class Chip:
    """A powered chip, just out of reset, with zeros in RAM and every input high.

    `timer_divider`, `wake` (port name to bit mask) and `sound` are mask options. `rtc_period` is the
    number of clocks between an htg12n0's crystal ticks. With `strict`, running raises `StrictError`.
    """

    a = _Register(0xF)
    carry = _Register(1)
    timer = _Register(0xFF)

    def __init__(
        self,
        rom: bytes,
        model: str = "ht1130",
        timer_divider: int = 16,
        wake: Mapping[str, int] | None = None,
        rtc_period: int | None = None,
        *,
        sound: SoundOptions | None = None,
        strict: bool = False,
    ) -> None:
        self._model = model_named(model)
        self._model.check_rom(rom)
        if not 1 <= timer_divider <= 65536 or timer_divider & (timer_divider - 1):
            raise ValueError(f"timer_divider must be a power of two up to 65536, not {timer_divider}")
        if strict:
            self._model.check_timer_divider(timer_divider)
        if rtc_period is not None and not self._model.banked:
            raise ValueError(f"an {self._model.name} has no crystal, so it takes no rtc_period")
        if rtc_period is not None and rtc_period < 1:
            raise ValueError(f"rtc_period must be 1 or more, not {rtc_period}")
        self._wake = {
            self._input_index(port): _checked(f"the wake mask of {port}", mask, 0xF)
            for port, mask in (wake or {}).items()
        }
        self._rom, self._sound = bytes(rom), sound or SoundOptions()
        self._timer_divider, self._rtc_period = timer_divider, rtc_period

        # Imported here because Numba takes longer to load than most commands take to run.
        import numpy as np

        from ht1130 import handlers, kernel

        self._kernel = kernel
        self._shared = handlers.shared_rom(self._rom, self._model)
        self._breakpoints: list[int] = []
        self._covering = False
        self._meter: Meter | None = None
        self._marks = np.zeros(len(rom), np.int64)
        self._events = np.zeros(kernel.EVENT_CAPACITY, kernel.EVENT)
        self._machine = np.zeros(1, kernel.MACHINE)
        self._state: Any = self._machine[0]
        state = self._state
        state["timer_shift"] = timer_divider.bit_length() - 1
        state["rtc_period"] = state["rtc_due"] = rtc_period or kernel.NEVER
        state["note_due"] = state["slot_due"] = state["swap_due"] = kernel.NEVER
        state["strict"] = strict
        state["note"] = state["broke_at"] = state["reported_at"] = -1
        state["inputs"] = 0xF
        state["wake"][list(self._wake)] = list(self._wake.values())
        self._map_memory()
        self._load_sound(self._sound)
        self._choose_handlers()

    def _choose_handlers(self) -> None:
        from ht1130.cpu import Metering

        rom, metering = self._shared, self._meter.level if self._meter else Metering.NONE
        handlers, self._code = rom.handlers(
            frozenset(self._breakpoints), bool(self._state["strict"]), self._covering, metering
        )
        tables = self._machine, rom.program, handlers, self._marks, rom.samples, self._events
        run: Callable[[int], bool] = partial(self._kernel.run, *tables, self._code.address)
        self._run_kernel = self._meter.around(run, self._state) if self._meter else run

    def _attach(self, meter: "Meter") -> None:
        meter.marks[:] = self._marks
        self._meter, self._marks = meter, meter.marks
        self._choose_handlers()

    def _map_memory(self) -> None:
        state, model = self._state, self._model
        # A banked chip keeps work bank 1 right after bank 0, which pushes its display up.
        state["banked"], state["high_ram_offset"] = model.banked, 0x80 * model.banked
        state["unmapped_start"], state["unmapped_end"] = model.work_ram_end, model.display_start
        state["display_offset"] = model.display_start + state["high_ram_offset"]
        state["display_size"] = 0x100 - model.display_start

    def _load_sound(self, sound: SoundOptions) -> None:
        start = 0
        for channel, length in enumerate(CHANNEL_LENGTHS):
            noise = self._kernel.NOISE * (sound.effects[channel] & 1)
            counts = [COUNT_OF_STATE[note & 0x7F] for note in sound.rom[start : start + length]]
            self._state["notes"][channel, :length] = [count | noise if count else 0 for count in counts]
            self._state["note_clocks"][channel] = 16 * sound.divider * COUNT_OF_STATE[sound.speeds[channel]]
            start += length
        self._state["channel_length"] = CHANNEL_LENGTHS

    @property
    def clock(self) -> int:
        """Oscillator clocks since the chip was made, halted ones included."""
        return int(self._state["clock"])

    @property
    def pc(self) -> int:
        """The next instruction's address; on htg12n0, bits 12 and 13 are the bank."""
        return int(self._state["pc"])

    @pc.setter
    def pc(self, address: int) -> None:
        self._state["pc"] = _checked("pc", address, self._model.rom_size - 1)

    @property
    def r(self) -> list[int]:
        return _RegisterList(self)

    @r.setter
    def r(self, values: Iterable[int]) -> None:
        checked = [_checked("a register", value, 0xF) for value in values]
        if len(checked) != 5:
            raise ValueError(f"there are 5 registers, not {len(checked)}")
        self._state["r"][:5] = checked

    @property
    def halted(self) -> bool:
        return bool(self._state["halted"])

    @property
    def ram(self) -> memoryview:
        """A writable view, a nibble a byte, by address (on htg12n0: work bank 0, then bank 1)."""
        return memoryview(self._state["ram"][:0x100])

    @property
    def display(self) -> memoryview:
        """Display RAM in address order, whether or not the LCD is on."""
        start = self._state["display_offset"]
        return memoryview(self._state["ram"][start : start + self._state["display_size"]])

    @property
    def tone_period(self) -> float:
        """Clocks in one period of the buzzer's tone; 0 in silence."""
        return self._period_of(int(self._state["tone"]))

    def _period_of(self, tone: int) -> float:
        return (tone & ~self._kernel.NOISE) * self._sound.divider / 2

    def _input_index(self, port: str) -> int:
        if port.upper() not in self._model.inputs:
            inputs = ", ".join(self._model.inputs)
            raise ValueError(f"an {self._model.name} has no input port {port!r}; it has {inputs}")
        return INPUT_PORTS.index(port.upper())

    def get_port(self, port: str) -> int:
        """The levels on an input or output port's four pins."""
        if port.upper() in self._model.outputs:
            return int(self._state["outputs"][OUTPUT_PORTS.index(port.upper())])
        return int(self._state["inputs"][self._input_index(port), self._state["outputs"][0]])

    def set_port(self, port: str, levels: int) -> None:
        """Drive an input port's four pins. A falling edge on a wake pin ends a halt."""
        self._drive(self._input_index(port), [_checked(f"the levels of {port}", levels, 0xF)] * 16)

    def _drive(self, port: int, levels_by_pa: Sequence[int]) -> None:
        state = self._state
        inputs = state["inputs"]
        if state["halted"]:
            pa = state["outputs"][0]
            if int(inputs[port, pa]) & ~levels_by_pa[pa] & self._wake.get(port, 0):
                state["halted"] = 0
                state["external_flag"] |= not self._model.banked
        inputs[port] = levels_by_pa

    def reset(self) -> None:
        """Pulse RES. RAM, the inputs and `clock` are kept."""
        self._clear()
        self._run(self.clock)  # lets the buzzer fall silent

    def _clear(self) -> None:
        state = self._state
        for name in _CLEARED_BY_RESET.split():
            state[name] = 0
        state["stopped_clocks"] = state["note_due"] = state["clock"]
        state["note"] = -1

    def run_until(self, clock: int) -> None:
        """Run whole instructions while `self.clock < clock`. A halted chip stops exactly on it."""
        until = math.ceil(min(clock, self._kernel.NEVER - 1))
        # In slices, because Ctrl-C cannot interrupt compiled code.
        while self.clock < until:
            self._run(min(until, self.clock + (1 << 26)))

    def step(self) -> int:
        """Run one instruction, or one machine cycle if halted, and return the clocks that it took."""
        start = self.clock
        self._run(start + (isa.CLOCKS_PER_CYCLE if self.halted else 1))
        return self.clock - start

    def _run(self, until: int) -> None:
        while not self._run_kernel(until):
            self._attend_to_stop()

    def _attend_to_stop(self) -> None:
        kernel = self._kernel
        if self._shared.samples[-1] >= kernel.BURSTS_PER_REVIEW:
            self._shared.review()
            self._choose_handlers()
        cause = {
            kernel.UNMAPPED_READ: "a read of unmapped RAM",
            kernel.NESTED_CALL: "a call inside a call",
            kernel.STRAY_RETURN: "a return with no call outstanding",
            kernel.UNDEFINED_OPCODE: "an undefined opcode",
        }.get(int(self._state["stop"]))
        if cause:
            raise StrictError(cause, self.pc)

    @cached_property
    def _identity(self) -> dict[str, object]:
        """A snapshot fits any chip that agrees on all of these."""
        sound = self._sound
        return {
            "model": self._model.name,
            "rom_sha256": hashlib.sha256(self._rom).hexdigest(),
            "timer_divider": self._timer_divider,
            "wake": {INPUT_PORTS[port]: mask for port, mask in sorted(self._wake.items()) if mask},
            "rtc_period": int(self._rtc_period) if self._rtc_period else None,
            "sound_sha256": digest([*map(int, (*sound.rom, sound.divider, *sound.speeds, *sound.effects))]),
        }

    def snapshot(self) -> Snapshot:
        return Snapshot(self._identity, read_state(self._state, self._model, bool(self._rtc_period)))

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot of this chip, or of another with the same ROM and mask options."""
        write_state(self._state, self._model, bool(self._rtc_period), snapshot._state_for(self._identity))
