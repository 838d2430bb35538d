"""Turns placed items into the bytes of the ROM."""

from ht1130 import isa
from ht1130.assembler.errors import SourceError
from ht1130.assembler.expressions import Expression, Symbols
from ht1130.assembler.items import Branch, Data, Item, Op, TableRead
from ht1130.assembler.layout import TABLE_PAGE, TABLE_ROW, jumps_of, size_of
from ht1130.models import BANK_SIZE, Model

_JUMP = isa.BY_SYNTAX["JMP x"]


def encode(placed: list[tuple[int, Item]], model: Model, symbols: Symbols) -> tuple[bytes, dict[int, Item]]:
    """The ROM, with NOPs in its gaps, and the item that owns each byte in use."""
    rom = bytearray(isa.BY_SYNTAX["NOP"].encode() * model.rom_size)
    owners: dict[int, Item] = {}
    for bank, item in placed:
        for address in range(item.address, item.address + size_of(item)):
            if address // BANK_SIZE != bank or address in owners:
                needed = sum(size_of(other) for its_bank, other in placed if its_bank == bank)
                if address // BANK_SIZE == bank and needed <= BANK_SIZE:
                    cause = f"ROM at {address:#05x} is already used by {owners[address].line}"
                else:
                    take = f"its code and data take {needed:,} of {BANK_SIZE:,} bytes"
                    cause = f"this does not fit in ROM bank {bank}: {take}"
                raise SourceError(item.line, cause)
            owners[address] = item
    for _, item in placed:
        data = _bytes_of(item, model, symbols)
        rom[item.address : item.address + len(data)] = data
    return bytes(rom), owners


def _bytes_of(item: Item, model: Model, symbols: Symbols) -> bytes:
    def rom_address(expression: Expression) -> int:
        address = symbols.value_within(expression, 0, model.rom_size - 1)
        if address // BANK_SIZE != item.address // BANK_SIZE:
            raise SourceError(item.line, f"{expression.text} is in another bank; only OUT PB,A changes banks")
        return address

    match item:
        case Op(instruction=instruction, operand=Expression() as operand):
            if instruction.form is isa.FAR:
                return instruction.encode(rom_address(operand))
            return instruction.encode(symbols.value_within(operand, 0, instruction.form.largest))
        case Op():
            return item.instruction.encode()
        case Branch():
            return _branch(item, rom_address(item.target))
        case TableRead():
            return _table_read(item, rom_address(item.table))
        case Data():
            return bytes(symbols.value_within(value, 0, 0xFF) for value in item.values)
    return b""


def _branch(branch: Branch, target: int) -> bytes:
    when_taken, when_not = jumps_of(branch)
    size = size_of(branch)
    after = branch.address + size
    if when_taken and size == 2:
        return when_taken.encode(target)
    if when_not:
        return when_not.encode(after) + _JUMP.encode(target)
    return branch.test.encode(after - 2) + _JUMP.encode(after) + _JUMP.encode(target)


def _table_read(read: TableRead, table: int) -> bytes:
    if table % TABLE_ROW:
        raise SourceError(read.line, f"{read.table.text} does not start a row of 16 bytes; make it a .table")
    if table % BANK_SIZE >= TABLE_PAGE:
        mnemonic = "READF"
    elif table // isa.PAGE_SIZE == (read.address + 1) // isa.PAGE_SIZE:
        mnemonic = "READ"
    else:
        raise SourceError(read.line, f"READ cannot reach {read.table.text}; put the two in one .page")
    row = isa.BY_SYNTAX["MOV A,x"].encode(table // TABLE_ROW & 0xF)
    return row + isa.BY_SYNTAX[f"{mnemonic} {read.destination}"].encode()
