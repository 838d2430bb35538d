"""Runs single routines of a shipped ROM, far faster than playing the game would."""

from ht1130 import Chip
from segbench.cards.deck import DECK
from segbench.device.device import load_device
from segbench.emulation.firmware import assemble_file

JMP, CALL, UNUSED = 0xE000, 0xF000, b"\x3e"
BANK_SIZE = 0x1000
SLICE_CLOCKS, MAX_SLICES = 8_000, 12


class RomRoutines:
    """The routines are the shipped code. All that changes is how they are entered and left.

    Each of `calls` gets a CALL in unused ROM. A nested routine cannot be called from outside, so `spans`
    gives its name with a label at its end. Both end in a jump to itself: a HALT would need a reset,
    which costs more than most routines do.
    """

    def __init__(self, device_name, edited=None, calls=(), spans=None):
        device = load_device(device_name)
        program, _ = assemble_file(device.firmware_source(), edited=edited)
        rom, self.symbols = bytearray(program.rom), program.symbols
        self._spans = {name: (self.symbols[name], self.symbols[end]) for name, end in (spans or {}).items()}
        self._spans |= {name: _add_call(rom, self.symbols[name]) for name in calls}
        for _, end in self._spans.values():
            _put(rom, end, JMP, end)
        self.chip = Chip(rom, program.model.name)
        self._ram, self._clock = self.chip.ram, 0
        codes = {card: device.unit.variable("card").encode(card) for card in DECK}
        self.rank_of, self.suit_of = ({card: codes[card][part] for card in DECK} for part in (0, 1))

    def write(self, variable, nibbles):
        start = self.symbols[variable]
        self._ram[start : start + len(nibbles)] = nibbles

    def read(self, variable, size=1):
        start = self.symbols[variable]
        return bytes(self._ram[start : start + size])

    def run(self, routine):
        chip = self.chip
        chip.pc, end = self._spans[routine]
        for _ in range(MAX_SLICES):
            self._clock += SLICE_CLOCKS
            chip.run_until(self._clock)
            if chip.pc == end:
                return
        raise AssertionError(f"{routine} did not end")


def _put(rom, address, opcode, target):
    rom[address : address + 2] = (opcode | target % BANK_SIZE).to_bytes(2)


def _add_call(rom, routine):
    """Returns where the CALL is, and where it comes back to."""
    bank_start = routine - routine % BANK_SIZE
    # Well inside a gap, clear of other code and of other calls.
    start = rom.rindex(UNUSED * 12, bank_start, bank_start + BANK_SIZE) + 4
    _put(rom, start, CALL, routine)
    return start, start + 2
