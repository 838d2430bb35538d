"""Follows the flow of control through a ROM image."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from ht1130 import isa
from ht1130.models import BANK_SIZE, Model


@dataclass(frozen=True)
class Decoded:
    address: int
    instruction: isa.Opcode
    operand: int
    after: int

    @property
    def target(self) -> int | None:
        return self.operand if self.instruction.form in (isa.NEAR, isa.FAR) else None


def decode_at(rom: bytes, model: Model, address: int) -> Decoded:
    instruction = isa.by_opcode(model)[rom[address]]
    after = isa.advance(address, instruction.size)
    operand = instruction.operand(rom[address], rom[isa.advance(address, 1)], after)
    return Decoded(address, instruction, operand, after)


def successors(rom: bytes, model: Model, decoded: Decoded) -> list[int]:
    """Where control may go next at the same depth of call: a CALL leads to its return address."""
    instruction = decoded.instruction
    if instruction.action == "RET":
        return []
    if instruction.action == "JUMP":
        return [decoded.operand]
    if instruction.form is isa.NEAR:
        return [decoded.after, decoded.operand]
    if instruction.port == "PB":
        before = decode_at(rom, model, isa.advance(decoded.address, -1))
        banks = [before.operand & 3] if before.instruction.action == "SET_A" else range(model.rom_banks)
        return [bank * BANK_SIZE + decoded.after % BANK_SIZE for bank in banks]
    return [decoded.after]


def reach(rom: bytes, model: Model, entries: Iterable[int], code: Container[int]) -> dict[int, Decoded]:
    """The instructions reached from `entries` without entering a call or leaving the addresses in `code`."""
    reached: dict[int, Decoded] = {}
    waiting = list(entries)
    while waiting:
        address = waiting.pop()
        if address not in reached and address in code:
            reached[address] = decode_at(rom, model, address)
            waiting += successors(rom, model, reached[address])
    return reached


def vectors(model: Model) -> list[int]:
    return [
        bank * BANK_SIZE + vector
        for bank in range(model.rom_banks)
        for vector in (isa.TIMER_VECTOR, isa.EXTERNAL_VECTOR)
    ]
