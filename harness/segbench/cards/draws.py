"""Counts, in constant memory, how often each of some events happened in a draw, and how often it should have.

Each card not yet seen since the shuffle is equally likely to come next, whatever made the player draw it.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from segbench.cards.deck import DECK, RANKS, SUITS
from segbench.cards.evidence import Floats
from segbench.spec.tally import Tally

_SIZE = len(DECK)
_LONGEST = _SIZE - 1  # the last card is no draw
_CERTAIN = 1 << 24  # chances are whole numbers of this part, so that they add up alike in any order
_CHANCE = [round(_CERTAIN / (_SIZE - place)) for place in range(_LONGEST)]
_CHANCE_WITHIN = [0, *accumulate(_CHANCE)]  # the sum of a card's chances, if it stays in the deck that long
_NUMBER = {card: number for number, card in enumerate(DECK)}
_BIT = [1 << number for number in range(_SIZE)]
_RANK_BITS = [sum(_BIT[number % len(RANKS) :: len(RANKS)]) for number in range(_SIZE)]
_SUIT_BITS = [sum(_BIT[: len(RANKS)]) << number - number % len(RANKS) for number in range(_SIZE)]
_WHOLE_DECK = sum(_BIT)
_STEPS = range(-(_LONGEST // 2), _LONGEST - _LONGEST // 2)

_GROUPS = {
    **{card: [card] for card in DECK},
    **{f"rank {rank}": [rank + suit for suit in SUITS] for rank in RANKS},
    **{
        name: [rank + suit for rank in RANKS]
        for suit, name in zip(SUITS, ("spades", "hearts", "diamonds", "clubs"), strict=True)
    },
}
_MEMBERS = np.array([[card in group for card in DECK] for group in _GROUPS.values()], dtype=float)
# A deck that is dealt to its end holds each card once, which hides a bias in its first few.
_DEPTHS = {
    _LONGEST: "",
    20: " among the first 20 cards of a shuffle",
    5: " among the first 5 cards of a shuffle",
    1: " as the first card of a shuffle",
}
_LIKENESSES = (
    "a card of the same rank as the one before",
    "a card of the same suit as the one before",
    "a card followed by the same card as last time",
)
# The cards come first, in the deck's order.
EVENTS = (
    *(group + places for places in _DEPTHS.values() for group in _GROUPS),
    *_LIKENESSES,
    *(f"a step of {step + (step >= 0):+} through the cards left, taken in order" for step in _STEPS),
)
_ENDS = [0, *accumulate([_SIZE, len(RANKS), len(SUITS)] * len(_DEPTHS))]
# Runs of EVENTS of which only one can happen in a draw.
FAMILIES = (*(slice(*ends) for ends in pairwise(_ENDS)), slice(len(EVENTS) - len(_STEPS), len(EVENTS)))
# Those of `Tally.draws`. A card is spared the chances that it would have had, had it not been drawn already.
_ROWS_BY_DEPTH = [(depth, f"seen in {depth}", f"spared in {depth}") for depth in _DEPTHS]
_ROWS = {
    "lengths": _SIZE,
    **{name: _SIZE for _, *names in _ROWS_BY_DEPTH for name in names},
    "steps": len(_STEPS),
    "alike": len(_LIKENESSES),
    "chances alike": len(_LIKENESSES),
}


def count_deal(tally: Tally, cards: Sequence[str]) -> None:
    """Counts the cards seen from one shuffle of a whole deck, in the order in which they were seen.

    Whether a card is among them may depend on those before it, but not on itself or on those after it.
    """
    deal = [_NUMBER[card] for card in dict.fromkeys(cards) if card in _NUMBER][:_LONGEST]
    if not deal:
        return
    rows = tally.draws
    if not rows:
        rows.update({name: [0] * size for name, size in _ROWS.items()})
    rows["lengths"][len(deal)] += 1
    for depth, seen, spared in _ROWS_BY_DEPTH:
        _count_cards(deal[:depth], rows[seen], rows[spared])
    _count_order(deal, rows, tally.followers)


def _count_cards(deal: list[int], seen: list[int], spared: list[int]) -> None:
    whole = _CHANCE_WITHIN[len(deal)]
    for drawn, card in enumerate(deal, 1):
        seen[card] += 1
        spared[card] += whole - _CHANCE_WITHIN[drawn]


def _count_order(deal: list[int], rows: dict[str, list[int]], followers: dict[int, int]) -> None:
    steps, alike, chances = rows["steps"], rows["alike"], rows["chances alike"]
    last = position = deal[0]
    unseen, left = _WHOLE_DECK ^ _BIT[last], _SIZE
    of_rank = of_suit = of_follower = 0
    for card in deal[1:]:
        chance, bit = _CHANCE[_SIZE + 1 - left], _BIT[card]
        left -= 1
        rank, suit, follower = _RANK_BITS[last], _SUIT_BITS[last], followers.get(last, 0)
        of_rank += chance * (unseen & rank).bit_count()
        of_suit += chance * (unseen & suit).bit_count()
        if unseen & follower:
            of_follower += chance
            alike[2] += bit == follower
        if bit & rank:
            alike[0] += 1
        elif bit & suit:
            alike[1] += 1
        # The shorter way round the cards that are left, so that each step is one card. Below 0 is backwards.
        before, position, half = position, (unseen & bit - 1).bit_count(), left >> 1
        steps[(position - before + half) % left - half] += 1
        followers[last] = bit
        unseen ^= bit
        last = card
    chances[0] += of_rank
    chances[1] += of_suit
    chances[2] += of_follower


def chances_of_a_missing_card(tally: Tally, within: int = _LONGEST) -> float:
    """How often a card that never came should have, among so many cards of each shuffle."""
    lengths = enumerate(tally.draws.get("lengths", ()))
    return sum(deals * _CHANCE_WITHIN[min(length, within)] for length, deals in lengths if deals) / _CERTAIN


def chances_of_a_biased_card(tally: Tally, factor: float) -> float:
    """How often a card would be expected, on average, if its chance at each draw were `factor` times that."""
    chances = np.array(_CHANCE) / _CERTAIN
    still_there = np.cumprod(np.append(1, np.maximum(1 - factor * chances[:-1], 0)))
    return float(_draws_by_place(tally) @ (still_there * chances))


def shuffles_counted(tally: Tally) -> int:
    return sum(tally.draws.get("lengths", ()))


def cards_counted(tally: Tally) -> int:
    return sum(length * deals for length, deals in enumerate(tally.draws.get("lengths", ())))


def seen_and_expected(tally: Tally) -> tuple[Floats, Floats]:
    """For each of EVENTS. The tally must have counted a deal."""
    rows = {name: np.array(row, dtype=float) for name, row in tally.draws.items()}
    seen = [rows[name] for _, name, _ in _ROWS_BY_DEPTH]
    expected = [
        chances_of_a_missing_card(tally, depth) - rows[spared] / _CERTAIN
        for depth, _, spared in _ROWS_BY_DEPTH
    ]
    left, steps = _SIZE - np.arange(1, _LONGEST), np.array(_STEPS)[:, None]
    possible = (-(left // 2) <= steps) & (steps < left - left // 2)
    return (
        np.concatenate([*(_MEMBERS @ each for each in seen), rows["alike"], rows["steps"][_STEPS]]),
        np.concatenate(
            [
                *(_MEMBERS @ each for each in expected),
                rows["chances alike"] / _CERTAIN,
                possible @ (_draws_by_place(tally)[1:] / left),
            ]
        ),
    )


def _draws_by_place(tally: Tally) -> Floats:
    return np.cumsum(tally.draws["lengths"][:0:-1], dtype=float)[::-1]
