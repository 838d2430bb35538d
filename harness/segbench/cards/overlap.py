"""After a shuffle of the whole deck, a deal has as many of the last deal's cards as chance would give it."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from segbench.cards.deck import DECK
from segbench.cards.fairness import LIMIT


class OverlapResult(NamedTuple):
    fits: bool
    expected: str
    seen: str


@dataclass
class Overlap:
    """It takes `enough` expected repeats to tell a deck that is dealt on from one that is gathered up."""

    enough: int
    last_deal: frozenset[str] = frozenset()
    seen: int = 0
    expected: float = 0.0
    variance: float = 0.0

    def skip(self) -> None:
        """Leaves out a deal that was stacked, since it says nothing of the shuffle."""
        self.last_deal = frozenset()

    def count(self, cards: Collection[str]) -> OverlapResult | None:
        """Each time that there is enough to go on, compares it with chance and starts again."""
        deck, share = len(DECK), len(self.last_deal) / len(DECK)
        self.seen += len(self.last_deal.intersection(cards))
        self.expected += len(cards) * share
        self.variance += len(cards) * share * (1 - share) * (deck - len(cards)) / (deck - 1)
        self.last_deal = frozenset(cards)
        if self.expected < self.enough:
            return None
        margin = LIMIT * math.sqrt(self.variance)
        comparison = OverlapResult(
            abs(self.seen - self.expected) <= margin,
            f"{self.expected:.0f} ± {margin:.0f} cards to come again in the next deal",
            f"{self.seen} of them",
        )
        self.seen, self.expected, self.variance = 0, 0.0, 0.0
        return comparison
