"""Directed procedures for RESET, the batteries, ON/OFF, MUTE and auto-off."""

from segbench import Seat, pace
from segbench.devices.ht113ra.reader import WAITING
from segbench.devices.ht113ra.spec.moves import (
    change_batteries,
    deal,
    finish_round,
    reach,
    set_bet,
    to_betting,
)
from segbench.devices.ht113ra.spec.terms import AUTO_OFF, GAME_KEYS


def restarts(seat: Seat) -> None:
    """From a game in which everything differs from how it starts."""
    for restart in (seat.reset, lambda: change_batteries(seat)):
        for screen in ("holding", "betting"):
            to_betting(seat, "poker")
            set_bet(seat, 4)
            reach(seat, "holding")
            seat.press("KEY1", "KEY5", "MUTE")
            if screen == "betting":
                to_betting(seat)
            else:
                seat.tap("ONOFF")
            restart()
            seat.look(1.0)
            seat.press("DEAL")
            if screen == "betting":
                seat.press("KEY4")
            deal(seat)
            finish_round(seat)
    seat.reset()
    seat.press("GAME", "DEAL")
    deal(seat)


def off_and_on(seat: Seat) -> None:
    for screen in WAITING:
        reach(seat, screen)
        if screen in ("demo", "betting", "holding"):
            seat.press({"demo": "GAME", "betting": "KEY5", "holding": "KEY2"}[screen])
        seat.tap("ONOFF")
        for key in (*GAME_KEYS, "MUTE"):
            seat.tap(key)
        seat.look(1.0)
        seat.tap("ONOFF")
        seat.look()
    for game in ("blackjack", "poker"):
        to_betting(seat, game)
        seat.begin_hand()
        for move in ("DEAL", "KEY4" if game == "blackjack" else "DEAL"):
            seat.tap(move)
            seat.look(0.45)
            seat.tap("ONOFF")
            seat.look(2.0)
            seat.tap("ONOFF")
            if seat.settle() not in ("move", "holding"):
                break
    for cut in ("ONOFF", "MUTE"):  # in the middle of a long tune
        seat.reset()
        seat.press("DEAL")
        seat.tap(cut)
        seat.look(2.0)
        seat.tap(cut)
        seat.press("KEY1")


def mute(seat: Seat) -> None:
    seat.reset()
    seat.press("MUTE", "KEY1", "DEAL", "KEY1")
    for screen in ("move", "guessing", "won"):
        reach(seat, screen)
    seat.tap("ONOFF")
    seat.tap("ONOFF")
    seat.press("KEY1", "MUTE", "KEY1")
    to_betting(seat, "poker")
    for _ in range(2):
        seat.begin_hand()
        seat.tap("DEAL")
        seat.tap("MUTE")
        to_betting(seat)
        seat.press("KEY1")


def auto_off(seat: Seat) -> None:
    for screen in ("demo", "betting", "move", "won"):
        reach(seat, screen)
        if screen == "betting":  # each key must start the two minutes afresh
            for key in ("KEY5", "GAME"):
                seat.look(0.8 * AUTO_OFF.earliest)
                seat.press(key)
        for _ in range(2 if screen == "move" else 1):
            seat.look(AUTO_OFF.latest + 2)
            if seat.screen == "off":
                seat.tap("DEAL")
                seat.look(1.0)
            seat.tap("ONOFF" if seat.screen == "off" else "KEY1")
            seat.look()
