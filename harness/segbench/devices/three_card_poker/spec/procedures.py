"""Directed play that needs only keys."""

from segbench import Seat, Stuck
from segbench.devices.three_card_poker.reader import CHIPS, HANDS
from segbench.devices.three_card_poker.spec.play import deal, finish_game, place_bets, select_chip
from segbench.devices.three_card_poker.spec.table import CIRCLES, KEYS, MAX_ON_A_CIRCLE

_MAX_GAMES_TO_LOSE = 60
_GAMES_TO_MISS_A_RANK = 70  # of 18 cards: a deck that lacks a rank is then some 10 sigma out


def chips_and_circles(seat: Seat) -> None:
    seat.change_batteries()
    seat.look()
    seat.press("DEAL", *["CHIP_UP"] * len(CHIPS), *["CHIP_DOWN"] * len(CHIPS))
    for hand, chip in zip(reversed(HANDS), (*CHIPS, 1), strict=True):
        seat.press(f"HAND{hand}")
        select_chip(seat, chip)
        for circle in CIRCLES:
            seat.press(*(f"{circle}_{way}" for way in ("UP", "UP", "DOWN", "DOWN", "UP")))
    seat.press("CHIP_UP", "ANTE_DOWN", "PAIR_DOWN", "ANTE_DOWN", *(f"HAND{hand}" for hand in HANDS), "CLEAR")


def limits(seat: Seat) -> None:
    seat.change_batteries()
    for bets, key in (((MAX_ON_A_CIRCLE, 0), "ANTE_UP"), ((0, MAX_ON_A_CIRCLE), "PAIR_UP")):
        place_bets(seat, {3: bets})
        select_chip(seat, 1)
        seat.press(key)
    place_bets(seat, {1: (400, 0), 5: (99, 1)})
    seat.press("ANTE_UP", "PAIR_UP", "PAIR_UP")
    deal(seat)
    finish_game(seat, lambda _: True)
    seat.press("DEAL", "CLEAR")


def every_key_on_every_screen(seat: Seat) -> None:
    seat.change_batteries()
    place_bets(seat, {1: (0, 1), 2: (1, 1), 4: (1, 0)})
    seat.press("PLAY", "FOLD")
    deal(seat)
    seat.look()
    seat.press(*(key for key in KEYS if key not in ("PLAY", "FOLD")))
    finish_game(seat, lambda hand: hand == 4)
    seat.look()
    seat.press(*(key for key in KEYS if key not in ("DEAL", "CLEAR")))
    deal(seat)
    finish_game(seat)
    seat.press("CLEAR")


def clumsy_keys(seat: Seat) -> None:
    place_bets(seat, {1: (1, 0), 2: (1, 0), 3: (0, 1)})
    seat.keep_down("PAIR_UP")
    deal(seat)
    seat.keep_down("PLAY")
    for key in ("CLEAR", "DEAL", "FOLD"):
        seat.begin("PLAY")
        if seat.wait_until(lambda: seat.screen == "paying" and seat["selected"] == 2, 10):
            seat.tap(key)
        seat.settle()
        deal(seat)
        seat.press("PLAY")
    finish_game(seat)


def resets(seat: Seat) -> None:
    seat.change_batteries()
    place_bets(seat, {2: (7, 0)})
    deal(seat)
    finish_game(seat, lambda _: True)
    seat.reset()
    for choices in (0, 2, len(HANDS)):
        reset_in_mid_game(seat, choices)
    place_bets(seat, {2: (5, 5)})
    seat.reset()


def reset_in_mid_game(seat: Seat, choices: int) -> None:
    """After that many hands are played; after all five, while the fourth is being paid."""
    place_bets(seat, dict.fromkeys(HANDS, (2, 5)))
    deal(seat)
    for _ in range(choices):
        seat.settle()
        seat.begin("PLAY")
    seat.wait_until(lambda: seat["ready"] or (seat.screen == "paying" and seat["selected"] == 4), 30)
    seat.reset()


def many_deals(seat: Seat) -> None:
    seat.change_batteries()
    place_bets(seat, dict.fromkeys(HANDS, (0, 1)))
    for _ in range(_GAMES_TO_MISS_A_RANK):
        deal(seat)
        finish_game(seat)


def lose_everything(seat: Seat) -> None:
    for key in ("DEAL", "CLEAR"):
        seat.change_batteries()
        for _ in range(_MAX_GAMES_TO_LOSE):
            if not (bank := seat["bank"]):
                break
            # A fold forfeits both bets, but the last credit cannot cover an ante and its Play bet.
            place_bets(seat, {1: (1, min(bank - 2, MAX_ON_A_CIRCLE)) if bank > 1 else (0, 1)})
            deal(seat)
            finish_game(seat, lambda _: True)
        else:
            raise Stuck("the bank never empties")
        seat.look()
        seat.press("HAND2", "PLAY", key)
        seat.look()
