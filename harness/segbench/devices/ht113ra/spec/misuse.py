"""Directed procedures that press the wrong keys, or the right ones badly."""

from segbench import Seat

from ..reader import WAITING
from .moves import reach, to_betting
from .terms import GAME_KEYS, PLACE_KEYS


def keys_together(seat: Seat) -> None:
    for screen in WAITING:
        reach(seat, screen)
        for keys in (("KEY1", "KEY2"), ("KEY5", "DEAL"), ("KEY3", "GAME")):
            _press_together(seat, *keys)
    reach(seat, "holding")
    seat.press(*PLACE_KEYS, *PLACE_KEYS, "KEY2", "KEY4", "KEY2")


def _press_together(seat: Seat, *keys: str) -> None:
    seat.settle()
    for act in (seat.unit.hold, seat.unit.release):
        for key in keys:
            act(key)
        seat.unit.wait(2 * seat.press_seconds)


def keys_kept_down(seat: Seat) -> None:
    for screen, key in (("betting", "KEY5"), ("betting", "GAME"), ("move", "DEAL"), ("holding", "KEY3")):
        reach(seat, screen)
        if screen == "move" and seat["offers"]:
            continue
        seat.unit.press(key, seconds=3.0)
    reach(seat, "move", "split")
    seat.unit.press("KEY5", seconds=3.0)


def clumsy_keys(seat: Seat) -> None:
    """These may or may not count, but must leave the game whole either way."""
    unit = seat.unit
    reach(seat, "holding")
    for seconds in (0.005, 0.012, 0.02, 0.03):
        unit.press("KEY2", seconds=seconds)
        seat.look(1.1)
    for act, key in (
        (unit.hold, "KEY1"),
        (unit.hold, "KEY4"),
        (unit.release, "KEY1"),
        (unit.release, "KEY4"),
    ):
        act(key)
        unit.wait(0.4)
    to_betting(seat)
    _press_together(seat, "KEY1", "MUTE")
    _press_together(seat, "KEY1", "ONOFF")
    seat.look(1.1)
    if seat.screen == "off":
        seat.tap("ONOFF")
    seat.reset()


def keys_in_mid_animation(seat: Seat) -> None:
    for game in ("blackjack", "poker"):
        for key in GAME_KEYS:
            to_betting(seat, game)
            seat.begin_hand()
            for move in ("DEAL", "KEY4" if game == "blackjack" else "DEAL"):
                seat.tap(move)
                _at_each_picture(seat, key)
                if seat.settle() not in ("move", "holding"):
                    break
                seat.look(0.5)


def _at_each_picture(seat: Seat, key: str) -> None:
    """Just after a picture changes, the unit is surely still busy."""
    for _ in range(8):
        seat.wait_for_picture(2.0)
        if seat["ready"]:
            return
        seat.tap(key)
