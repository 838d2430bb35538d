"""Reads the screens of 3 in 1 Poker, as docs/devices/poker-3in1.md describes them."""

from collections.abc import Mapping
from typing import ClassVar

from segbench import Cards, Choice, Flag, Kind, Names, Number, Reader, Screen
from segbench.cards import Unreadable, card_row, number, only_lit

WAITING = ("menu", "bet", "deal", "turn")
BUSY = ("off", "dealing", "computer", "showdown", "counting", "result", "game_over", "unreadable")
GAMES = ("holdem", "caribbean", "let_it_ride")
ROWS = ("player", "dealer", "board")
OFFERS = frozenset({"check", "call", "raise", "fold", "pull", "ride"})
CLASSES = (
    *("high_card", "pair", "two_pair", "three_of_a_kind", "straight"),
    *("flush", "full_house", "four_of_a_kind", "straight_flush", "royal_flush"),
)

# Fields that are a group of lamps, of which one at most may be lit: each lamp with its value.
_LAMP_GROUPS = {
    "button": {"player_button": "player", "dealer_button": "dealer"},
    "computer_move": {f"{move}s": move for move in ("check", "call", "raise", "fold")},
    "result": {"player_win": "player", "dealer_win": "dealer", "tie": "tie"},
    "player_class": {f"player_{name}": name for name in CLASSES},
    "dealer_class": {f"dealer_{name}": name for name in CLASSES},
}
_PLACES = 5


class Poker3in1Reader(Reader):
    FIELDS: ClassVar[Mapping[str, Kind]] = {
        "screen": Choice(*WAITING, *BUSY),
        "ready": Flag(),
        "game": Choice(*GAMES),
        "bank": Number(),
        "pot": Number(),
        **{row: Cards() for row in ROWS},
        "offers": Names(*sorted(OFFERS)),
        **{name: Choice(*lamps.values()) for name, lamps in _LAMP_GROUPS.items()},
        "no_qualify": Flag(),
        "sound_on": Flag(),
    }

    def __init__(self) -> None:
        self._fields = _OFF

    def read(self) -> Mapping[str, object]:
        return self._fields

    def see(self, t: float, screen: Screen) -> None:
        try:
            self._fields = _OFF if screen.blank else _fields_of(screen)
        except Unreadable:
            self._fields = _UNKNOWN | {"screen": "unreadable"}


_UNKNOWN: dict[str, object] = dict.fromkeys(Poker3in1Reader.FIELDS)
_OFF = _UNKNOWN | dict.fromkeys(ROWS, ()) | {"screen": "off", "ready": False, "offers": frozenset()}


def _fields_of(screen: Screen) -> dict[str, object]:
    lit = screen.lit
    in_menu = lit.issuperset(GAMES)
    framed = only_lit(screen, GAMES, "{}_frame")
    game = framed if in_menu else only_lit(screen, GAMES)
    bank, pot = number(screen, "bank_digits"), number(screen, "pot_digits")
    if screen.unreadable or not game or (not in_menu and (framed or None in (bank, pot))):
        raise Unreadable
    groups = {name: lamps.get(only_lit(screen, lamps) or "") for name, lamps in _LAMP_GROUPS.items()}
    name = "menu" if in_menu else _screen_of(screen, game, pot, groups)
    return {
        "screen": name,
        "ready": name in WAITING,
        "game": game,
        "bank": bank,
        "pot": pot,
        **{row: card_row(screen, row, _PLACES) for row in ROWS},
        "offers": lit & OFFERS,
        **groups,
        "no_qualify": "no_qualify" in lit,
        "sound_on": "speaker" in lit,
    }


def _screen_of(screen: Screen, game: str, pot: int | None, groups: Mapping[str, str | None]) -> str:
    lit = screen.lit
    if "game_over" in lit:
        return "game_over"
    if "press" in lit:
        if lit & OFFERS:
            return "turn"
        if prompt := only_lit(screen, ("deal", "bet")):
            return prompt
        return "deal" if game == "holdem" or pot else "bet"  # the prompt is in its dark phase
    if groups["result"]:
        return "counting" if pot and groups["result"] != "dealer" else "result"
    if groups["player_class"]:
        return "showdown"
    return "computer" if groups["computer_move"] else "dealing"
