"""The spec of three-card-poker: it passes a good unit, and blames a misread glass on the right clause."""

from itertools import combinations
from random import Random

import pytest

from segbench.cards.deck import DECK
from segbench.cards.poker import three_card_strength
from segbench.device.device import load_device
from segbench.devices.three_card_poker.spec import ThreeCardPokerSpec, payouts
from segbench.devices.three_card_poker.spec.table import Hand
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.spec.scoreboard import ANY_FAILURE
from segbench.trace.trace_file import read_trace
from segbench.validation.recorded import validate_trace
from segbench.validation.runner import Limits, soak_unit, validate_unit
from tests.harness.devices.tampering import departures, misreading, on_emulator, verdicts, with_verdict
from tests.harness.validation.any_key import clauses_passed_under_any_key

DEVICE = load_device("three-card-poker")

# Hand 1 has an ante of 2 and a straight, hand 2 Pair Plus of 1 and a flush, and hand 3 both and a pair.
GAME = """wait 1s
press ANTE_UP x2
press HAND2
press PAIR_UP
press HAND3
press ANTE_UP
press PAIR_UP
deck 4D 5S 6C 2C 9C KC 8S 8H 3D QH 3S 2H
press DEAL
wait 3s
press PLAY
wait 1s
press FOLD
wait 6s
press DEAL
wait 3s
press RESET
wait 2s
"""


def test_the_firmware_passes_every_clause():
    record = on_emulator(DEVICE, validate_unit, Limits(), strict=True)
    assert {result.verdict for result in record.clauses} == {"pass"}


def test_it_passes_with_no_stacking_on_a_slow_clock():
    record = on_emulator(DEVICE, validate_unit, Limits(stacking=False), clock_error=-15)
    assert (record.outcome, departures(record)) == ("pass", set())


def test_random_play_raises_no_alarm():
    record = on_emulator(DEVICE, soak_unit, Limits(hands=100), clock_error=20)
    assert (record.hands, departures(record), record.inconclusive) == (100, set(), None)


@pytest.mark.parametrize("clock_error", [-20, 20])
def test_any_key_at_any_moment_breaks_no_clause(tmp_path, clock_error):
    passed = clauses_passed_under_any_key(DEVICE, tmp_path, clock_error)
    assert {"choice.play", "money.payout", "game.start", "keys.no-job"} <= passed


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    (folder / "game.scenario").write_text(GAME)
    with Session.emulated(DEVICE, EmulatorOptions()) as session:
        session.record_to(folder / "game.jsonl")
        session.play(folder / "game.scenario")
    return read_trace(folder / "game.jsonl")


def test_the_recorded_game_is_judged_and_sound(game):
    record = validate_trace(DEVICE, game, Limits())
    passed = with_verdict(record, "pass")
    assert departures(record) == set()
    assert {"bonus.straight", "pair-plus.flush", "fold.pair-plus", "void.refund"} <= passed


@pytest.mark.parametrize(
    ("field", "right", "wrong", "clause", "verdict"),
    [
        ("ante1", 2, 3, "bet.increase", "fail"),
        ("play1", 2, 1, "choice.play", "fail"),
        ("paid1", 10, 8, "bonus.straight", "fail"),
        ("paid2", 5, 4, "pair-plus.flush", "fail"),
        ("paid3", 0, 2, "fold.pair-plus", "fail"),
        ("result1", "win", "lose", "rank.combinations", "fail"),
        ("qualifies", True, False, "dealer.qualifies", "fail"),
        ("combination", "flush", "pair", "rank.names", "fail"),
        ("hand4", (), ("AS", "AH", "AD"), "deal.hands", "fail"),
        ("bank", 995, 996, "money.stakes", "fail"),
        ("bank", 1008, 1009, "money.payout", "fail"),
        ("bank", 1003, 1002, "void.pays", "fail"),
        ("win", 15, 14, "display.total-paid", "noted"),
        ("result2", "win", "lose", "display.result", "noted"),
    ],
)
def test_a_wrong_figure_is_blamed_on_its_clause(game, field, right, wrong, clause, verdict):
    record = validate_trace(misreading(DEVICE, {field: right}, **{field: wrong}), game, Limits())
    assert verdicts(record)[clause] == verdict


def test_the_schedule_gives_pair_plus_its_known_edge():
    hands = (Hand(1, cards, 0, 1) for cards in combinations(DECK, 3))
    assert sum(payouts.parts_of(hand, None)[0].amount - 1 for hand in hands) == -512


def test_the_known_number_of_hands_qualify():
    assert sum(payouts.qualifies(three_card_strength(cards)) for cards in combinations(DECK, 3)) == 15_380


def shuffle_checks(games):
    overlap = ThreeCardPokerSpec().new_memory()
    return {comparison.fits for cards in games if (comparison := overlap.count(cards))}


def test_a_deck_that_is_dealt_on_from_game_to_game_is_found_out():
    random = Random(0)
    assert shuffle_checks(random.sample(DECK, 18) for _ in range(1000)) == {True}
    decks = [random.sample(DECK, 52) for _ in range(50)]
    assert shuffle_checks(deck[first : first + 6] for deck in decks for first in range(0, 48, 6)) == {False}


def test_a_unit_that_deals_the_same_cards_every_time_fails():
    faulty = misreading(DEVICE, {"screen": "result"}, dealer=DECK[:3], hand1=DECK[3:6], hand2=DECK[6:9])
    limits = Limits(clauses=["deck.shuffled"], stop_at=ANY_FAILURE)
    assert verdicts(on_emulator(faulty, validate_unit, limits)) == {"deck.shuffled": "fail"}
