"""Plays a hand with chosen cards, bank and moves of the computer. It holds no expected results."""

from collections.abc import Sequence
from typing import NamedTuple

from segbench import Seat

from .gambler import Gambler
from .terms import CALL, CARIBBEAN, CHECK, DEALER, FOLD, HOLDEM, LET_IT_RIDE, PLAYER, RAISE, Game

_POOR, _RICH, _TOO_RICH = 3000, 20_000, 700_000
_KEYS = {"k": CHECK, "c": CALL, "r": RAISE, "f": FOLD, "p": RAISE, "l": FOLD}
_MOVES = {"f": 0, "k": 1, "c": 1, "r": 2}  # as in device.toml

CHECKED_DOWN = "kk kk kk kk"


class Hand(NamedTuple):
    """`line` has a letter a move: checK, Call, Raise, Fold, Pull or Let it ride.

    In Hold'em it has a word a round, with both sides' moves. F is the player's fold and G the computer's,
    after a check by the other if need be.
    """

    game: Game
    cards: Sequence[str] = ()  # in the order in which they are drawn
    line: str = ""
    bank: int | None = None
    dealer: str | None = None


def play(seat: Seat, hand: Hand, until: str | None = None) -> None:
    """Plays it to its end, or to the screen `until` after the last move of its line."""
    begin(seat, hand, until)
    Gambler(seat).finish(until=until)


def begin(seat: Seat, hand: Hand, until: str | None = None) -> None:
    """Goes as far as its line does."""
    gambler = Gambler(seat)
    _prepare(gambler, hand)
    keys, moves = _both_sides(hand.line, _next_dealer(seat)) if hand.game == HOLDEM else (hand.line, "")
    seat.stack(hand.cards)
    seat.stack_moves(_MOVES[move] for move in moves)
    gambler.deal(None if keys else until)
    for made, key in enumerate(keys, 1):
        if seat.screen == "turn":
            gambler.move(_KEYS[key], until if made == len(keys) else None)


def _prepare(gambler: Gambler, hand: Hand) -> None:
    seat = gambler.seat

    def any_hand() -> None:
        gambler.sit_at(hand.game)
        gambler.play()

    seat.use_up_stacked_cards(any_hand)
    gambler.sit_at(hand.game)
    if hand.dealer not in (None, _next_dealer(seat)):
        play(seat, Hand(HOLDEM, line="F"))
    if hand.bank or not _POOR < (seat["bank"] or 0) < _TOO_RICH:
        seat.set_bank(hand.bank or _RICH)


def _next_dealer(seat: Seat) -> str:
    return PLAYER if seat["button"] == DEALER else DEALER


def _both_sides(line: str, dealer: str) -> tuple[str, str]:
    """The player's moves, and the computer's."""
    sides = ["", ""]
    for word in line.split():
        mover = int(dealer == PLAYER)
        for move in word:
            if move == "GF"[mover]:  # which is the other side's to make
                sides[mover] += "k"
                mover = 1 - mover
            sides[mover] += "f" if move in "FG" else move
            mover = 1 - mover
    return sides[0], sides[1]


def _hand(game: Game, cards: str, line: str, bank: int | None = None) -> Hand:
    return Hand(game, cards.split(), line, bank)


_BOARD, _PAIR, _NOTHING = "2S 6D 8C 10H QS", "JS JH 3D 5C 9S", "3S 4H 7D 9C KS"

ENDINGS = {
    "holdem won": _hand(HOLDEM, f"AS AH 3D 4C {_BOARD}", CHECKED_DOWN),
    "holdem lost": _hand(HOLDEM, f"3D 4C AS AH {_BOARD}", CHECKED_DOWN),
    "holdem split": _hand(HOLDEM, f"AS 3H AD 3C {_BOARD}", "rc kk kk kk"),
    "holdem folded": _hand(HOLDEM, "", "F"),
    "holdem folded by the computer": _hand(HOLDEM, "", "rc G"),
    "holdem bank lost": _hand(HOLDEM, "", "F", HOLDEM.stake),
    "caribbean won": _hand(CARIBBEAN, f"{_PAIR} AH KD 8C 6S 2H", "c"),
    "caribbean lost": _hand(CARIBBEAN, f"{_NOTHING} {_PAIR}", "c"),
    "caribbean push": _hand(CARIBBEAN, f"{_PAIR} JD JC 3H 5S 9H", "c"),
    "caribbean unqualified": _hand(CARIBBEAN, f"{_PAIR} {_NOTHING}", "c"),
    "caribbean folded": _hand(CARIBBEAN, "", "f"),
    "caribbean bank lost": _hand(CARIBBEAN, "", "f", CARIBBEAN.stake),
    "ride won": _hand(LET_IT_RIDE, _PAIR, "ll"),
    "ride won on one bet": _hand(LET_IT_RIDE, _PAIR, "pp"),
    "ride lost": _hand(LET_IT_RIDE, _NOTHING, "ll"),
    "ride lost on two bets": _hand(LET_IT_RIDE, _NOTHING, "lp"),
    "ride jackpot": _hand(LET_IT_RIDE, "10S JS QS KS AS", "ll"),
    "ride bank lost": _hand(LET_IT_RIDE, _NOTHING, "ll", LET_IT_RIDE.stake),
}
"""A hand for each way in which one can end."""


def endings_of(game: Game) -> list[str]:
    return [name for name, hand in ENDINGS.items() if hand.game == game]


def at_bank(name: str, bank: int, line: str | None = None) -> Hand:
    hand = ENDINGS[name]
    return Hand(hand.game, hand.cards, line or hand.line, bank)
