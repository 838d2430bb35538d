"""Sets up rare situations by stopping the shipped ROM at a named symbol and replacing a value in RAM."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated

from pydantic import Field

from ht1130.board.board import Board
from segbench.cards import RANKS, SUITS
from segbench.errors import InputError
from segbench.events import Sink, Stacked
from segbench.settings import Section

_Nibble = Annotated[int, Field(ge=0, le=15)]


class StackingSettings(Section):
    card_at: str
    rank: str
    suit: str
    rank_codes: list[_Nibble] = Field(min_length=13, max_length=13)
    suit_codes: list[_Nibble] = Field(min_length=4, max_length=4)
    bank_at: str
    bank: str
    bank_digits: int = Field(ge=1, le=16)

    def check_bank(self, amount: int) -> None:
        largest = 10**self.bank_digits - 1
        if not isinstance(amount, int) or not 1 <= amount <= largest:
            raise InputError(f"the bank must be from 1 to {largest}, not {amount!r}")


class Stacker:
    def __init__(
        self, board: Board, settings: StackingSettings, symbols: Mapping[str, int], rom_size: int, sink: Sink
    ) -> None:
        limits = {settings.card_at: rom_size, settings.bank_at: rom_size, settings.rank: 0x100}
        limits |= {settings.suit: 0x100, settings.bank: 0x101 - settings.bank_digits}
        for name, limit in limits.items():
            if not 0 <= symbols.get(name, -1) < limit:
                raise InputError(f"the firmware has no address named {name}")
        self._board, self._settings, self._symbols, self._sink = board, settings, symbols, sink
        self._cards: deque[str] = deque()
        self._bank: int | None = None

    def add_cards(self, cards: Sequence[str]) -> None:
        self._cards.extend(cards)
        self._arm()

    def set_bank(self, amount: int) -> None:
        self._settings.check_bank(amount)
        self._bank = amount
        self._arm()

    def _arm(self) -> None:
        """Watching for an address slows the emulator, so it is done only while something is waiting."""
        hooks: dict[int, Callable[[], None]] = {}
        if self._cards:
            hooks[self._symbols[self._settings.card_at]] = self._replace_card
        if self._bank is not None:
            hooks[self._symbols[self._settings.bank_at]] = self._replace_bank
        self._board.set_hooks(hooks)

    def _replace_card(self) -> None:
        card, ram, settings = self._cards.popleft(), self._board.chip.ram, self._settings
        ram[self._symbols[settings.rank]] = settings.rank_codes[RANKS.index(card[:-1])]
        ram[self._symbols[settings.suit]] = settings.suit_codes[SUITS.index(card[-1])]
        self._sink(Stacked(self._board.chip_time(), "card", card))
        self._arm()

    def _replace_bank(self) -> None:
        digits, self._bank = str(self._bank), None
        for place, digit in enumerate(reversed(digits.zfill(self._settings.bank_digits))):
            self._board.chip.ram[self._symbols[self._settings.bank] + place] = int(digit)
        self._sink(Stacked(self._board.chip_time(), "bank", digits))
        self._arm()
