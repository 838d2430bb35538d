"""What the parser produces: the pieces that are laid out in ROM."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ht1130.assembler.errors import Location
from ht1130.assembler.expressions import Expression
from ht1130.isa import Opcode


@dataclass(eq=False)
class Item:
    line: Location
    routine: "Routine | None" = field(default=None, kw_only=True)
    address: int = field(default=0, kw_only=True)
    upper_block: Location | None = field(default=None, kw_only=True)  # the `upper` that it stands in


@dataclass(eq=False)
class Label(Item):
    name: str
    outermost: bool = False  # named by the programmer, outside any routine or block


@dataclass(eq=False)
class Op(Item):
    instruction: Opcode
    operand: Expression | None = None
    nested_call: bool = False
    for_access: bool = False  # it points at a variable that the statement names


@dataclass(eq=False)
class Branch(Item):
    """A jump to anywhere in the bank, taken when the conditional jump `test` would be (or would not be)."""

    test: Opcode
    target: Expression
    negated: bool = False
    far: bool = False


@dataclass(eq=False)
class TableRead(Item):
    """Loads A with a table's row, then reads it with whichever of READ and READF reaches it."""

    destination: str
    table: Expression


@dataclass(eq=False)
class Data(Item):
    values: list[Expression]


@dataclass(eq=False)
class Origin(Item):
    start: int


@dataclass(eq=False)
class Table(Item):
    """Starts on a row of sixteen bytes: inside a `Page` where it stands, otherwise in page F."""

    items: list[Item]


@dataclass(eq=False)
class Page(Item):
    """Items that must all lie within one 256-byte page."""

    items: list[Item]


@dataclass(eq=False)
class Routine:
    line: Location
    name: str
    nested: bool
    callees: list[tuple["Routine", Location]] = field(default_factory=list)
    return_points: list[str] = field(default_factory=list)

    @property
    def exit_label(self) -> str:
        return f"{self.name}.exit"


@dataclass(eq=False)
class Entry(Item):
    """Where a nested routine saves its caller's token."""


@dataclass(eq=False)
class Exit(Item):
    """Where a nested routine goes back to the caller that its token names."""


def flattened(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        yield from flattened(item.items) if isinstance(item, Page | Table) else (item,)


def expressions_of(item: Item) -> list[Expression]:
    match item:
        case Op(operand=Expression() as only) | Branch(target=only) | TableRead(table=only):
            return [only]
        case Data():
            return item.values
    return []


def action_of(item: Item) -> str | None:
    """The instruction's action, with every kind of jump as JUMP."""
    return "JUMP" if isinstance(item, Branch) else item.instruction.action if isinstance(item, Op) else None


def destination_of(item: Item) -> str | None:
    """The label that a jump or a call names."""
    return expressions_of(item)[0].name if action_of(item) in ("JUMP", "CALL") else None
