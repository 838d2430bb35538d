"""The firmware's rules, with stacked cards and figures worked out from the datasheet."""

import pytest

from segbench import open_dut


@pytest.fixture
def unit():
    with open_dut(strict=True) as dut:
        dut.press("START")
        yield dut


def play(dut, cards, moves="", bet=10, bank=2000, game="blackjack"):
    """Returns how much the bank gained over the round."""
    dut.stack_bank(bank)
    if game == "poker":
        dut.press("GAME")
    dut.press("BET_U", times=bet)
    dut.stack_deck(cards)
    dut.press("DEAL")
    for move in moves.split():
        dut.expect(ready=True)
        assert dut.fields["screen"] != "betting", f"the round was over before {move}"
        dut.press(move)
    dut.expect(ready=True, within=30)
    assert dut.fields["screen"] == "betting"
    return dut.fields["bank"] - bank


# The cards are the dealer's covered and up cards, the player's two, and then those drawn.
@pytest.mark.parametrize(
    ("cards", "moves", "bet", "gain"),
    [
        ("9C 8D 10S 8H", "STAND", 10, 10),
        ("9C 8D 10S 7H", "STAND", 10, 0),
        ("9C 8D 10S 6H", "STAND", 10, -10),
        ("9C 7D 2S 3H KC", "STAND", 10, 10),
        ("6C AD 10S 8H", "STAND", 10, 10),
        ("5C AD 10S 8H 10C 3C", "STAND", 10, -10),
        ("9C 8D KS 6H 6C", "DEAL", 10, -10),
        ("9C 8D AS KH", "", 1, 2),
        ("9C 8D AS KH", "", 99, 149),
        ("AC KD 10S 9H", "", 10, -10),
        ("AC KD AS QH", "", 10, 0),
        ("9C 8D AS 2H 4C", "DEAL", 10, 30),
        ("9C 8D 7S 7H 7C", "DEAL STAND", 10, 10),
        ("KC QD 2S 3H 4C 2C 5D", "DEAL DEAL DEAL", 7, 4),
        ("KC QD 2S 3H 4C 2C 10D", "DEAL DEAL DEAL", 7, 7),
        ("9C 8D 5S 6H KC", "DOUBLE", 10, 20),
        ("9C 8D 5S 6H 6C", "DOUBLE", 10, 0),
        ("9C 8D 5S 6H 2C", "DOUBLE", 10, -20),
        ("KC AD 10S 9H", "INSURANCE", 7, 0),
        ("KC AD 5S 6H", "DOUBLE", 7, -7),
        ("7C AD 10S 9H", "INSURANCE STAND", 7, 7 - 4),
        ("7C AD AS KH", "STAND", 10, 15),
        ("9C 8D 10S KH AC 7C", "SPLIT STAND STAND", 10, 10),
        ("9C 8D 8S 8H 9S KC 3C KD", "SPLIT DEAL DOUBLE", 10, -10 + 20),
        ("9C 8D 8S 8H 9S KC 9H KD", "SPLIT DEAL DEAL", 10, -20),
    ],
)
def test_blackjack(unit, cards, moves, bet, gain):
    assert play(unit, cards, moves, bet) == gain


def test_the_dealer_draws_to_ten_cards(unit):
    dealer = "2S 2H 2D 2C 3S AS AH AD AC 4S"
    assert play(unit, "2S 2H KS QS " + dealer[6:], "STAND") == 10
    unit.expect(dealer=dealer)


@pytest.mark.parametrize(
    ("cards", "key"), [("9C 8D 5S 6H", "DOUBLE"), ("9C 8D 5S 5H", "SPLIT"), ("9C AD 5S 7H", "INSURANCE")]
)
def test_a_side_bet_that_the_bank_cannot_cover_is_refused(unit, cards, key):
    unit.stack_bank(14)
    unit.press("BET_U", times=10)
    unit.stack_deck(cards)
    unit.press("DEAL")
    unit.expect(screen="move", offers="none")
    unit.press(key)
    unit.expect(sound="wrong_key", screen="move", bank=4)


@pytest.mark.parametrize(
    ("hand", "rate"),
    [
        ("10S 10H 2C 5D 9S", 0),
        ("QS KH AC 2D 3S", 0),
        ("JS JH 2C 5D 9S", 1),
        ("AS 3H AC 5D 9S", 1),
        ("2S 2H 3C 3D 9S", 2),
        ("2S 2H 2C 3D 9S", 3),
        ("AS 2H 3C 4D 5S", 5),
        ("AS KH QC JD 10S", 5),
        ("2H 4H 6H 8H KH", 8),
        ("2S 2H 3C 3D 3S", 35),
        ("KS KH KC KD 9S", 100),
        ("9D 10D JD QD KD", 500),
        ("AC 10C JC QC KC", 1000),
    ],
)
def test_poker_rates(unit, hand, rate):
    moves = "HOLD1 HOLD2 HOLD3 HOLD4 HOLD5 DEAL" + " TAKE" * bool(rate)
    assert play(unit, hand, moves, bet=97, game="poker") == 97 * (rate - 1)


@pytest.mark.parametrize(
    ("card", "guess", "right"),
    [
        ("7C", "BIG", True),
        ("7C", "SMALL", True),
        ("8C", "BIG", True),
        ("8C", "SMALL", False),
        ("AC", "BIG", False),
    ],
)
def test_big_or_small(unit, card, guess, right):
    moves = f"HOLD1 HOLD2 DEAL DOUBLE {guess}" + " TAKE" * right
    assert play(unit, f"JS JH 2C 5D 9S 3C 4C 6D {card}", moves, game="poker") == 20 * right - 10
    unit.expect(dealer=f"9S 3C 4C 6D {card}")


def test_the_bank_stops_at_999999(unit):
    assert play(unit, "9C 8D AS KH", bank=999_990) == 9


def test_the_bet_stops_at_its_limits(unit):
    unit.press("BET_U", times=120)
    unit.expect(bet=100, within=1.0)
    unit.stack_bank(37)
    unit.press("BET_U")
    unit.expect(bet=37, within=0)
    unit.press("BET_D", times=40)
    unit.expect(bet=1, within=0)


def test_an_empty_bank_ends_the_game(unit):
    unit.stack_bank(1)
    unit.stack_deck("AC KD 10S 9H")
    unit.press("DEAL")
    unit.expect(screen="game_over")
    unit.expect(screen="demo", sound="blackjack_lost game_over")


def test_an_empty_deck_is_refilled_without_the_cards_on_show(unit):
    deck = [rank + suit for rank in "J 7 A 2 3 4 5 6 8 9 10 Q K".split() for suit in "SHDC"]  # noqa: SIM905
    unit.press("GAME")
    unit.stack_deck(deck)
    for key in ("DEAL", "HOLD1", "HOLD2", "HOLD3", "HOLD4", "HOLD5", "DEAL"):
        unit.expect(ready=True)
        unit.press(key)
    for card in deck[5:]:
        unit.expect(screen="won")
        unit.press("DOUBLE")
        unit.expect(screen="guessing")
        assert "speech_shuffle" not in unit.fields["line"]
        unit.press("SMALL" if card[0] in "A23456" else "BIG")
    unit.expect(screen="won", win=999_999)
    unit.press("DOUBLE")
    unit.expect(screen="shuffling", within=0)
    unit.expect(screen="guessing", cards="KS KH KD KC XX")
    unit.press("BIG")
    assert unit.fields["cards"][4] in deck[:48]
