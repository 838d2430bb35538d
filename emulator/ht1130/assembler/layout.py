"""Gives every item its address, widening each conditional jump that cannot reach its target."""

from ht1130 import isa
from ht1130.assembler.errors import SourceError
from ht1130.assembler.expressions import Symbols
from ht1130.assembler.items import Branch, Data, Item, Label, Op, Origin, Page, Table, TableRead
from ht1130.models import BANK_SIZE

TABLE_ROW = 16
TABLE_PAGE = 0xF00

_OPPOSITES = {"JC x": "JNC x", "JNC x": "JC x", "JZ A,x": "JNZ A,x", "JNZ A,x": "JZ A,x"}


def jumps_of(branch: Branch) -> tuple[isa.Opcode | None, isa.Opcode | None]:
    """The conditional jump that is taken when the branch is, and the one taken when it is not."""
    opposite = isa.BY_SYNTAX.get(_OPPOSITES.get(branch.test.syntax, ""))
    return (opposite, branch.test) if branch.negated else (branch.test, opposite)


def size_of(item: Item) -> int:
    match item:
        case Op():
            return item.instruction.size
        case Branch():
            when_taken, when_not = jumps_of(item)
            return 2 if when_taken and not item.far else 4 if when_not else 6
        case TableRead():
            return 2
        case Data():
            return len(item.values)
    return 0


def lay_out(items: list[Item], symbols: Symbols) -> list[tuple[int, Item]]:
    """Each item with its bank, in source order and out of its group. Labels get their values."""
    constants = {name: symbol.value for name, symbol in symbols.of_kind("constant").items()}
    while True:
        placed = _LayoutPass(items).placed
        for name, value in constants.items():  # forget what was worked out from the last pass's addresses
            symbols.by_name[name].value = value
        for _, item in placed:
            if isinstance(item, Label):
                symbols.by_name[item.name].value = item.address
        out_of_reach = [
            item
            for _, item in placed
            if isinstance(item, Branch)
            and not item.far
            and symbols.value(item.target) // isa.HALF_SIZE != item.address // isa.HALF_SIZE
        ]
        if not out_of_reach:
            return placed
        for branch in out_of_reach:  # none ever narrows again, so this ends
            branch.far = True


def room_for(table: Table) -> int:
    return _rounded_up(sum(map(size_of, table.items)), TABLE_ROW)


def _rounded_up(address: int, step: int) -> int:
    return -(-address // step) * step


class _LayoutPass:
    def __init__(self, items: list[Item]) -> None:
        self.placed: list[tuple[int, Item]] = []
        self._bank = self._address = 0
        self._tables_start: dict[int, int] = {}
        self._place_all(items, in_page=False)

    def _place_all(self, items: list[Item], in_page: bool) -> None:
        for item in items:
            if isinstance(item, Page):
                self._place_page(item)
            elif isinstance(item, Table) and in_page:
                self._address = _rounded_up(self._address, TABLE_ROW)
                self._place_all(item.items, in_page)
            elif isinstance(item, Table):
                self._place_in_page_f(item)
            else:
                self._place(item)

    def _place(self, item: Item) -> None:
        size = size_of(item)
        # The gaps left here hold NOPs, so code runs through them.
        if isinstance(item, Origin):
            self._bank, self._address = item.start // BANK_SIZE, item.start
        elif isinstance(item, Branch):
            if self._address // isa.HALF_SIZE != (self._address + size) // isa.HALF_SIZE:
                self._address = _rounded_up(self._address, isa.HALF_SIZE)
        elif isinstance(item, Op):
            self._address += isa.is_ambiguous_at(item.instruction, self._address)
        elif isinstance(item, TableRead):
            self._address += (self._address + size) % isa.PAGE_SIZE == 0
        item.address = self._address
        self._address += size
        self.placed.append((self._bank, item))

    def _place_page(self, page: Page) -> None:
        count = len(self.placed)
        for start in (self._address, _rounded_up(self._address, isa.PAGE_SIZE)):
            del self.placed[count:]
            self._address = start
            self._place_all(page.items, in_page=True)
            if self._address <= _rounded_up(start + 1, isa.PAGE_SIZE):
                return
        raise SourceError(page.line, f"the .page takes {self._address - start} bytes; a page has 256")

    def _place_in_page_f(self, table: Table) -> None:
        start = self._tables_start.get(self._bank, BANK_SIZE) - room_for(table)
        if start < TABLE_PAGE:
            cause = "page F is full of tables; put this one in a .page with the code that reads it"
            raise SourceError(table.line, cause)
        self._tables_start[self._bank] = start
        resume, self._address = self._address, self._bank * BANK_SIZE + start
        self._place_all(table.items, in_page=False)
        self._address = resume
