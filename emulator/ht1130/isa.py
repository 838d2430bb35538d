"""The instruction set: the one table behind the decoder, the assembler, the disassembler and the docs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from ht1130.models import Model

CLOCKS_PER_CYCLE = 4
HALF_SIZE = 0x800
PAGE_SIZE = 0x100
TIMER_VECTOR = 0x004
EXTERNAL_VECTOR = 0x008


@dataclass(frozen=True, eq=False)
class Form:
    """How an operand is spread over the opcode's low bits and a second byte."""

    pattern: str
    size: int
    low_bits: int
    largest: int
    split: Callable[[int], tuple[int, int]]
    # (opcode's low bits, second byte, address of the next instruction); ints or NumPy arrays alike.
    join: Callable[[Any, Any, Any], Any]


NONE = Form("", 1, 0, 0, lambda _: (0, 0), lambda low, second, after: low)
PADDED = Form("3E", 2, 0, 0, lambda _: (0, 0x3E), lambda low, second, after: low)
SHORT = Form("+x", 1, 4, 0xF, lambda x: (x, 0), lambda low, second, after: low)
NIBBLE = Form("0x", 2, 0, 0xF, lambda x: (0, x), lambda low, second, after: second & 0xF)
BYTE = Form("xx", 2, 0, 0xFF, lambda x: (0, x), lambda low, second, after: second)
POINTER = Form(
    "+l 0h", 2, 4, 0xFF, lambda x: (x & 0xF, x >> 4), lambda low, second, after: (second & 0xF) << 4 | low
)
NEAR = Form(
    "+h ll",
    2,
    3,
    0x3FFF,
    lambda x: (x >> 8 & 7, x & 0xFF),
    lambda low, second, after: after & 0x3800 | low << 8 | second,
)
FAR = Form(
    "+h ll",
    2,
    4,
    0x3FFF,
    lambda x: (x >> 8 & 0xF, x & 0xFF),
    lambda low, second, after: after & 0x3000 | low << 8 | second,
)


@dataclass(frozen=True)
class Opcode:
    opcode: int
    syntax: str  # `x` stands for the operand
    action: str  # the member of `kernel.Action` that carries it out
    effect: str
    form: Form = NONE
    select: int = 0  # the register, port or bit that the action works on
    port: str | None = None  # the instruction exists on models that have this port

    @property
    def size(self) -> int:
        return self.form.size

    @property
    def cycles(self) -> int:
        return 2 if self.action.startswith("READ") else self.size

    def encode(self, operand: int = 0) -> bytes:
        low, second = self.form.split(operand)
        return bytes([self.opcode | low, second][: self.size])

    def operand(self, opcode: Any, second: Any, after: Any) -> Any:
        return self.form.join(opcode & ((1 << self.form.low_bits) - 1), second, after)


_I = Opcode
_REGISTERS = range(5)

INSTRUCTIONS: tuple[Opcode, ...] = (
    _I(0x00, "RR A", "RR", "rotate right; C = the bit that wraps"),
    _I(0x01, "RL A", "RL", "rotate left; C = the bit that wraps"),
    _I(0x02, "RRC A", "RRC", "rotate right through C"),
    _I(0x03, "RLC A", "RLC", "rotate left through C"),
    _I(0x04, "MOV A,[R1R0]", "LOAD", "A = M"),
    _I(0x05, "MOV [R1R0],A", "STORE", "M = A"),
    _I(0x06, "MOV A,[R3R2]", "LOAD", "A = [R3R2]", select=2),
    _I(0x07, "MOV [R3R2],A", "STORE", "[R3R2] = A", select=2),
    _I(0x08, "ADC A,[R1R0]", "ADC", "A += M + C; C = carry"),
    _I(0x09, "ADD A,[R1R0]", "ADD", "A += M; C = carry"),
    _I(0x0A, "SBC A,[R1R0]", "SBC", "A -= M + 1 - C; C = no borrow"),
    _I(0x0B, "SUB A,[R1R0]", "SUB", "A -= M; C = no borrow"),
    _I(0x0C, "INC [R1R0]", "INC_RAM", "M += 1"),
    _I(0x0D, "DEC [R1R0]", "DEC_RAM", "M -= 1"),
    _I(0x0E, "INC [R3R2]", "INC_RAM", "[R3R2] += 1", select=2),
    _I(0x0F, "DEC [R3R2]", "DEC_RAM", "[R3R2] -= 1", select=2),
    *(_I(0x10 + 2 * n, f"INC R{n}", "INC_R", f"R{n} += 1", select=n) for n in _REGISTERS),
    *(_I(0x11 + 2 * n, f"DEC R{n}", "DEC_R", f"R{n} -= 1", select=n) for n in _REGISTERS),
    _I(0x1A, "AND A,[R1R0]", "AND", "A = A and M"),
    _I(0x1B, "XOR A,[R1R0]", "XOR", "A = A xor M"),
    _I(0x1C, "OR A,[R1R0]", "OR", "A = A or M"),
    _I(0x1D, "AND [R1R0],A", "AND_RAM", "M = A and M"),
    _I(0x1E, "XOR [R1R0],A", "XOR_RAM", "M = A xor M"),
    _I(0x1F, "OR [R1R0],A", "OR_RAM", "M = A or M"),
    *(_I(0x20 + 2 * n, f"MOV R{n},A", "TO_R", f"R{n} = A", select=n) for n in _REGISTERS),
    *(_I(0x21 + 2 * n, f"MOV A,R{n}", "FROM_R", f"A = R{n}", select=n) for n in _REGISTERS),
    _I(0x2A, "CLC", "SET_CARRY", "C = 0"),
    _I(0x2B, "STC", "SET_CARRY", "C = 1", select=1),
    _I(0x2C, "EI", "SET_INTERRUPTS", "enable interrupts", select=1),
    _I(0x2D, "DI", "SET_INTERRUPTS", "disable interrupts"),
    _I(0x2E, "RET", "RET", "return"),
    _I(0x2F, "RETI", "RET", "return; C = its value at the interrupt", select=1),
    _I(0x30, "OUT PA,A", "OUT", "PA = A", port="PA"),
    _I(0x31, "INC A", "INC_A", "A += 1"),
    _I(0x32, "IN A,PM", "IN", "A = PM", port="PM"),
    _I(0x33, "IN A,PS", "IN", "A = PS", select=1, port="PS"),
    _I(0x34, "IN A,PP", "IN", "A = PP", select=2, port="PP"),
    _I(
        0x34, "OUT PC,A", "OUT", "PC = A; bit 0 picks the RAM bank, bit 1 lights the LCD", select=2, port="PC"
    ),
    _I(0x35, "OUT PB,A", "OUT", "PB = A; bits 0 and 1 pick the ROM bank", select=1, port="PB"),
    _I(0x36, "DAA", "DAA", "if A > 9 or C: A += 6, C = 1"),
    _I(0x37, "HALT", "HALT", "stop until woken", PADDED),
    _I(0x38, "TIMER ON", "SET_TIMER_ON", "start the timer", select=1),
    _I(0x39, "TIMER OFF", "SET_TIMER_ON", "stop the timer"),
    _I(0x3A, "MOV A,TMRL", "FROM_TIMER", "A = the timer's low nibble"),
    _I(0x3B, "MOV A,TMRH", "FROM_TIMER", "A = the timer's high nibble", select=4),
    _I(0x3C, "MOV TMRL,A", "TO_TIMER", "the timer's low nibble = A"),
    _I(0x3D, "MOV TMRH,A", "TO_TIMER", "the timer's high nibble = A", select=4),
    _I(0x3E, "NOP", "NOP", "nothing"),
    _I(0x3F, "DEC A", "DEC_A", "A -= 1"),
    _I(0x40, "ADD A,x", "ADD_X", "A += x; C = carry", NIBBLE),
    _I(0x41, "SUB A,x", "SUB_X", "A -= x; C = no borrow", NIBBLE),
    _I(0x42, "AND A,x", "AND_X", "A = A and x", NIBBLE),
    _I(0x43, "XOR A,x", "XOR_X", "A = A xor x", NIBBLE),
    _I(0x44, "OR A,x", "OR_X", "A = A or x", NIBBLE),
    _I(0x45, "SOUND x", "SOUND", "play channel x from its first note", NIBBLE),
    _I(0x46, "MOV R4,x", "SET_R4", "R4 = x", NIBBLE),
    _I(0x47, "TIMER x", "SET_TIMER", "timer = x", BYTE),
    _I(0x48, "SOUND ONE", "SET_SOUND_LOOP", "play channels once"),
    _I(0x49, "SOUND LOOP", "SET_SOUND_LOOP", "repeat channels", select=1),
    _I(0x4A, "SOUND OFF", "SOUND_OFF", "stop the sound"),
    _I(0x4B, "SOUND A", "SOUND", "play channel A from its first note", select=1),
    _I(0x4C, "READ R4A", "READ_R4A", "R4:A = ROM at page:A:M"),
    _I(0x4D, "READF R4A", "READ_R4A", "R4:A = ROM at F:A:M", select=0xF),
    _I(0x4E, "READ MR0A", "READ_MR0A", "M:A = ROM at page:A:R4"),
    _I(0x4F, "READF MR0A", "READ_MR0A", "M:A = ROM at F:A:R4", select=0xF),
    _I(0x50, "MOV R1R0,x", "SET_POINTER", "R1:R0 = x", POINTER),
    _I(0x60, "MOV R3R2,x", "SET_POINTER", "R3:R2 = x", POINTER, select=2),
    _I(0x70, "MOV A,x", "SET_A", "A = x", SHORT),
    *(_I(0x80 + 8 * n, f"JA{n} x", "JUMP_BIT", f"jump if bit {n} of A is set", NEAR, n) for n in range(4)),
    _I(0xA0, "JNZ R0,x", "JUMP_R", "jump if R0 is not 0", NEAR),
    _I(0xA8, "JNZ R1,x", "JUMP_R", "jump if R1 is not 0", NEAR, select=1),
    _I(0xB0, "JZ A,x", "JUMP_ZERO", "jump if A is 0", NEAR),
    _I(0xB8, "JNZ A,x", "JUMP_NONZERO", "jump if A is not 0", NEAR),
    _I(0xC0, "JC x", "JUMP_CARRY", "jump if C", NEAR, select=1),
    _I(0xC8, "JNC x", "JUMP_CARRY", "jump unless C", NEAR),
    _I(0xD0, "JTMR x", "JUMP_TIMER", "jump if the timer flag is set, and clear it", NEAR),
    _I(0xD8, "JNZ R4,x", "JUMP_R", "jump if R4 is not 0", NEAR, select=4),
    _I(0xE0, "JMP x", "JUMP", "jump", FAR),
    _I(0xF0, "CALL x", "CALL", "stack = the next address; jump", FAR),
)
BY_SYNTAX = {instruction.syntax: instruction for instruction in INSTRUCTIONS}
UNDEFINED = _I(0x35, "", "UNDEFINED", "runs as NOP")


def exists_on(model: Model, instruction: Opcode) -> bool:
    return instruction.port in (None, *model.inputs, *model.outputs)


@cache
def by_opcode(model: Model) -> tuple[Opcode, ...]:
    table = [UNDEFINED] * 256
    for instruction in INSTRUCTIONS:
        if exists_on(model, instruction):
            for low in range(1 << instruction.form.low_bits):
                table[instruction.opcode | low] = instruction
    return tuple(table)


def advance(address: Any, count: Any) -> Any:
    """The address `count` bytes on; the PC wraps within its bank."""
    return address & 0x3000 | (address + count) & 0xFFF


def is_ambiguous_at(instruction: Opcode, address: int) -> bool:
    """Whether emulators disagree on the page or half that the instruction uses from this address."""
    if instruction.form is NEAR:
        return address // HALF_SIZE != (address + 2) // HALF_SIZE
    return instruction.syntax.startswith("READ ") and (address + 1) % PAGE_SIZE == 0
