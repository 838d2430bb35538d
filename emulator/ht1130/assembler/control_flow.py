"""The structured forms: if, loop and routine."""

import re
from dataclasses import dataclass

from ht1130.assembler.conditions import jump_when
from ht1130.assembler.emitter import Emitter
from ht1130.assembler.errors import Line, SourceError
from ht1130.assembler.expressions import NAME
from ht1130.assembler.items import Entry, Exit, Routine

MAX_BLOCK_DEPTH = 64
KEYWORDS = frozenset(
    ("if", "elif", "else", "endif", "loop", "endloop", "until", "routine", "endroutine"),
)
LEAVING_WORDS = frozenset(("break", "continue", "return"))


@dataclass
class _Block:
    kind: str
    line: Line
    end: str
    # In an `if`, where a failed test goes (None after `else`). In a loop, the top.
    onward: str | None = None
    continues: str = ""


class ControlFlow:
    def __init__(self, out: Emitter) -> None:
        self._out = out
        self._blocks: list[_Block] = []
        self.routines: dict[str, Routine] = {}

    def statement(self, keyword: str, rest: str) -> None:
        if keyword in ("if", "elif", "until", "routine"):
            getattr(self, f"_{keyword}")(rest)
        elif rest:
            raise SourceError(self._out.line, f"{keyword} takes nothing after it")
        else:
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
            loop = next((block for block in reversed(self._blocks) if block.kind == "loop"), None)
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
            self._out.op("JMP x", self._out.target(label))

    def _test(self, block: _Block, condition: str) -> None:
        block.onward = self._out.new_label()
        jump_when(self._out, condition, False, self._out.target(block.onward))

    def _end_branch(self, keyword: str) -> _Block:
        block = self._innermost("if", keyword)
        if block.onward is None:
            raise SourceError(self._out.line, f"{keyword} comes after else")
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

    def _endif(self) -> None:
        if onward := self._innermost("if", "endif").onward:
            self._out.label(onward)
        self._close()

    def _loop(self) -> None:
        block = self._open("loop")
        block.onward, block.continues = self._out.new_label(), self._out.new_label()
        self._out.label(block.onward)

    def _loop_bottom(self, keyword: str) -> str:
        block = self._innermost("loop", keyword)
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
        out.routine = None
