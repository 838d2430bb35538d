"""Playing cards as text: rank then suit, such as AS or 10H."""

from segbench.support.errors import InputError, quoted

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)
COVERED = "XX"
EMPTY = "--"

_OTHER_SPELLINGS = str.maketrans(
    {"♠": "S", "♥": "H", "♦": "D", "♣": "C", "T": "10", "\N{VARIATION SELECTOR-16}": None}
)


def parse_card(text: str) -> str:
    card = text.upper().translate(_OTHER_SPELLINGS)
    if card not in DECK:
        raise InputError(f"{quoted(text)} is not a card; write a rank and S, H, D or C, such as AS or 10H")
    return card
