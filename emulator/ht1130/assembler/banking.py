"""Shares a `.linked` program out among the ROM banks."""

from collections.abc import Sequence
from typing import NamedTuple

from ht1130.assembler.crossings import join_banks
from ht1130.assembler.emitter import Emitter
from ht1130.assembler.errors import Location, SourceError
from ht1130.assembler.expressions import Expression, Symbols
from ht1130.assembler.items import Item, Origin, Table, action_of, flattened
from ht1130.assembler.layout import TABLE_PAGE, lay_out, room_for, size_of
from ht1130.assembler.nesting import link_nested_routines
from ht1130.assembler.ram import Variable
from ht1130.assembler.routine_graph import closure
from ht1130.assembler.units import CodeBlock, units_in_use
from ht1130.models import BANK_SIZE

_ATTEMPTS = 12
_FIRST_ALLOWANCE = 3300  # leaves enough for stubs that most programs fit at the first attempt
_MARGIN = 24
_EXTRA_PER_CALL = 2  # on average, since a nested call takes four bytes more and a plain one none


class Linked(NamedTuple):
    symbols: Symbols
    tokens: list[Variable]
    placed: list[tuple[int, Item]]


def link(source: Emitter, whole_file: Location) -> Linked:
    """What the stubs take depends on the sharing, so each attempt's real sizes guide the next."""
    _refuse_labels_in_constants(source.symbols)
    units = units_in_use(source.items, whole_file)
    sizes = {unit: _estimate(unit) for unit in units}
    allowances = [_FIRST_ALLOWANCE] * source.model.rom_banks
    for attempt in range(_ATTEMPTS):
        banks = _share_out(units, sizes, allowances)
        out, routines = join_banks(source, banks)
        tokens = link_nested_routines(out, routines)
        placed = lay_out(out.items, out.symbols)
        needs = [code + _tables_size(bank) for code, bank in zip(_code_sizes(out.items), banks, strict=True)]
        if max(needs) <= BANK_SIZE:
            return Linked(out.symbols, tokens, placed)
        for number, (bank, need) in enumerate(zip(banks, needs, strict=True)):
            if need > BANK_SIZE or needs[-1] > BANK_SIZE:
                spare = BANK_SIZE - _MARGIN - need
                # Growing ever more shyly lets the allowances settle.
                spare = spare // (1 + attempt // 2) if spare > 0 else spare
                allowances[number] = sum(sizes[unit] for unit in bank) + spare
    shown = ", ".join(f"{need:,}" for need in needs)
    raise SourceError(whole_file, f"ROM is full: with their stubs, banks of {BANK_SIZE:,} bytes need {shown}")


def _refuse_labels_in_constants(symbols: Symbols) -> None:
    """What is kept, copied or reached through a gate is decided by the labels that the code itself names."""
    labels = symbols.of_kind("label")
    for constant in symbols.of_kind("constant").values():
        for name in constant.value.names if isinstance(constant.value, Expression) else ():
            if name in labels:
                cause = f"in a .linked program a constant cannot hold a label; write {name} where it is used"
                raise SourceError(constant.line, cause)


def _tables_size(units: Sequence[CodeBlock]) -> int:
    return sum(room_for(unit.items[0]) for unit in units if isinstance(unit.items[0], Table))


def _estimate(unit: CodeBlock) -> int:
    items = list(flattened(unit.items))
    calls = sum(action_of(item) == "CALL" for item in items)
    return _tables_size([unit]) or sum(map(size_of, items)) + calls * _EXTRA_PER_CALL


def _share_out(
    units: list[CodeBlock], sizes: dict[CodeBlock, int], allowances: list[int]
) -> list[list[CodeBlock]]:
    """In source order, which keeps most calls within a bank. The last bank takes what is left."""
    banks: list[list[CodeBlock]] = [[] for _ in allowances]
    for unit in units:
        if unit.copied:
            continue
        wanted = closure([unit], lambda user: (used for used in user.uses if used.copied))
        for bank, allowance in zip(banks, allowances, strict=True):
            grown = list(dict.fromkeys(bank + wanted))
            fits = sum(sizes[each] for each in grown) <= allowance
            if not bank or bank is banks[-1] or (fits and _tables_size(grown) <= BANK_SIZE - TABLE_PAGE):
                bank[:] = grown
                break
    return banks


def _code_sizes(items: list[Item]) -> list[int]:
    """For each bank, the bytes up to the end of its code, gaps included."""
    sizes, bank = {}, 0
    for item in flattened(item for item in items if not isinstance(item, Table)):
        bank = item.start // BANK_SIZE if isinstance(item, Origin) else bank
        sizes[bank] = item.address + size_of(item) - bank * BANK_SIZE
    return list(sizes.values())
