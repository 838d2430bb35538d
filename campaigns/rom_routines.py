"""Runs single routines of a shipped ROM, far faster than playing the game would."""

from ht1130 import Chip
from segbench.cards import DECK, RANKS, SUITS
from segbench.device import load_device
from segbench.emulation.firmware import assemble_file

CALL, HALT, UNUSED = 0xF000, b"\x37\x3e", b"\x3e"
BANK_SIZE = 0x1000
MOST_CLOCKS = 100_000


class RomRoutines:
    """The routines are the shipped code. All that changes is how they are entered and left.

    Each of `calls` gets a CALL and a HALT in unused ROM. A nested routine cannot be called from outside,
    so `spans` gives its name with a label at its end, where a HALT is put.
    """

    def __init__(self, device_name, edited=None, calls=(), spans=None):
        device = load_device(device_name)
        program, _ = assemble_file(device.firmware_source(), edited=edited)
        rom, self.symbols = bytearray(program.rom), program.symbols
        self._entries = {name: _add_call(rom, self.symbols[name]) for name in calls}
        for name, end in (spans or {}).items():
            self._entries[name] = self.symbols[name]
            rom[self.symbols[end] : self.symbols[end] + len(HALT)] = HALT
        self.chip = Chip(rom, program.model.name)
        self._ram = self.chip.ram
        codes = device.unit.stacking
        self.rank_of = {card: codes.rank_codes[RANKS.index(card[:-1])] for card in DECK}
        self.suit_of = {card: codes.suit_codes[SUITS.index(card[-1])] for card in DECK}

    def write(self, variable, nibbles):
        start = self.symbols[variable]
        self._ram[start : start + len(nibbles)] = nibbles

    def read(self, variable, size=1):
        start = self.symbols[variable]
        return bytes(self._ram[start : start + size])

    def run(self, routine):
        chip = self.chip
        chip.reset()
        chip.pc = self._entries[routine]
        chip.run_until(chip.clock + MOST_CLOCKS)
        assert chip.halted, f"{routine} did not end"


def _add_call(rom, address):
    bank, offset = divmod(address, BANK_SIZE)
    stub = (CALL | offset).to_bytes(2) + HALT
    # Well inside a gap, so that it cannot take the last byte of a HALT or a table.
    place = rom.rindex(UNUSED * 3 * len(stub), bank * BANK_SIZE, (bank + 1) * BANK_SIZE) + len(stub)
    rom[place : place + len(stub)] = stub
    return place
