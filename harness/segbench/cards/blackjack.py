"""What blackjack hands count."""

from collections.abc import Sequence

from segbench.cards.deck import DECK, RANKS

POINTS = {card: min(RANKS.index(card[:-1]) + 1, 10) for card in DECK}  # an ace is 1


def has_ace(cards: Sequence[str]) -> bool:
    return any(POINTS[card] == 1 for card in cards)


def hard_total(cards: Sequence[str]) -> int:
    return sum(POINTS[card] for card in cards)


def total(cards: Sequence[str]) -> int:
    hard = hard_total(cards)
    return hard + 10 if hard <= 11 and has_ace(cards) else hard


def is_natural(cards: Sequence[str]) -> bool:
    return len(cards) == 2 and total(cards) == 21
