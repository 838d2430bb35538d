"""What each instruction does, said once, and made into the host's machine code in two ways.

The code has a handler for each action, which reads its operands from the decoded ROM. It may also have one
for each of a ROM's busiest addresses. There the operands are constants, and one handler leads straight into
the next, which is several times as fast. A table gives each address its handler.
"""

from collections.abc import Mapping
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

from ht1130 import kernel
from ht1130.kernel import Action
from ht1130.models import BANK_SIZE
from ht1130.native import Compiled, Function, Value

FIRST_TRANSLATED = Action.TRAP + 1  # the handler of the first busy address

IN_CALL = 0x8000  # added to an address in the log, if a call or an interrupt is outstanding

Metering = IntEnum("Metering", "NONE COUNTING LOGGING", start=0)
# With a meter, the marks are the first of these tables, each with a word for each address. The log is a count
# and then two bytes for each instruction.
Table = IntEnum("Table", "MARKS RUNS JUMPS READS LOG", start=0)

_COMPARING_RAM = {Action.ADC, Action.ADD, Action.SBC, Action.SUB, Action.AND, Action.XOR}
_COMPARING_X = {Action.ADD_X, Action.SUB_X, Action.AND_X, Action.XOR_X}


class Instruction(NamedTuple):
    """Its address, and those fields of its `kernel.DECODED` record that say how to carry it out."""

    address: Value
    action: int
    select: Value
    clocks: Value
    operand: Value
    after: Value


@lru_cache(maxsize=32)
def compile_cpu(banked: bool, covering: bool, metering: Metering, busy: tuple[Instruction, ...]) -> Compiled:
    """The function that `kernel._compute` calls."""
    return _Writer(banked, covering, metering).write(busy).compile()


class _Records:
    """An array in the running code's memory. An index is a field's name, alone or with a place in it."""

    def __init__(self, code: Function, pointer: Any, dtype: Any, record: Value = 0) -> None:
        self._code, self._pointer, self._dtype, self._start = code, pointer, dtype, record * dtype.itemsize

    def __getitem__(self, index: str | tuple[str, Value]) -> Value:
        return self._code.load(self._pointer, *self._offset_and_size(index))

    def __setitem__(self, index: str | tuple[str, Value], value: Value) -> None:
        self._code.store(self._pointer, *self._offset_and_size(index), value)

    def _offset_and_size(self, index: str | tuple[str, Value]) -> tuple[Value, int]:
        name, place = (index, 0) if isinstance(index, str) else index
        dtype, offset = self._dtype.fields[name]
        return self._start + (offset + place * dtype.base.itemsize), dtype.base.itemsize


class _Writer:
    def __init__(self, banked: bool, covering: bool, metering: Metering) -> None:
        self._banked, self._covering, self._metering = banked, covering, metering
        self._table_bytes = 8 * BANK_SIZE * (4 if banked else 1)
        self._code = code = Function(pointers=4, numbers=2)
        machine, self._program, self._handlers, self._marks = code.pointers
        self._m = m = _Records(code, machine, kernel.MACHINE)
        self._deadline, first_handler = code.numbers
        # These stay in the host's registers until the code returns.
        self._kept = ("clock", "pc", "a", "carry", *["discoveries"] * covering)
        code.variables = {name: m[name] for name in self._kept} | {"handler": first_handler, "result": -1}
        self._fetch, self._dispatch, self._return = code.label(), code.label(), code.label()
        self._translated: Mapping[Value, Any] = {}

    def write(self, busy: tuple[Instruction, ...]) -> Function:
        code = self._code
        self._translated = {each.address: code.label() for each in busy}
        code.go_to(self._dispatch)

        code.write_at(self._fetch)
        code.variables["handler"] = code.load(self._handlers, 2 * code.variables["pc"], 2)
        code.go_to(self._dispatch)

        code.write_at(self._dispatch)
        pc = code.variables["pc"]
        for handler in code.cases(code.variables["handler"], range(1, FIRST_TRANSLATED + len(busy))):
            if handler >= FIRST_TRANSLATED:
                code.go_to(self._translated[busy[handler - FIRST_TRANSLATED].address])
            elif handler == Action.TRAP:
                code.go_to(self._return)
            else:
                decoded = self._decoded(pc)
                self._execute(Instruction(pc, handler, *(decoded[name] for name in Instruction._fields[2:])))

        for instruction in busy:
            code.write_at(self._translated[instruction.address])
            self._execute(instruction)

        code.write_at(self._return)
        for name in self._kept:
            self._m[name] = code.variables[name]
        code.leave(code.variables["result"])
        return code

    def _execute(self, instruction: Instruction) -> None:
        address, action, select, clocks, x, after = instruction
        code, m = self._code, self._m
        a, carry, start = code.variables["a"], code.variables["carry"], code.variables["clock"]
        code.variables["clock"] = start + clocks
        self._count(Table.RUNS, address)
        self._log(address)
        if action <= Action.READ_MR0A:  # those that use RAM
            through_either = action in (Action.LOAD, Action.STORE, Action.INC_RAM, Action.DEC_RAM)
            cell = "ram", self._cell(select if through_either else 0)
            stored = m[cell]
            nibble = stored & 0xF
        if action in _COMPARING_RAM:
            order = code.compare(a, ">=", nibble) + code.compare(a, ">", nibble)
            self._cover(address, kernel.WITH_A + a, kernel.BELOW_OPERAND + order)
        elif action in _COMPARING_X:
            self._cover(address, kernel.WITH_A + a)
        elif not Action.JUMP_BIT <= action <= Action.JUMP_TIMER:
            self._cover(address)

        total: Value | None = None  # for A and the carry
        jumps: Value | None = None
        match action:
            case Action.LOAD:
                a = nibble
            case Action.STORE:
                m[cell] = a
            case Action.ADC:
                total = a + (nibble + carry)
            case Action.ADD:
                total = a + nibble
            case Action.SBC:
                total = a + (15 - nibble + carry)
            case Action.SUB:
                total = a + (16 - nibble)
            case Action.AND:
                a &= nibble
            case Action.XOR:
                a ^= nibble
            case Action.OR:
                a |= nibble
            case Action.INC_RAM:
                m[cell] = stored + 1 & 0xF
            case Action.DEC_RAM:
                m[cell] = stored - 1 & 0xF
            case Action.AND_RAM:
                m[cell] = stored & a
            case Action.XOR_RAM:
                m[cell] = stored ^ a
            case Action.OR_RAM:
                m[cell] = stored | a
            case Action.READ_R4A:
                byte = self._read_rom(after & 0x3F00 | select << 8 | a << 4 | nibble)
                m["r", 4], a = byte >> 4, byte & 0xF
            case Action.READ_MR0A:
                byte = self._read_rom(after & 0x3F00 | select << 8 | a << 4 | m["r", 4])
                m[cell], a = byte >> 4, byte & 0xF
            case Action.RR:
                a, carry = a >> 1 | (a & 1) << 3, a & 1
            case Action.RL:
                a, carry = a << 1 & 0xF | a >> 3, a >> 3
            case Action.RRC:
                a, carry = a >> 1 | carry << 3, a & 1
            case Action.RLC:
                total = a << 1 | carry
            case Action.INC_R:
                m["r", select] = m["r", select] + 1 & 0xF
            case Action.DEC_R:
                m["r", select] = m["r", select] - 1 & 0xF
            case Action.TO_R:
                m["r", select] = a
            case Action.FROM_R:
                a = m["r", select]
            case Action.INC_A:
                a = a + 1 & 0xF
            case Action.DEC_A:
                a = a - 1 & 0xF
            case Action.DAA:
                carry |= code.compare(a, ">", 9)
                a = a + 6 * carry & 0xF
            case Action.SET_CARRY:
                carry = select
            case Action.ADD_X:
                total = a + x
            case Action.SUB_X:
                total = a + (16 - x)
            case Action.AND_X:
                a &= x
            case Action.XOR_X:
                a ^= x
            case Action.OR_X:
                a |= x
            case Action.SET_A:
                a = x
            case Action.SET_R4:
                m["r", 4] = x
            case Action.SET_POINTER:
                m["r", select], m["r", select + 1] = x & 0xF, x >> 4
            case Action.IN:
                a = m["inputs", 16 * select + m["outputs", 0]] & 0xF
            case Action.FROM_TIMER:
                a = self._timer_at(start) >> select & 0xF
            case Action.JUMP:
                after = x
            case Action.JUMP_BIT:
                jumps = a >> select & 1
            case Action.JUMP_R:
                jumps = m["r", select]
            case Action.JUMP_ZERO:
                jumps = code.compare(a, "==", 0)
            case Action.JUMP_NONZERO:
                jumps = a
            case Action.JUMP_CARRY:
                jumps = code.compare(carry, "==", select)
            case Action.JUMP_TIMER:
                jumps, m["timer_flag"] = m["timer_flag"], 0
            case Action.CALL:
                m["stack"], m["saved_carry"], m["in_call"] = after & 0xFFF, 0, 1
                after = x
            case Action.RET:
                after, m["in_call"] = after & 0x3000 | m["stack"], 0
                carry = code.choose(select, m["saved_carry"], carry)
        if total is not None:
            a, carry = total & 0xF, total >> 4
        code.variables |= {"a": a, "carry": carry, "pc": after}

        if action >= Action.OUT:
            code.variables["result"] = address
            code.go_to(self._return)
            return
        if action == Action.RET:
            is_pending = code.compare(m["timer_flag"] | m["external_flag"], "!=", 0)
            self._return_if(m["interrupts_on"] & is_pending)
        if jumps is not None:
            with code.only_if(jumps):
                self._cover(address, kernel.JUMPED_WITH_A + a)
                self._count(Table.JUMPS, address)
                self._go_on_at(x)
            self._cover(address, kernel.WITH_A + a)
        self._go_on_at(after)

    def _go_on_at(self, pc: Value) -> None:
        code = self._code
        code.variables["pc"] = pc
        self._return_if(code.compare(code.variables["clock"], ">=", self._deadline))
        code.go_to(self._translated.get(pc, self._fetch))

    def _return_if(self, condition: Value) -> None:
        with self._code.only_if(condition, rarely=True):
            self._code.go_to(self._return)

    def _decoded(self, address: Value) -> _Records:
        return _Records(self._code, self._program, kernel.DECODED, address)

    def _read_rom(self, address: Value) -> Value:
        self._count(Table.READS, address)
        return self._decoded(address)["byte"]

    def _count(self, table: Table, address: Value) -> None:
        if self._metering:
            code, offset = self._code, table * self._table_bytes + 8 * address
            code.store(self._marks, offset, 8, code.load(self._marks, offset, 8) + 1)

    def _log(self, address: Value) -> None:
        if self._metering == Metering.LOGGING:
            code, start = self._code, Table.LOG * self._table_bytes
            count = code.load(self._marks, start, 8)
            code.store(self._marks, start + 8 + 2 * count, 2, address | IN_CALL * self._m["in_call"])
            code.store(self._marks, start, 8, count + 1)

    def _cell(self, pair: Value) -> Value:
        """The index into RAM of [R1R0] (pair 0) or [R3R2] (pair 2)."""
        m = self._m
        high = m["r", pair + 1]
        address = high << 4 | m["r", pair]
        if not self._banked:
            return address
        return address + self._code.choose(high & 8, m["high_ram_offset"], m["low_ram_offset"])

    def _timer_at(self, clock: Value) -> Value:
        """As `kernel._apply_ticks` would leave it. It cannot have wrapped, since that ends a burst."""
        m = self._m
        running = clock - m["stopped_clocks"]
        ticks = (running >> m["timer_shift"]) + self._code.compare(running, ">", 0)
        return m["timer"] + self._code.choose(m["timer_on"], ticks - m["ticks"], 0)

    def _cover(self, address: Value, *facts: Value) -> None:
        """Each fact is the place of a bit in the address's marks."""
        code = self._code
        if self._covering:
            before = code.load(self._marks, 8 * address, 8)
            marks = before if facts else before | kernel.EXECUTED
            for fact in facts:
                marks |= 1 << fact
                code.variables["discoveries"] += code.compare(before & 1 << fact, "==", 0)
            code.store(self._marks, 8 * address, 8, marks)
