"""Gives each named variable its place in work RAM."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass

from ht1130.assembler.errors import Location, SourceError
from ht1130.assembler.expressions import Symbols
from ht1130.assembler.items import Routine
from ht1130.models import Model

ROW = 16


@dataclass
class Variable:
    line: Location
    name: str
    size: int
    address: int | None = None
    upper: bool = False
    owner: Routine | None = None  # of a local


def allocate(
    variables: list[Variable], model: Model, symbols: Symbols, together: Container[tuple[str, str]]
) -> tuple[int, ...]:
    """Returns the nibbles used in each bank. `together` has the pairs of routines that cannot share RAM."""
    banks = [[each for each in variables if each.upper == upper] for upper in range(1 + model.banked)]
    return tuple(_fill_bank(bank, model, symbols, together) for bank in banks)


def _fill_bank(
    variables: list[Variable], model: Model, symbols: Symbols, together: Container[tuple[str, str]]
) -> int:
    """Places fixed variables, then the largest first."""
    users: dict[int, list[Variable]] = defaultdict(list)
    for variable in sorted(variables, key=lambda variable: (variable.address is None, -variable.size)):
        taken = {
            address: other
            for address, others in users.items()
            for other in others
            if not (variable.owner and other.owner) or (variable.owner.name, other.owner.name) in together
        }
        if variable.address is None:
            variable.address = _best_gap(variable, taken, users, model)
        for address in range(variable.address, variable.address + variable.size):
            if address >= model.work_ram_end:
                cause = f"{variable.name} runs past the end of work RAM at {model.work_ram_end - 1:#04x}"
                raise SourceError(variable.line, cause)
            if address in taken:
                raise SourceError(variable.line, f"{variable.name} overlaps {taken[address].name}")
            users[address].append(variable)
        symbols.by_name[variable.name].value = variable.address
    return len(users)


def _best_gap(variable: Variable, taken: dict[int, Variable], used: Container[int], model: Model) -> int:
    """The first of the gaps that need the fewest nibbles not yet in use."""
    size = variable.size
    gaps = [
        start
        for start in range(model.work_ram_end - size + 1)
        # INC R0 does not carry into R1, so a variable must not straddle rows needlessly.
        if (start % ROW == 0 or start % ROW + size <= ROW)
        and taken.keys().isdisjoint(range(start, start + size))
    ]
    if not gaps:
        free = model.work_ram_end - len(taken)
        cause = f"RAM is full: {variable.name} needs {size} nibble(s) in a row, and {free} are free in all"
        raise SourceError(variable.line, cause)
    return min(gaps, key=lambda start: sum(address not in used for address in range(start, start + size)))
