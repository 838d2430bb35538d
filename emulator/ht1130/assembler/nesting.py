"""Nested routines on a CPU with one stack level.

A nested routine is entered by a jump, with a token in A that names the caller. It keeps the token in
RAM, and leaves through a chain of tests on it. Routines that are never active together share a nibble.
"""

from ht1130.assembler.emitter import Emitter
from ht1130.assembler.errors import SourceError
from ht1130.assembler.expressions import Expression, Symbol
from ht1130.assembler.items import Entry, Exit, Item, Op, Page, Routine, action_of, destination_of, flattened
from ht1130.assembler.ram import Variable
from ht1130.isa import BY_SYNTAX

MAX_CALLERS = 16
MAX_CALL_DEPTH = 64


def link_nested_routines(out: Emitter, routines: dict[str, Routine]) -> list[Variable]:
    """Rewrites `out.items` with the calls, entries and exits spelt out; returns the RAM for the tokens."""
    linker = _Linker(out, routines)
    out.items = linker.rewrite(out.items)
    return list(linker.tokens.values())


class _Linker:
    def __init__(self, out: Emitter, routines: dict[str, Routine]) -> None:
        self._out = out
        self._calls: dict[Item, tuple[Routine, int]] = {}
        self._heights: dict[Routine, int] = {}
        self.tokens: dict[str, Variable] = {}
        for item in flattened(out.items):
            callee = routines.get(destination_of(item) or "")
            if action_of(item) == "CALL" and callee and callee.nested:
                self._note_call(item, callee)
        for routine in routines.values():
            self._height(routine, ())

    def _note_call(self, call: Item, callee: Routine) -> None:
        if len(callee.return_points) == MAX_CALLERS:
            raise SourceError(
                call.line,
                f"the nested routine {callee.name} has over {MAX_CALLERS} callers; use .linked",
            )
        self._calls[call] = callee, len(callee.return_points)
        callee.return_points.append(self._out.new_label())
        if call.routine:
            call.routine.callees.append((callee, call.line))

    def _height(self, routine: Routine, callers: tuple[Routine, ...]) -> int:
        """The number of tokens in use beneath the routine at most, which is also its own token's place."""
        if routine not in self._heights:
            height, chain = 0, (*callers, routine)
            for callee, line in routine.callees:
                if callee in chain:
                    names = " > ".join(link.name for link in (*chain, callee))
                    raise SourceError(line, f"routines cannot call themselves: {names}")
                if len(chain) >= MAX_CALL_DEPTH:
                    raise SourceError(line, f"routines nest over {MAX_CALL_DEPTH} deep")
                height = max(height, self._height(callee, chain) + (len(callee.return_points) > 1))
            self._heights[routine] = height
        return self._heights[routine]

    def rewrite(self, items: list[Item]) -> list[Item]:
        out, rewritten = self._out, list[Item]()
        for item in items:
            if isinstance(item, Page):
                item.items = self.rewrite(item.items)
            out.items, out.line, out.routine = rewritten, item.line, item.routine
            if item in self._calls:
                self._call(*self._calls[item])
            elif isinstance(item, Entry) and item.routine:
                if len(item.routine.return_points) > 1:
                    self._point_at_token(item.routine)
                    out.op("MOV [R3R2],A")
            elif isinstance(item, Exit) and item.routine:
                self._exit(item.routine)
            else:
                rewritten.append(item)
        return rewritten

    def _call(self, callee: Routine, token: int) -> None:
        out = self._out
        if len(callee.return_points) > 1:
            out.load_a(token)
        out.add(Op(out.line, BY_SYNTAX["JMP x"], out.target(callee.name), nested_call=True))
        out.label(callee.return_points[token])

    def _exit(self, routine: Routine) -> None:
        out = self._out
        if not routine.return_points:
            return
        *tested, last = routine.return_points
        if tested:
            self._point_at_token(routine)
            out.op("MOV A,[R3R2]")
        for token, label in enumerate(tested):
            if token:
                out.op("DEC A")
            out.branch("JZ A,x", out.target(label))
        out.jump(last)

    def _point_at_token(self, routine: Routine) -> None:
        out, name = self._out, f"return_token.{self._heights[routine]}"
        if name not in self.tokens:
            out.symbols.define(name, Symbol("ram", routine.line))
            self.tokens[name] = Variable(routine.line, name, 1)
        out.op("MOV R3R2,x", Expression.symbol(name, out.line))
