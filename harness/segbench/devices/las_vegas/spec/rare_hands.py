"""One stacked hand for each clause that play without stacking would take too long to reach."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from segbench import Seat

from . import poker_sweeps
from .players import Players
from .rivals import KINDS, TIE_BREAKS
from .stacked import blackjack
from .table import MAX_IN_A_WALLET

_STEPS = {(kind, step): (kind, step, value) for kind, step, value in TIE_BREAKS if value <= 9}


def _at_blackjack(seat: Seat, dealer: str, hands: tuple[str, str]) -> None:
    Players(seat).be_flush()
    blackjack(seat, dealer, hands, (7, 10), spare=0)


RARE_HANDS: tuple[Callable[[Seat], None], ...] = (
    partial(_at_blackjack, dealer="A K", hands=("A Q", "10 9")),
    partial(_at_blackjack, dealer="10 8", hands=("2 2 3 2 3 A A 4", "A 8 2: D")),
    partial(_at_blackjack, dealer="10 6 K", hands=("A J", "7 4 Q")),
    *(partial(poker_sweeps.two_kinds, kinds=kinds) for kinds in pairwise(KINDS)),
    *(partial(poker_sweeps.winning_shape, shape=shape) for shape in ("A 2 3 4 5", "A 2 3 4 5 suited")),
    *(partial(poker_sweeps.tie_break, step=step) for step in _STEPS.values()),
    *(partial(poker_sweeps.tie, seats=seats, kind="straight") for seats in poker_sweeps.TIED),
    partial(poker_sweeps.with_wallets, wallet=MAX_IN_A_WALLET, winner="p2"),
)


def play_rare_hand(seat: Seat, hand: Callable[[Seat], None]) -> None:
    players = Players(seat)

    def play_another() -> None:
        players.be_flush()
        players.play("blackjack")

    players.come_to_ready()
    hand(seat)
    seat.use_up_stacked_cards(play_another)
