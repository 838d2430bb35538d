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
        self._log: list[str] | None = None

    def add_cards(self, cards: Sequence[str]) -> None:
        self._cards.extend(cards)
        self._arm()

    def set_bank(self, amount: int) -> None:
        self._settings.check_bank(amount)
        self._bank = amount
        self._arm()

    def log_cards(self) -> list[str]:
        """A list that gains each card drawn from now on, stacked or not."""
        self._log = []
        self._arm()
        return self._log

    def _arm(self) -> None:
        """Watching for an address slows the emulator, so it is done only while something is waiting."""
        hooks: dict[int, Callable[[], None]] = {}
        if self._cards or self._log is not None:
            hooks[self._symbols[self._settings.card_at]] = self._card_drawn
        if self._bank is not None:
            hooks[self._symbols[self._settings.bank_at]] = self._replace_bank
        self._board.set_hooks(hooks)

    def _card_drawn(self) -> None:
        ram, settings = self._board.chip.ram, self._settings
        rank_at, suit_at = self._symbols[settings.rank], self._symbols[settings.suit]
        if self._cards:
            card = self._cards.popleft()
            ram[rank_at] = settings.rank_codes[RANKS.index(card[:-1])]
            ram[suit_at] = settings.suit_codes[SUITS.index(card[-1])]
            self._sink(Stacked(self._board.chip_time(), "card", card))
            if not self._cards:
                self._arm()
        if self._log is not None:
            if ram[rank_at] not in settings.rank_codes or ram[suit_at] not in settings.suit_codes:
                raise InputError("the firmware drew a card whose codes are not those under [stacking]")
            rank, suit = settings.rank_codes.index(ram[rank_at]), settings.suit_codes.index(ram[suit_at])
            self._log.append(RANKS[rank] + SUITS[suit])

    def _replace_bank(self) -> None:
        digits, self._bank = str(self._bank), None
        for place, digit in enumerate(reversed(digits.zfill(self._settings.bank_digits))):
            self._board.chip.ram[self._symbols[self._settings.bank] + place] = int(digit)
        self._sink(Stacked(self._board.chip_time(), "bank", digits))
        self._arm()
