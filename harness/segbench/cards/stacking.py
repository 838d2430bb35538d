"""A device file's `[stacking]`: the card just drawn, the bank and an opponent's moves, as variables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import BeforeValidator, Field

from segbench.cards.deck import RANKS, SUITS, parse_card
from segbench.support.errors import InputError
from segbench.support.settings import Section
from segbench.variables import NumberVariable, Value, Variable

_Nibble = Annotated[int, Field(ge=0, le=15)]
_ONE_OR_MORE = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


@dataclass(frozen=True)
class CardVariable(Variable):
    """Its addresses are of the rank and the suit."""

    IS_QUEUED = True

    rank_codes: tuple[int, ...]
    suit_codes: tuple[int, ...]

    def encode(self, value: Value) -> Sequence[int]:
        card = parse_card(str(value))
        return self.rank_codes[RANKS.index(card[:-1])], self.suit_codes[SUITS.index(card[-1])]

    def decode(self, nibbles: Sequence[int]) -> str:
        rank, suit = nibbles
        if rank not in self.rank_codes or suit not in self.suit_codes:
            raise InputError("the firmware drew a card whose codes are not those under [stacking]")
        return RANKS[self.rank_codes.index(rank)] + SUITS[self.suit_codes.index(suit)]


@dataclass(frozen=True)
class Decision(NumberVariable):
    """A computer opponent's move."""

    IS_QUEUED = True

    values: tuple[int, ...] = ()


class _ChoiceSettings(Section):
    at: str
    variable: str
    values: list[Annotated[int, Field(ge=0, le=255)]] = Field(min_length=1)


class StackingSettings(Section):
    card_at: str
    rank: str
    suit: str
    rank_codes: list[_Nibble] = Field(min_length=13, max_length=13)
    suit_codes: list[_Nibble] = Field(min_length=4, max_length=4)
    bank_at: str
    bank: Annotated[list[str], _ONE_OR_MORE] = Field(min_length=1)
    bank_digits: int = Field(ge=1, le=16)
    choices: list[_ChoiceSettings] = []

    def variables(self) -> list[Variable]:
        codes = tuple(self.rank_codes), tuple(self.suit_codes)
        return [
            CardVariable("card", self.card_at, (self.rank, self.suit), 1, *codes),
            NumberVariable("bank", self.bank_at, tuple(self.bank), self.bank_digits, 10, minimum=1),
        ]

    def decisions(self) -> list[Decision]:
        return [
            Decision("move", each.at, (each.variable,), 1 + (max(each.values) > 15), 16, 0, (*each.values,))
            for each in self.choices
        ]
