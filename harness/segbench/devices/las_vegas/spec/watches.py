"""What rounds cannot show: a held disc, a full deck, and that a unit keeps to one way."""

import math
from dataclasses import replace
from typing import NamedTuple

from segbench import Monitor, Press, View, Watch, pace
from segbench.cards import COVERED, EMPTY, Overlap

from ..reader import SEATS

_REPEATS_TO_JUDGE, _REPEATS_OF_ONE_KIND = 120, 40
_ANY_HAND = "any"


class Way(NamedTuple):
    """Whether the unit took an alternative where it could have."""

    clause: str
    alternative: str
    is_taken: bool
    view: View


class SameWay(Watch):
    """A rule that the manual leaves open is still one rule, in every game and for both players."""

    def __init__(self, monitor: Monitor) -> None:
        super().__init__(monitor)
        self._first: dict[str, Way] = {}

    def told(self, news: object) -> None:
        if isinstance(news, Way):
            first = self._first.setdefault(news.alternative, news)
            if first.is_taken != news.is_taken:
                self.violated(news.clause, f"the same rule as at {first.view.t:.1f} s", at=news.view)


class _Count(Overlap):
    def __deepcopy__(self, memo: object) -> "_Count":
        """None of its fields changes in place, and there are many to copy wherever play branches."""
        return replace(self)


class FullDeck(Watch):
    """Counts the cards that show in two hands running, against what chance would give.

    Each game and each way of choosing it has a count of its own too, as a shuffle may be missed in only one.
    """

    def __init__(self, monitor: Monitor) -> None:
        super().__init__(monitor)
        self._overlaps = {_ANY_HAND: _Count(_REPEATS_TO_JUDGE)}
        self._stacked, self._key = False, ""
        self._kinds = [_ANY_HAND]
        self._shown: set[str] = set()
        self._last_hand = frozenset[str]()

    def stacked(self, t: float, name: str, value: str) -> None:
        self._stacked |= name == "card"

    def press(self, press: Press) -> None:
        if self.view.screen == "choosing":
            self._key = min(press.keys).partition("_")[2]

    def see(self, view: View) -> None:
        if view["message"] != "shuffle":
            self._shown.update(*(view[seat] or () for seat in SEATS))
            return
        if self._shown:
            self._count(frozenset(() if self._stacked else self._shown - {COVERED, EMPTY}))
            self._shown, self._stacked = set(), False
        self._kinds = [_ANY_HAND, view["game"], self._key, f"{view['game']} by {self._key}"]

    def _count(self, hand: frozenset[str]) -> None:
        for kind in self._kinds if hand else ():
            overlap = self._overlaps.setdefault(kind, _Count(_REPEATS_OF_ONE_KIND))
            overlap.last_deal = self._last_hand
            if (comparison := overlap.count(hand)) and (kind == _ANY_HAND or not comparison.fits):
                self.check("deck.full", *comparison)
        self._last_hand = hand


class HeldDisc(Watch):
    def __init__(self, monitor: Monitor) -> None:
        super().__init__(monitor)
        self._down_since: dict[str, float] = {}
        self._held: tuple[str, float] | None = None  # the disc that has cards up, and since when

    def key(self, t: float, name: str, down: bool) -> None:
        if down:
            self._down_since[name] = t
            return
        self._down_since.pop(name, None)
        if self._held and name == self._held[0]:
            if t - self._held[1] > pace.MIN_WATCH:
                self.passed("view.held")
            self._held = None

    def see(self, view: View) -> None:
        if self._held and view.screen in ("betting", "discarding"):
            self.violated("view.held", f"the cards up while {self._held[0]} is held", "them covered")
        self._held = None
        if view.screen == "viewing":
            disc = f"{view['turn']}_VIEW".upper()
            self._held = (disc, view.t) if self._down_since.get(disc, math.inf) < view.t else None
