"""Directed procedures for RESET, the batteries, ON/OFF, MUTE and auto-off."""

from segbench.devices.ht113ra.reader import WAITING
from segbench.devices.ht113ra.spec.auto_off import EARLIEST_AUTO_OFF, LATEST_AUTO_OFF
from segbench.devices.ht113ra.spec.seat import Ht113raSeat
from segbench.devices.ht113ra.spec.turn import GAME_KEYS
from segbench.turns.turn import SLOWEST_START


def lcd_test(seat: Ht113raSeat) -> None:
    """Goes by time alone, since a glass with a dead segment may never be readable."""
    unit = seat.unit
    for held_first, held_second in (("RESET", "ONOFF"), ("ONOFF", "RESET")):
        seat.look(SLOWEST_START)
        for act, key in ((unit.hold, held_first), (unit.hold, held_second), (unit.release, "RESET")):
            act(key)
            unit.wait(0.3)
        unit.release("ONOFF")
        seat.look(1.5)
        for key in ("DEAL", "MUTE", "ONOFF", "KEY3"):
            seat.tap(key)
        seat.look()
        seat.tap("RESET")


def restarts(seat: Ht113raSeat) -> None:
    """From a game in which everything differs from how it starts."""
    for restart in (seat.reset, seat.change_batteries):
        for screen in ("holding", "betting"):
            seat.to_betting("poker")
            seat.set_bet(4)
            seat.reach("holding")
            seat.press("KEY1", "KEY5", "MUTE")
            if screen == "betting":
                seat.to_betting()
            else:
                seat.tap("ONOFF")
            restart()
            seat.look(1.0)
            seat.press("DEAL")
            if screen == "betting":
                seat.press("KEY4")
            seat.deal()
            seat.finish_round()
    seat.reset()
    seat.press("GAME", "DEAL")
    seat.deal()


def off_and_on(seat: Ht113raSeat) -> None:
    for screen in WAITING:
        seat.reach(screen)
        if screen in ("demo", "betting", "holding"):
            seat.press({"demo": "GAME", "betting": "KEY5", "holding": "KEY2"}[screen])
        seat.tap("ONOFF")
        for key in (*GAME_KEYS, "MUTE"):
            seat.tap(key)
        seat.look(1.0)
        seat.tap("ONOFF")
        seat.look()
    for game in ("blackjack", "poker"):
        seat.to_betting(game)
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


def mute(seat: Ht113raSeat) -> None:
    seat.reset()
    seat.press("MUTE", "KEY1", "DEAL", "KEY1")
    for screen in ("move", "guessing", "won"):
        seat.reach(screen)
    seat.tap("ONOFF")
    seat.tap("ONOFF")
    seat.press("KEY1", "MUTE", "KEY1")
    seat.to_betting("poker")
    for _ in range(2):
        seat.begin_hand()
        seat.tap("DEAL")
        seat.tap("MUTE")
        seat.to_betting()
        seat.press("KEY1")


def auto_off(seat: Ht113raSeat) -> None:
    for screen in ("demo", "betting", "move", "won"):
        seat.reach(screen)
        if screen == "betting":  # each key must start the two minutes afresh
            for key in ("KEY5", "GAME"):
                seat.look(0.8 * EARLIEST_AUTO_OFF)
                seat.press(key)
        for _ in range(2 if screen == "move" else 1):
            seat.look(LATEST_AUTO_OFF + 2)
            if seat.screen == "off":
                seat.tap("DEAL")
                seat.look(1.0)
            seat.tap("ONOFF" if seat.screen == "off" else "KEY1")
            seat.look()
