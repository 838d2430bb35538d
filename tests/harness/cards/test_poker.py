from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise
from random import Random

import pytest
from treys import Card, Evaluator

from segbench.cards.deck import DECK, RANKS
from segbench.cards.poker import strength, three_card_strength

EVALUATOR = Evaluator()


def theirs(hand):
    return EVALUATOR.evaluate(
        [Card.new(card[:-1].replace("10", "T") + card[-1].lower()) for card in hand], []
    )


def assert_ordered_as_by_treys(hands):
    ranked = sorted((-theirs(hand), strength(hand)) for hand in hands)
    for (their_low, our_low), (their_high, our_high) in pairwise(ranked):
        assert our_low < our_high if their_low < their_high else our_low == our_high
    return {ours for _, ours in ranked}


def test_every_five_card_strength_is_in_treys_order():
    flushes = [[rank + "S" for rank in ranks] for ranks in combinations(RANKS, 5)]
    mixed = [
        [rank + suit for rank, suit in zip(ranks, "SHDCS", strict=True)]
        for ranks in combinations_with_replacement(RANKS, 5)
        if len(set(ranks)) > 1
    ]
    assert len(assert_ordered_as_by_treys(flushes + mixed)) == 7462


def test_seven_cards_are_in_treys_order():
    random = Random(0)
    few = [card for card in DECK if card[:-1] in ("A", "2", "3", "4", "5", "K")]
    hands = [random.sample(deck, 7) for deck in (DECK, few, DECK[:26]) for _ in range(500)]
    assert len({each.name for each in assert_ordered_as_by_treys(hands)}) >= 9


def test_three_card_hands_have_the_known_counts():
    hands = [three_card_strength(hand) for hand in combinations(DECK, 3)]
    assert Counter(each.name for each in sorted(hands)) == {
        "high-card": 16440,
        "pair": 3744,
        "flush": 1096,
        "straight": 720,
        "three-of-a-kind": 52,
        "straight-flush": 48,
    }
    assert len(set(hands)) == 741


@pytest.mark.parametrize(
    ("rank", "rising"),
    [
        (
            three_card_strength,
            "KS AH 2D,2S 2H AD,3S 3H 2D,AS KS JS,AS 2H 3D,2S 3H 4D,QS KH AD,2S 2H 2D,AS 2S 3S",
        ),
        (strength, "2S 3S 4S 5S,AS 2H 3D 4D,2S 2H 3D 4D,2S 2H 3D 3C,2S 2H 2D 3C"),
    ],
)
def test_hands_rise(rank, rising):
    assert all(low < high for low, high in pairwise(rank(hand.split()) for hand in rising.split(",")))
