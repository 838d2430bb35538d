"""Makes sense of one picture of the HT113RA's glass, with no memory of those before it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter

from segbench import Screen
from segbench.cards import COVERED, DECK, EMPTY

from .readout import Readout, parse_readout

PLACES = ("1", "2", "3", "4", "5")
ONLY_IN_A_ROUND = frozenset({"player", "dealer", "draw_or_hold"})

_CARD_FIELDS = tuple(f"card{place}" for place in PLACES)
_cards_in = itemgetter(*_CARD_FIELDS)
_LEGAL_PLACES = {*DECK, COVERED, ""}
_ALL_COVERED = (COVERED,) * len(PLACES)
_HOLDS, _HIGHLIGHTS = (frozenset(mark + place for place in PLACES) for mark in ("hold", "highlight"))


@dataclass(slots=True)
class ParsedScreen:
    lit: frozenset[str]
    poker: bool
    cards: tuple[str, ...]
    readout: Readout

    @property
    def holds(self) -> frozenset[str]:
        return _held_places(self.lit)

    @property
    def highlights(self) -> frozenset[str]:
        return highlighted_places(self.lit)

    @property
    def says_lost_or_tied(self) -> bool:
        return self.readout.meaning in ("lose", "tie")


@lru_cache(maxsize=1024)
def _held_places(lit: frozenset[str]) -> frozenset[str]:
    return frozenset(lamp[-1] for lamp in lit & _HOLDS)


@lru_cache(maxsize=1024)
def highlighted_places(lit: frozenset[str]) -> frozenset[str]:
    return frozenset(lamp[-1] for lamp in lit & _HIGHLIGHTS)


def parse_screen(screen: Screen, words: Mapping[str, str]) -> ParsedScreen | None:
    """None if no game could mean it."""
    lit, places = screen.lit, _cards_in(screen.text)
    poker = "poker" in lit
    if screen.unreadable or poker == ("black_jack" in lit) or not _LEGAL_PLACES.issuperset(places):
        return None
    digits = screen.text["readout"] or ""
    # The datasheet asks for no figure in the demo, so dark digits there are as good as a zero.
    if not digits and any(places) and lit.isdisjoint(ONLY_IN_A_ROUND):
        digits = "0"
    if not (readout := parse_readout(digits, words)):
        return None
    if places == _ALL_COVERED:  # five backs are nobody's hand
        places = ()
    while places and not places[-1]:
        places = places[:-1]
    if "" in places:
        places = tuple(place or EMPTY for place in places)
    return ParsedScreen(lit, poker, places, readout)


def why_nonsense(screen: Screen) -> str | None:
    """What is wrong with a picture whose every pattern was read, but which `parse_screen` refuses."""
    if screen.unreadable:
        return None
    places = [screen.text.get(name) or "" for name in _CARD_FIELDS]
    for place, text in zip(PLACES, places, strict=True):
        if text not in _LEGAL_PLACES:
            return f"only {text.strip()} in place {place}"
    readout = screen.text.get("readout") or ""
    if re.fullmatch(r"[0-9]+ [0-9 ]*", readout):
        return f"the number {readout!r}"
    if not readout and not any(places):
        return "neither money nor cards"
    games = len(screen.lit & {"black_jack", "poker"})
    return {0: "neither game's legend", 2: "both games' legends"}.get(games)
