"""Runs the assembler's stages, and holds what they produce."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ht1130.assembler.banking import link
from ht1130.assembler.call_check import check_calls
from ht1130.assembler.encoder import encode
from ht1130.assembler.errors import Location, SourceError, hint
from ht1130.assembler.expressions import Expression, Symbols
from ht1130.assembler.items import Data, Item, Label
from ht1130.assembler.layout import lay_out
from ht1130.assembler.listing import listing_of
from ht1130.assembler.nesting import link_nested_routines
from ht1130.assembler.parser import Parser
from ht1130.assembler.preprocessor import Preprocessor
from ht1130.assembler.ram import allocate
from ht1130.assembler.routine_graph import active_together
from ht1130.assembler.routines import Routines, routines_of
from ht1130.assembler.upper_check import check_upper_blocks
from ht1130.isa import by_opcode
from ht1130.models import BANK_SIZE, Model
from segbench_common.decoding import file_text


@dataclass(frozen=True)
class Program:
    """An assembled ROM, with what a listing and the debugger need to know of it."""

    model: Model
    rom: bytes
    symbols: dict[str, int]
    listing: str
    rom_banks_used: tuple[int, ...]
    ram_banks_used: tuple[int, ...]
    instructions: dict[int, Location]  # by address, with the line that made each, which may be in a macro
    labels: frozenset[str]  # those of the symbols that are addresses in ROM
    variables: dict[str, int]  # those that are addresses in RAM, each with its size
    routines: Routines

    @property
    def rom_used(self) -> int:
        return sum(self.rom_banks_used)

    @property
    def ram_used(self) -> int:
        return sum(self.ram_banks_used)


def assemble(
    path: Path, read: Callable[[Path], str] = file_text, overrides: Mapping[str, int] | None = None
) -> Program:
    """`read` supplies each file's text. `overrides` replaces the values of the source's constants."""
    symbols = Symbols()
    parser = Parser(symbols, overrides or {})
    parser.parse(Preprocessor(symbols, read).statements(path))
    whole_file, model = Location(path, 1, ""), parser.out.model
    constants = symbols.of_kind("constant")
    for name in overrides or {}:
        if name not in constants:
            raise SourceError(whole_file, f"the source has no constant {name} to set{hint(name, constants)}")

    check_upper_blocks(parser.out.items, symbols)
    together = active_together(parser.out.items)
    if parser.linked:
        symbols, tokens, placed = link(parser.out, whole_file)
    else:
        tokens = link_nested_routines(parser.out, parser.flow.routines)
        placed = lay_out(parser.out.items, symbols)
    labels = {item.name for _, item in placed if isinstance(item, Label)}
    variables = [each for each in parser.variables if not each.owner or each.owner.name in labels]
    ram_used = allocate(variables + tokens, model, symbols, together)
    rom, owners = encode(placed, model, symbols)
    if not owners:
        raise SourceError(whole_file, "the source has no code or data")
    for assertion in parser.assertions:
        if not symbols.value(assertion):
            raise SourceError(assertion.line, f"the assertion {assertion.text} is false")
    if parser.check_calls:
        check_calls(rom, model, [item for _, item in placed], owners, symbols)

    values = {
        name: symbols.value(Expression.symbol(name, symbol.line)) + model.work_ram_end * symbol.upper
        for name, symbol in symbols.by_name.items()
        if not name.startswith(".")
        and symbol.value is not None
        and (symbol.kind != "label" or name in labels)
    }
    instructions = _instructions(rom, model, owners)
    cycles = {at: by_opcode(model)[rom[at]].cycles for at in instructions}
    listing = listing_of(parser.lines, rom, owners, cycles)
    banks = Counter(address // BANK_SIZE for address in owners)
    rom_used = tuple(banks[bank] for bank in range(model.rom_banks))
    lines = {at: item.line for at, item in instructions.items()}
    routines = routines_of(rom, model, [item for _, item in placed], instructions)
    sizes = {each.name: each.size for each in variables if each.name in values}
    named = frozenset(labels & values.keys())
    return Program(model, rom, values, listing, rom_used, ram_used, lines, named, sizes, routines)


def _instructions(rom: bytes, model: Model, owners: dict[int, Item]) -> dict[int, Item]:
    instructions, free = {}, 0
    for address, item in sorted(owners.items()):
        if address >= free and not isinstance(item, Data):
            instructions[address] = item
            free = address + by_opcode(model)[rom[address]].size
    return instructions
