"""Collects items in order, and knows the scope that they are in."""

from ht1130.assembler.errors import Location
from ht1130.assembler.expressions import Expression, Symbol, Symbols
from ht1130.assembler.items import Branch, Item, Label, Op, Routine
from ht1130.isa import BY_SYNTAX
from ht1130.models import MODELS


class Emitter:
    line: Location  # the line being parsed

    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.model = MODELS["ht1130"]
        self.items: list[Item] = []
        self.routine: Routine | None = None
        self.upper_block: Location | None = None
        self.scope = ""
        self._labels_made = 0
        self._labels_wanted: set[str] = set()

    def add(self, item: Item) -> None:
        item.routine, item.upper_block = self.routine, self.upper_block
        self.items.append(item)

    def op(self, syntax: str, operand: Expression | None = None, for_access: bool = False) -> None:
        self.add(Op(self.line, BY_SYNTAX[syntax], operand, for_access=for_access))

    def branch(self, syntax: str, target: Expression, negated: bool = False) -> None:
        self.add(Branch(self.line, BY_SYNTAX[syntax], target, negated))

    def jump(self, label: str) -> None:
        self.op("JMP x", self.target(label))

    def load_a(self, value: int) -> None:
        self.op("MOV A,x", Expression.number(value, self.line))

    def expression(self, text: str) -> Expression:
        return Expression.parse(text, self.line, self.scope).renamed(self.symbols.locals)

    def number(self, text: str, lowest: int, highest: int) -> int:
        return self.symbols.value_within(self.expression(text), lowest, highest)

    def label(self, name: str, outermost: bool = False) -> None:
        self.symbols.define(name, Symbol("label", self.line))
        self.add(Label(self.line, name, outermost))

    def new_label(self) -> str:
        self._labels_made += 1
        return f".{self._labels_made}"

    def target(self, label: str) -> Expression:
        self._labels_wanted.add(label)
        return Expression.symbol(label, self.line)

    def label_if_wanted(self, label: str) -> None:
        if label in self._labels_wanted:
            self.label(label)

    @property
    def reachable(self) -> bool:
        """False right after a jump or return, where the structured forms need not add their own."""
        last = self.items[-1] if self.items else None
        return not (isinstance(last, Op) and last.instruction.action in ("JUMP", "RET"))
