"""The table, as the Reader's fields give it."""

from dataclasses import dataclass
from operator import itemgetter

from segbench import Seat, View
from segbench.cards import COVERED

from ..reader import HANDS

CIRCLES = {"ANTE": "ante", "PAIR": "pair_plus"}  # by the first word of their keys
MAX_ON_A_CIRCLE, OPENING_BANK, LARGEST_BANK = 500, 1000, 999_999
BETWEEN_GAMES = ("betting", "result", "game_over")
KEYS = (
    *(f"HAND{hand}" for hand in HANDS),
    *(f"{name}_{way}" for name in ("CHIP", *CIRCLES) for way in ("UP", "DOWN")),
    *("CLEAR", "DEAL", "PLAY", "FOLD"),
)

STAKES = tuple(f"{circle}{hand}" for hand in HANDS for circle in CIRCLES.values())
PLAY_BETS = tuple(f"play{hand}" for hand in HANDS)
CARDS = tuple(f"hand{hand}" for hand in HANDS)
_stakes_in, _play_bets_in = itemgetter(*STAKES), itemgetter(*PLAY_BETS)
EMPTY_TABLE: dict[str, object] = {
    **{"screen": "betting", "selected": 1, "dealer": ()},
    **dict.fromkeys((*STAKES, *PLAY_BETS), 0),
    **dict.fromkeys(CARDS, ()),
}


@dataclass(frozen=True)
class Hand:
    number: int
    cards: tuple[str, ...]
    ante: int
    pair_plus: int
    folded: bool = False

    @property
    def play(self) -> int:
        return 0 if self.folded else self.ante

    @property
    def staked(self) -> int:
        return self.ante + self.play + self.pair_plus


def is_face_up(cards: tuple[str, ...]) -> bool:
    return bool(cards) and COVERED not in cards


def stakes_in(view: View | Seat) -> tuple[int | None, ...]:
    """Each hand's ante and Pair Plus in turn. Every key asks this several times, so it is made quick."""
    stakes: tuple[int | None, ...] = _stakes_in(view.state if isinstance(view, View) else view)
    return stakes


def staked(view: View | Seat) -> int:
    """On the Ante and Pair Plus circles."""
    return sum(filter(None, stakes_in(view)))


def total_bet(view: View) -> int:
    return staked(view) + sum(filter(None, _play_bets_in(view.state)))


def needed_to_deal(view: View | Seat) -> int:
    """An ante must leave enough for its Play bet."""
    stakes = stakes_in(view)
    return sum(filter(None, (*stakes, *stakes[::2])))


def can_deal(view: View | Seat) -> bool:
    return 0 < needed_to_deal(view) <= (view["bank"] or 0)


def unchanged(view: View, *names: str) -> dict[str, object]:
    return {name: view[name] for name in names}
