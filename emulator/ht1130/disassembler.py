"""Turns a ROM image into source that assembles to the same bytes."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ht1130 import isa
from ht1130.models import BANK_SIZE, Model
from ht1130.reachability import Decoded, decode_at, find_code

_BYTES_PER_LINE = 8


class Disassembly(NamedTuple):
    text: str
    code: dict[int, Decoded]  # also what has to be written as bytes, such as an instruction inside another
    lines: dict[int, int]  # the number of each line, by its first address
    labels: dict[int, str]


def disassemble(rom: bytes, model: Model) -> str:
    return disassembly_of(rom, model).text


def disassembly_of(
    rom: bytes, model: Model, ran: Iterable[int] = (), known_labels: Mapping[int, str] | None = None
) -> Disassembly:
    """What reset, the interrupts and the addresses in `ran` can reach is code, and the rest is bytes."""
    model.check_rom(rom)
    found = find_code(rom, model, ran)
    code = _without_overlaps(rom, found)
    names = {0: "reset"}
    for decoded in code.values():
        if decoded.target in code and decoded.target:
            if decoded.instruction.action == "CALL":
                names[decoded.target] = f"sub_{decoded.target:03X}"
            names.setdefault(decoded.target, f"at_{decoded.target:03X}")
    names |= {at: name for at, name in (known_labels or {}).items() if at in names}

    lines, numbers = [f".model {model.name}", ".unchecked"], {}
    address = 0
    while address < len(rom):
        if address % BANK_SIZE == 0 and model.banked:
            lines += ["", f".bank {address // BANK_SIZE}"]
        if address in names:
            lines += ["", f"{names[address]}:"]
        if address in code:
            size, text = code[address].instruction.size, _text(code[address], names)
            data = rom[address : address + size].hex(" ").upper()
            text = f"{text:<24}; {address:03X}  {data:<5}  {_cycles(code[address])}"
        else:
            size = 1
            while (address + size) % _BYTES_PER_LINE and address + size not in found:
                size += 1
            data = ", ".join(f"0x{byte:02X}" for byte in rom[address : address + size])
            text = f".byte {data}  ; {address:03X}"
            if address in found:
                text += f"  runs as {_text(found[address], names) or 'NOP'}, {_cycles(found[address])}"
        lines.append(f"    {text}")
        numbers[address] = len(lines)
        address += size
    return Disassembly("\n".join(lines) + "\n", found, numbers, names)


def instruction_text(rom: bytes, model: Model, address: int) -> str:
    return _text(decode_at(rom, model, address), {}) or "an undefined opcode"


def _cycles(decoded: Decoded) -> str:
    return "1 cycle" if decoded.instruction.cycles == 1 else f"{decoded.instruction.cycles} cycles"


def _without_overlaps(rom: bytes, found: dict[int, Decoded]) -> dict[int, Decoded]:
    """Keeps the instructions that the assembler would write just as they stand."""
    code: dict[int, Decoded] = {}
    free = 0
    for address, decoded in sorted(found.items()):
        instruction = decoded.instruction
        end = address + instruction.size
        if (
            address >= free
            and instruction is not isa.UNDEFINED
            and instruction.encode(decoded.operand) == rom[address:end]
            and address // BANK_SIZE == (end - 1) // BANK_SIZE
            and not isa.is_ambiguous_at(instruction, address)
        ):
            code[address] = decoded
            free = end
    return code


def _text(decoded: Decoded, names: dict[int, str]) -> str:
    if decoded.target is not None:
        operand = names.get(decoded.target, f"0x{decoded.target:03X}")
    elif decoded.instruction.form.largest > 0xF:
        operand = f"0x{decoded.operand:02X}"
    else:
        operand = str(decoded.operand)
    return decoded.instruction.syntax.replace("x", operand)
