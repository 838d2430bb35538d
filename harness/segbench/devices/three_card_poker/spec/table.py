"""The table, as the Reader's fields give it."""

from dataclasses import dataclass

from segbench import Script, Seat, View
from segbench.cards.overlap import Overlap
from segbench.devices.three_card_poker.reader import HANDS

Round = Script[Overlap]

CIRCLES = {"ANTE": "ante", "PAIR": "pair_plus"}  # by the first word of their keys
MAX_ON_A_CIRCLE, OPENING_BANK, LARGEST_BANK = 500, 1000, 999_999
KEYS = (
    *(f"HAND{hand}" for hand in HANDS),
    *(f"{name}_{way}" for name in ("CHIP", *CIRCLES) for way in ("UP", "DOWN")),
    *("CLEAR", "DEAL", "PLAY", "FOLD"),
)

STAKES = tuple(f"{circle}{hand}" for hand in HANDS for circle in CIRCLES.values())
PLAY_BETS = tuple(f"play{hand}" for hand in HANDS)
EMPTY_TABLE: dict[str, object] = {
    **{"screen": "betting", "selected": 1, "dealer": ()},
    **dict.fromkeys((*STAKES, *PLAY_BETS), 0),
    **{f"hand{hand}": () for hand in HANDS},
}


@dataclass(frozen=True)
class Hand:
    number: int
    cards: tuple[str, ...]
    ante: int
    pair_plus: int
    folded: bool = False


def staked(view: View) -> int:
    return sum(view[name] or 0 for name in (*STAKES, *PLAY_BETS))


def stakes_are_known(view: View) -> bool:
    """The Reader remembers the hands that are not selected, and may have missed a hurried chip."""
    return all(view[name] is not None for name in STAKES) and staked(view) == (view["bet"] or 0)


def needed_to_deal(view: View | Seat) -> int:
    """An ante must leave enough for its Play bet."""
    return sum(2 * (view[f"ante{hand}"] or 0) + (view[f"pair_plus{hand}"] or 0) for hand in HANDS)


def can_deal(view: View | Seat) -> bool:
    return 0 < needed_to_deal(view) <= (view["bank"] or 0)


def unchanged(view: View, *names: str) -> dict[str, object]:
    return {name: view[name] for name in names}
