"""Stands in for a person who looks at the stranger's glass."""

from dataclasses import dataclass
from functools import lru_cache

from segbench.cards.deck import COVERED, EMPTY

UNREADABLE = "?"

# A line for each SEG from 0, and a column for each COM. Digits (d) and card places (c) count from the left.
_WIRING = """
-            d4.g         d4.d         d4.a
d1.d         d1.a         d1.g         SPLIT
c1.c         c1.e         c1.b         c1.f
c3.core      c3.stem      c3.lobes     c3.back
c1.lobes     c1.back      c1.stem      c1.core
c3.b         c3.c         c3.f         c3.e
c3.a         c3.g         c3.d         c3.i
d6.d         d6.a         INSURANCE    d6.g
d3.e         d3.f         d3.c         d3.b
c1.frame     c1.k         DRAW_or_HOLD c1.hold
c5.d         c5.a         c5.g         c5.i
d5.c         d5.e         d5.b         d5.f
c5.b         c5.c         c5.f         c5.e
d6.b         d6.c         d6.f         d6.e
c4.d         c4.a         c4.i         c4.g
d4.e         d4.f         d4.c         d4.b
c2.frame     c2.k         c2.hold      WIN
d5.a         d5.g         d5.d         PLAYER
c4.frame     c4.k         DOUBLE       c4.hold
c4.lobes     c4.back      c4.stem      c4.core
d1.e         d1.f         d1.c         d1.b
c2.b         c2.c         c2.e         c2.f
c3.k         c3.hold      c3.frame     DEALER
d3.a         d3.g         d3.d         $
c5.k         c5.hold      c5.frame     BLACK_JACK
d2.f         d2.e         d2.b         d2.c
c4.b         c4.c         c4.e         c4.f
POKER        d2.g         d2.d         d2.a
c1.i         c1.g         c1.d         c1.a
c2.g         c2.i         c2.a         c2.d
c2.back      c2.stem      c2.lobes     c2.core
c5.stem      c5.core      c5.back      c5.lobes
"""
SEGMENTS = [line.split() for line in _WIRING.strip().splitlines()]
_UNCONNECTED = "-"

_DIGITS = {
    "abcdef": "0", "bc": "1", "abdeg": "2", "abcdg": "3", "bcfg": "4", "acdfg": "5", "acdefg": "6",
    "abcf": "7", "abcdefg": "8", "abcfg": "9", "cdefg": "b", "bcefg": "H", "def": "L", "abefg": "P",
    "bcdef": "U", "": " ",
}  # fmt: skip
# Beside the usual seven strokes, i is a central upright and k the two arms of a K.
_RANKS = {
    "abcefg": "A", "abdeg": "2", "abcdg": "3", "bcfg": "4", "acdfg": "5", "cdefg": "6", "abcf": "7",
    "abcdefg": "8", "abcdfg": "9", "ai": "10", "bcd": "J", "abcfg": "Q", "ik": "K",
}  # fmt: skip
_SUITS = {("core",): "D", ("core", "lobes"): "H", ("core", "stem"): "S", ("core", "lobes", "stem"): "C"}
_WORDS = {"L055": "LOSS", "PU5H": "PUSH", "5P": "SP"}


@dataclass(frozen=True)
class Place:
    card: str  # such as "10H"; or COVERED, EMPTY or UNREADABLE
    highlight: bool
    hold: bool


@dataclass(frozen=True)
class Seen:
    legends: frozenset[str]  # as the datasheet spells them; the HOLDs are with their places
    digits: str  # six cells from the left. An S is the same shape as a 5, and an O as a 0
    places: tuple[Place, ...]
    blank: bool
    all_on: bool

    @property
    def text(self) -> str:
        """The digits as one would read them out: "2000", "b 5", "SP 1" or "LOSS"."""
        return " ".join(_WORDS.get(word, word) for word in self.digits.split())

    @property
    def cards(self) -> list[str]:
        return [place.card for place in self.places if place.card != EMPTY]


@lru_cache(maxsize=1024)
def describe(picture: str) -> Seen:
    """`picture` is as in a trace: a hex digit for each SEG."""
    if len(picture) != len(SEGMENTS) or picture.strip("0123456789abcdef"):
        raise ValueError(f"a picture of this glass is {len(SEGMENTS)} hex digits, not {picture!r}")
    lit = {
        name
        for names, nibble in zip(SEGMENTS, picture, strict=True)
        for com, name in enumerate(names)
        if int(nibble, 16) >> com & 1
    } - {_UNCONNECTED}
    return Seen(
        legends=frozenset(name.replace("_", " ") for name in lit if "." not in name),
        digits="".join(_DIGITS.get("".join(_parts(lit, f"d{n}")), UNREADABLE) for n in range(1, 7)),
        places=tuple(_place(_parts(lit, f"c{n}")) for n in range(1, 6)),
        blank=not lit,
        all_on=all(name in lit or name == _UNCONNECTED for names in SEGMENTS for name in names),
    )


def _parts(lit: set[str], cell: str) -> list[str]:
    return sorted(name.removeprefix(f"{cell}.") for name in lit if name.startswith(f"{cell}."))


def _place(parts: list[str]) -> Place:
    face = [part for part in parts if part not in ("frame", "hold")]
    rank = _RANKS.get("".join(part for part in face if len(part) == 1))
    suit = _SUITS.get(tuple(part for part in face if len(part) > 1))
    card = rank + suit if rank and suit else {(): EMPTY, ("back",): COVERED}.get(tuple(face), UNREADABLE)
    return Place(card, "frame" in parts, "hold" in parts)
