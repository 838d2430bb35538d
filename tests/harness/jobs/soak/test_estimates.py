from collections import Counter
from itertools import combinations, permutations
from random import Random

import pytest

from segbench.cards.deck import DECK
from segbench.cards.odds import BLACKJACK_OPENINGS, FIVE_CARDS, THREE_CARDS, blackjack_opening
from segbench.cards.poker import three_card_strength
from segbench.device.device import load_device
from segbench.jobs.soak.estimates import deviation, return_of
from segbench.jobs.soak.journal import Journal, SoakIdentity
from segbench.jobs.soak.outcome import record_of
from segbench.jobs.soak.plan import Corner, Plan
from segbench.jobs.soak.totals import DoubtedUnit, FirstFailure, Totals
from segbench.spec.record import Finding, Measurement
from segbench.spec.tally import Tally


def test_the_odds_are_those_of_enumeration():
    assert Counter(map(blackjack_opening, combinations(DECK, 2))) == BLACKJACK_OPENINGS.ways
    assert Counter(three_card_strength(hand).name for hand in combinations(DECK, 3)) == THREE_CARDS.ways
    known = [4, 36, 624, 3_744, 5_108, 10_200, 54_912, 123_552, 1_098_240, 1_302_540]
    assert list(FIVE_CARDS.ways.values()) == known


def test_a_deviation_is_a_z_score_for_common_hands_and_does_not_alarm_at_one_rare_one():
    assert deviation(5100, 5000, 10_000) == pytest.approx(2, abs=0.001)
    assert deviation(4900, 5000, 10_000) == pytest.approx(-2, abs=0.001)
    assert 3 < deviation(1, 0.0015, 1000) < 4  # a z-score would be 26


def test_the_interval_holds_the_true_return_nineteen_times_in_twenty():
    random, held = Random(0), 0
    for _ in range(400):
        tally = Tally()
        for _ in range(150):
            stake = random.randint(1, 20)
            tally.count_money("coin", stake, 2 * stake * (random.random() < 0.45))
        estimate = return_of("coin", tally.takings["coin"])
        held += estimate.low <= 0.9 <= estimate.high
    assert 368 <= held <= 392


def test_a_few_rounds_get_no_interval():
    tally = Tally()
    tally.count_money("coin", 4, 6)
    estimate = return_of("coin", tally.takings["coin"])
    assert (estimate.ratio, estimate.low, estimate.high) == (1.5, None, None)


def totals_of(unit, sigma):
    tally = Tally()
    tally.count_hand(FIVE_CARDS, "pair")
    tally.count_money("Poker", unit, 3)
    return Totals(
        milliseconds=unit,
        hands=Counter({0: 1}),
        violations=Counter({"bet.up": 1}),
        first_sightings={"bet.up": FirstFailure(unit, Finding(1, "this", f"that in {unit}", ""))},
        first_doubt=DoubtedUnit(unit, "why"),
        worst_measurements={"bias": Measurement("bias", sigma, "sigma", None, 6, "deck.fair")},
        tally=tally,
    )


def test_totals_add_up_alike_in_any_order():
    sums = []
    for order in permutations([totals_of(4, 1.5), totals_of(2, -1.0), totals_of(9, 2.5)]):
        sums.append(Totals())
        for totals in order:
            sums[-1].add(totals)
    assert all(each == sums[0] for each in sums)
    assert (sums[0].first_sightings["bet.up"].unit, sums[0].first_doubt.unit) == (2, 2)
    assert (sums[0].worst_measurements["bias"].value, sums[0].tally.takings["Poker"].staked) == (2.5, 15)


def record_with(totals, builds=()):
    corners = [Corner(0, 3)]
    totals.checks["bet.up"] += 1
    journal = Journal(SoakIdentity("ht113ra", "", "", 0, corners), list(builds), whole_units=totals)
    return record_of(load_device("ht113ra"), Plan(0, 1, corners), journal)


@pytest.mark.parametrize(("naturals", "verdict"), [(640, "pass"), (840, "noted")])
def test_hands_that_do_not_fit_theory_are_noted(naturals, verdict):
    seen = Counter(natural=naturals, pair=780, soft=1280, hard=10_560)
    tally = Tally({"deal": dict(BLACKJACK_OPENINGS.ways)}, {"deal": seen})
    last = record_with(Totals(tally=tally)).clauses[-1]
    assert (last.clause.id, last.verdict) == ("soak.frequencies", verdict)


def test_units_that_follow_different_readings_give_no_verdict():
    reading = Counter(["double-up-on-key4"])
    assert record_with(Totals(default_readings=reading)).outcome == "pass"
    assert record_with(Totals(default_readings=reading, other_readings=reading)).outcome == "inconclusive"


def test_a_failure_outlives_its_clause():
    record = record_with(Totals(violations=Counter(["gone"])), builds=["old"])
    assert (record.outcome, "Another version" in record.remarks[0]) == ("fail", True)
