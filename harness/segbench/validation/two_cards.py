"""The odds of two cards, for poker games that may show no more than that."""

from collections.abc import Sequence
from math import comb

from segbench.validation.tally import Odds

TWO_CARDS = Odds(
    "Two cards as dealt",
    {"pair": 13 * comb(4, 2), "suited": 4 * comb(13, 2), "offsuit": comb(13, 2) * 4 * 3},
)


def two_card_kind(cards: Sequence[str]) -> str:
    one, other = cards
    if one[:-1] == other[:-1]:
        return "pair"
    return "suited" if one[-1] == other[-1] else "offsuit"
