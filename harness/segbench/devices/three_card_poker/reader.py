"""Follows the screens of Multi-hand 3 Card Poker, as docs/devices/three-card-poker.md describes them."""

from collections.abc import Mapping
from typing import ClassVar

from segbench import Cards, Choice, Flag, Kind, Number, Reader, Screen
from segbench.cards import EMPTY, Unreadable, card_row, number, only_lit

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
            except Unreadable:
                self._screen, self._table = "unreadable", {}
        elif any("was not probed" in cause for cause in screen.unreadable):
            self._screen, self._table = "unreadable", {}
        else:  # with no prompt lit, the picture may be half drawn
            self._screen = "busy"

    def _read_table(self, screen: Screen) -> dict[str, object]:
        prompt = only_lit(screen, _PROMPTS)
        selected = only_lit(screen, map(str, HANDS), "selected{}")
        chip = only_lit(screen, map(str, CHIPS), "chip{}")
        verdict = only_lit(screen, ("qualifies", "does_not_qualify"))
        if screen.unreadable or not (prompt and selected and chip):
            raise Unreadable
        table: dict[str, object] = {
            "screen": "game_over" if "game_over" in screen.lit else _PROMPTS[prompt],
            **{name: number(screen, f"{name}_digits") for name in ("bank", "bet", "win")},
            "chip": int(chip),
            "selected": int(selected),
            "combination": only_lit(screen, COMBINATIONS),
            "dealer": _three_cards(screen, "dealer"),
            "qualifies": verdict and verdict == "qualifies",
        }
        same_round = self._table.get("screen") == "paying" or prompt == "deal_again"
        for hand in HANDS:
            fields = self._read_hand(screen, hand, same_round)
            table |= {f"{name}{hand}": value for name, value in fields.items()}
        return table

    def _read_hand(self, screen: Screen, hand: int, same_round: bool) -> dict[str, object]:
        """Only the selected hand's figures are on the glass; the others' are remembered."""
        lit, selected = screen.lit, f"selected{hand}" in screen.lit
        stakes: dict[str, object] = {}
        for circle in ("ante", "pair_plus"):
            covered = f"{circle}{hand}" in lit
            if selected:
                stakes[circle] = number(screen, f"{circle}_digits")
            else:
                stakes[circle] = (self._table.get(f"{circle}{hand}") or None) if covered else 0
        result = only_lit(screen, RESULTS, "{}" + str(hand))
        paid = self._table.get(f"paid{hand}") if same_round else None
        return {
            **stakes,
            "hand": _three_cards(screen, f"hand{hand}"),
            "play": stakes["ante"] if f"play{hand}" in lit else 0,
            "result": result,
            "paid": result and (number(screen, "pays_digits") if selected else paid),
        }


def _three_cards(screen: Screen, whose: str) -> tuple[str, ...]:
    """Or none at all."""
    cards = card_row(screen, f"{whose}_card", 3)
    if cards and (len(cards) < 3 or EMPTY in cards):
        raise Unreadable
    return cards
