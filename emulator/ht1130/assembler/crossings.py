"""Joins the banks of a `.linked` program, with gates for jumps and relays for calls.

`OUT PB,A` goes on at the next offset in another bank. So a gate is two slots of two bytes, low in the ROM:
`MOV A,bank` and `OUT PB,A` in one bank, and a `JMP` in the next slot of the other.

A relay is a nested routine that stands in for another, and counts as just one of its callers. It lives in
its own callers' bank, and passes through a gate each way if need be.
"""

import copy
import itertools
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from ht1130.assembler.emitter import Emitter
from ht1130.assembler.expressions import Expression, Symbol
from ht1130.assembler.items import (
    Branch,
    Data,
    Entry,
    Exit,
    Item,
    Label,
    Op,
    Origin,
    Page,
    Routine,
    Table,
    TableRead,
    action_of,
    destination_of,
    flattened,
)
from ht1130.assembler.nesting import MAX_CALLERS
from ht1130.assembler.units import START, CodeBlock
from ht1130.models import BANK_SIZE

_SLOT = 2
_Call = tuple[int, Item]  # with its bank


def join_banks(source: Emitter, banks: list[list[CodeBlock]]) -> tuple[Emitter, dict[str, Routine]]:
    """The program as if it had been written bank by bank, and its routines. `source` is left as it was."""
    joiner = _BankJoiner(source, banks)
    return joiner.out, joiner.routines


class _BankJoiner:
    def __init__(self, source: Emitter, banks: list[list[CodeBlock]]) -> None:
        self.out = out = copy.copy(source)
        out.symbols = source.symbols.copy()
        for label in out.symbols.of_kind("label").values():
            label.value = 0  # stays so if its unit was dropped
        self.routines: dict[str, Routine] = {}
        self._homes: dict[str, int] = {}
        self._slots: list[dict[int, list[Item]]] = [{} for _ in banks]
        self._gates: dict[tuple[int, str], str] = {}
        self._code = [self._copy_bank(number, units) for number, units in enumerate(banks)]

        out.items, out.line = self._slots[0].setdefault(0, []), out.symbols.by_name[START].line
        out.jump(START)
        self._redirect_jumps_and_calls()
        out.items, out.routine = [], None
        for number, (slots, code) in enumerate(zip(self._slots, self._code, strict=True)):
            for slot, items in sorted((slots or {0: []}).items()):
                out.items += [Origin(out.line, number * BANK_SIZE + slot * _SLOT), *items]
            out.items += code

    def _copy_bank(self, number: int, units: list[CodeBlock]) -> list[Item]:
        new_names = {}
        for name in (name for unit in units for name in unit.labels):
            if self._homes.setdefault(name, number) != number:
                new_names[name] = f"{name}.bank{number}"
                self.out.symbols.define(new_names[name], Symbol("label", self.out.symbols.by_name[name].line))
        return [self._copied(item, new_names) for unit in units for item in unit.items]

    def _copied(self, original: Item, new_names: Mapping[str, str]) -> Item:
        item = copy.copy(original)
        if routine := item.routine:
            if routine.name not in self.routines:
                self.routines[routine.name] = replace(routine, callees=[], return_points=[])
            item.routine = self.routines[routine.name]
        match item:
            case Label():
                item.name = new_names.get(item.name, item.name)
            case Op(operand=Expression() as operand):
                item.operand = operand.renamed(new_names)
            case Branch():
                item.target = item.target.renamed(new_names)
            case TableRead():
                item.table = item.table.renamed(new_names)
            case Data():
                item.values = [value.renamed(new_names) for value in item.values]
            case Page() | Table():
                item.items = [self._copied(inner, new_names) for inner in item.items]
        return item

    def _redirect_jumps_and_calls(self) -> None:
        calls: dict[Routine, list[_Call]] = defaultdict(list)
        for bank, code in enumerate(self._code):
            for item in flattened(code):
                name = destination_of(item) or ""
                if action_of(item) == "CALL" and name in self.routines and self.routines[name].nested:
                    calls[self.routines[name]].append((bank, item))
                elif action_of(item) == "JUMP" and self._homes.get(name, bank) != bank:
                    self.out.line, self.out.routine = item.line, item.routine
                    _redirect(item, self._gate(bank, self._homes[name], name))
        for routine, its_calls in calls.items():
            self._limit_callers(routine, its_calls)

    def _limit_callers(self, routine: Routine, calls: list[_Call]) -> None:
        home = self._homes[routine.name]
        direct = [call for bank, call in calls if bank == home]
        for bank in range(len(self._code)):
            far = [call for its_bank, call in calls if its_bank == bank != home]
            for start in range(0, len(far), MAX_CALLERS):
                direct.append(self._relay(routine, bank, far[start : start + MAX_CALLERS]))
        while len(direct) > MAX_CALLERS:
            direct = [*direct[MAX_CALLERS:], self._relay(routine, home, direct[:MAX_CALLERS])]

    def _relay(self, routine: Routine, bank: int, calls: list[Item]) -> Item:
        """Takes over the calls, and returns the one that it makes in their place."""
        out, home = self.out, self._homes[routine.name]
        name = f"{routine.name}.relay{out.new_label()}"
        out.line = routine.line
        out.routine = self.routines[name] = Routine(routine.line, name, nested=True)
        for call in calls:
            _redirect(call, name)
        out.items = self._code[bank]
        out.label(name)
        out.add(Entry(out.line))
        self._cross(bank, home)
        out.op("CALL x", out.target(routine.name))
        call = out.items[-1]
        self._cross(home, bank)
        out.add(Exit(out.line))
        return call

    def _cross(self, bank: int, other: int) -> None:
        """Ends the code in one bank, and carries on with it in the other."""
        if bank != other:
            onward = self.out.new_label()
            gate = self._gate(bank, other, onward)
            self.out.items = self._code[bank]
            self.out.jump(gate)
            self.out.items = self._code[other]
            self.out.label(onward)

    def _gate(self, bank: int, other: int, label: str) -> str:
        """The name of a gate in `bank` that leads to the label in the other."""
        out = self.out
        if (bank, label) not in self._gates:
            here, there = self._slots[bank], self._slots[other]
            slot = next(slot for slot in itertools.count() if slot not in here and slot + 1 not in there)
            out.items = here.setdefault(slot, [])
            out.label(self._gates.setdefault((bank, label), out.new_label()))
            out.load_a(other)
            out.op("OUT PB,A")
            out.items = there.setdefault(slot + 1, [])
            out.jump(label)
        return self._gates[bank, label]


def _redirect(item: Item, label: str) -> None:
    if isinstance(item, Branch):
        item.target = Expression.symbol(label, item.line)
    elif isinstance(item, Op):
        item.operand = Expression.symbol(label, item.line)
