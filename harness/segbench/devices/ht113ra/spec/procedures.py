"""Directed procedures that need only keys, so that they run on any bench."""

from segbench.devices.ht113ra.spec.deck import LEAST_CARDS
from segbench.devices.ht113ra.spec.money import MOST_BET
from segbench.devices.ht113ra.spec.play import play_on_a_low_bank
from segbench.devices.ht113ra.spec.power import EARLIEST_AUTO_OFF, LATEST_AUTO_OFF
from segbench.devices.ht113ra.spec.seat import Seat
from segbench.devices.ht113ra.spec.turn import GAME_KEYS, PLACE_KEYS
from segbench.validation.controls import Stuck
from segbench.validation.turns.seat import LONG_LOOK
from segbench.validation.turns.turn import SLOWEST_START

_KEYS_WITH_NO_JOB = {
    "demo": PLACE_KEYS,
    "betting": ("KEY1", "KEY2", "KEY3"),
    "move": ("KEY5", "GAME", "KEY3", "KEY2", "KEY1"),
    "holding": ("GAME",),
    "won": ("KEY1", "KEY2", "DEAL", "GAME", "KEY4"),
    "guessing": ("KEY1", "KEY3", "KEY5", "DEAL", "GAME"),
}
_MOST_HANDS = 150


def first_game(seat: Seat) -> None:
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


def lcd_test(seat: Seat) -> None:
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


def restarts(seat: Seat) -> None:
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


def bet_keys(seat: Seat) -> None:
    seat.reset()
    seat.to_betting()
    seat.press("KEY4", "KEY4", "KEY4")
    seat.set_bet(1)
    seat.press("KEY1", "KEY2", "KEY3")
    seat.set_bet(MOST_BET)
    seat.press("KEY5", "KEY5")
    seat.set_bet(MOST_BET)
    for game in ("blackjack", "poker", "poker"):
        seat.to_betting(game)
        seat.deal()
    seat.to_betting()
    seat.press("KEY4")
    seat.set_bet(3)
    seat.press("GAME", "KEY5", "GAME")
    seat.deal()


def every_key_on_every_screen(seat: Seat) -> None:
    for screen, keys in _KEYS_WITH_NO_JOB.items():
        seat.reach(screen)
        seat.look()
        _press_together(seat, "KEY1", "KEY2")
        _press_together(seat, "KEY5", "DEAL")
        _press_together(seat, "KEY3", "GAME")
        for key in keys:
            if seat.screen == screen:
                seat.press(key)
                seat.look(0.5)
    seat.reach("holding")
    seat.press(*PLACE_KEYS, *PLACE_KEYS, "KEY2", "KEY4", "KEY2")
    seat.look()


def _press_together(seat: Seat, *keys: str) -> None:
    seat.settle()
    for act in (seat.unit.hold, seat.unit.release):
        for key in keys:
            act(key)
        seat.unit.wait(2 * seat.press_seconds)


def keys_kept_down(seat: Seat) -> None:
    for screen, key in (("betting", "KEY5"), ("betting", "GAME"), ("move", "DEAL"), ("holding", "KEY3")):
        seat.reach(screen)
        if screen == "move" and seat["offers"]:
            continue
        seat.unit.press(key, seconds=3.0)
    seat.reach("move", "split")
    seat.unit.press("KEY5", seconds=3.0)


def clumsy_keys(seat: Seat) -> None:
    """These may or may not count, but must leave the game whole either way."""
    unit = seat.unit
    seat.reach("holding")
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
    seat.to_betting()
    _press_together(seat, "KEY1", "MUTE")
    _press_together(seat, "KEY1", "ONOFF")
    seat.look(1.1)
    if seat.screen == "off":
        seat.tap("ONOFF")
    seat.reset()


def keys_in_mid_animation(seat: Seat) -> None:
    for game in ("blackjack", "poker"):
        for key in GAME_KEYS:
            seat.to_betting(game)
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
        seat.controls.wait_for_picture(2.0)
        if seat["ready"]:
            return
        seat.tap(key)


def off_and_on(seat: Seat) -> None:
    for screen in _KEYS_WITH_NO_JOB:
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


def mute(seat: Seat) -> None:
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


def auto_off(seat: Seat) -> None:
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


def shuffle_threshold(seat: Seat) -> None:
    for left in (LEAST_CARDS, LEAST_CARDS - 1):
        for game in ("poker", "blackjack"):
            play_down_to(seat, left)
            seat.to_betting(game)
            seat.deal()


def play_down_to(seat: Seat, left: int) -> None:
    """A poker hand takes from 5 to 10 cards, as the player likes."""
    for _ in range(_MOST_HANDS):
        now = seat.cards_left()
        if now == left:
            return
        spare = (now if now and now >= LEAST_CARDS else 52) - left
        seat.to_betting("poker")
        seat.deal()
        taken = spare if 5 <= spare <= 10 else 5 if 10 < spare < 15 else 10
        seat.hold(range(1, 11 - taken))
    raise Stuck("its deck cannot be counted")


def side_bets(seat: Seat) -> None:
    seat.to_betting()
    seat.set_bet(3)
    for offer, key in (("insurance", "KEY1"), ("split", "KEY2"), ("double", "KEY3")):
        seat.reach("move", offer)
        seat.look()
        seat.press(key)


def lose_everything(seat: Seat) -> None:
    seat.reset()
    for _ in range(_MOST_HANDS):
        play_on_a_low_bank(seat)
        if seat.screen == "demo":
            seat.look()
            seat.press("DEAL")
            seat.deal()
            return
