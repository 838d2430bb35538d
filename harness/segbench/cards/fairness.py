"""Tests in constant memory that cards come off a shuffled deck in no particular order."""

import math
from collections.abc import Sequence

from segbench.cards.deck import DECK, RANKS, SUITS
from segbench.spec.record import Finding, Measurement
from segbench.spec.scoreboard import Scoreboard

# A whole deck always holds each card once, so a bias shows only in which cards come early.
EARLY_CARDS = 20
MIN_EARLY_CARDS = 8 * len(DECK)
# Standard deviations. A fair deck passes this in all but about one test in a thousand million.
LIMIT = 6.0

_PLACE_IN_DECK = {card: place for place, card in enumerate(DECK)}


class Fairness:
    """Counts the cards that are dealt, and tests whether they are evenly spread."""

    def __init__(self) -> None:
        self._early = [0] * len(DECK)
        # Cards are not put back, so their counts vary less than those of this many independent draws.
        self._independent_draws = 0.0
        self._steps = [0] * (len(DECK) - 1)  # from each card to the next, round an ordered deck

    @property
    def has_enough(self) -> bool:
        return sum(self._early) >= MIN_EARLY_CARDS

    def count(self, card: str, dealt_before: int, previous: str | None) -> None:
        if dealt_before < EARLY_CARDS:
            self._early[_PLACE_IN_DECK[card]] += 1
            self._independent_draws += 1 - 2 * dealt_before / (len(DECK) - 1)
        if previous and previous != card:
            self._steps[(_PLACE_IN_DECK[card] - _PLACE_IN_DECK[previous]) % len(DECK) - 1] += 1

    def judge(self, scoreboard: Scoreboard, t: float, picture: str) -> None:
        """Checks the clause `deck.fair`, if enough cards have been counted."""
        if not self.has_enough:
            return
        for name, deviation in self.deviations().items():
            scoreboard.measured(Measurement(name, round(deviation, 2), "sigma", None, LIMIT, "deck.fair"))
            if deviation <= LIMIT:
                scoreboard.passed("deck.fair")
            else:
                finding = Finding(t, f"{name} within {LIMIT:g} sigma", f"{deviation:.1f} sigma", picture)
                scoreboard.violated("deck.fair", finding)

    def deviations(self) -> dict[str, float]:
        early, ranks = self._early, len(RANKS)
        variance = self._independent_draws / sum(early) if any(early) else 1.0
        by_rank = [sum(early[rank::ranks]) for rank in range(ranks)]
        by_suit = [sum(early[suit * ranks : (suit + 1) * ranks]) for suit in range(len(SUITS))]
        return {
            "bias in the first cards after a shuffle": _deviation(early, variance),
            "bias in their ranks": _deviation(by_rank, variance),
            "bias in their suits": _deviation(by_suit, variance),
            "bias in which card follows which": _deviation(self._steps),
        }


def _deviation(counts: Sequence[int], relative_variance: float = 1.0) -> float:
    """Chi-square against equal counts, as a normal deviate (Wilson and Hilferty)."""
    mean, freedom = sum(counts) / len(counts), len(counts) - 1
    chi_square = sum((count - mean) ** 2 for count in counts) / (mean * relative_variance) if mean else 0.0
    variance = 2 / (9 * freedom)
    return (math.cbrt(chi_square / freedom) - 1 + variance) / math.sqrt(variance)
