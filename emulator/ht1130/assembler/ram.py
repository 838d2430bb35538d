"""Gives each named variable its place in work RAM."""

from dataclasses import dataclass

from ht1130.assembler.errors import Line, SourceError
from ht1130.assembler.expressions import Symbols
from ht1130.models import Model

ROW = 16


@dataclass
class Variable:
    line: Line
    name: str
    size: int
    address: int | None = None


def allocate(variables: list[Variable], model: Model, symbols: Symbols) -> int:
    """Places fixed variables, then the largest first, and returns the nibbles used."""
    owners: dict[int, Variable] = {}
    for variable in sorted(variables, key=lambda variable: (variable.address is None, -variable.size)):
        if variable.address is None:
            variable.address = _first_gap(variable, owners, model)
        for address in range(variable.address, variable.address + variable.size):
            if address >= model.work_ram_end:
                cause = f"{variable.name} runs past the end of work RAM at {model.work_ram_end - 1:#04x}"
                raise SourceError(variable.line, cause)
            if address in owners:
                raise SourceError(variable.line, f"{variable.name} overlaps {owners[address].name}")
            owners[address] = variable
        symbols.by_name[variable.name].value = variable.address
    return len(owners)


def _first_gap(variable: Variable, owners: dict[int, Variable], model: Model) -> int:
    for start in range(model.work_ram_end - variable.size + 1):
        # INC R0 does not carry into R1, so a variable must not straddle rows needlessly.
        within_rows = start % ROW == 0 or start % ROW + variable.size <= ROW
        if within_rows and owners.keys().isdisjoint(range(start, start + variable.size)):
            return start
    free = model.work_ram_end - len(owners)
    cause = (
        f"RAM is full: {variable.name} needs {variable.size} nibble(s) in a row, and {free} are free in all"
    )
    raise SourceError(variable.line, cause)
