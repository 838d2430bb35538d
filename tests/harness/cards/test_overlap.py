import math
from itertools import pairwise
from random import Random

import pytest

from segbench.cards.deck import DECK
from segbench.cards.overlap import Overlap


def verdicts(deals):
    overlap = Overlap(80)
    return [result.fits for cards in deals if (result := overlap.count(cards))]


def dealt_on(random, size, deals):
    cards = [card for _ in range(deals * size // 52 + 1) for card in random.sample(DECK, 52)]
    return [cards[first:last] for first, last in pairwise(range(0, deals * size + 1, size))]


@pytest.mark.parametrize("size", [3, 12, 40, 52])
def test_a_whole_deck_passes_again_and_again(size):
    random = Random(0)
    assert set(verdicts(random.sample(DECK, size) for _ in range(2000))) == {True}


def test_a_deal_that_stops_at_a_repeat_passes():
    random, deals = Random(0), [DECK[:5]]
    for _ in range(3000):
        cards = random.sample(DECK, 52)
        deals.append(cards[: min(map(cards.index, deals[-1])) + 1])
    assert set(verdicts(deals)) == {True}


@pytest.mark.parametrize("size", [6, 12, 18])
def test_a_deck_that_is_dealt_on_never_passes(size):
    assert set(verdicts(dealt_on(Random(0), size, 1000))) == {False}


def test_a_fault_that_begins_late_is_found():
    random = Random(0)
    deals = [random.sample(DECK, 12) for _ in range(2000)] + dealt_on(random, 12, 100)
    assert not verdicts(deals)[-1]


@pytest.mark.parametrize(("old", "drawn"), [(1, 1), (6, 18), (30, 30)])
def test_a_fair_deal_adds_no_evidence_on_average(old, drawn):
    """Which is all that Ville's inequality asks."""
    weighed = []
    for repeats in range(max(0, old + drawn - 52), min(old, drawn) + 1):
        overlap = Overlap(1000, frozenset(DECK[:old]))
        overlap.count(DECK[old - repeats :][:drawn])
        chance = math.comb(old, repeats) * math.comb(52 - old, drawn - repeats) / math.comb(52, drawn)
        weighed.append([chance * math.exp(each) for each in overlap.evidence])
    assert max(map(sum, zip(*weighed, strict=True))) <= 1 + 1e-9
