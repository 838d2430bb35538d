"""What the glass must show, and for each field the clause that says so.

The rules say what is due. At each moment every field is compared, so whatever they left alone must stay.
"""

from collections.abc import Collection, Sequence
from typing import Any

from segbench import Clauses, Script, View, shown
from segbench.cards import COVERED, EMPTY
from segbench.devices.las_vegas.reader import PLAYERS, SEATS
from segbench.devices.las_vegas.spec.cards import ANY_FACE, Card, Rows
from segbench.devices.las_vegas.spec.reel import Reel

MAX_IN_A_WALLET = 99_999

# Each field, with the clause to blame if it changes for no reason. After these, play cannot be followed.
_VITAL = {
    "game": "ready.choice",
    **dict.fromkeys((f"{seat}_result" for seat in SEATS), "result.only-at-end"),
    **dict.fromkeys((f"{player}_wallet" for player in PLAYERS), "wallet.steady"),
}
_OTHERS = {
    "amount": "display.balloon",
    "pot": "betting.pot",
    "hand": "result.only-at-end",
    "face": "face.level",
    **dict.fromkeys((f"{player}_bet" for player in PLAYERS), "display.bets"),
}
_STEADY = _VITAL | _OTHERS
_STEADY_CLAUSES = ("wallet.steady", "cards.steady", "result.only-at-end", "display.balloon")
# Those that go straight from one value to the next, with none between.
_ONE_STEP = [name for name in _STEADY if name not in ("amount", "face", "p1_bet", "p2_bet")]
FACE_AT = {"win": ("face.frown", "frown"), "lose": ("face.smile", "smile"), "push": ("face.level", "level")}
BARE = {"pot": 0, "hand": None, "face": "level", "p1_bet": 0, "p2_bet": 0}
BARE |= dict.fromkeys(f"{seat}_result" for seat in SEATS)


def _names(clauses: Clauses) -> tuple[str, ...]:
    return (clauses,) if isinstance(clauses, str) else tuple(clauses)


class LasVegasTable:
    def __init__(self, script: Script[None]) -> None:
        self.script, self.reel, self.rows = script, Reel(script.turn), Rows()
        self.due: dict[str, Any] = {name: script.before[name] for name in _STEADY}
        self.players = [player for player in PLAYERS if (self.wallet(player) or 0) > 0]
        self.sounds: list[str] = []  # that are due in this turn
        self._reasons: dict[str, tuple[str, ...]] = {}

    def wallet(self, player: str) -> int:
        wallet: int = self.due[f"{player}_wallet"]
        return wallet

    @property
    def in_wallets(self) -> int:
        return sum(map(self.wallet, PLAYERS))

    def expect(self, clauses: Clauses, **fields: object) -> None:
        self.due |= fields
        self._reasons |= dict.fromkeys(fields, _names(clauses))

    def expect_of(self, seat: str, clauses: Clauses, **fields: object) -> None:
        self.expect(clauses, **{f"{seat}_{name}": value for name, value in fields.items()})

    def expect_cards(self, clauses: Clauses, *seats: str) -> None:
        for seat in seats:
            self._reasons[seat] = tuple(dict.fromkeys((*self._reasons.get(seat, ()), *_names(clauses))))

    def pay(self, clauses: Clauses, player: str, amount: int) -> None:
        wallet = self.wallet(player) + amount
        if abs(wallet) > MAX_IN_A_WALLET:
            clauses = (*_names(clauses), "wallet.ceiling")
        self.expect_of(player, clauses, wallet=max(-MAX_IN_A_WALLET, min(wallet, MAX_IN_A_WALLET)))

    def deal(self, clauses: Clauses, seat: str, *, down: bool = False, place: int | None = None) -> Card:
        place = len(self.rows.of[seat]) if place is None else place
        face = ANY_FACE if down else self.face_at(clauses, seat, place)
        self.rows.add(card := Card(seat, self.script.turn, down, face), place)
        self.expect_cards(clauses, seat)
        self.sounds.append("deal")
        return card

    def face_at(self, clauses: Clauses, seat: str, place: int) -> str:
        if not (face := self.reel.face_at(seat, place)):
            view = self.reel.coming
            self.script.derail(clauses, f"card {place + 1} of {seat} face up", shown(view[seat]), view)
        return face

    def turn_up(self, clauses: Clauses, seats: Collection[str]) -> None:
        self.rows.open = seats
        self.expect_cards(clauses, *seats)
        for seat in seats:
            for place, card in enumerate(self.rows.of[seat]):
                if card.face == ANY_FACE and not card.thrown_away:
                    card.face = self.face_at(clauses, seat, place)

    def says(self, clauses: Clauses, message: str, turn: str | None = None) -> None:
        """The dealer's next announcement or question, with the table as it is due."""
        self.require_saying(clauses, message, turn)
        self._judge(self.reel.take())

    def require_saying(self, clauses: Clauses, message: str, turn: str | None = None) -> None:
        view = self.reel.coming
        if (view["message"], view["turn"]) != (message, turn):
            self.script.derail(clauses, f"message {message}, turn {shown(turn)}", at=view)
        self.script.credit(clauses)

    def require_all(self, clauses: Sequence[str], right: bool, expected: str) -> None:
        """A wrong result may come of breaking any of these, so it is held against each."""
        script, view = self.script, self.reel.to_outcome[-1]
        if not right:
            for clause in () if script.turn.ignored_keys else clauses[:-1]:
                script.depart(clause, expected, at=view)
            script.derail(clauses[-1], expected, at=view)
        script.credit(clauses)

    def shows_outcome(self) -> None:
        self._judge(self.reel.take_outcome())

    def _judge(self, stretch: Sequence[View]) -> None:
        script, view, reasons = self.script, stretch[-1], self._reasons
        for seat in SEATS:
            if (row := self.rows.due(seat, view[seat])) != view[seat]:
                clauses = reasons.get(seat) or _clause_for_row(row, view[seat])
                script.derail(clauses, f"{seat} {shown(row)}", f"{seat} {shown(view[seat])}", view)
        for name, steady in _STEADY.items():
            if view[name] != self.due[name]:
                report = script.derail if name in _VITAL else script.depart
                was, now = (f"{name} {shown(value)}" for value in (self.due[name], view[name]))
                report(reasons.pop(name, steady), was, now, view)
                self.due[name] = view[name]
        script.credit([*{clause for clauses in reasons.values() for clause in clauses}, *_STEADY_CLAUSES])
        reasons.clear()
        self.due["amount"] = None
        if len(stretch) > 2:
            self._judge_between(stretch[0], stretch[1:-1], view)

    def _judge_between(self, first: View, between: Sequence[View], last: View) -> None:
        """A card or figure that shows for an instant counts as shown."""
        script = self.script
        for view in between:
            for seat in SEATS:
                row, before, after = view[seat], first[seat], last[seat]
                if row in (before, after[: len(row)]):
                    continue
                for place, card in enumerate(row):
                    ends = (*before[place : place + 1], *after[place : place + 1])
                    if card not in (COVERED, EMPTY, *ends) and after:
                        expected = f"{seat} {shown(after)}"
                        script.derail(_clause_for_row(after, row), expected, f"{seat} {shown(row)}", view)
            for name in _ONE_STEP:
                if view[name] not in (first[name], last[name]):
                    expected = f"{name} {shown(first[name])} or {shown(last[name])}"
                    script.depart("display.steady", expected, f"{name} {shown(view[name])}", view)
                    return
        script.credit("display.steady")
        if any(COVERED in last[seat] for seat in SEATS):
            script.credit("cards.covered")


def _clause_for_row(due: Sequence[str], seen: Sequence[str]) -> str:
    bared = any(
        one == COVERED and other not in (COVERED, EMPTY) for one, other in zip(due, seen, strict=False)
    )
    return "cards.covered" if bared else "cards.steady"
