"""After a shuffle of the whole deck, a deal has as many of the last deal's cards as chance would give it."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from segbench.cards.deck import DECK

_CARDS = frozenset(DECK)
# Each is a rival to a fair shuffle, in which the last deal's cards are so many times as likely as the others.
_WEIGHTS = (1 / 16, 1 / 4, 1 / 2, 3 / 4, 4 / 3, 2, 4, 16)
_NO_EVIDENCE = (0.0,) * len(_WEIGHTS)
# Of one Overlap, however long it runs. The longest soak could not bring a hundred million of them to a
# verdict, so together they keep within a tenth of the shuffle test's one in a million.
_FALSE_ALARMS = 1e-15
_SUSPICIOUS = 5.0  # evidence that is too little to fail on, and too much to pass on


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
    evidence: tuple[float, ...] = _NO_EVIDENCE  # the log likelihood ratio of each rival
    comparisons: int = 0

    def skip(self) -> None:
        """Leaves out a deal that was stacked, since it says nothing of the shuffle."""
        self.last_deal = frozenset()

    def count(self, cards: Collection[str]) -> OverlapResult | None:
        """Each time that there is enough to go on, and no doubt, compares it with chance and starts again."""
        deal = _CARDS.intersection(cards)
        if self.last_deal:
            self._weigh(len(self.last_deal), len(deal), len(deal & self.last_deal))
        self.last_deal = deal
        # Ville's inequality bounds each comparison, and the shares 1 / (n * (n + 1)) add up to one.
        number = self.comparisons + 1
        limit = math.log(len(_WEIGHTS) * number * (number + 1) / _FALSE_ALARMS)
        strongest = max(self.evidence)
        if self.expected < self.enough or _SUSPICIOUS <= strongest < limit:
            return None
        comparison = OverlapResult(
            strongest < limit,
            f"about {self.expected:.0f} cards to come again in the next deal",
            f"{self.seen} of them",
        )
        self.seen, self.expected, self.evidence, self.comparisons = 0, 0.0, _NO_EVIDENCE, number
        return comparison

    def _weigh(self, old: int, drawn: int, repeats: int) -> None:
        """Neither likelihood depends on the order of the cards, or on what made the deal stop."""
        deck, fresh = len(DECK), drawn - repeats
        self.seen += repeats
        self.expected += drawn * old / deck
        ways = math.perm(old, repeats) * math.perm(deck - old, fresh)
        common = math.log(old**repeats * (deck - old) ** fresh * math.perm(deck, drawn) / ways)
        self.evidence = tuple(
            so_far + common + repeats * math.log(weight) - drawn * math.log(weight * old + deck - old)
            for so_far, weight in zip(self.evidence, _WEIGHTS, strict=True)
        )
