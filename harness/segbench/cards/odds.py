"""The odds of the hands that several games deal, by counting."""

from collections.abc import Sequence
from math import comb

from segbench.spec.tally import Odds

_STRAIGHTS_OF_FIVE, _STRAIGHTS_OF_THREE = 10, 12  # an ace is high or low

# The kinds are the names that validation.poker gives.
FIVE_CARDS = Odds(
    "Five cards as dealt",
    {
        "royal-flush": 4,
        "straight-flush": 4 * (_STRAIGHTS_OF_FIVE - 1),
        "four-of-a-kind": 13 * 48,
        "full-house": 13 * comb(4, 3) * 12 * comb(4, 2),
        "flush": 4 * (comb(13, 5) - _STRAIGHTS_OF_FIVE),
        "straight": _STRAIGHTS_OF_FIVE * (4**5 - 4),
        "three-of-a-kind": 13 * comb(4, 3) * comb(12, 2) * 4**2,
        "two-pairs": comb(13, 2) * comb(4, 2) ** 2 * 44,
        "pair": 13 * comb(4, 2) * comb(12, 3) * 4**3,
        "high-card": (comb(13, 5) - _STRAIGHTS_OF_FIVE) * (4**5 - 4),
    },
)
THREE_CARDS = Odds(
    "Three cards as dealt",
    {
        "straight-flush": 4 * _STRAIGHTS_OF_THREE,
        "three-of-a-kind": 13 * comb(4, 3),
        "straight": _STRAIGHTS_OF_THREE * (4**3 - 4),
        "flush": 4 * (comb(13, 3) - _STRAIGHTS_OF_THREE),
        "pair": 13 * comb(4, 2) * 48,
        "high-card": (comb(13, 3) - _STRAIGHTS_OF_THREE) * (4**3 - 4),
    },
)
TWO_CARDS = Odds(
    "Two cards as dealt",
    {"pair": 13 * comb(4, 2), "suited": 4 * comb(13, 2), "offsuit": comb(13, 2) * 4 * 3},
)
BLACKJACK_OPENINGS = Odds(
    "Blackjack's first two cards",
    {
        "natural": 4 * 16,
        "pair": 13 * comb(4, 2),
        "soft": 4 * 32,
        "hard": comb(48, 2) - 12 * comb(4, 2),
    },
)


def blackjack_opening(cards: Sequence[str]) -> str:
    """A pair is of one rank; a soft hand is an ace with a 2 to 9."""
    ranks = {card[:-1] for card in cards}
    if len(ranks) == 1:
        return "pair"
    if "A" not in ranks:
        return "hard"
    return "natural" if ranks & {"10", "J", "Q", "K"} else "soft"


def two_card_kind(cards: Sequence[str]) -> str:
    one, other = cards
    if one[:-1] == other[:-1]:
        return "pair"
    return "suited" if one[-1] == other[-1] else "offsuit"
