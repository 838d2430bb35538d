"""A second, plain account of each opcode, written from its description and apart from the product."""

from dataclasses import dataclass, field


@dataclass
class State:
    pc: int
    a: int
    carry: int
    r: list
    timer: int
    ram: bytearray
    inputs: dict
    pa: int = 0
    halted: bool = False
    clocks: int = 4
    rom: bytes = field(default=b"", repr=False)


def add(s, value, carry):
    s.carry, s.a = divmod(s.a + value + carry, 16)


def step(s):
    """One ht1130 instruction, with the timer off, no flag set and 0 on the stack."""
    op, second = s.rom[s.pc], s.rom[(s.pc + 1) % 4096]
    two_bytes = op == 0x37 or 0x40 <= op <= 0x47 or 0x50 <= op <= 0x6F or op >= 0x80
    s.clocks = 8 if two_bytes or 0x4C <= op <= 0x4F else 4
    s.pc = (s.pc + 1 + two_bytes) % 4096
    if op < 0x40:
        one_byte(s, op)
    elif op < 0x80:
        immediate(s, op, second)
    elif op < 0xE0:
        tests = [
            s.a & 1,
            s.a & 2,
            s.a & 4,
            s.a & 8,
            s.r[0],
            s.r[1],
            not s.a,
            s.a,
            s.carry,
            not s.carry,
            0,
            s.r[4],
        ]
        if tests[(op - 0x80) // 8]:
            s.pc = s.pc // 2048 * 2048 + op % 8 * 256 + second
    else:
        s.pc = op % 16 * 256 + second


def one_byte(s, op):
    m, n = s.r[1] * 16 + s.r[0], s.r[3] * 16 + s.r[2]
    logic = [s.a & s.ram[m], s.a ^ s.ram[m], s.a | s.ram[m]]
    if op in (0, 2):
        s.a, s.carry = s.a // 2 + 8 * (s.carry if op else s.a % 2), s.a % 2
    elif op in (1, 3):
        s.a, s.carry = s.a * 2 % 16 + (s.carry if op == 3 else s.a // 8), s.a // 8
    elif op in (4, 6):
        s.a = s.ram[m if op == 4 else n]
    elif op in (5, 7):
        s.ram[m if op == 5 else n] = s.a
    elif op <= 0x0B:
        add(s, s.ram[m] if op <= 9 else 15 - s.ram[m], {8: s.carry, 9: 0, 10: s.carry, 11: 1}[op])
    elif op <= 0x0F:
        at = m if op <= 0x0D else n
        s.ram[at] = (s.ram[at] + (-1) ** op) % 16
    elif op <= 0x19:
        s.r[(op - 0x10) // 2] = (s.r[(op - 0x10) // 2] + (-1) ** op) % 16
    elif op <= 0x1C:
        s.a = logic[op - 0x1A]
    elif op <= 0x1F:
        s.ram[m] = logic[op - 0x1D]
    elif op <= 0x29 and op % 2:
        s.a = s.r[(op - 0x20) // 2]
    elif op <= 0x29:
        s.r[(op - 0x20) // 2] = s.a
    elif op in (0x2A, 0x2B):
        s.carry = op % 2
    elif op in (0x2E, 0x2F):
        s.pc, s.carry = 0, s.carry if op == 0x2E else 0
    elif op == 0x30:
        s.pa = s.a
    elif op in (0x31, 0x3F):
        s.a = (s.a + (1 if op == 0x31 else -1)) % 16
    elif op in (0x32, 0x33, 0x34):
        s.a = s.inputs[("PM", "PS", "PP")[op - 0x32]]
    elif op == 0x36 and (s.a > 9 or s.carry):
        s.a, s.carry = (s.a + 6) % 16, 1
    elif op == 0x37:
        s.halted = True
    elif op == 0x38:
        s.timer = (s.timer + 1) % 256  # the prescaler's first tick falls within the first instruction
    elif op in (0x3A, 0x3B):
        s.a = s.timer % 16 if op == 0x3A else s.timer // 16
    elif op in (0x3C, 0x3D):
        s.timer = s.timer // 16 * 16 + s.a if op == 0x3C else s.a * 16 + s.timer % 16


def immediate(s, op, second):
    x, m = second % 16, s.r[1] * 16 + s.r[0]
    page = 0xF00 if op % 2 else s.pc // 256 * 256
    if op in (0x40, 0x41):
        add(s, 15 - x if op % 2 else x, op % 2)
    elif op in (0x42, 0x43, 0x44):
        s.a = [s.a & x, s.a ^ x, s.a | x][op - 0x42]
    elif op == 0x46:
        s.r[4] = x
    elif op == 0x47:
        s.timer = second
    elif op in (0x4C, 0x4D):
        s.r[4], s.a = divmod(s.rom[page + s.a * 16 + s.ram[m]], 16)
    elif op in (0x4E, 0x4F):
        s.ram[m], s.a = divmod(s.rom[page + s.a * 16 + s.r[4]], 16)
    elif 0x50 <= op <= 0x5F:
        s.r[0:2] = op % 16, x
    elif 0x60 <= op <= 0x6F:
        s.r[2:4] = op % 16, x
    elif op >= 0x70:
        s.a = op % 16
