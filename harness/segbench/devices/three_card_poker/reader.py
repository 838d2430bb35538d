"""Follows the screens of Multi-hand 3 Card Poker, as docs/three-card-poker.md describes them."""

import re
from collections.abc import Iterable, Mapping
from typing import ClassVar

from segbench.cards import COVERED, DECK
from segbench.fields import Cards, Choice, Flag, Kind, Number
from segbench.glass import Screen
from segbench.reader import Reader

HANDS = (1, 2, 3, 4, 5)
CHIPS = (1, 5, 25, 100)
COMBINATIONS = ("high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush")
RESULTS = ("fold", "win", "lose", "tie")
WAITING = ("betting", "deciding", "result", "game_over")
BUSY = ("off", "busy", "paying", "unreadable")

_PROMPTS = {"place_bets": "betting", "play_or_fold": "deciding", "paying": "paying", "deal_again": "result"}
_OF_EACH_HAND = {
    "hand": Cards(),
    "ante": Number(),
    "pair_plus": Number(),
    "play": Number(),
    "result": Choice(*RESULTS),
    "paid": Number(),
}


class _UnreadableError(Exception):
    pass


class ThreeCardPokerReader(Reader):
    FIELDS: ClassVar[Mapping[str, Kind]] = {
        "screen": Choice(*WAITING, *BUSY),
        "ready": Flag(),
        **dict.fromkeys(("bank", "bet", "win", "chip", "selected"), Number()),
        "combination": Choice(*COMBINATIONS),
        "dealer": Cards(),
        "qualifies": Flag(),
        **{f"{name}{hand}": kind for hand in HANDS for name, kind in _OF_EACH_HAND.items()},
    }

    def __init__(self) -> None:
        self._screen = "off"
        self._table: dict[str, object] = {}  # as at the last whole picture

    def read(self) -> Mapping[str, object]:
        ready = None if self._screen == "unreadable" else self._screen in WAITING
        return dict.fromkeys(self.FIELDS) | self._table | {"screen": self._screen, "ready": ready}

    def see(self, t: float, screen: Screen) -> None:
        if screen.blank:
            self._screen, self._table = "off", {}
        elif not screen.lit.isdisjoint(_PROMPTS):
            try:
                self._table = self._read_table(screen)
                self._screen = str(self._table["screen"])
            except _UnreadableError:
                self._screen, self._table = "unreadable", {}
        elif any("was not probed" in cause for cause in screen.unreadable):
            self._screen, self._table = "unreadable", {}
        else:  # with no prompt lit, the picture may be half drawn
            self._screen = "busy"

    def _read_table(self, screen: Screen) -> dict[str, object]:
        lit = screen.lit
        prompt = _one_lit(lit, _PROMPTS)
        selected = _one_lit(lit, (f"selected{hand}" for hand in HANDS))
        chip = _one_lit(lit, (f"chip{size}" for size in CHIPS))
        verdict = _one_lit(lit, ("qualifies", "does_not_qualify"))
        if screen.unreadable or not (prompt and selected and chip):
            raise _UnreadableError
        table: dict[str, object] = {
            "screen": "game_over" if "game_over" in lit else _PROMPTS[prompt],
            **{name: _number(screen, name) for name in ("bank", "bet", "win")},
            "chip": int(chip.removeprefix("chip")),
            "selected": int(selected[-1]),
            "combination": _one_lit(lit, COMBINATIONS),
            "dealer": _cards(screen, "dealer"),
            "qualifies": verdict and verdict == "qualifies",
        }
        same_round = self._table.get("screen") == "paying" or prompt == "deal_again"
        for hand in HANDS:
            table |= {f"{name}{hand}": value for name, value in self._read_hand(screen, hand, same_round)}
        return table

    def _read_hand(self, screen: Screen, hand: int, same_round: bool) -> Iterable[tuple[str, object]]:
        """Only the selected hand's figures are on the glass; the others' are remembered."""
        lit, selected = screen.lit, f"selected{hand}" in screen.lit
        stakes: dict[str, object] = {}
        for circle in ("ante", "pair_plus"):
            covered = f"{circle}{hand}" in lit
            if selected:
                stakes[circle] = _number(screen, circle)
                if bool(stakes[circle]) != covered:
                    raise _UnreadableError
            else:
                stakes[circle] = (self._table.get(f"{circle}{hand}") or None) if covered else 0
        result = _one_lit(lit, (f"{name}{hand}" for name in RESULTS))
        paid = self._table.get(f"paid{hand}") if same_round else None
        return {
            **stakes,
            "hand": _cards(screen, f"hand{hand}"),
            "play": stakes["ante"] if f"play{hand}" in lit else 0,
            "result": result and result[:-1],
            "paid": result and (_number(screen, "pays") if selected else paid),
        }.items()


def _one_lit(lit: frozenset[str], lamps: Iterable[str]) -> str | None:
    found = lit.intersection(lamps)
    if len(found) > 1:
        raise _UnreadableError
    return min(found, default=None)


def _number(screen: Screen, name: str) -> int | None:
    text = screen.text[f"{name}_digits"]
    if text and not re.fullmatch(r"0|[1-9][0-9]*", text):
        raise _UnreadableError
    return int(text) if text else None


def _cards(screen: Screen, whose: str) -> tuple[str, ...]:
    cards = tuple(screen.text[f"{whose}_card{place}"] or "" for place in (1, 2, 3))
    if any(cards) and not {*DECK, COVERED}.issuperset(cards):
        raise _UnreadableError
    return cards if any(cards) else ()
