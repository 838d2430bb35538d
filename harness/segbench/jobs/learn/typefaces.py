"""What may be taken for granted about the shapes on any glass. All else has to be seen."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from segbench.cards.deck import COVERED, RANKS, SUITS

BLANK = ""
LIT = "lit"


@dataclass(frozen=True, eq=False)
class Typeface:
    """The strokes and shapes that all the places of one kind share."""

    name: str
    alphabet: tuple[str, ...]  # the symbols that a complete map can read
    strokes: str = ""
    shapes: Mapping[str, str] = field(default_factory=dict)  # a capital is a stroke that makers differ on
    may_have_more_strokes: bool = False

    def usual(self, stroke: str, symbol: str) -> bool | None:
        """Whether the symbol lights the stroke, or None if only this glass can tell."""
        shape = "" if symbol == BLANK else self.shapes.get(symbol)
        return None if shape is None or stroke.upper() in shape else stroke in shape

    def unusual(self) -> "Typeface":
        return Typeface(self.name, self.alphabet, may_have_more_strokes=True)


_SEVEN_SEGMENT = {
    "0": "abcdef",
    "1": "bc",
    "2": "abdeg",
    "3": "abcdg",
    "4": "bcfg",
    "5": "acdfg",
    "6": "Acdefg",
    "7": "abcF",
    "8": "abcdefg",
    "9": "abcDfg",
}

LAMP = Typeface("lamp", (LIT,), "a", {LIT: "a"})
CELL = Typeface("cell", (LIT,), "a", {LIT: "a"})  # of a grid
DIGIT = Typeface("digit", tuple(_SEVEN_SEGMENT), "abcdefg", _SEVEN_SEGMENT)
RANK = Typeface(
    "rank",
    (*RANKS, COVERED),
    "abcdefg",
    {rank: _SEVEN_SEGMENT[rank] for rank in RANKS if rank in _SEVEN_SEGMENT},
    may_have_more_strokes=True,
)
SUIT = Typeface("suit", (*SUITS, COVERED), "shdc", {suit: suit.lower() for suit in SUITS})

_SIGNS = {".": "point", ",": "comma", ":": "colon", "-": "minus", "1": "one"}
FIXED_ZEROS = {"0": "zero", "00": "two_zeros", "000": "three_zeros"}
# What stands among digits as one segment.
MARKS = {mark: Typeface(name, (mark,), "a", {mark: "a"}) for mark, name in (_SIGNS | FIXED_ZEROS).items()}
