"""Every state in which the unit waits for a key, with its marks."""

from segbench import Seat, Situation, Stuck

from . import cases
from .deck import MIN_CARDS
from .money import MAX_BET, MAX_MONEY
from .moves import deal, double_up, play_down_to, reach, set_bet, to_betting
from .stacked import begin_blackjack, guess, poker

_GAMES = ("blackjack", "poker")
_BET = 13  # two digits, odd, and not what a restart gives

_BLACKJACK_MOMENTS = {
    "three cards": "10 8 / 2 3 / 4: H",
    "four cards": "10 8 / 2 3 / 4 2: HH",
    "DOUBLE offered": "10 8 / 6 5",
    "SPLIT offered": "10 8 / 9 9",
    "INSURANCE and DOUBLE offered": "K A / 6 5",
    "INSURANCE and SPLIT offered": "8 A / 9 9",
    "insured": "8 A / 10 10: I",
    "first split hand": "10 8 / 9 9 / 2: P",
    "second split hand": "10 8 / 9 9 / K 2: PS",
    "second split hand, after a bust": "10 8 / 9 9 / 5 K 10: PH",
}


def _demo(seat: Seat, game: str) -> None:
    seat.reset()
    if seat["game"] != game:
        seat.press("GAME")


def _betting(seat: Seat, game: str, showing: str) -> None:
    to_betting(seat, game)
    set_bet(seat, _BET)
    if showing == "bank":
        deal(seat)
        to_betting(seat, game)


def _holding(seat: Seat, held: str) -> None:
    reach(seat, "holding")
    seat.press(*(f"KEY{place}" for place in held))


def _blackjack(seat: Seat, moment: str) -> None:
    begin_blackjack(seat, _BLACKJACK_MOMENTS[moment], _BET)


def _doubling(seat: Seat, screen: str, winnings: str) -> None:
    if winnings == "large":
        poker(seat, cases.POKER_PAYOUTS[-1].split(), MAX_BET - 1)
    else:
        poker(seat, cases.HIGH_PAIR, _BET, _BET)  # with nothing left in the bank
    guess(seat, "9C", "KEY4")
    if screen == "guessing" and double_up(seat) != screen:
        raise Stuck("it does not double again")


def _bank_at_an_edge(seat: Seat, bank: int) -> None:
    begin_blackjack(
        seat, cases.PLAIN_LOSS if bank < _BET else "10 8 / 10 8: S", _BET, bank + _BET * (bank < _BET)
    )
    to_betting(seat)


def _before_a_shuffle(seat: Seat, cards_left: int) -> None:
    play_down_to(seat, cards_left)


SITUATIONS = (
    Situation("the demo", _demo, game=_GAMES),
    Situation("betting", _betting, game=_GAMES, showing=("bank", "bet")),
    Situation("a Black Jack hand", lambda seat: reach(seat, "move")),
    Situation("holding", _holding, held=("12345", "", "135", "24")),
    Situation("a poker win", lambda seat: reach(seat, "won")),
    Situation("BIG/SMALL", lambda seat: reach(seat, "guessing")),
    Situation("later in Black Jack", _blackjack, "stacking", moment=list(_BLACKJACK_MOMENTS)),
    Situation(
        "after a right guess", _doubling, "stacking", screen=("won", "guessing"), winnings=("all", "large")
    ),
    Situation("a bank at its edge", _bank_at_an_edge, "stacking", bank=(4, MAX_MONEY)),
    Situation("the end of the deck", _before_a_shuffle, "stacking", cards_left=(MIN_CARDS, MIN_CARDS - 1)),
)
