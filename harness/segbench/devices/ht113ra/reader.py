"""Follows the HT113RA's screens, as docs/ht113ra.md describes them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from segbench.cards import COVERED, DECK, EMPTY
from segbench.fields import Cards, Choice, Flag, Kind, Names, Number
from segbench.glass import Screen
from segbench.reader import Reader

PLACES = ("1", "2", "3", "4", "5")
SIDE_BETS = frozenset({"insurance", "split", "double"})
WAITING = ("demo", "betting", "move", "holding", "won", "guessing")
BUSY = ("off", "lcd_test", "shuffling", "dealing", "result", "game_over", "unreadable")

_READOUT = re.compile(r"(?P<number>0|[1-9][0-9]*)|bEt *(?P<bet>0|[1-9][0-9]*)|(?P<lose>L05E)|(?P<tie>t1E)")
_LEGAL_PLACES = {*DECK, COVERED, ""}


@dataclass
class _Round:
    """What has been seen since the last bet was placed."""

    hands: dict[str, tuple[str, ...]] = field(default_factory=dict)
    win: int | None = None
    result: str | None = None


class Ht113raReader(Reader):
    FIELDS: ClassVar[Mapping[str, Kind]] = {
        "screen": Choice(*WAITING, *BUSY),
        "ready": Flag(),
        "game": Choice("blackjack", "poker"),
        "bank": Number(),
        "bet": Number(),
        "win": Number(),
        "figure": Choice("bank", "bet", "win"),
        "result": Choice("win", "lose", "tie"),
        "showing": Choice("player", "second_hand", "dealer"),
        "cards": Cards(),
        "player": Cards(),
        "second_hand": Cards(),
        "dealer": Cards(),
        "held": Names(*PLACES),
        "offers": Names(*sorted(SIDE_BETS)),
    }

    def __init__(self) -> None:
        self._screen = "off"
        self._on_glass: dict[str, object] = {}
        self._bank: int | None = None
        self._bet: int | None = None
        self._round = _Round()
        self._between_rounds = True
        self._offers: frozenset[str] = frozenset()

    def read(self) -> Mapping[str, object]:
        now: dict[str, object] = {"screen": self._screen, "ready": self._screen in WAITING}
        if self._screen == "unreadable":  # what we remember may no longer be true, so it must not pass a test
            return dict.fromkeys(self.FIELDS) | now | {"ready": None}
        return {
            **{"game": None, "figure": None, "showing": None, "cards": (), "held": frozenset()},
            **self._on_glass,
            **{name: self._round.hands.get(name, ()) for name in ("player", "second_hand", "dealer")},
            **now,
            "bank": self._bank,
            "bet": self._bet,
            "win": self._round.win,
            "result": self._round.result,
            "offers": self._offers if self._screen in WAITING else frozenset(),
        }

    def see(self, t: float, screen: Screen) -> None:
        self._on_glass = {}
        if screen.blank or screen.all_on:
            self._screen = "off" if screen.blank else "lcd_test"
            return
        lit = screen.lit
        places = [screen.text[f"card{place}"] for place in PLACES]
        is_demo = any(places) and not _whose_hand(lit)
        # The datasheet asks for no figure in the demo, so dark digits there are as good as a zero.
        readout = _READOUT.fullmatch(screen.text["readout"] or ("0" if is_demo else ""))
        one_game = len(lit & {"black_jack", "poker"}) == 1
        if screen.unreadable or not readout or not one_game or not _LEGAL_PLACES.issuperset(places):
            self._screen = "unreadable"
            return

        while places and not places[-1]:
            places.pop()
        cards = tuple(place or EMPTY for place in places)
        showing = _whose_hand(lit)
        self._screen = _screen_of(lit, cards, showing, readout)
        self._on_glass = {
            "game": "poker" if "poker" in lit else "blackjack",
            "showing": showing,
            "cards": cards,
            "held": frozenset(place for place in PLACES if f"hold{place}" in lit),
        }
        if self._screen == "demo":
            self._bet, self._round = None, _Round()
        if showing and self._screen != "game_over":
            self._follow_hand(showing, cards, scrolls="black_jack" in lit)
        self._between_rounds = not showing
        self._on_glass["figure"] = self._follow_money(lit, readout)
        # An offer flashes, so it stands through its dark phases for as long as the unit waits.
        self._offers = self._offers | lit & SIDE_BETS if self._screen in ("move", "won") else frozenset()

    def _follow_hand(self, showing: str, cards: tuple[str, ...], scrolls: bool) -> None:
        if self._between_rounds:
            self._round = _Round()
        before = self._round.hands.get(showing, ())
        if scrolls and len(before) >= len(PLACES):
            if cards == before[-5:]:
                return
            if cards[:-1] == before[-4:]:
                cards = (*before, cards[-1])
        self._round.hands[showing] = cards

    def _follow_money(self, lit: frozenset[str], readout: re.Match[str]) -> str | None:
        """Returns which figure the readout shows."""
        if readout["bet"]:
            self._bet = int(readout["bet"])
            return "bet"
        if not readout["number"]:
            self._round.result, self._round.win = readout.lastgroup, None
            return None
        if "win" in lit or {"poker", "dealer"} <= lit:  # in BIG/SMALL the winnings are at stake
            self._round.result, self._round.win = "win" if "win" in lit else None, int(readout["number"])
            return "win"
        self._bank = int(readout["number"])
        return "bank"


def _whose_hand(lit: frozenset[str]) -> str | None:
    if "dealer" in lit:
        return "dealer"
    if "player" in lit:
        return "second_hand" if "second_hand" in lit else "player"
    return None


def _screen_of(
    lit: frozenset[str], cards: tuple[str, ...], showing: str | None, readout: re.Match[str]
) -> str:
    poker = "poker" in lit
    if not showing:
        return "demo" if cards else "betting"
    if "draw_or_hold" in lit:
        return "holding" if poker else "move"
    if "win" in lit:
        return "won" if poker else "result"
    if not readout["number"]:
        return "result"
    if poker and "double" in lit:
        return "guessing"
    if any(f"highlight{place}" in lit and f"hold{place}" not in lit for place in PLACES):
        return "shuffling"
    if readout["number"] == "0" and "dollar" not in lit:
        return "game_over"
    return "dealing"
