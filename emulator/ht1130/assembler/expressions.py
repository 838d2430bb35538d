"""Integer expressions, and the symbols that they name."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from ht1130.assembler.errors import Location, SourceError, hint

NAME = r"[A-Za-z_][A-Za-z0-9_]*"
RESERVED = re.compile(r"A[0-3]?|N?C|R[0-4]|R1R0|R3R2|R4A|MR0A|TMR[LH]?|P[MSPABC]|ON|OFF|ONE|LOOP", re.I)
MAX_DEPTH = 100
_LARGEST = 1 << 64

_OPERATORS: dict[type, Callable[..., int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: lambda value, count: value << min(count, 65),
    ast.RShift: operator.rshift,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_FUNCTIONS: dict[str, Callable[[int], int]] = {"row": lambda x: x >> 4 & 0xF, "col": lambda x: x & 0xF}


@dataclass(frozen=True)
class Expression:
    line: Location
    text: str
    tree: ast.expr
    names: tuple[str, ...]  # the tree calls them n0, n1, ..., so that Python's keywords are usable

    @classmethod
    def parse(cls, text: str, line: Location, scope: str = "") -> "Expression":
        names: list[str] = []

        def rename(match: re.Match[str]) -> str:
            word = match[0]
            if word[0].isdigit():
                return str(int(word, 10 if word.isdigit() else 0))  # Python alone would refuse 010
            names.append(scope + word if word.startswith("@") else word)
            return f"n{len(names) - 1}"

        text = text.strip()
        try:
            if not re.fullmatch(r"[\w\s@()+\-*/%&|^~<>=!]+", text, re.ASCII):
                raise SyntaxError
            tree = ast.parse(re.sub(r"@?\w+", rename, text), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            cause = f"cannot read the expression {text!r}" if text else "a value is missing"
            raise SourceError(line, cause) from None
        return cls(line, text, tree, tuple(names))

    @classmethod
    def symbol(cls, name: str, line: Location) -> "Expression":
        return cls(line, name, ast.Name("n0"), (name,))

    @classmethod
    def number(cls, value: int, line: Location) -> "Expression":
        return cls(line, str(value), ast.Constant(value), ())

    def renamed(self, new_names: Mapping[str, str]) -> "Expression":
        if not any(name in new_names for name in self.names):
            return self
        return replace(self, names=tuple(new_names.get(name, name) for name in self.names))

    def name_at(self, node: ast.Name) -> str:
        return self.names[int(node.id.removeprefix("n"))]

    @property
    def name(self) -> str | None:
        """The symbol, if the expression is just one."""
        return self.names[0] if isinstance(self.tree, ast.Name) else None


Kind = Literal["label", "ram", "constant"]


@dataclass
class Symbol:
    kind: Kind
    line: Location
    value: int | Expression | None = None
    # The rest describes a variable.
    size: int | None = None
    upper: bool = False
    in_one_row: bool = False


class Symbols:
    """The symbol table, which also evaluates expressions over it."""

    def __init__(self) -> None:
        self.by_name: dict[str, Symbol] = {}
        self.locals: dict[str, str] = {}  # the full names of the open routine's variables

    def copy(self) -> "Symbols":
        other = Symbols()
        other.by_name = {name: replace(symbol) for name, symbol in self.by_name.items()}
        return other

    def of_kind(self, kind: Kind) -> dict[str, Symbol]:
        return {name: symbol for name, symbol in self.by_name.items() if symbol.kind == kind}

    def variables_in(self, expression: Expression) -> dict[str, Symbol]:
        known = {name: self.by_name[name] for name in expression.names if name in self.by_name}
        return {name: symbol for name, symbol in known.items() if symbol.kind == "ram"}

    def define(self, name: str, symbol: Symbol) -> None:
        if RESERVED.fullmatch(name):
            raise SourceError(symbol.line, f"{name} is a reserved word, so it cannot be a symbol")
        if name in self.by_name:
            raise SourceError(symbol.line, f"{name} is already defined at {self.by_name[name].line}")
        self.by_name[name] = symbol

    def value(self, expression: Expression) -> int:
        return self._evaluate(expression.tree, expression, 0)

    def value_within(self, expression: Expression, lowest: int, highest: int) -> int:
        value = self.value(expression)
        if not lowest <= value <= highest:
            shown = value if expression.text == str(value) else f"{expression.text} = {value}"
            raise SourceError(expression.line, f"{shown} is out of range; it must be {lowest} to {highest}")
        return value

    def value_if_known(self, expression: Expression) -> int | None:
        """For choosing a shorter form early; an error shows when the long form is encoded."""
        try:
            return self.value(expression)
        except SourceError:
            return None

    def _evaluate(self, node: ast.expr, expression: Expression, depth: int) -> int:
        def inner(child: ast.expr) -> int:
            return self._evaluate(child, expression, depth + 1)

        line = expression.line
        if depth > MAX_DEPTH:
            raise SourceError(line, f"{expression.text!r} refers to itself or nests over {MAX_DEPTH} deep")
        try:
            match node:
                case ast.Constant(value=int(number)):
                    result = number
                case ast.Name():
                    result = self._look_up(expression.name_at(node), line, depth)
                case ast.Call(func=ast.Name() as called, args=[argument], keywords=[]):
                    # A local called `row` or `size` has had its routine's name put in front.
                    function = expression.name_at(called).split(".")[-1].lower()
                    if function == "size":
                        result = self._size_of(argument, expression)
                    else:
                        result = _FUNCTIONS[function](inner(argument))
                case ast.UnaryOp(op=unary, operand=operand):
                    result = _OPERATORS[type(unary)](inner(operand))
                case ast.BinOp(left=left, op=binary, right=right):
                    result = _OPERATORS[type(binary)](inner(left), inner(right))
                case ast.Compare(left=left, ops=[comparison], comparators=[right]):
                    result = int(_OPERATORS[type(comparison)](inner(left), inner(right)))
                case _:
                    raise KeyError
        except KeyError:
            raise SourceError(line, f"cannot read the expression {expression.text!r}") from None
        except (ZeroDivisionError, ValueError) as error:
            raise SourceError(line, f"cannot work out {expression.text!r}: {error}") from None
        if abs(result) > _LARGEST:
            raise SourceError(line, f"{expression.text!r} does not fit in 64 bits")
        return result

    def _size_of(self, argument: ast.expr, expression: Expression) -> int:
        line = expression.line
        if not isinstance(argument, ast.Name):
            raise SourceError(line, "size() takes only a name; `.alias` names part of a variable")
        name = expression.name_at(argument)
        symbol = self.by_name.get(name)
        if symbol is None or symbol.size is None:
            raise SourceError(line, f"{name} has no size: it is not a variable that is declared above")
        return symbol.size

    def _look_up(self, name: str, line: Location, depth: int) -> int:
        symbol = self.by_name.get(name)
        if symbol is None:
            raise SourceError(line, f"{name} is not defined{hint(name, self.by_name)}")
        if symbol.value is None:
            raise SourceError(line, f"the address of {name} is not known yet; use a constant here")
        if isinstance(symbol.value, Expression):
            # Remembered, or constants that each name the last one twice would take for ever.
            symbol.value = self._evaluate(symbol.value.tree, symbol.value, depth + 1)
        return symbol.value
