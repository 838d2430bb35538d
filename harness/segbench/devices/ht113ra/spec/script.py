"""The means of writing rules as straight-line code that walks through the turns of a round."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NoReturn

from segbench.devices.ht113ra.spec.clauses import ASSUMED
from segbench.devices.ht113ra.spec.turn import NO_KEY, TWO_KEYS, Turn, View
from segbench.fields import shown
from segbench.validation.readings import Choices
from segbench.validation.record import Finding
from segbench.validation.tally import Odds

Clauses = str | Sequence[str]

# How cards count shows only in who wins, so a wrong winner tells against those clauses too.
_COUNTING = ("blackjack.ace", "blackjack.faces")
_WHO_WINS = ("blackjack.win", "blackjack.lose", "blackjack.tie", "blackjack.hit")


@dataclass
class Table:
    """What carries over from round to round but is not always on the glass. None is unknown."""

    bank: int | None = None
    bet: int | None = None
    bet_clause: str = "bet.previous"  # why the bet is what it is


@dataclass
class Account:
    """What the rules say of one turn, for the deck and the sounds to be judged by."""

    turn: Turn
    opens_round: bool = False
    draws: list[tuple[str | None, tuple[str | None, ...]]] = field(default_factory=list)  # card, and table
    cues: list[str] = field(default_factory=list)  # the sounds and voices that we assume
    required: set[str] = field(default_factory=set)  # those that the datasheet calls for
    permitted: set[str] = field(default_factory=set)  # others that it would allow


class Stop(Exception):
    """The script cannot follow the unit any further."""


class Script:
    def __init__(self, turns: Sequence[Turn], table: Table, choices: Choices, keys_known: bool) -> None:
        self.turns, self.table, self.choices = turns, table, choices
        self.passed: list[str] = []
        self.departures: list[tuple[str, Finding]] = []
        self.accounts: list[Account] = []  # of the turns that were followed to their end
        self.hands: list[tuple[Odds, str]] = []
        self.money: list[tuple[str, int, int]] = []
        self.derailed = False
        self.account = Account(turns[0])
        self._keys_known = keys_known
        self._begun = self._passed_before_turn = 0

    @property
    def turn(self) -> Turn:
        return self.account.turn

    @property
    def turns_followed(self) -> int:
        return len(self.accounts)

    @property
    def failures(self) -> int:
        return sum(clause not in ASSUMED and clause not in _COUNTING for clause, _ in self.departures)

    def next_key(self) -> str:
        self.close_turn()
        if self._begun == len(self.turns):
            raise Stop
        self.account = Account(self.turns[self._begun])
        self._begun += 1
        self._passed_before_turn = len(self.passed)
        return self.choices.one_of(self.turn.keys)

    def close_turn(self) -> None:
        if len(self.accounts) < self._begun:
            self.accounts.append(self.account)
            if self.turn.busy_keys and not self.turn.murky:
                self.passed.append("keys.busy")

    def require(
        self, clauses: Clauses, what: str, expected: object, seen: object, *, flow: bool = False
    ) -> None:
        """A check that the rest of the round depends on. With `flow`, a key that we missed could upset it."""
        if expected == seen:
            self.credit(clauses)
        else:
            self.derail(clauses, f"{what} {shown(expected)}", f"{what} {shown(seen)}", flow=flow)

    def observe(
        self, clauses: Clauses, what: str, expected: object, seen: object, *, credit: bool = True
    ) -> None:
        """A check after which the round can still be followed."""
        if expected != seen:
            self.depart(clauses, f"{what} {shown(expected)}", f"{what} {shown(seen)}")
        elif credit:
            self.credit(clauses)

    def count_hand(self, odds: Odds, kind: str) -> None:
        self.hands.append((odds, kind))

    def count_money(self, game: str, staked: int, returned: int) -> None:
        self.money.append((game, staked, returned))

    def credit(self, clauses: Clauses) -> None:
        self.passed.extend((clauses,) if isinstance(clauses, str) else clauses)

    def depart(self, clauses: Clauses, expected: str, seen: str, view: View | None = None) -> None:
        """Of several clauses, blames an assumption if one is involved, and otherwise the first."""
        if self.turn.murky:
            self.give_up()
        names = (clauses,) if isinstance(clauses, str) else clauses
        blamed = next((name for name in names if name in ASSUMED), names[0])
        also = [name for name in _COUNTING if name in names] if blamed in _WHO_WINS else []
        finding = (view or self.turn.last).finding(expected, seen)
        self.departures.extend((name, finding) for name in (blamed, *also))

    def derail(self, clauses: Clauses, expected: str, seen: str, *, flow: bool = False) -> NoReturn:
        if flow and not self._keys_known:
            self.give_up()
        # The last picture of the table says more than the betting screen that follows it.
        view = next((view for view in reversed(self.turn.views) if view.showing and view.cards), None)
        self.depart("keys.busy" if self.turn.busy_keys else clauses, expected, seen, view)
        self.derailed = True
        raise Stop

    def give_up(self) -> NoReturn:
        """Stops with no verdict on this turn."""
        del self.passed[self._passed_before_turn :]
        self.derailed = True
        raise Stop

    def require_screen(self, clauses: Clauses, screen: str) -> View:
        self.require(clauses, "the screen", screen, self.turn.last.screen, flow=True)
        return self.turn.last

    def require_no_effect(self, key: str, clause: str, *, credit: bool = True) -> None:
        turn = self.turn
        clause = {NO_KEY: "game.waits", TWO_KEYS: "keys.together"}.get(key, clause)
        if turn.moved:
            self.derail(clause, f"no change after {key} from {turn.before}", str(turn.last), flow=True)
        if credit:
            self.credit(clause)
        if key != NO_KEY:
            self.cue("wrong_key", required=clause not in ASSUMED)

    def require_dark(self, legends: Collection[str], views: Sequence[View]) -> None:
        for view in views:
            if not view.lit.isdisjoint(legends):
                stray = shown(view.lit.intersection(legends))
                self.depart("display.legends", f"{stray} dark", f"lit on {view}", view)
                return
        self.credit("display.legends")

    def observe_flashing(self, clause: str, legend: str) -> None:
        if (flashing := self.turn.is_flashing(legend)) is not None:
            self.observe(clause, f"{legend} flashing:", True, flashing)

    def cue(self, *names: str, required: bool = True) -> None:
        self.account.cues.extend(names)
        if required:
            self.account.required.update(names)

    def permit(self, *names: str) -> None:
        self.account.permitted.update(names)

    def drew(self, card: str | None, on_table: Sequence[str | None]) -> None:
        """`card` is None if it was never turned up."""
        self.account.draws.append((card, tuple(on_table)))
        self.cue("deal", "speech_deal")
