"""Directed use of ON/OFF, sleep, SOUND and the backlight. It holds no expected results."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from segbench import Procedure, Seat, pace
from segbench.devices.poker_3in1.spec.gambler import Gambler
from segbench.devices.poker_3in1.spec.terms import (
    CARIBBEAN,
    DEAL,
    GAME_KEYS,
    HOLDEM,
    LET_IT_RIDE,
    LIGHT,
    NEW_GAME,
    ONOFF,
    SLEEP,
    SOUND,
    START,
)

_A_MOMENT = 1.5 * pace.SLOWEST_RESPONSE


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
        partial(gambler.start, LET_IT_RIDE),
        dealing,
        partial(gambler.reach_choice, HOLDEM),
        partial(gambler.reach_count, CARIBBEAN),
    ]


def _press_every_other_key(seat: Seat) -> None:
    for key in (*GAME_KEYS, NEW_GAME, SOUND):
        if seat.screen == "off":
            seat.tap(key)
    seat.look(_A_MOMENT)


def _on_and_off(gambler: Gambler) -> None:
    for reach in _moments(gambler):
        reach()
        gambler.seat.begin(ONOFF)
        gambler.seat.look(_A_MOMENT)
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
    gambler.seat.look(_A_MOMENT)
    gambler.take()


def _listen_to_a_start(gambler: Gambler) -> None:
    gambler.to_menu()
    gambler.seat.press(START)
    gambler.seat.look(_A_MOMENT)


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


@contextmanager
def _light_switched_on(seat: Seat) -> Iterator[None]:
    seat.unit.hold(LIGHT)
    try:
        seat.look(_A_MOMENT)
        yield
    finally:
        seat.unit.release(LIGHT)
        seat.look(_A_MOMENT)


def _backlight(gambler: Gambler) -> None:
    seat = gambler.seat
    for reach in _moments(gambler):
        reach()
        with _light_switched_on(seat):
            pass  # on and straight off again
        gambler.take()
    with _light_switched_on(seat):
        gambler.sit_at(HOLDEM)
        gambler.play()
        gambler.turn_off_and_on()
        seat.look(_A_MOMENT)


def let_it_sleep(gambler: Gambler) -> None:
    seat = gambler.seat
    if seat.wait_until(lambda: seat.screen == "off", SLEEP.latest + _A_MOMENT):
        seat.look(_A_MOMENT)
        _press_every_other_key(seat)
    if seat.screen == "off":
        seat.begin(ONOFF)
        seat.wait_until(lambda: seat.screen != "off", pace.SLOWEST_START)
        seat.look(_A_MOMENT)


def _sleep(gambler: Gambler) -> None:
    """Once in mid-hand, after a key that must restart the time; and once muted and lit, in the menu."""
    seat = gambler.seat
    gambler.reach_choice(LET_IT_RIDE)
    seat.look(SLEEP.earliest * 0.75)
    gambler.awake()
    gambler.move(gambler.stay_in()[0])
    let_it_sleep(gambler)
    gambler.finish()
    gambler.to_menu()
    seat.press(NEW_GAME)
    with _light_switched_on(seat):
        _switch_sound(gambler)
        let_it_sleep(gambler)
    _listen_to_a_start(gambler)
    _switch_sound(gambler)
