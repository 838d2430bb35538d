"""Follows the flow of control through a ROM image."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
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


def find_code(rom: bytes, model: Model, ran: Iterable[int] = ()) -> dict[int, Decoded]:
    """All that reset, the interrupts and those addresses can lead to. The chip has no indirect jump."""
    everywhere = range(len(rom))
    outermost = {at // BANK_SIZE for at in reach(rom, model, [0], everywhere)}
    code: dict[int, Decoded] = {}
    entries = {0, *ran}
    while entries:
        code |= reach(rom, model, entries, set(everywhere) - code.keys())
        calls = [decoded for decoded in code.values() if decoded.instruction.action == "CALL"]
        entries = {call.operand for call in calls}
        for bank, returning in enumerate(_returning_by_bank(rom, model, code) if model.banked else ()):
            entries.update(
                bank * BANK_SIZE + call.after % BANK_SIZE for call in calls if call.operand in returning
            )
        if any(decoded.instruction.syntax == "EI" for decoded in code.values()):
            # A call holds interrupts off, so a bank that is only visited inside one needs no vectors.
            banks = outermost | {call.address // BANK_SIZE for call in calls}
            entries.update(vector for vector in vectors(model) if vector // BANK_SIZE in banks)
        entries -= code.keys()
    return code


def _returning_by_bank(rom: bytes, model: Model, code: Mapping[int, Decoded]) -> Iterator[set[int]]:
    """For each bank, the addresses that lead to a RET in it, which goes on in that bank."""
    sources = defaultdict(list)
    for decoded in code.values():
        for address in successors(rom, model, decoded):
            sources[address].append(decoded.address)
    returns = [at for at, decoded in code.items() if decoded.instruction.action == "RET"]
    for bank in range(model.rom_banks):
        found: set[int] = set()
        latest = {at for at in returns if at // BANK_SIZE == bank}
        while latest:
            found |= latest
            latest = {source for at in latest for source in sources[at]} - found
        yield found
