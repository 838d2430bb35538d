"""Directed procedures for the games that need only keys, so that they run on any bench."""

from collections.abc import Callable
from functools import partial

from segbench import Procedure, Seat

from . import misuse, stacked
from .deck import MIN_CARDS
from .money import MAX_BET
from .moves import deal, finish_round, play_down_to, reach, set_bet, to_betting
from .play import play_on_a_low_bank

_MAX_HANDS = 150


def first_game(seat: Seat) -> None:
    seat.settle()
    seat.look(7.0)
    seat.press("GAME", "GAME", "DEAL")
    seat.look()
    for game in ("blackjack", "poker"):
        to_betting(seat, game)
        deal(seat)
        seat.look()
        finish_round(seat)
        seat.look()


def bet_keys(seat: Seat) -> None:
    seat.reset()
    to_betting(seat)
    seat.press("KEY4", "KEY4", "KEY4")
    set_bet(seat, 1)
    seat.press("KEY1", "KEY2", "KEY3")
    set_bet(seat, MAX_BET)
    seat.press("KEY5", "KEY5")
    set_bet(seat, MAX_BET)
    for game in ("blackjack", "poker", "poker"):
        to_betting(seat, game)
        deal(seat)
    to_betting(seat)
    seat.press("KEY4")
    set_bet(seat, 3)
    seat.press("GAME", "KEY5", "GAME")
    deal(seat)


def shuffle_threshold(seat: Seat) -> None:
    for left in (MIN_CARDS, MIN_CARDS - 1):
        for game in ("poker", "blackjack"):
            play_down_to(seat, left)
            to_betting(seat, game)
            deal(seat)


def side_bets(seat: Seat) -> None:
    to_betting(seat)
    set_bet(seat, 3)
    for offer, key in (("insurance", "KEY1"), ("split", "KEY2"), ("double", "KEY3")):
        reach(seat, "move", offer)
        seat.look()
        seat.press(key)


def lose_everything(seat: Seat) -> None:
    seat.reset()
    for _ in range(_MAX_HANDS):
        play_on_a_low_bank(seat)
        if seat.screen == "demo":
            seat.look()
            seat.press("DEAL")
            deal(seat)
            return


_BY_KEYS = (
    ("a first game", first_game, "power.batteries game display bet.preset deck sound speech"),
    ("the bet keys", bet_keys, "bet game.keeps-bank"),
    ("keys together", misuse.keys_together, "keys poker.release"),
    ("keys kept down", misuse.keys_kept_down, "keys.held"),
    ("clumsy keys", misuse.clumsy_keys, "keys"),
    ("keys in mid-animation", misuse.keys_in_mid_animation, "keys.busy"),
    ("the shuffle", shuffle_threshold, "deck"),
    ("side bets", side_bets, "double insurance split display.offers"),
    ("losing everything", lose_everything, "game.over sound.game-over bet.within-bank"),
)
_BY_STACKING = (
    (
        "Black Jack hands",
        stacked.blackjack_branches,
        "blackjack double insurance split side-bet money deck.as-drawn",
    ),
    ("Black Jack for large bets", stacked.blackjack_large_bets, "blackjack money.rounding"),
    ("poker hands", stacked.poker_classes, "poker sound.good-hand"),
    ("poker rates", stacked.poker_rates, "poker"),
    ("BIG and SMALL", stacked.big_and_small, "guess"),
    ("a short bank", stacked.short_of_money, "side-bet.funds bet.within-bank game.over"),
    ("carries and the cap", stacked.carries_and_cap, "money"),
    ("an empty deck", stacked.empty_deck, "deck.refill"),
)


def all_procedures(seat: Seat) -> list[Procedure]:
    return [
        *(Procedure(name, aims.split(), partial(_run, seat, run)) for name, run, aims in _BY_KEYS),
        *(
            Procedure(name, aims.split(), partial(_run, seat, run), "stacking")
            for name, run, aims in _BY_STACKING
        ),
    ]


def _run(seat: Seat, procedure: Callable[[Seat], None]) -> None:
    procedure(seat)
    finish_round(seat)
    seat.look(1.0)
