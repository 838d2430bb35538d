from random import Random

import pytest

from ht1130 import Chip
from tests.emulator.reference_cpu import State, step


@pytest.mark.parametrize("opcode", range(256), ids="{:02X}".format)
def test_opcode_agrees_with_the_reference(opcode):
    random = Random(opcode)
    # The ends of a page, a half and the ROM are where the next instruction's address matters.
    for pc in [0x0FF, 0x7FE, 0x7FF, 0xFFE, 0xFFF, *random.sample(range(4096), 15)]:
        rom = bytearray(random.randbytes(4096))
        rom[pc] = opcode
        nibbles = [random.choice([0, 15, *range(16)]) for _ in range(265)]
        inputs = dict(zip(("PM", "PS", "PP"), nibbles[6:9], strict=True))
        s = State(
            pc,
            nibbles[0],
            random.randrange(2),
            nibbles[1:6],
            random.randrange(256),
            bytearray(nibbles[9:]),
            inputs,
        )
        s.rom = rom
        chip = Chip(rom)
        chip.pc, chip.a, chip.carry, chip.r, chip.timer, chip.ram[:] = s.pc, s.a, s.carry, s.r, s.timer, s.ram
        for port, levels in inputs.items():
            chip.set_port(port, levels)

        step(s)
        clocks = chip.step()

        seen = (
            chip.pc,
            chip.a,
            chip.carry,
            chip.r,
            chip.timer,
            bytes(chip.ram),
            chip.get_port("PA"),
            chip.halted,
        )
        assert (*seen, clocks) == (s.pc, s.a, s.carry, s.r, s.timer, s.ram, s.pa, s.halted, s.clocks)
