"""What rounds cannot show: a held disc, and a full deck."""

import math

from segbench import Monitor, View, Watch, pace
from segbench.cards import COVERED, EMPTY
from segbench.cards.overlap import Overlap
from segbench.devices.las_vegas.reader import SEATS

_REPEATS_TO_JUDGE = 120


class FullDeck(Watch):
    """Counts the cards that show in two hands running, against what chance would give."""

    def __init__(self, monitor: Monitor) -> None:
        super().__init__(monitor)
        self._overlap, self._stacked = Overlap(_REPEATS_TO_JUDGE), False
        self._shown: set[str] = set()

    def stacked(self, t: float, name: str, value: str) -> None:
        self._stacked |= name == "card"

    def see(self, view: View) -> None:
        if view["message"] != "shuffle":
            self._shown.update(*(view[seat] or () for seat in SEATS))
        elif self._shown:
            if self._stacked:
                self._overlap.skip()
            elif comparison := self._overlap.count(self._shown - {COVERED, EMPTY}):
                self.check("deck.full", *comparison)
            self._shown, self._stacked = set(), False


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
