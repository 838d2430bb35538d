"""Every state in which the unit waits for a key. A count waits for none, and is in `event_sweeps`."""

from collections.abc import Callable
from functools import partial

from segbench import Seat, Situation

from .gambler import Gambler
from .stacked import ENDINGS, Hand, begin
from .terms import BET, CARIBBEAN, DEALER, GAMES, HOLDEM, LET_IT_RIDE, MENU, NEW_GAME, PLAYER, PULL, RIDE

_LATER = {
    "a reraise on the turn": Hand(HOLDEM, line="kk rc rr", dealer=DEALER),
    "a raise of the hole cards": Hand(HOLDEM, line="r", dealer=PLAYER),
    "to open the flop": Hand(HOLDEM, line="rc", dealer=DEALER),
    "a check on the turn": Hand(HOLDEM, line="kk kk k", dealer=PLAYER),
    "the last raise on the river": Hand(HOLDEM, line="kk kk kk rrr", dealer=PLAYER),
    "a Caribbean win to come": Hand(CARIBBEAN, ["7S", "7H", "7D", "2C", "9S", "AH", "KD", "8C", "6S", "3H"]),
    "a Let It Ride win to come": Hand(LET_IT_RIDE, ENDINGS["ride won"].cards, "p"),
    "no money for the Caribbean call": Hand(CARIBBEAN, bank=149),
    "no money for a Hold'em call": Hand(HOLDEM, line="r", bank=99, dealer=PLAYER),
}


def _menu(seat: Seat, game: str) -> None:
    Gambler(seat).to_menu()
    for _ in MENU:
        if seat["game"] != game:
            seat.press(NEW_GAME)


def _prompt(seat: Seat, game: str, hands: int) -> None:
    gambler = Gambler(seat)
    gambler.start(GAMES[game])
    for _ in range(hands):
        gambler.play()


def _ante_placed(seat: Seat, game: str) -> None:
    Gambler(seat).sit_at(GAMES[game])
    seat.begin_hand()
    seat.press(BET)


def _first_choice(seat: Seat, game: str) -> None:
    Gambler(seat).reach_choice(GAMES[game])


def _second_choice(seat: Seat, first: str) -> None:
    _first_choice(seat, LET_IT_RIDE.name)
    seat.press(first)


UNSTACKED: dict[str, Callable[[Seat], None]] = {
    **{f"the menu on {game}": partial(_menu, game=game) for game in reversed(GAMES)},
    **{f"{game} after a hand": partial(_prompt, game=game, hands=1) for game in GAMES},
    **{f"a new game of {game}": partial(_prompt, game=game, hands=0) for game in GAMES},
    **{f"the ante of {each.name}": partial(_ante_placed, game=each.name) for each in MENU[1:]},
    **{f"the choice after {first}": partial(_second_choice, first=first) for first in (PULL, RIDE)},
    **{f"the first choice in {game}": partial(_first_choice, game=game) for game in GAMES},
}


def _reach(seat: Seat, state: str) -> None:
    UNSTACKED[state](seat)


# The first case of each also meets the disturbances that take longest.
SITUATIONS = (
    Situation("the menu", _reach, state=[name for name in UNSTACKED if "menu" in name]),
    Situation(
        "a prompt", _reach, state=[name for name in UNSTACKED if not ("menu" in name or "choice" in name)]
    ),
    Situation("a choice", _reach, state=[name for name in UNSTACKED if "choice" in name]),
    Situation(
        "later in a hand", lambda seat, moment: begin(seat, _LATER[moment]), "stacking", moment=list(_LATER)
    ),
)
