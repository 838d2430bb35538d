"""Tests in constant memory that cards come off a shuffled deck in no particular order."""

import math
from collections.abc import Sequence

from segbench.cards import DECK

# A whole deck always holds each card once, so a bias shows only in which cards come early.
EARLY_CARDS = 20
LEAST_EARLY_CARDS = 8 * len(DECK)
# Standard deviations. A fair deck passes this in all but about one test in a thousand million.
LIMIT = 6.0

_PLACE_IN_DECK = {card: place for place, card in enumerate(DECK)}


class Fairness:
    def __init__(self) -> None:
        self._early = [0] * len(DECK)
        self._steps = [0] * (len(DECK) - 1)  # from each card to the next, round an ordered deck

    @property
    def has_enough(self) -> bool:
        return sum(self._early) >= LEAST_EARLY_CARDS

    def count(self, card: str, dealt_before: int, previous: str | None) -> None:
        if dealt_before < EARLY_CARDS:
            self._early[_PLACE_IN_DECK[card]] += 1
        if previous and previous != card:
            self._steps[(_PLACE_IN_DECK[card] - _PLACE_IN_DECK[previous]) % len(DECK) - 1] += 1

    def deviations(self) -> dict[str, float]:
        return {
            "bias in the first cards after a shuffle": _deviation(self._early),
            "bias in which card follows which": _deviation(self._steps),
        }


def _deviation(counts: Sequence[int]) -> float:
    """Chi-square against equal counts, as a normal deviate (Wilson and Hilferty)."""
    mean, freedom = sum(counts) / len(counts), len(counts) - 1
    chi_square = sum((count - mean) ** 2 for count in counts) / mean if mean else 0.0
    variance = 2 / (9 * freedom)
    return (math.cbrt(chi_square / freedom) - 1 + variance) / math.sqrt(variance)
