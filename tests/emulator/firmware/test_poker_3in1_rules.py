"""The rules of 3 in 1 Poker, with stacked cards and figures worked out from the manual."""

import pytest

from segbench.device.device import load_device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.trace.events import Picture
from tests.campaigns.matches_poker_3in1 import next_choice

DEVICE = load_device("poker-3in1")
GAMES = ["holdem", "caribbean", "let_it_ride"]
FOLD, STAY, RAISE = 0, 1, 2
HANDS = {
    "high_card": "AS KH JC 5D 3S",
    "pair": "10S 10H 2C 5D 9S",
    "two_pair": "2S 2H 3C 3D 9S",
    "three_of_a_kind": "2S 2H 2C 3D 9S",
    "straight": "AS 2H 3C 4D 5S",
    "flush": "2H 4H 6H 8H KH",
    "full_house": "2S 2H 3C 3D 3S",
    "four_of_a_kind": "JS JH JC JD 9S",
    "straight_flush": "9H 10H JH QH KH",
    "royal_flush": "AC 10C JC QC KC",
}
WEAKEST_TO_QUALIFY = "AD KD 4C 3H 2D"


def started(game, bank=1000):
    unit = Session.emulated(DEVICE, EmulatorOptions(strict=True))
    unit.wait(0.1)
    for _ in range(GAMES.index(game)):
        unit.press("NEW_GAME")
    unit.press("START")
    unit.stack_bank(bank)
    unit.expect(game=game, bank=bank)
    return unit


def play(unit, keys, cards=""):
    """Presses each key when the unit is ready for it, and returns the fields after the last."""
    if cards:
        unit.stack_deck(cards)
    for key in keys.split():
        unit.press(key)
        fields = next_choice(unit)
        assert "wrong_key" not in fields["sound"], key
    return fields


def steer(unit, moves):
    unit.emulator.stacker.dictate(DEVICE.unit.decisions, lambda _: moves.pop(0))


def assert_refused(unit, key):
    before = {name: unit.fields[name] for name in DEVICE.crosscheck.fields}
    unit.press(key)
    unit.expect(sound="wrong_key")
    assert {name: unit.fields[name] for name in before} == before


@pytest.mark.parametrize(("name", "odds"), list(zip(HANDS, [1, 1, 2, 3, 4, 5, 7, 20, 50, 100], strict=True)))
def test_caribbean_odds(name, odds):
    fields = play(started("caribbean"), "BET DEAL CALL", f"{HANDS[name]} {WEAKEST_TO_QUALIFY}")
    assert (fields["player_class"], fields["bank"]) == (name, 1050 + 100 * odds)


@pytest.mark.parametrize(
    ("dealer", "key", "result", "gain"),
    [
        ("AD QD JD 10D 8C", "CALL", "player", 50),
        ("KD QD JD 10D 8C", "CALL", "player", 50),
        ("2D 2C 3D 4C 6C", "CALL", "dealer", -150),
        ("AD KD JD 5C 4C", "CALL", "dealer", -150),
        ("AD KD JD 5C 3C", "CALL", "tie", 0),
        ("AD KD JD 5C 2C", "CALL", "player", 150),
        ("AD QD JD 10D 8C", "FOLD", "dealer", -50),
    ],
)
def test_caribbean_results(dealer, key, result, gain):
    fields = play(started("caribbean"), f"BET DEAL {key}", f"{HANDS['high_card']} {dealer}")
    assert (fields["result"], fields["bank"], fields["no_qualify"]) == (result, 1000 + gain, gain == 50)
    assert fields["dealer"].count("XX") == 4 * (key == "FOLD")


@pytest.mark.parametrize(
    ("name", "odds"), list(zip(HANDS, [-1, 1, 2, 3, 5, 8, 11, 50, 200, 1000], strict=True))
)
def test_let_it_ride_odds(name, odds):
    fields = play(started("let_it_ride"), "BET DEAL RIDE RIDE", HANDS[name])
    assert (fields["player_class"], fields["bank"]) == (name, 1000 + 150 * odds)


@pytest.mark.parametrize(("keys", "stake"), [("PULL RIDE", 100), ("RIDE PULL", 100), ("PULL PULL", 50)])
@pytest.mark.parametrize(("hand", "odds"), [("9S 9H AC KD QS", -1), (HANDS["full_house"], 11)])
def test_only_the_bets_that_ride_are_settled(keys, stake, hand, odds):
    assert play(started("let_it_ride"), f"BET DEAL {keys}", hand)["bank"] == 1000 + stake * odds


@pytest.mark.parametrize(
    ("player", "result", "sign"), [("AS 3H", "player", 1), ("QS 3H", "dealer", -1), ("KH 2S", "tie", 0)]
)
def test_a_holdem_showdown_goes_by_the_best_five(player, result, sign):
    cards = f"{player} KS 4H 9C 9D 5H 5S JC"
    unit = started("holdem")
    # With these cards the computer's moves are a matter of chance, so call whatever it does.
    fields = play(unit, "DEAL", cards)
    while fields["screen"] == "turn":
        stake = fields["pot"] // 100 * 50 + 50 * ("call" in fields["offers"])
        fields = play(unit, "CALL" if "call" in fields["offers"] else "CHECK")
    assert (fields["result"], fields["dealer"]) == (result, ("KS", "4H"))
    assert fields["bank"] == 1000 + stake * sign


def test_holdem_betting():
    unit = started("holdem")
    assert play(unit, "DEAL")["offers"] == {"check", "raise", "fold"}
    assert_refused(unit, "CALL")
    steer(unit, moves := [RAISE, RAISE, STAY, RAISE, RAISE, FOLD, STAY, STAY])
    fields = play(unit, "CHECK")
    assert (fields["computer_move"], fields["pot"]) == ("raise", 150)
    assert_refused(unit, "CHECK")
    fields = play(unit, "RAISE")
    assert (fields["offers"], fields["pot"]) == ({"call", "fold"}, 350)
    assert_refused(unit, "RAISE")
    assert len(play(unit, "CALL")["board"]) == 3
    assert len(play(unit, "CHECK")["board"]) == 4
    fields = play(unit, "RAISE RAISE")  # the computer's second raise would be the fourth, so it calls
    assert (len(fields["board"]), fields["pot"], fields["bank"]) == (5, 700, 650)
    fields = play(unit, "RAISE")
    assert (fields["computer_move"], fields["dealer"], fields["bank"]) == ("fold", ("XX", "XX"), 1350)

    fields = play(unit, "DEAL")
    assert (fields["button"], fields["computer_move"], fields["board"]) == ("player", "check", ())
    assert len(play(unit, "CHECK")["board"]) == 3
    assert (play(unit, "FOLD")["bank"], moves) == (1300, [])


@pytest.mark.parametrize(
    ("game", "bank", "keys", "refused"),
    [("holdem", 99, "DEAL", "RAISE"), ("caribbean", 149, "BET DEAL", "CALL")],
)
def test_a_bet_that_the_bank_cannot_cover_is_refused(game, bank, keys, refused):
    unit = started(game, bank)
    play(unit, keys)
    assert_refused(unit, refused)


@pytest.mark.parametrize(
    ("game", "keys", "ante"), [("holdem", "DEAL FOLD", 50), ("let_it_ride", "BET DEAL RIDE RIDE", 150)]
)
def test_with_no_ante_left_the_menu_returns(game, keys, ante):
    assert play(started(game, 2 * ante), keys, HANDS["high_card"])["bank"] == ante
    fields = play(started(game, 2 * ante - 1), keys, HANDS["high_card"])
    assert (fields["screen"], fields["sound"][-1]) == ("menu", "game_over")


def test_the_bank_stops_at_999999():
    assert play(started("let_it_ride", 999_000), "BET DEAL RIDE RIDE", HANDS["flush"])["bank"] == 999_999


def test_the_pot_counts_into_the_bank_one_by_one():
    unit, shown = started("let_it_ride"), []
    play(unit, "BET DEAL PULL", HANDS["pair"])
    unit.press("PULL")
    unit.expect(screen="counting")
    unit.listen(lambda event: type(event) is Picture and shown.append(DEVICE.glass.read(event.lcd).text))
    unit.expect(screen="bet")
    figures = dict.fromkeys((int(text["bank_digits"]), int(text["pot_digits"])) for text in shown)
    assert list(figures) == [(950 + count, 100 - count) for count in range(1, 101)]
