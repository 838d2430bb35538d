"""Every state in which the unit waits for a key, with its marks. None needs stacking."""

from collections.abc import Callable

from segbench import Seat, Situation, Stuck
from segbench.cards import hard_total

from .blackjack import DOUBLING_TOTALS
from .players import AMPLE, Players

_MAX_DEALS = 100
_Reach = Callable[[Players], object]  # plays on from the deal, and says whether it got there


def _wallets(seat: Seat, moment: str) -> None:
    players = Players(seat)
    if moment == "after BANKRUPT!":
        players.sit_down(1, 1)
        players.play("draw", "DROP DROP")
        return
    players.start_afresh()
    for player in ("p1", "p2"):
        players.press("4", "2", *["ENTER"] * (moment == f"{player.upper()} done"), player=player)


def _ready(seat: Seat, moment: str) -> None:
    players = Players(seat)
    if moment == "P1 in the hole":
        players.sit_down(2, AMPLE)
        players.start("draw")
        players.do("ENTER $20")
        players.discard_and_finish("DROP")
    elif moment == "no game yet":
        players.sit_down(AMPLE, AMPLE)
    else:
        players.be_flush("p1")
        players.play("blackjack")


def _deal_until(seat: Seat, game: str, reach: _Reach, wallets: tuple[int, ...] = ()) -> None:
    players = Players(seat)
    for _ in range(_MAX_DEALS):
        if wallets:
            players.sit_down(*wallets)
        else:
            players.be_flush()
        players.start(game)
        if reach(players):
            return
        players.finish()
    raise Stuck("the cards that are needed do not come")


def _may_double(players: Players) -> bool:
    is_asked = players.stay_in_until(screen="hitting", turn="p1")
    return is_asked and hard_total(players.cards) in DOUBLING_TOTALS


def _has_hit(players: Players) -> bool:
    if players.stay_in_until(screen="hitting", turn="p2"):
        players.press("hit")
    return players.is_asked("p2", "hitting")


def _on_the_last_street(players: Players) -> bool:
    for _ in players.questions():
        if len(players.seat["p1"]) == 7:
            return players.take_steps("$15 3")
        players.stay_in()
    return False


def _discarding(players: Players, player: str, steps: str) -> bool:
    return players.stay_in_until(screen="discarding", turn=player) and players.take_steps(steps)


def _alone_after_the_draw(players: Players) -> bool:
    return players.take_steps("DROP") and _discarding(players, "p2", "1 ENTER")


def _blackjack(seat: Seat, moment: str) -> None:
    _deal_until(seat, "blackjack", _BLACKJACK_MOMENTS[moment])


def _poker(seat: Seat, moment: str) -> None:
    _deal_until(seat, *_POKER_MOMENTS[moment])


_BLACKJACK_MOMENTS: dict[str, _Reach] = {
    "P1 refused a bet": lambda players: players.take_steps("$1000"),
    "P2 typing a bet": lambda players: players.take_steps("$25 1 3"),
    "P1 may double": _may_double,
    "P2 has hit": _has_hit,
}
_POKER_MOMENTS: dict[str, tuple[str, _Reach, tuple[int, ...]]] = {
    "the first bet, after a look": ("stud5", lambda players: players.take_steps("VIEW"), ()),
    "typing a raise on the last street": ("stud7", _on_the_last_street, ()),
    "told to get lost": ("draw", lambda players: players.take_steps("$20 $5"), (AMPLE, 9)),
    "P1 to discard": ("draw", lambda players: _discarding(players, "p1", "VIEW"), ()),
    "P2 has thrown two away": ("draw", lambda players: _discarding(players, "p2", "VIEW 4 2"), ()),
    "P2 alone after the draw": ("draw", _alone_after_the_draw, ()),
}

SITUATIONS = (
    Situation("the title", Seat.reset),
    Situation("WALLET?", _wallets, moment=("P1 done", "P2 done", "after BANKRUPT!")),
    Situation("READY?", _ready, moment=("no game yet", "P1 alone", "P1 in the hole")),
    Situation("blackjack", _blackjack, moment=list(_BLACKJACK_MOMENTS)),
    Situation("poker", _poker, moment=list(_POKER_MOMENTS)),
)
