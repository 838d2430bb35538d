"""The cases of poker-3in1's sweeps are what they are said to be, and come from one deck."""

from random import Random

import pytest

from segbench.cards import DECK, strength
from segbench.devices.poker_3in1.spec import Poker3in1Spec, card_sweeps, duels, hands
from segbench.devices.poker_3in1.spec.stacked import ENDINGS


def strengths(duel):
    one, other, board = (row.split() for row in duel.split("/"))
    return strength(one + board), strength(other + board)


def first_difference(high, low):
    pairs = enumerate(zip(high.values, low.values, strict=True))
    return next((step for step, (one, other) in pairs if one != other), len(high.values))


def test_the_holdem_duels_have_each_step_of_each_tie_break():
    found = {(high.name, first_difference(high, low)) for high, low in map(strengths, duels.TIE_BREAKS)}
    assert found >= {(kind, step) for kind, groups in hands.GROUPS.items() for step in range(len(groups) + 1)}
    assert all(high >= low for high, low in map(strengths, (*duels.TIE_BREAKS, *duels.CLASSES)))


@pytest.mark.parametrize(("kind", "step"), card_sweeps.STEPS)
def test_close_hands_first_differ_at_the_step_asked_for(kind, step):
    high, low = map(strength, hands.close_hands(Random(step), kind, step))
    assert (high.name, low.name, first_difference(high, low), high >= low) == (kind, kind, step, True)


def test_no_case_holds_a_card_twice(monkeypatch):
    class Seat:
        random = Random(0)

    played = list(ENDINGS.values())
    monkeypatch.setattr(card_sweeps, "play", lambda _, hand: played.append(hand))
    for sweep in card_sweeps.CARD_SWEEPS:
        assert sweep in Poker3in1Spec.STIMULUS
        for number in range(sweep.count):
            sweep.play(Seat, number)
    assert len(played) > 1000
    for hand in played:
        assert len(set(hand.cards) & set(DECK)) == len(hand.cards) in (0, 5, 9, 10), hand
