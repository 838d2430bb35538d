"""What Readers take off a screen: one lamp of a group, a number, a row of cards."""

import re
from collections.abc import Iterable

from segbench.cards.deck import COVERED, DECK, EMPTY
from segbench.observe.lcd.glass import Screen

_NUMBER = re.compile("0|[1-9][0-9]*")
_LEGAL_PLACES = {*DECK, COVERED, ""}


class Unreadable(Exception):
    """The picture is none that the game can show."""


def only_lit(screen: Screen, names: Iterable[str], lamp: str = "{}") -> str | None:
    """The one of these whose lamp is lit, if any. `lamp` is the pattern of the lamps' names."""
    found = [name for name in names if lamp.format(name) in screen.lit]
    if len(found) > 1:
        raise Unreadable
    return found[0] if found else None


def number(screen: Screen, field: str) -> int | None:
    """None if the digits are dark."""
    digits = screen.text[field]
    if digits and not _NUMBER.fullmatch(digits):
        raise Unreadable
    return int(digits) if digits else None


def card_row(screen: Screen, prefix: str, places: int) -> tuple[str, ...]:
    """The fields are `prefix` and 1, 2 and so on. The row ends at its last card."""
    cards = [screen.text[f"{prefix}{place}"] for place in range(1, places + 1)]
    if not _LEGAL_PLACES.issuperset(cards):
        raise Unreadable
    while cards and not cards[-1]:
        cards.pop()
    return tuple(card or EMPTY for card in cards)
