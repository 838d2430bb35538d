"""Reads statements and directives into items."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ht1130.assembler.conditions import jump_when
from ht1130.assembler.control_flow import KEYWORDS, LEAVING_WORDS, ControlFlow
from ht1130.assembler.emitter import Emitter
from ht1130.assembler.errors import Location, SourceError, hint
from ht1130.assembler.expressions import NAME, RESERVED, Expression, Symbol, Symbols
from ht1130.assembler.instructions import MNEMONICS, emit_instruction
from ht1130.assembler.items import Data, Item, Label, Origin, Page, Routine, Table
from ht1130.assembler.preprocessor import check_nothing_after, split_arguments, split_word
from ht1130.assembler.ram import ROW, Variable
from ht1130.models import BANK_SIZE, model_named

# Each has a method of its own name, as `_model`.
_DIRECTIVES = (".model", ".bank", ".org", ".byte", ".assert", ".ram", ".upper", ".local", ".alias", ".table")
_BARE_DIRECTIVES = (".unchecked", ".linked", ".endtable", ".page", ".endpage")
_WORDS = (
    *_DIRECTIVES,
    *_BARE_DIRECTIVES,
    ".include",
    ".macro",
    *KEYWORDS,
    *LEAVING_WORDS,
    *map(str.upper, MNEMONICS),
)


class Parser:
    """Takes the preprocessor's lines, and collects the program's items in `out` and its `variables`."""

    def __init__(self, symbols: Symbols, overrides: Mapping[str, int]) -> None:
        self.out = Emitter(symbols)
        self.flow = ControlFlow(self.out)
        self.lines: list[Location] = []
        self.variables: list[Variable] = []
        self.assertions: list[Expression] = []
        self.check_calls = True
        self.linked = False
        self._overrides = overrides
        self._current_bank = 0
        self._groups: list[tuple[Table | Page, list[Item]]] = []  # each with the list that it stands in

    def parse(self, statements: Iterable[tuple[Location, str]]) -> None:
        for line, code in statements:
            self.out.line = line
            if not self.lines or self.lines[-1] is not line:
                self.lines.append(line)
            if code:
                self._statement(code)
        self.flow.finish()
        if self._groups:
            kind = type(self._groups[-1][0]).__name__.lower()
            raise SourceError(self._groups[-1][0].line, f".{kind} has no .end{kind}")

    def _statement(self, code: str) -> None:
        out = self.out
        word, rest = split_word(code)
        self.flow.check_expected(word)
        if label := re.fullmatch(rf"(@?{NAME}):", code):
            self._place_label(label[1])
        elif constant := re.fullmatch(rf"({NAME})\s*=(.*)", code):
            value = self._overrides.get(constant[1], out.expression(constant[2]))
            out.symbols.define(constant[1], Symbol("constant", out.line, value))
        elif word in _DIRECTIVES:
            getattr(self, f"_{word[1:]}")(rest)
        elif word in _BARE_DIRECTIVES:
            check_nothing_after(word, rest, out.line)
            getattr(self, f"_{word[1:]}")()
        elif word in KEYWORDS:
            self.flow.statement(word, rest)
        elif word in MNEMONICS or word in LEAVING_WORDS:
            operands, *condition = re.split(r"(?:^|\s)if(?:\s+|$)", rest, maxsplit=1, flags=re.I)
            self._perhaps_conditional(word, operands.strip(), condition[0] if condition else None)
        else:
            raise SourceError(out.line, f"unknown instruction {code.split()[0]!r}{hint(word, _WORDS)}")

    def _place_label(self, name: str) -> None:
        out = self.out
        if name.startswith("@"):
            out.label(out.scope + name)
            return
        if not out.routine:
            out.scope = name
        out.label(name, self.flow.outermost)

    def _perhaps_conditional(self, word: str, operands: str, condition: str | None) -> None:
        if condition == "":
            raise SourceError(self.out.line, "if needs a condition")
        if word in LEAVING_WORDS:
            if operands:
                raise SourceError(self.out.line, f"{word} takes only `if` and a condition")
            self.flow.leave(word, condition)
        elif condition is None:
            emit_instruction(self.out, word, operands)
        elif word == "jmp":
            jump_when(self.out, condition, True, self.out.expression(operands))
        else:
            self.flow.statement("if", condition)
            emit_instruction(self.out, word, operands)
            self.flow.statement("endif", "")

    def _model(self, name: str) -> None:
        if self.out.items or self.variables:
            raise SourceError(self.out.line, ".model must come before any code, label or .ram")
        try:
            self.out.model = model_named(name)
        except ValueError as error:
            raise SourceError(self.out.line, str(error)) from None

    def _unchecked(self) -> None:
        self.check_calls = False

    def _linked(self) -> None:
        self.linked = True

    def _bank(self, number: str) -> None:
        self._current_bank = self.out.number(number, 0, self.out.model.rom_banks - 1)
        self._org("0")

    def _org(self, offset: str) -> None:
        if self._groups:
            raise SourceError(self.out.line, "the address cannot be set inside a .table or .page")
        start = self._current_bank * BANK_SIZE + self.out.number(offset, 0, BANK_SIZE - 1)
        self.out.add(Origin(self.out.line, start))

    def _byte(self, values: str) -> None:
        self.out.add(Data(self.out.line, [self.out.expression(text) for text in values.split(",")]))

    def _ram(self, declaration: str) -> None:
        self._declare(".ram", declaration, upper=False)

    def _upper(self, declaration: str) -> None:
        if not self.out.model.banked:
            raise SourceError(self.out.line, f"an {self.out.model.name} has only one bank of work RAM")
        self._declare(".upper", declaration, upper=True)

    def _local(self, declaration: str) -> None:
        if not self.out.routine:
            raise SourceError(self.out.line, ".local is outside a routine")
        self._declare(".local", declaration, bool(self.out.upper_block), self.out.routine)

    def _declare(self, word: str, declaration: str, upper: bool, owner: Routine | None = None) -> None:
        name, *numbers = split_arguments(declaration) or [""]
        if not re.fullmatch(NAME, name) or len(numbers) > 2:
            raise SourceError(
                self.out.line, f"write `{word} name`, `{word} name, size` or `{word} name, size, address`"
            )
        size = self.out.number(numbers[0], 1, 0x100) if numbers else 1
        address = self.out.number(numbers[1], 0, 0xFF) if len(numbers) == 2 else None
        if owner and not RESERVED.fullmatch(name):
            name = self.out.symbols.locals.setdefault(name, f"{owner.name}.{name}")
        in_one_row = (address or 0) % ROW + size <= ROW
        self.out.symbols.define(name, Symbol("ram", self.out.line, address, size, upper, in_one_row))
        self.variables.append(Variable(self.out.line, name, size, address, upper, owner))

    def _alias(self, declaration: str) -> None:
        out, parts = self.out, split_arguments(declaration)
        if len(parts) != 3 or not re.fullmatch(NAME, parts[0]):
            raise SourceError(out.line, "write `.alias name, variable + offset, size`")
        address, size = out.expression(parts[1]), self.out.number(parts[2], 1, 0x100)
        wholes = list(out.symbols.variables_in(address).values())
        if not wholes:
            raise SourceError(out.line, f"{address.text} is not in a variable that is declared above")
        out.symbols.define(parts[0], replace(wholes[0], line=out.line, value=address, size=size))

    def _assert(self, condition: str) -> None:
        self.assertions.append(self.out.expression(condition))

    def _table(self, name: str) -> None:
        if not re.fullmatch(NAME, name):
            raise SourceError(self.out.line, "write `.table name`")
        self._open_group(Table(self.out.line, []))
        self.out.label(name)

    def _endtable(self) -> None:
        for item in self._close_group(Table).items:
            if not isinstance(item, Label | Data):
                raise SourceError(item.line, "a .table holds only labels and .byte")

    def _page(self) -> None:
        self._open_group(Page(self.out.line, []))

    def _endpage(self) -> None:
        self._close_group(Page)

    def _open_group(self, group: Table | Page) -> None:
        if self._groups and not (isinstance(group, Table) and isinstance(self._groups[-1][0], Page)):
            raise SourceError(group.line, f"the group opened at {self._groups[-1][0].line} is still open")
        self.out.add(group)
        self._groups.append((group, self.out.items))
        self.out.items = group.items

    def _close_group(self, kind: type[Table | Page]) -> Table | Page:
        if not self._groups or not isinstance(self._groups[-1][0], kind):
            raise SourceError(self.out.line, f".end{kind.__name__.lower()} has no .{kind.__name__.lower()}")
        group, self.out.items = self._groups.pop()
        return group
