"""The structured forms: if, switch, loop, for, upper and routine."""

import re
from dataclasses import dataclass, field

from ht1130.assembler.conditions import jump_when
from ht1130.assembler.emitter import Emitter
from ht1130.assembler.errors import Location, SourceError
from ht1130.assembler.expressions import NAME
from ht1130.assembler.instructions import emit_instruction
from ht1130.assembler.items import Entry, Exit, Routine
from ht1130.assembler.preprocessor import check_nothing_after, split_arguments

MAX_BLOCK_DEPTH = 64
_WITH_ARGUMENTS = ("if", "elif", "until", "routine", "switch", "case", "for")
_ENDS = ("endif", "endloop", "endroutine", "endswitch", "endfor", "endupper")
KEYWORDS = frozenset((*_WITH_ARGUMENTS, "else", "loop", "default", "upper", *_ENDS))
_FOR = re.compile(r"(\[.*?\]|R[0-4])\s*=\s*(.+?)\s+(to|downto|below)\s+(.+)", re.I)
_LCD_ON, _WORK_BANK_1 = 0b10, 0b01  # bits of port PC
LEAVING_WORDS = frozenset(("break", "continue", "return"))


@dataclass
class _Block:
    kind: str
    line: Location
    end: str
    # In an `if` or `switch`, where a failed test goes (None after the last). In a loop, the top.
    onward: str | None = None
    continues: str = ""
    cases: list[int] = field(default_factory=list)
    counting: tuple[str, str, str] = ("", "", "")  # a `for`'s counter, direction and limit


class ControlFlow:
    """Turns each structured statement into labels and jumps, and tracks the blocks that are open."""

    def __init__(self, out: Emitter) -> None:
        self._out = out
        self._blocks: list[_Block] = []
        self.routines: dict[str, Routine] = {}

    @property
    def outermost(self) -> bool:
        return not self._blocks

    def check_expected(self, word: str) -> None:
        block = self._blocks[-1] if self._blocks else None
        if block and block.kind == "switch" and not block.cases and word != "case":
            raise SourceError(self._out.line, "a switch starts with a case")

    def statement(self, keyword: str, rest: str) -> None:
        """Each keyword has a method of its own name, as `_endif`."""
        if keyword in _WITH_ARGUMENTS:
            getattr(self, f"_{keyword}")(rest)
        else:
            check_nothing_after(keyword, rest, self._out.line)
            getattr(self, f"_{keyword}")()

    def leave(self, word: str, condition: str | None) -> None:
        """`break`, `continue` or `return`, perhaps on a condition."""
        out = self._out
        if word == "return":
            if not out.routine:
                raise SourceError(out.line, "return is outside a routine")
            if not condition and not out.routine.nested:
                out.op("RET")
                return
            label = out.routine.exit_label
        else:
            loop = next((block for block in reversed(self._blocks) if block.continues), None)
            if not loop:
                raise SourceError(out.line, f"{word} is outside a loop")
            label = loop.end if word == "break" else loop.continues
        if condition:
            jump_when(out, condition, True, out.target(label))
        else:
            self._jump(label)

    def finish(self) -> None:
        if self._blocks:
            block = self._blocks[-1]
            raise SourceError(block.line, f"{block.kind} has no end{block.kind}")

    def _open(self, kind: str) -> _Block:
        if len(self._blocks) >= MAX_BLOCK_DEPTH:
            raise SourceError(self._out.line, f"blocks nest over {MAX_BLOCK_DEPTH} deep")
        self._blocks.append(_Block(kind, self._out.line, self._out.new_label()))
        return self._blocks[-1]

    def _innermost(self, kind: str, keyword: str) -> _Block:
        if not self._blocks:
            raise SourceError(self._out.line, f"{keyword} has no {kind}")
        block = self._blocks[-1]
        if block.kind != kind:
            raise SourceError(
                self._out.line, f"{keyword} comes while the {block.kind} at {block.line} is open"
            )
        return block

    def _close(self) -> None:
        self._out.label_if_wanted(self._blocks.pop().end)

    def _jump(self, label: str) -> None:
        if self._out.reachable:
            self._out.jump(label)

    def _test(self, block: _Block, condition: str) -> None:
        block.onward = self._out.new_label()
        jump_when(self._out, condition, False, self._out.target(block.onward))

    def _end_branch(self, keyword: str, kind: str = "if") -> _Block:
        block = self._innermost(kind, keyword)
        if block.onward is None:
            raise SourceError(
                self._out.line, f"{keyword} comes after {'else' if kind == 'if' else 'default'}"
            )
        self._jump(block.end)
        self._out.label(block.onward)
        block.onward = None
        return block

    def _if(self, condition: str) -> None:
        self._test(self._open("if"), condition)

    def _elif(self, condition: str) -> None:
        self._test(self._end_branch("elif"), condition)

    def _else(self) -> None:
        self._end_branch("else")

    def _endif(self, kind: str = "if") -> None:
        if onward := self._innermost(kind, f"end{kind}").onward:
            self._out.label(onward)
        self._close()

    def _switch(self, value: str) -> None:
        if value.upper() != "A":
            emit_instruction(self._out, "MOV", f"A,{value}")
        self._open("switch")

    def _case(self, values: str) -> None:
        """A failed test leaves A as the value XOR that case, so the next test undoes it as it goes."""
        out, block = self._out, self._innermost("switch", "case")
        if block.cases:
            self._end_branch("case", "switch")
        tests = []
        for value in split_arguments(values) or [""]:
            number = out.number(value, 0, 15)
            if number in block.cases:
                raise SourceError(out.line, f"the switch already has a case for {number}")
            tests.append(f"A == {number ^ block.cases[-1] if block.cases else number}")
            block.cases.append(number)
        self._test(block, " or ".join(tests))

    def _default(self) -> None:
        self._end_branch("default", "switch")

    def _endswitch(self) -> None:
        self._endif("switch")

    def _for(self, header: str) -> None:
        out, match = self._out, _FOR.fullmatch(header)
        if not match:
            raise SourceError(out.line, "write `for [name] = FIRST to LAST`, or with `downto` or `below`")
        counter, first, direction, limit = match.groups()
        emit_instruction(out, "MOV", f"{counter},{first}")
        block = self._loop("for")
        block.counting = counter, direction.lower(), limit
        if direction.lower() == "below":
            self.leave("break", f"{counter} >= {limit}")

    def _endfor(self) -> None:
        top = self._loop_bottom("endfor", "for")
        counter, direction, limit = self._blocks[-1].counting
        if direction != "below":
            self.leave("break", f"{counter} == {limit}")
        emit_instruction(self._out, "DEC" if direction == "downto" else "INC", counter)
        self._jump(top)
        self._close()

    def _upper(self) -> None:
        out = self._out
        if out.upper_block:
            raise SourceError(out.line, f"the upper at {out.upper_block} is still open")
        self._open("upper")
        self._select_work_bank(_WORK_BANK_1)
        out.upper_block = out.line

    def _endupper(self) -> None:
        self._innermost("upper", "endupper")
        self._select_work_bank(0)
        self._out.upper_block = None
        self._close()

    def _select_work_bank(self, bit: int) -> None:
        self._out.load_a(_LCD_ON | bit)
        emit_instruction(self._out, "OUT", "PC,A")

    def _loop(self, kind: str = "loop") -> _Block:
        block = self._open(kind)
        block.onward, block.continues = self._out.new_label(), self._out.new_label()
        self._out.label(block.onward)
        return block

    def _loop_bottom(self, keyword: str, kind: str = "loop") -> str:
        block = self._innermost(kind, keyword)
        self._out.label_if_wanted(block.continues)
        return str(block.onward)

    def _endloop(self) -> None:
        self._jump(self._loop_bottom("endloop"))
        self._close()

    def _until(self, condition: str) -> None:
        jump_when(self._out, condition, False, self._out.target(self._loop_bottom("until")))
        self._close()

    def _routine(self, header: str) -> None:
        out = self._out
        match = re.fullmatch(rf"({NAME})(\s*,\s*nested)?", header, re.I)
        if not match:
            raise SourceError(out.line, "write `routine name` or `routine name, nested`")
        self.finish()
        self._open("routine")
        out.scope = match[1]
        out.routine = self.routines[match[1]] = Routine(out.line, match[1], nested=bool(match[2]))
        out.label(match[1])
        if out.routine.nested:
            out.add(Entry(out.line))

    def _endroutine(self) -> None:
        out = self._out
        self._innermost("routine", "endroutine")
        assert out.routine
        out.label_if_wanted(out.routine.exit_label)
        if out.reachable and out.routine.nested:
            out.add(Exit(out.line))
        elif out.reachable:
            out.op("RET")
        self._close()
        out.routine, out.symbols.locals = None, {}
