"""Directed use of ON/OFF, sleep, SOUND and the backlight. It holds no expected results."""

from collections.abc import Callable
from functools import partial

from segbench import Procedure, Seat

from .gambler import A_MOMENT, Gambler
from .terms import CARIBBEAN, DEAL, GAME_KEYS, HOLDEM, LET_IT_RIDE, NEW_GAME, SLEEP, SOUND, START


def switch_procedures(gambler: Gambler) -> list[Procedure]:
    return [
        Procedure("ON/OFF at any time", ["power", "sound.at-start"], partial(_on_and_off, gambler)),
        Procedure("SOUND at any time", ["sound"], partial(_sound, gambler)),
        Procedure("the backlight", ["light"], partial(_backlight, gambler)),
        Procedure("sleep", ["sleep", "sound.through-sleep", "light.dark"], partial(_sleep, gambler)),
    ]


def _moments(gambler: Gambler) -> list[Callable[[], object]]:
    """Each leaves the unit at a different point: waiting, playing its music, dealing or counting."""
    seat = gambler.seat

    def in_the_menu() -> None:
        gambler.to_menu()
        seat.press(NEW_GAME)

    def dealing() -> None:
        gambler.sit_at(CARIBBEAN)
        gambler.ante()
        seat.begin(DEAL)

    return [
        in_the_menu,
        partial(gambler.start, LET_IT_RIDE, listen=False),
        dealing,
        partial(gambler.reach_choice, HOLDEM),
        partial(gambler.reach_count, CARIBBEAN),
    ]


def _press_every_other_key(seat: Seat) -> None:
    for key in (*GAME_KEYS, NEW_GAME, SOUND):
        if seat.screen == "off":
            seat.tap(key)
    seat.look(A_MOMENT)


def _on_and_off(gambler: Gambler) -> None:
    for reach in _moments(gambler):
        reach()
        gambler.seat.switch_off()
        gambler.seat.look(A_MOMENT)
        _press_every_other_key(gambler.seat)
        gambler.awake()
    _switch_sound(gambler)
    gambler.turn_off_and_on()
    _listen_to_a_start(gambler)
    gambler.seat.keep_down(SOUND)
    _listen_to_a_start(gambler)
    gambler.turn_off_and_on()


def _switch_sound(gambler: Gambler) -> None:
    gambler.seat.tap(SOUND)
    gambler.seat.look(A_MOMENT)
    gambler.take()


def _listen_to_a_start(gambler: Gambler) -> None:
    gambler.to_menu()
    gambler.seat.press(START)
    gambler.seat.look(A_MOMENT)


def _sound(gambler: Gambler) -> None:
    gambler.awake()
    gambler.turn_off_and_on()
    _listen_to_a_start(gambler)
    for reach in _moments(gambler):
        reach()
        _switch_sound(gambler)
        gambler.seat.settle()
        gambler.finish()
        _listen_to_a_start(gambler)
        gambler.play()
        _switch_sound(gambler)
        _listen_to_a_start(gambler)


def _backlight(gambler: Gambler) -> None:
    for reach in _moments(gambler):
        reach()
        with gambler.backlight():
            pass  # on and straight off again
        gambler.take()
    with gambler.backlight():
        gambler.sit_at(HOLDEM)
        gambler.play()
        gambler.turn_off_and_on()


def let_it_sleep(gambler: Gambler) -> None:
    seat = gambler.seat
    if seat.let_sleep():
        _press_every_other_key(seat)
    if seat.screen == "off":
        seat.switch_on()
        seat.look(A_MOMENT)


def _sleep(gambler: Gambler) -> None:
    """In mid-hand, after a key that must restart the time; left off for as long; and muted, in the menu."""
    seat = gambler.seat
    gambler.reach_choice(LET_IT_RIDE)
    seat.look(SLEEP.earliest * 0.75)
    gambler.awake()
    gambler.move(gambler.stay_in()[0])
    with gambler.backlight():
        let_it_sleep(gambler)
    gambler.finish()
    seat.switch_off()
    seat.look(SLEEP.latest)
    gambler.to_menu()
    seat.press(NEW_GAME)
    with gambler.backlight():
        _switch_sound(gambler)
        let_it_sleep(gambler)
    _listen_to_a_start(gambler)
    _switch_sound(gambler)
