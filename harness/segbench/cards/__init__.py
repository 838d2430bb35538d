"""The toolkit for card games: how cards are written and read off the glass, how hands rank, their odds,
and tests of the shuffle. A device with no cards needs none of it.
"""

from segbench.cards.blackjack import POINTS, hard_total, has_ace, is_natural, total
from segbench.cards.deck import COVERED, DECK, EMPTY, RANKS, SUITS
from segbench.cards.hands import FIVE_CARD_SHAPES, all_different, dealt_as, ranks_totalling
from segbench.cards.odds import (
    BLACKJACK_OPENINGS,
    FIVE_CARDS,
    THREE_CARDS,
    TWO_CARDS,
    blackjack_opening,
    two_card_kind,
)
from segbench.cards.overlap import Overlap
from segbench.cards.poker import ACE, JACK, KING, QUEEN, VALUE, Strength, strength, three_card_strength
from segbench.cards.screen_parts import Unreadable, card_row, number, only_lit

__all__ = [
    "ACE",
    "BLACKJACK_OPENINGS",
    "COVERED",
    "DECK",
    "EMPTY",
    "FIVE_CARDS",
    "FIVE_CARD_SHAPES",
    "JACK",
    "KING",
    "POINTS",
    "QUEEN",
    "RANKS",
    "SUITS",
    "THREE_CARDS",
    "TWO_CARDS",
    "VALUE",
    "Overlap",
    "Strength",
    "Unreadable",
    "all_different",
    "blackjack_opening",
    "card_row",
    "dealt_as",
    "hard_total",
    "has_ace",
    "is_natural",
    "number",
    "only_lit",
    "ranks_totalling",
    "strength",
    "three_card_strength",
    "total",
    "two_card_kind",
]
