"""Which routines a finished ROM has, for coverage and profiles."""

from collections.abc import Mapping
from typing import NamedTuple

from ht1130.assembler.items import Item, Label
from ht1130.models import Model
from ht1130.reachability import decode_at


class Routines(NamedTuple):
    names: dict[int, str]  # by entry; the copies of one routine in several banks have one name
    nested: dict[int, int]  # for each instruction of a nested routine or of its relays, the routine's entry
    nested_entries: frozenset[int]  # those of relays too


def routines_of(rom: bytes, model: Model, placed: list[Item], instructions: Mapping[int, Item]) -> Routines:
    """Those that are declared, and whatever else is called."""
    labels = [item for item in placed if isinstance(item, Label) and item.address in instructions]
    declared = {
        label.address: label.routine
        for label in labels
        if label.routine and label.name.partition(".bank")[0] == label.routine.name.partition(".bank")[0]
    }
    names = {at: routine.name for at, routine in declared.items() if "." not in routine.name}
    entries = {name: at for at, name in names.items()}
    named = {label.address: label.name for label in reversed(labels) if not label.name.startswith(".")}
    for at in instructions:
        call = decode_at(rom, model, at)
        if call.instruction.action == "CALL" and call.operand in instructions:
            names.setdefault(call.operand, named.get(call.operand, f"sub_{call.operand:03X}"))
    nested = {
        at: entries[name]
        for at, item in instructions.items()
        if item.routine and item.routine.nested and (name := item.routine.name.partition(".")[0]) in entries
    }
    return Routines(names, nested, frozenset(at for at, routine in declared.items() if routine.nested))
