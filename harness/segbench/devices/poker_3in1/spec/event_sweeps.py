"""Sweeps over the order of events: what follows each ending, and the switches in each animation and state."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from itertools import product

from segbench import Seat, Sweep, pace

from .gambler import A_MOMENT, Gambler
from .situations import UNSTACKED
from .stacked import ENDINGS, Hand, begin, endings_of, play
from .terms import BET, CARIBBEAN, DEAL, FOLD, GAMES, HOLDEM, LET_IT_RIDE, MENU, NEW_GAME, RAISE, SOUND, START

_LONG_ENOUGH_TO_FLASH = pace.LATEST_FLASH_PHASE + A_MOMENT


def _off_and_on(seat: Seat) -> None:
    seat.switch_off()
    seat.look(A_MOMENT)
    seat.switch_on()


def _light(seat: Seat) -> None:
    with Gambler(seat).backlight():
        pass


def _tap(key: str, seat: Seat) -> None:
    seat.tap(key)
    seat.look(2 * seat.press_seconds)


def _game_keys(seat: Seat) -> None:
    """As many as there is time for."""
    screen = seat.screen
    for key in seat.random.sample([BET, DEAL, RAISE, FOLD, NEW_GAME], 5):
        if seat.screen == screen:
            seat.tap(key)


def _wrong_keys(seat: Seat) -> None:
    if seat.screen != "menu":
        seat.press(START, RAISE, FOLD, BET if seat.screen == "deal" else DEAL)


_ACTS: dict[str, Callable[[Seat], None]] = {
    "off and on": _off_and_on,
    "the light": _light,
    SOUND: partial(_tap, SOUND),
    "the game keys": _game_keys,
}
# A screen on which the unit is busy, and a hand that comes to it after its last move.
_ANIMATIONS = [
    *(("dealing", name) for name in ("caribbean won", "ride won")),
    ("computer", "holdem folded by the computer"),
    *(("showdown", name) for name in ("holdem won", "caribbean lost", "ride won")),
    *(("result", name) for name in ("holdem folded", "caribbean lost", "ride lost")),
    *(("counting", name) for name in ("holdem won", "holdem split", "caribbean unqualified", "ride won")),
    ("game_over", "caribbean bank lost"),
]
_SEQUELS = [pair for game in MENU for pair in product(endings_of(game)[:-1], repeat=2)]


def _go_on(seat: Seat, game: str) -> None:
    """The prompt is watched, and another hand shows what was carried over."""
    gambler = Gambler(seat)
    gambler.wind_up()
    seat.look(_LONG_ENOUGH_TO_FLASH)
    gambler.sit_at(GAMES[game], least_bank=0)
    gambler.play()


def _after_an_ending(seat: Seat, ending: str, mode: str) -> None:
    gambler, game = Gambler(seat), ENDINGS[ending].game
    gambler.set_sound(on=mode != "muted")
    with gambler.backlight() if mode == "lit" else nullcontext():
        play(seat, ENDINGS[ending])
        if mode == "wrong keys":
            seat.look(_LONG_ENOUGH_TO_FLASH)
            _wrong_keys(seat)
        _go_on(seat, game.name)
        if mode != "wrong keys":
            gambler.start(game)


def _light_in_a_state(seat: Seat, state: str) -> None:
    UNSTACKED[state](seat)
    _light(seat)


def _in_an_animation(seat: Seat, animation: tuple[str, str], act: str) -> None:
    screen, ending = animation
    begin(seat, ENDINGS[ending], until=screen)
    seat.look(seat.random.uniform(1.2, 2) if screen == "counting" else 2 * seat.press_seconds)
    _ACTS[act](seat)
    gambler = Gambler(seat)
    gambler.wind_up()
    gambler.sit_at(ENDINGS[ending].game, least_bank=0)
    gambler.play()
    gambler.set_sound(on=True)


def _sequel(seat: Seat, endings: tuple[str, str]) -> None:
    for ending in endings:
        play(seat, ENDINGS[ending])


def _change_of_game(seat: Seat, old: str, leaving: str, new: str) -> None:
    gambler = Gambler(seat)
    gambler.start(GAMES[old])
    if leaving == "broke":
        play(seat, ENDINGS[endings_of(GAMES[old])[-1]])
    elif leaving == "after a hand":
        gambler.play()
    else:
        line = {HOLDEM: "rc rr", CARIBBEAN: "", LET_IT_RIDE: "p"}[GAMES[old]]
        begin(seat, Hand(GAMES[old], line=line))
    if leaving.endswith("off"):
        gambler.turn_off_and_on()
    gambler.start(GAMES[new])
    play(seat, ENDINGS[seat.random.choice(endings_of(GAMES[new])[:2])])


EVENT_SWEEPS = (
    Sweep(
        "each change of game",
        _change_of_game,
        "stacking",
        old=list(GAMES),
        leaving=("after a hand", "in mid-hand", "in mid-hand, by turning off", "broke"),
        new=list(GAMES),
    ),
    Sweep("each ending after each", _sequel, "stacking", endings=_SEQUELS),
    Sweep(
        "what follows each ending",
        _after_an_ending,
        "stacking",
        ending=list(ENDINGS),
        mode=("muted", "lit", "wrong keys"),
    ),
    Sweep(
        "keys and switches in each animation",
        _in_an_animation,
        "stacking",
        animation=_ANIMATIONS,
        act=(SOUND, "off and on", "the light", "the game keys"),
    ),
    Sweep("the light in each state", _light_in_a_state, state=list(UNSTACKED)),
)
