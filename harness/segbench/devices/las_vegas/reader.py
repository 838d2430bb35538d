"""Follows the screens of Las Vegas Poker & Blackjack, as docs/devices/las-vegas.md describes them."""

from collections.abc import Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any, ClassVar

from segbench import Cards, Choice, Flag, Kind, Number, Reader, Screen
from segbench.cards import EMPTY, Unreadable, card_row, number, only_lit

PLAYERS, DEALER = ("p1", "p2"), "dealer"
SEATS = (*PLAYERS, DEALER)
PLACES = 7
GAMES = ("stud5", "stud7", "draw", "blackjack")
MOUTHS = ("smile", "frown")
HANDS = (
    *("high_card", "one_pair", "two_pair", "three_of_a_kind", "straight"),
    *("flush", "full_house", "four_of_a_kind", "straight_flush", "royal_flush"),
)
SCREEN_OF_QUESTION = {
    "ask_wallet": "wallet",
    "ask_ready": "choosing",
    "ask_bet": "betting",
    "ask_hit": "hitting",
    "ask_discard": "discarding",
}
MOVES = ("bet", "raise", "call", "check", "drop", "draws")
MESSAGES = (*SCREEN_OF_QUESTION, *MOVES, "look_away", "shuffle", "ante", "double", "get_lost", "bankrupt")
WAITING = ("title", *SCREEN_OF_QUESTION.values())

_RESULT_OF_MARK = {"w": "win", "l": "lose", "push": "push"}
_PLACES_OF = {seat: itemgetter(*(f"{seat}_card{place + 1}" for place in range(PLACES))) for seat in SEATS}


class LasVegasReader(Reader):
    FIELDS: ClassVar[Mapping[str, Kind]] = {
        "screen": Choice(*WAITING, "viewing", "busy", "redrawing", "off", "unreadable"),
        "ready": Flag(),
        "message": Choice(*MESSAGES),
        "amount": Number(),
        "turn": Choice(*SEATS, "both"),
        "game": Choice(*GAMES),
        **dict.fromkeys(SEATS, Cards()),
        **{f"{player}_{money}": Number() for player in PLAYERS for money in ("wallet", "bet")},
        "pot": Number(),
        **{f"{seat}_result": Choice(*_RESULT_OF_MARK.values()) for seat in SEATS},
        "hand": Choice(*HANDS),
        "face": Choice(*MOUTHS, "level"),
        "dealer_moves": Kind(),
    }

    def __init__(self) -> None:
        self._last = self._bare("off")
        self._readable = True
        self._rows: dict[str, tuple[object, tuple[str, ...]]] = dict.fromkeys(
            SEATS, (None, ())
        )  # as last read

    def read(self) -> Mapping[str, object]:
        return self._last if self._readable else dict.fromkeys(self.FIELDS) | {"screen": "unreadable"}

    def see(self, t: float, screen: Screen) -> None:
        try:
            self._last, self._readable = self._fields_of(screen), True
        except Unreadable:
            self._readable = False

    def _bare(self, screen: str) -> dict[str, Any]:
        nothing = dict.fromkeys(self.FIELDS) | dict.fromkeys(SEATS, ()) | {"dealer_moves": ""}
        return nothing | {"p1_bet": 0, "p2_bet": 0, "pot": 0, "screen": screen, "ready": screen in WAITING}

    def _fields_of(self, screen: Screen) -> dict[str, Any]:
        lit = screen.lit
        if screen.blank:
            return self._bare("off")
        if lit == {"title"} and all(text == "" for text in screen.text.values()):
            return self._bare("title")
        if "dollars" not in lit:
            return self._last | {"screen": "redrawing", "ready": False}
        if screen.unreadable or "title" in lit or "table" not in lit:
            raise Unreadable
        now, last = _lamp_fields(lit).copy(), self._last
        now["amount"], now["pot"] = number(screen, "amount_digits"), number(screen, "pot_digits") or 0
        now["turn"] = self._turn(lit, now["message"])
        for seat, places in _PLACES_OF.items():
            if (texts := places(screen.text)) != self._rows[seat][0]:
                self._rows[seat] = texts, card_row(screen, f"{seat}_card", PLACES)
            row = self._rows[seat][1]
            now[seat] = _with_scrolled(last[seat], row) if now["game"] == "blackjack" else row
        for player in PLAYERS:
            wallet = number(screen, f"{player}_wallet_digits")
            if wallet is None:
                raise Unreadable
            now[f"{player}_wallet"] = -wallet if f"{player}_minus" in lit else wallet
            now[f"{player}_bet"] = number(screen, f"{player}_bet_digits") or 0
        now["dealer_moves"] = self._dealer_moves(now)
        return now

    def _turn(self, lit: frozenset[str], message: str | None) -> str | None:
        arrows = tuple(seat for seat in SEATS if f"{seat}_arrow" in lit)
        if not arrows:
            in_dark_phase = message in SCREEN_OF_QUESTION and message == self._last["message"]
            return self._last["turn"] if in_dark_phase else None
        if len(arrows) > 1 and (arrows != PLAYERS or message not in ("ask_wallet", "ask_ready")):
            raise Unreadable
        return "both" if arrows == PLAYERS else arrows[0]

    def _dealer_moves(self, now: Mapping[str, Any]) -> str:
        message, before = now["message"], str(self._last["dealer_moves"])
        if message in ("shuffle", "ask_wallet"):
            return ""
        is_new = (message, now["turn"]) != (self._last["message"], self._last["turn"])
        if not (is_new and now["turn"] == "dealer" and message in MOVES):
            return before
        if message == "draws":
            row = (*now["dealer"], *[EMPTY] * 5)[:5]
            figures = [place for place, card in enumerate(row, 1) if card == EMPTY]
        else:
            figures = [] if now["amount"] is None else [now["amount"]]
        move = " ".join(map(str, [message, *figures]))
        return f"{before}, {move}" if before else move


@lru_cache(maxsize=4096)
def _lamp_fields(lit: frozenset[str]) -> dict[str, Any]:
    lamps = Screen(lit, {}, (), blank=False, all_on=False)
    message = only_lit(lamps, MESSAGES, "say_{}")
    name = SCREEN_OF_QUESTION.get(message or "", "viewing" if message == "look_away" else "busy")
    marks = {seat: only_lit(lamps, _RESULT_OF_MARK, seat + "_{}") for seat in SEATS}
    return {
        "screen": name,
        "ready": name in WAITING,
        "message": message,
        "game": only_lit(lamps, GAMES),
        "hand": _hand(lit),
        "face": only_lit(lamps, MOUTHS) or "level",
        **{f"{seat}_result": mark and _RESULT_OF_MARK[mark] for seat, mark in marks.items()},
    }


def _hand(lit: frozenset[str]) -> str | None:
    legends = [word for word in ("royal", *HANDS) if f"hand_{word}" in lit]
    name = "_".join(legends)
    if legends and name not in HANDS:
        raise Unreadable
    return name or None


def _with_scrolled(before: tuple[str, ...], row: tuple[str, ...]) -> tuple[str, ...]:
    """A blackjack hand with more cards than places shows only its last."""
    if len(before) >= PLACES:
        if row == before[-PLACES:]:
            return before
        if row[:-1] == before[1 - PLACES :]:
            return (*before, row[-1])
    return row
