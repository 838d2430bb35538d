"""The least stacked play that exercises every clause. The sweeps have the rest."""

from collections.abc import Callable
from functools import partial

from segbench import Procedure, Seat

from . import card_sweeps, duels, money_sweeps
from .gambler import Gambler
from .hands import KINDS, SHAPES
from .stacked import ENDINGS, begin, play
from .switches import let_it_sleep
from .terms import BET, DEALER, PLAYER, SLEEP, House

_ONE_OF_EACH_KIND = ("A K Q J 9", *(SHAPES[kind][len(SHAPES[kind]) // 2] for kind in KINDS[1:]))


def stacked_procedures(seat: Seat) -> list[Procedure]:
    listed: list[tuple[str, list[str], Callable[[Seat], None]]] = [
        ("each ending", ["holdem", "caribbean", "ride", "result", "bank"], _endings),
        ("Hold'em showdowns", ["holdem", "hands", "display.classes"], _holdem_showdowns),
        ("the Caribbean pay table", ["caribbean", "hands"], _caribbean_odds),
        ("the Let It Ride pay table", ["ride", "hands"], _ride_odds),
        ("sleep in mid-count", ["sleep"], _sleep_in_mid_count),
    ]
    return [Procedure(name, aims, partial(run, seat), "stacking") for name, aims, run in listed]


def _endings(seat: Seat) -> None:
    for hand in ENDINGS.values():
        play(seat, hand)
    money_sweeps.bank(seat, House.largest_bank - 1000, "ride jackpot")


def _holdem_showdowns(seat: Seat) -> None:
    for duel in (*duels.TIE_BREAKS[:6], *duels.CLASSES[:11]):
        for higher in (PLAYER, DEALER):
            card_sweeps.holdem_duel(seat, duel, higher)


def _caribbean_odds(seat: Seat) -> None:
    for shape in _ONE_OF_EACH_KIND:
        card_sweeps.stud_shape(seat, shape)
    for dealer in ("A K 4 3 2", "A Q J 10 9"):
        card_sweeps.qualifying(seat, dealer)


def _ride_odds(seat: Seat) -> None:
    for choices in ("ll", "pl"):
        for shape in (*_ONE_OF_EACH_KIND, "9 9 A K Q", "10 10 2 3 4"):
            card_sweeps.ride_shape(seat, shape, choices)


def _sleep_in_mid_count(seat: Seat) -> None:
    gambler = Gambler(seat)
    begin(seat, ENDINGS["ride jackpot"], until="counting")
    seat.look(SLEEP.earliest / 2)
    seat.tap(BET)  # which has no job, but must start the time afresh
    let_it_sleep(gambler)
    gambler.to_menu()
