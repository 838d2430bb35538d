"""The spec of three-card-poker: it passes a good unit, and blames a misread glass on the right clause."""

import re
from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from segbench.cards import DECK
from segbench.device import load_device
from segbench.devices.three_card_poker.spec import payouts
from segbench.devices.three_card_poker.spec.clauses import CLAUSES
from segbench.devices.three_card_poker.spec.shuffling import Overlap, judge_shuffle
from segbench.devices.three_card_poker.spec.table import Hand
from segbench.emulation.target import EmulatorOptions
from segbench.session import Session
from segbench.trace import read_trace
from segbench.validation.poker import three_card_strength
from segbench.validation.readings import Choices
from segbench.validation.runner import Limits, soak_unit, validate_trace, validate_unit
from segbench.validation.turns.script import Script, Stop
from segbench.validation.turns.turn import Turn, View
from tests.outside import ROOT
from tests.validation.any_key import clauses_passed_under_any_key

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


def departures(record):
    return {result.clause.id: result.verdict for result in record.clauses if result.violations}


def run(judge, limits, **options):
    with Session.emulated(DEVICE, EmulatorOptions(**options)) as session:
        return judge(session, limits)


def test_the_firmware_passes_every_clause():
    record = run(validate_unit, Limits(), strict=True)
    assert {result.verdict for result in record.clauses} == {"pass"}


def test_it_passes_with_no_stacking_on_a_slow_clock():
    record = run(validate_unit, Limits(stacking=False), clock_error=-15)
    assert (record.outcome, departures(record)) == ("pass", {})


def test_random_play_raises_no_alarm():
    record = run(soak_unit, Limits(hands=100), clock_error=20)
    assert (record.hands, departures(record), record.inconclusive) == (100, {}, None)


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


def misread(field, right, wrong):
    class Misreading(DEVICE.reader):
        def read(self):
            fields = dict(super().read())
            return fields | {field: wrong} if fields[field] == right else fields

    return Misreading


def test_the_recorded_game_is_judged_and_sound(game):
    record = validate_trace(DEVICE, game, Limits())
    passed = {result.clause.id for result in record.clauses if result.verdict == "pass"}
    assert departures(record) == {}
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
    record = validate_trace(replace(DEVICE, reader=misread(field, right, wrong)), game, Limits())
    assert departures(record).get(clause) == verdict


def test_the_schedule_gives_pair_plus_its_known_edge():
    hands = (Hand(1, cards, 0, 1) for cards in combinations(DECK, 3))
    assert sum(payouts.parts_of(hand, None)[0].amount - 1 for hand in hands) == -512


def test_the_known_number_of_hands_qualify():
    assert sum(payouts.qualifies(three_card_strength(cards)) for cards in combinations(DECK, 3)) == 15_380


def shuffle_checks(games):
    memory, clauses, found = Overlap(), {clause.id: clause for clause in CLAUSES}, Counter()
    for cards in games:
        script = Script([Turn(0, "DEAL", View(), View())], memory, Choices({}, []), clauses)
        try:
            judge_shuffle(script, cards)
        except Stop:
            found["fail"] += 1
        found["pass"] += script.passed.count("deck.shuffled")
        memory = script.memory
    return +found


def test_a_deck_that_is_dealt_on_from_game_to_game_is_found_out():
    random = Random(0)
    assert set(shuffle_checks(random.sample(DECK, 18) for _ in range(1000))) == {"pass"}
    decks = [random.sample(DECK, 52) for _ in range(50)]
    dealt_on = (deck[first : first + 6] for deck in decks for first in range(0, 48, 6))
    assert set(shuffle_checks(dealt_on)) == {"fail"}


def test_the_page_lists_every_clause():
    rows = [
        f"| `{clause.id}` | {'A' * clause.assumption}{'S' * bool(clause.needs)} | {clause.text} |"
        for clause in CLAUSES
    ]
    page = (ROOT / "docs" / "three-card-poker-spec.md").read_text("utf-8")
    assert re.findall(r"(?m)^\| `.*", page.partition("## Clauses")[2]) == rows
