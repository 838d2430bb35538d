"""Hands by their ranks, such as "A K 3" or "A K 3 suited", and deals of them from one deck."""

from collections.abc import Iterable, Sequence
from itertools import combinations, combinations_with_replacement, product
from random import Random

from segbench.cards import DECK, RANKS, SUITS, Strength, dealt_as, three_card_strength

Cards = Sequence[str]
_SUITINGS = list(product(SUITS, repeat=3))


def _strength(shape: str) -> Strength:
    return three_card_strength(dealt_as(Random(0), shape))


LADDER = sorted(
    [
        *map(" ".join, combinations_with_replacement(RANKS, 3)),
        *(f"{' '.join(ranks)} suited" for ranks in combinations(RANKS, 3)),
    ],
    key=_strength,
)
"""The 741 strengths, from the weakest up."""

KINDS: dict[str, list[str]] = {}
"""Those of each row of the schedules, and of what is below them."""
for _shape in LADDER:
    _own = _strength(_shape)
    _high = {14: "ace-high", 13: "king-high", 12: "queen-high", 11: "jack-high"}.get(_own.values[0], "low")
    KINDS.setdefault(_high if _own.name == "high-card" else _own.name, []).append(_shape)


class Pack:
    """A deck from which chosen hands are taken, so that no card is dealt twice."""

    def __init__(self, random: Random) -> None:
        self._random, self._left = random, set(DECK)

    def take(self, shapes: Iterable[str], order: Sequence[int] | None = None) -> Cards:
        """The first of the shapes that is left, or else any cards. `order` permutes its ranks."""
        random = self._random
        for shape in shapes:
            words, start = shape.split(), random.randrange(len(_SUITINGS))
            ranks = [words[place] for place in order or random.sample(range(3), 3)]
            for step in range(len(_SUITINGS)):
                suits = _SUITINGS[(start + 27 * step) % len(_SUITINGS)]  # an odd stride comes to them all
                if (len(set(suits)) == 1) == ("suited" in words):
                    cards = list(map(str.__add__, ranks, suits))
                    if len(self._left.intersection(cards)) == 3:
                        return self.take_cards(cards)
        return self.take_cards(random.sample(sorted(self._left), 3))

    def take_kind(self, kind: str) -> Cards:
        return self.take(self._random.choice(KINDS[kind]) for _ in range(30))

    def take_cards(self, cards: Cards) -> Cards:
        self._left.difference_update(cards)
        return cards
