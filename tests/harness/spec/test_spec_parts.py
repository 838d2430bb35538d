import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest
from treys import Card, Evaluator

from segbench.cards.deck import DECK
from segbench.devices.ht113ra.spec import cases
from segbench.devices.ht113ra.spec.hands import in_order_of_arrival, poker_class
from segbench.spec.readings import Reading, Readings
from segbench.support.errors import InputError
from segbench.validation.runner import clauses_of

THEIR_NAMES = {
    **{"High Card": {"nothing"}, "Pair": {"low-pair", "high-pair"}, "Two Pair": {"two-pairs"}},
    "Straight Flush": {"straight-flush", "royal-flush"},
}


def test_the_spec_imports_nothing_of_the_emulator_or_the_bench():
    code = "import sys, segbench.devices.ht113ra.spec; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "segbench" in loaded
    assert not {"ht1130", "segbench_fixtures"} & set(loaded)


def test_poker_classes_agree_with_treys():
    evaluator, random = Evaluator(), Random(0)
    hands = [hand.split() for hand in (*cases.POKER_PAYOUTS, *cases.POKER_MISSES, *cases.poker_sweep())]
    for hand in hands + [random.sample(DECK, 5) for _ in range(5000)]:
        cards = [Card.new(card[:-1].replace("10", "T") + card[-1].lower()) for card in hand]
        name = evaluator.class_to_string(evaluator.get_rank_class(evaluator.evaluate(cards, [])))
        assert poker_class(hand) in THEIR_NAMES.get(name, {name.lower().replace(" ", "-")}), hand


def test_only_the_readings_that_matter_are_explored_and_learned():
    readings = Readings([Reading(name, name, "this", "that") for name in "abc"])
    paths = readings.explore(
        lambda choices: (choices, choices.other_reading("a") and choices.other_reading("b"))
    )
    assert [choices.supposed for choices, _ in paths] == [
        {"a": False},
        {"a": True, "b": False},
        {"a": True, "b": True},
    ]
    readings.learn([choices for choices, _ in paths[1:]])
    assert [reading.chosen for reading in readings.inferred()] == ["that", None, None]


def test_a_device_with_no_spec_is_refused(ht113ra):
    with pytest.raises(InputError, match="names no spec"):
        clauses_of(replace(ht113ra, spec=None))


def test_a_card_of_the_last_hand_that_is_dealt_again_after_a_shuffle_comes_in_its_turn():
    hands = [("10C", "5H", "2H"), (), ("QH",), ("QH", "7C"), ("QH", "7C", "5H"), ()]
    assert in_order_of_arrival(["5H", "QH", "7C"], hands) == ["QH", "7C", "5H"]
