"""Sets up rare situations by stopping the shipped ROM at a named symbol and replacing a value in RAM."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated

from pydantic import BeforeValidator, Field

from ht1130.board.board import Board
from segbench.cards.deck import RANKS, SUITS
from segbench.support.errors import InputError, MissingSymbols
from segbench.support.settings import Section
from segbench.trace.events import Sink, Stacked

Waiting = tuple[tuple[str, ...], int | None]  # the cards and the bank that are yet to be stacked
NOTHING_WAITING: Waiting = ((), None)

_Nibble = Annotated[int, Field(ge=0, le=15)]
_ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class ChoiceSettings(Section):
    """A computer opponent's decision."""

    at: str
    variable: str
    values: list[Annotated[int, Field(ge=0, le=255)]] = Field(min_length=1)

    @property
    def nibbles(self) -> int:
        return 1 + (max(self.values) > 15)


class StackingSettings(Section):
    card_at: str
    rank: str
    suit: str
    rank_codes: list[_Nibble] = Field(min_length=13, max_length=13)
    suit_codes: list[_Nibble] = Field(min_length=4, max_length=4)
    bank_at: str
    bank: Annotated[list[str], _ONE_OR_MORE] = Field(min_length=1)
    bank_digits: int = Field(ge=1, le=16)
    choices: list[ChoiceSettings] = []

    def check_bank(self, amount: int) -> None:
        largest = 10**self.bank_digits - 1
        if not isinstance(amount, int) or not 1 <= amount <= largest:
            raise InputError(f"the bank must be from 1 to {largest}, not {amount!r}")


class Variables:
    """The firmware's variables that the device file names."""

    def __init__(
        self, board: Board, settings: StackingSettings, symbols: Mapping[str, int], rom_size: int
    ) -> None:
        limits = {settings.card_at: rom_size, settings.bank_at: rom_size, settings.rank: 0x100}
        limits |= {settings.suit: 0x100} | dict.fromkeys(settings.bank, 0x101 - settings.bank_digits)
        for choice in settings.choices:
            limits |= {choice.at: rom_size, choice.variable: 0x101 - choice.nibbles}
        for name, limit in limits.items():
            if not 0 <= symbols.get(name, -1) < limit:
                raise MissingSymbols(f"the firmware has no address named {name}")
        self.board, self.settings, self.symbols = board, settings, symbols

    def card(self) -> str:
        ram, settings = self.board.chip.ram, self.settings
        rank, suit = ram[self.symbols[settings.rank]], ram[self.symbols[settings.suit]]
        if rank not in settings.rank_codes or suit not in settings.suit_codes:
            raise InputError("the firmware drew a card whose codes are not those under [stacking]")
        return RANKS[settings.rank_codes.index(rank)] + SUITS[settings.suit_codes.index(suit)]

    def set_card(self, card: str) -> None:
        settings = self.settings
        self._write(settings.rank, [settings.rank_codes[RANKS.index(card[:-1])]])
        self._write(settings.suit, [settings.suit_codes[SUITS.index(card[-1])]])

    def set_bank(self, amount: int) -> None:
        for bank in self.settings.bank:
            self._write(bank, [int(digit) for digit in str(amount).zfill(self.settings.bank_digits)[::-1]])

    def set_choice(self, choice: ChoiceSettings, value: int) -> None:
        self._write(choice.variable, [value & 15, value >> 4][: choice.nibbles])

    def _write(self, variable: str, nibbles: Sequence[int]) -> None:
        for address, nibble in enumerate(nibbles, self.symbols[variable]):
            self.board.chip.ram[address] = nibble


class Stacker:
    def __init__(self, variables: Variables, sink: Sink) -> None:
        self._variables, self._board, self._sink = variables, variables.board, sink
        self._cards: deque[str] = deque()
        self._bank: int | None = None
        self._log: list[str] | None = None

    def add_cards(self, cards: Sequence[str]) -> None:
        self._cards.extend(cards)
        self._arm()

    def set_bank(self, amount: int) -> None:
        self._variables.settings.check_bank(amount)
        self._bank = amount
        self._arm()

    def snapshot(self) -> Waiting:
        return tuple(self._cards), self._bank

    def restore(self, waiting: Waiting) -> None:
        if waiting != self.snapshot():
            self._cards, self._bank = deque(waiting[0]), waiting[1]
            self._arm()

    def log_cards(self) -> list[str]:
        """A list that gains each card drawn from now on, stacked or not."""
        self._log = []
        self._arm()
        return self._log

    def _arm(self) -> None:
        """Watching for an address slows the emulator, so it is done only while something is waiting."""
        settings, symbols = self._variables.settings, self._variables.symbols
        hooks: dict[int, Callable[[], None]] = {}
        if self._cards or self._log is not None:
            hooks[symbols[settings.card_at]] = self._card_drawn
        if self._bank is not None:
            hooks[symbols[settings.bank_at]] = self._replace_bank
        self._board.set_hooks(hooks)

    def _card_drawn(self) -> None:
        if self._cards:
            card = self._cards.popleft()
            self._variables.set_card(card)
            self._sink(Stacked(self._board.chip_time(), "card", card))
            if not self._cards:
                self._arm()
        if self._log is not None:
            self._log.append(self._variables.card())

    def _replace_bank(self) -> None:
        amount, self._bank = self._bank or 0, None
        self._variables.set_bank(amount)
        self._sink(Stacked(self._board.chip_time(), "bank", str(amount)))
        self._arm()
