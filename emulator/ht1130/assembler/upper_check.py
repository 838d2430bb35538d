"""The static check that a variable is named only while its bank of work RAM is selected."""

from ht1130.assembler.errors import SourceError
from ht1130.assembler.expressions import Symbols
from ht1130.assembler.items import Item, Label, Op, action_of, destination_of, flattened
from ht1130.assembler.routine_graph import routines_beneath


def check_upper_blocks(items: list[Item], symbols: Symbols) -> None:
    flat = list(flattened(items))
    labels = {item.name: item for item in flat if isinstance(item, Label)}
    needs_bank_0 = set()
    for item in flat:
        names_variables = isinstance(item, Op) and item.for_access and _check_access(item, symbols)
        if item.routine and (names_variables or item.upper_block or item.routine.nested):
            needs_bank_0.add(item.routine.name)

    beneath = routines_beneath(items)
    for item in flat:
        action, label = action_of(item), labels.get(destination_of(item) or "")
        if action == "CALL" and item.upper_block and label and label.routine:
            if needs_bank_0.intersection(beneath[label.routine.name]):
                cause = f"{label.name} needs work bank 0: it is nested, names a variable or uses upper"
                raise SourceError(item.line, cause)
        elif (label and label.upper_block is not item.upper_block) or (action == "RET" and item.upper_block):
            raise SourceError(
                item.line, "an upper block is entered only at its top, and left only at its end"
            )


def _check_access(access: Op, symbols: Symbols) -> bool:
    assert access.operand
    variables = symbols.variables_in(access.operand)
    for name, variable in variables.items():
        if variable.upper != bool(access.upper_block):
            where = "inside" if variable.upper else "outside"
            cause = (
                f"{name} is in work bank {variable.upper:d}, so it can be used only {where} an upper block"
            )
            raise SourceError(access.line, cause)
    return bool(variables)
