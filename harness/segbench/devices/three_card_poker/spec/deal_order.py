"""Learns in which order a unit hands out its cards, so that stacked ones go where they are meant to."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from segbench import Monitor, View, Watch

from ..reader import HANDS
from .table import is_face_up


class Order(NamedTuple):
    burns: str  # a card "never", "first", or "between" the players' cards and the dealer's
    dealer: str  # "last", "first", or "apart", for after all the players' cards
    one_at_a_time: bool
    backwards: bool

    def cards(self, hands: Mapping[int, Sequence[str]], dealer: Sequence[str], burnt: str) -> list[str]:
        rows = [hands[number] for number in sorted(hands, reverse=self.backwards)]
        rows = {"last": [*rows, dealer], "first": [dealer, *rows], "apart": rows}[self.dealer]
        groups = zip(*rows, strict=True) if self.one_at_a_time else rows
        cards = [*(card for group in groups for card in group), *(dealer if self.dealer == "apart" else ())]
        if self.burns != "never":
            cards.insert(0 if self.burns == "first" else -len(dealer), burnt)
        return cards


_ORDERS = [
    Order(*each)
    for each in product(
        ("never", "first", "between"), ("last", "first", "apart"), (False, True), (False, True)
    )
]


class DealOrder(Watch):
    """It judges nothing."""

    def __init__(self, monitor: Monitor) -> None:
        super().__init__(monitor)
        self.order = _ORDERS[0]
        self._drawn: list[str] = []

    def stacked(self, t: float, name: str, value: str) -> None:
        if name == "card":
            self._drawn.append(value)

    def stop(self, t: float) -> None:
        self._drawn = []

    def see(self, view: View) -> None:
        if self._drawn and view.screen in ("paying", "result") and is_face_up(view["dealer"]):
            fitting = (each for each in (self.order, *_ORDERS) if self._fits(each, view))
            self.order, self._drawn = next(fitting, self.order), []

    def _fits(self, order: Order, view: View) -> bool:
        hands = {number: cards for number in HANDS if (cards := view[f"hand{number}"])}
        cards = order.cards(hands, view["dealer"], burnt="")
        return all(card in (drawn, "") for card, drawn in zip(cards, self._drawn, strict=False))
