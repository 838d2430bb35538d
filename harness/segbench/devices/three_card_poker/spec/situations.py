"""Every state in which the unit waits for a key, with its marks."""

from segbench import Seat, Situation, Stuck

from ..reader import HANDS
from . import moves
from .shapes import Pack
from .table import LARGEST_BANK, MAX_ON_A_CIRCLE

_TABLES: dict[str, moves.Bets] = {
    "empty": {},
    "five hands": {1: (2, 1), 2: (1, 2), 3: (1, 1), 4: (3, 1), 5: (1, 2)},
    "mixed": {1: (0, 5), 3: (6, 0), 5: (2, 1)},
    "one ante": {2: (7, 0)},
    "Pair Plus alone": {4: (0, 6)},
}
_MAX_GAMES_TO_LOSE = 60
_ENDINGS = {  # the player's cards, the dealer's, and the bank before them
    "a large win": ("straight-flush", "pair", 99_000),
    "a full bank": ("three-of-a-kind", "low", LARGEST_BANK - 1),
    "too little to deal again": ("low", "flush", 40),
}


def _betting(seat: Seat, table: str, chip: int) -> None:
    """After a game, so that the bank is not the one that a restart gives."""
    _result(seat, "one ante", "F")
    moves.place_bets(seat, _TABLES[table])
    moves.select_chip(seat, chip)


def deciding(seat: Seat, table: str, choices: str) -> None:
    moves.sit_down(seat, _TABLES[table])
    moves.begin_deal(seat)
    for choice in choices:
        if seat.settle() == "deciding":
            seat.press("PLAY" if choice == "P" else "FOLD")


def _result(seat: Seat, table: str, choices: str) -> None:
    deciding(seat, table, choices)
    moves.finish_game(seat)


def _reviewing(seat: Seat, hand: int) -> None:
    _result(seat, "mixed", "PF")
    seat.press(f"HAND{hand}")


def _all_in(bank: int) -> moves.Bets:
    """A fold forfeits both bets, but the last credit cannot cover an ante and its Play bet."""
    bets = {}
    for hand in HANDS:
        if bank > 1:
            bets[hand] = 1, min(bank - 2, MAX_ON_A_CIRCLE)
            bank -= 2 + bets[hand][1]
    return bets or {1: (0, 1)}


def game_over(seat: Seat) -> None:
    seat.change_batteries()
    for _ in range(_MAX_GAMES_TO_LOSE):
        moves.place_bets(seat, _all_in(seat["bank"] or 0))
        before = seat.state
        seat.press("ANTE_UP")  # which the bank may not cover
        if seat.state != before:
            seat.press("ANTE_DOWN")
        moves.play_game(seat, lambda _: True)
        if seat.screen == "game_over" or not seat["bank"]:
            return
    raise Stuck("the bank never empties")


def _stacked_game(seat: Seat, ending: str, choices: int) -> None:
    own, dealer, bank = _ENDINGS[ending]
    moves.sit_down(seat, _TABLES["five hands"], bank)
    pack = Pack(seat.random)
    theirs = pack.take_kind(dealer)
    moves.stack(seat, [pack.take_kind(own) for _ in HANDS], theirs)
    moves.begin_deal(seat)
    for _ in range(choices):
        if seat.settle() == "deciding":
            seat.press("PLAY")


def _at_a_limit(seat: Seat, bank: int) -> None:
    moves.sit_down(seat, {5: (MAX_ON_A_CIRCLE, MAX_ON_A_CIRCLE - 1)}, bank)


SITUATIONS = (
    Situation("new batteries", Seat.change_batteries),
    Situation("betting", _betting, table=("empty", "mixed"), chip=(1, 100)),
    Situation(
        "a choice among five hands",
        lambda seat, choices: deciding(seat, "five hands", choices),
        choices=("", "P", "PF", "FFP", "PPPP"),
    ),
    Situation("a choice among fewer", deciding, table=("mixed", "one ante"), choices=("",)),
    Situation("the result", _result, table=("five hands", "one ante"), choices=("P", "FFFFF")),
    Situation("the result of Pair Plus", lambda seat: _result(seat, "Pair Plus alone", "")),
    Situation("a hand's figures", _reviewing, hand=(1, 2)),
    Situation("the game over", game_over),
    Situation("large and small sums", _stacked_game, "stacking", ending=list(_ENDINGS), choices=(4, 5)),
    Situation("bets at a limit", _at_a_limit, "stacking", bank=(3 * MAX_ON_A_CIRCLE - 1, 123_456)),
)
