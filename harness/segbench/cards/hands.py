"""Makes up hands for a spec's sweeps."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, permutations
from random import Random

from segbench.cards.deck import DECK, RANKS, SUITS

_TENS = RANKS[9:]


def _five_card_shapes() -> Iterator[str]:
    def others(*taken: str) -> list[str]:
        """Spread out, so that they make no run."""
        start = RANKS.index(taken[0])
        return [rank for step in (2, 5, 9, 11) if (rank := RANKS[(start + step) % 13]) not in taken]

    for rank in RANKS:
        for alike in (2, 3, 4):
            yield " ".join([*[rank] * alike, *others(rank)[: 5 - alike]])
    for one, other in combinations(RANKS, 2):
        yield f"{one} {one} {other} {other} {others(one, other)[0]}"
    for three, two in permutations(RANKS, 2):
        yield f"{three} {three} {three} {two} {two}"
    for low in range(len(RANKS)):  # with those that wrap past the ace
        span = [RANKS[(low + step) % 13] for step in range(6)]
        for gap in range(1, 6):
            run = " ".join(rank for place, rank in enumerate(span) if place != gap)
            yield from (run, f"{run} suited")
        yield f"{' '.join(span[:5])} nearly suited"
        for pair in (1, 3):  # it spans five ranks, as a straight does
            yield " ".join([*span[:2], span[pair], *span[3:5]])


FIVE_CARD_SHAPES = tuple(_five_card_shapes())
"""Each pair, two pairs, three, full house and four; each run and each that just misses, suited and not."""


def dealt_as(random: Random, shape: str) -> list[str]:
    """Cards in any order for ranks such as "A K 3", which may end with "suited" or "nearly suited"."""
    words = shape.split()
    ranks, suits = [word for word in words if word in RANKS], random.sample(SUITS, len(SUITS))
    if "suited" in words:
        odd_one = random.randrange(len(ranks)) if "nearly" in words else None
        cards = [rank + suits[place == odd_one] for place, rank in enumerate(ranks)]
    else:  # like ranks stand together, and so get different suits
        cards = [rank + suits[place % 4] for place, rank in enumerate(sorted(ranks))]
    return random.sample(cards, len(cards))


def all_different(cards: Sequence[str]) -> list[str]:
    """A card that has come before gives way to the next that has not, of its own rank if it can."""
    kept: list[str] = []
    for card in cards:
        choices = (card, *(card[:-1] + suit for suit in SUITS), *DECK)
        kept.append(next(each for each in choices if each not in kept))
    return kept


def ranks_totalling(
    random: Random, total: int, soft: bool = False, count: int | None = None, stops_at: int = 22
) -> list[str]:
    """A blackjack hand of that total, in an order in which it reaches `stops_at` no sooner than its end.

    It has `count` cards, or as near as can be; by default, the fewest or one more. It is never a natural.
    """
    counts = [each for each in range(2, 12) if _can_reach(0, False, each, total, soft, stops_at)]
    counts = [each for each in counts if (each, total) != (2, 21)]
    if not counts:
        raise ValueError(f"no hand that stops at {stops_at} comes to a {'soft' if soft else 'hard'} {total}")
    size = random.choice(counts[:2]) if count is None else min(counts, key=lambda each: abs(each - count))
    hard, has_ace, ranks = 0, False, list[str]()
    for left in reversed(range(size)):
        fitting = [
            value
            for value in range(1, 11)
            if _can_reach(hard + value, has_ace or value == 1, left, total, soft, stops_at)
        ]
        value = random.choice([each for each in fitting if ranks.count(RANKS[each - 1]) < 4] or fitting)
        hard, has_ace = hard + value, has_ace or value == 1
        ranks.append(random.choice(_TENS) if value == 10 else RANKS[value - 1])
    return ranks


@cache
def _can_reach(hard: int, has_ace: bool, cards: int, total: int, soft: bool, stops_at: int) -> bool:
    is_soft = has_ace and hard <= 11
    now = hard + 10 * is_soft
    if not cards:
        return (now, is_soft) == (total, soft)
    return now < min(stops_at, 21) and any(
        _can_reach(hard + value, has_ace or value == 1, cards - 1, total, soft, stops_at)
        for value in range(1, 11)
    )
