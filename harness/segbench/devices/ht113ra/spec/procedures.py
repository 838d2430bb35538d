"""Directed procedures for the games that need only keys, so that they run on any bench."""

from segbench.devices.ht113ra.spec.deck import MIN_CARDS
from segbench.devices.ht113ra.spec.money import MAX_BET
from segbench.devices.ht113ra.spec.play import play_on_a_low_bank
from segbench.devices.ht113ra.spec.seat import Ht113raSeat
from segbench.spec.controls import Stuck
from segbench.turns.seat import LONG_LOOK

_MAX_HANDS = 150


def first_game(seat: Ht113raSeat) -> None:
    seat.settle()
    seat.look(2 * LONG_LOOK)
    seat.press("GAME", "GAME", "DEAL")
    seat.look()
    for game in ("blackjack", "poker"):
        seat.to_betting(game)
        seat.deal()
        seat.look()
        seat.finish_round()
        seat.look()


def bet_keys(seat: Ht113raSeat) -> None:
    seat.reset()
    seat.to_betting()
    seat.press("KEY4", "KEY4", "KEY4")
    seat.set_bet(1)
    seat.press("KEY1", "KEY2", "KEY3")
    seat.set_bet(MAX_BET)
    seat.press("KEY5", "KEY5")
    seat.set_bet(MAX_BET)
    for game in ("blackjack", "poker", "poker"):
        seat.to_betting(game)
        seat.deal()
    seat.to_betting()
    seat.press("KEY4")
    seat.set_bet(3)
    seat.press("GAME", "KEY5", "GAME")
    seat.deal()


def shuffle_threshold(seat: Ht113raSeat) -> None:
    for left in (MIN_CARDS, MIN_CARDS - 1):
        for game in ("poker", "blackjack"):
            play_down_to(seat, left)
            seat.to_betting(game)
            seat.deal()


def play_down_to(seat: Ht113raSeat, left: int) -> None:
    """A poker hand takes from 5 to 10 cards, as the player likes."""
    for _ in range(_MAX_HANDS):
        now = seat.cards_left()
        if now == left:
            return
        spare = (now if now and now >= MIN_CARDS else 52) - left
        seat.to_betting("poker")
        seat.deal()
        taken = spare if 5 <= spare <= 10 else 5 if 10 < spare < 15 else 10
        seat.hold(range(1, 11 - taken))
    raise Stuck("its deck cannot be counted")


def side_bets(seat: Ht113raSeat) -> None:
    seat.to_betting()
    seat.set_bet(3)
    for offer, key in (("insurance", "KEY1"), ("split", "KEY2"), ("double", "KEY3")):
        seat.reach("move", offer)
        seat.look()
        seat.press(key)


def lose_everything(seat: Ht113raSeat) -> None:
    seat.reset()
    for _ in range(_MAX_HANDS):
        play_on_a_low_bank(seat)
        if seat.screen == "demo":
            seat.look()
            seat.press("DEAL")
            seat.deal()
            return
