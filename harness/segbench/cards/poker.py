"""Ranks poker hands. A stronger hand compares greater, and suits never break a tie."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from segbench.cards.deck import DECK, RANKS

JACK, QUEEN, KING, ACE = 11, 12, 13, 14
VALUE = {card: RANKS.index(card[:-1]) + 1 if card[0] != "A" else ACE for card in DECK}

FIVE_CARD_ORDER = (
    *("high-card", "pair", "two-pairs", "three-of-a-kind", "straight", "flush"),
    *("full-house", "four-of-a-kind", "straight-flush", "royal-flush"),
)
THREE_CARD_ORDER = ("high-card", "pair", "flush", "straight", "three-of-a-kind", "straight-flush")


class Strength(NamedTuple):
    level: int
    name: str
    values: tuple[int, ...]  # largest group first, then from high to low; the ace of a low straight is 1


def three_card_strength(cards: Sequence[str]) -> Strength:
    """A-2-3 is the lowest straight."""
    if len(cards) != 3:
        raise ValueError(f"a three-card hand cannot have {len(cards)} cards")
    return _strength(cards, THREE_CARD_ORDER, runs_count=True)


def strength(cards: Sequence[str]) -> Strength:
    """Of the best five. Fewer than five, as in a stud hand's open cards, make no straight or flush."""
    if len(cards) > 5:
        return max(map(strength, combinations(cards, 5)))
    return _strength(cards, FIVE_CARD_ORDER, runs_count=len(cards) == 5)


def _strength(cards: Sequence[str], order: Sequence[str], *, runs_count: bool) -> Strength:
    counts = Counter(VALUE[card] for card in cards)
    values = tuple(sorted(counts, key=lambda value: (counts[value], value), reverse=True))
    names = [_grouping(sorted(counts.values(), reverse=True))]
    if runs_count:
        flush = len({card[-1] for card in cards}) == 1
        if values == (ACE, *range(len(cards), 1, -1)):
            values = (*values[1:], 1)
        if len(values) == len(cards) == values[0] - values[-1] + 1:
            royal = values[0] == ACE and "royal-flush" in order
            names.append("straight" if not flush else "royal-flush" if royal else "straight-flush")
        elif flush:
            names.append("flush")
    level = max(map(order.index, names))
    return Strength(level, order[level], values)


def _grouping(sizes: Sequence[int]) -> str:
    paired_too = len(sizes) > 1 and sizes[1] > 1
    if sizes[0] >= 4:
        return "four-of-a-kind"
    if sizes[0] == 3:
        return "full-house" if paired_too else "three-of-a-kind"
    if sizes[0] == 2:
        return "two-pairs" if paired_too else "pair"
    return "high-card"
