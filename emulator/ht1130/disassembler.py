"""Turns a ROM image into source that assembles to the same bytes."""

from ht1130 import isa
from ht1130.models import BANK_SIZE, Model
from ht1130.reachability import Decoded, reach, vectors

_BYTES_PER_LINE = 8


def disassemble(rom: bytes, model: Model) -> str:
    """What reset and the interrupts can reach is written as instructions, and the rest as bytes."""
    model.check_rom(rom)
    code = _without_overlaps(rom, _find_code(rom, model))
    names = {0: "reset"}
    for decoded in code.values():
        if decoded.target in code and decoded.target:
            if decoded.instruction.action == "CALL":
                names[decoded.target] = f"sub_{decoded.target:03X}"
            names.setdefault(decoded.target, f"at_{decoded.target:03X}")

    lines = [f".model {model.name}", ".unchecked"]
    address = 0
    while address < len(rom):
        if address % BANK_SIZE == 0 and model.banked:
            lines += ["", f".bank {address // BANK_SIZE}"]
        if address in names:
            lines += ["", f"{names[address]}:"]
        if address in code:
            size, text = code[address].instruction.size, _text(code[address], names)
            text = f"{text:<24}; {address:03X}  {rom[address : address + size].hex(' ').upper()}"
        else:
            size = 1
            while (address + size) % _BYTES_PER_LINE and address + size not in code:
                size += 1
            data = ", ".join(f"0x{byte:02X}" for byte in rom[address : address + size])
            text = f".byte {data}  ; {address:03X}"
        lines.append(f"    {text}")
        address += size
    return "\n".join(lines) + "\n"


def _find_code(rom: bytes, model: Model) -> dict[int, Decoded]:
    code: dict[int, Decoded] = {}
    entries = {0}
    while entries:
        code |= reach(rom, model, entries, set(range(len(rom))) - code.keys())
        entries = {decoded.operand for decoded in code.values() if decoded.instruction.action == "CALL"}
        if any(decoded.instruction.syntax == "EI" for decoded in code.values()):
            entries.update(vectors(model))
        entries -= code.keys()
    return code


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
