"""The least play that brings every clause into use. Generated play does the rest."""

from segbench import Seat

from ..reader import CHIPS, HANDS
from . import moves, situations, sweeps
from .shapes import Pack
from .table import CIRCLES, LARGEST_BANK, MAX_ON_A_CIRCLE


def chips_and_circles(seat: Seat) -> None:
    seat.change_batteries()
    seat.look()
    seat.press("DEAL", "PLAY", *["CHIP_UP"] * len(CHIPS), *["CHIP_DOWN"] * len(CHIPS))
    for hand, chip in zip(reversed(HANDS), (*CHIPS, 1), strict=True):
        seat.press(f"HAND{hand}")
        moves.select_chip(seat, chip)
        for circle in CIRCLES:
            seat.press(*(f"{circle}_{way}" for way in ("UP", "UP", "DOWN", "DOWN", "UP")))
    seat.press("CHIP_UP", "ANTE_DOWN", "PAIR_DOWN", "CLEAR")
    moves.sit_down(seat, {3: (0, MAX_ON_A_CIRCLE)})
    seat.press("PAIR_UP")


def clumsy_keys(seat: Seat) -> None:
    moves.sit_down(seat, {1: (1, 0), 2: (1, 0), 3: (0, 1)})
    seat.keep_down("PAIR_UP")
    moves.begin_deal(seat)
    seat.keep_down("PLAY")
    moves.finish_game(seat)
    seat.press("HAND1")
    sweeps.key_in_mid_animation(seat, "FOLD", paid=1)


def resets(seat: Seat) -> None:
    moves.sit_down(seat, dict.fromkeys(HANDS, (1, 1)))
    moves.play_game(seat)
    seat.reset()
    situations.deciding(seat, "five hands", "PF")
    seat.reset()


def lose_everything(seat: Seat) -> None:
    situations.game_over(seat)
    seat.look()
    seat.press("DEAL")
    seat.look()


def rare_hands(seat: Seat) -> None:
    """The first deal shows the order in which the unit hands out its cards."""
    for dealer in ("pair", "queen-high", "low", "straight-flush"):
        sweeps.kinds(seat, "both", dealer, first="straight-flush")
    for shape in ("A 2 3", "4 9 K"):
        sweeps.against_neighbours(seat, shape)
    moves.sit_down(seat, {3: (0, 1)}, LARGEST_BANK)
    pack = Pack(seat.random)
    moves.stack(seat, [pack.take_kind("flush")], pack.take_kind("straight-flush"))
    moves.play_game(seat)
    seat.change_batteries()
