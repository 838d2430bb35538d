"""What the HT113RA's rules need of a script, beyond what every game's do."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NoReturn

from segbench.devices.ht113ra.spec.turn import TWO_KEYS, Ht113raTurn, Ht113raView
from segbench.observe.fields import shown
from segbench.spec import referee
from segbench.spec.record import Clause
from segbench.turns import script as turns
from segbench.turns.script import Clauses
from segbench.turns.turn import NO_KEY
from segbench.turns.turn import View as AnyView

# How cards count shows only in who wins, so a wrong winner tells against those clauses too.
_COUNTING = ("blackjack.ace", "blackjack.faces")
_WHO_WINS = ("blackjack.win", "blackjack.lose", "blackjack.tie", "blackjack.hit")


@dataclass
class Carryover:
    """What carries over from round to round but is not always on the glass. None is unknown."""

    bank: int | None = None
    bet: int | None = None
    bet_clause: str = "bet.previous"  # why the bet is what it is


@dataclass
class Account:
    """What the rules say of one turn, for the deck and the sounds to be judged by."""

    turn: Ht113raTurn
    opens_round: bool = False
    draws: list[tuple[str | None, tuple[str | None, ...]]] = field(default_factory=list)  # card, and table
    cues: list[str] = field(default_factory=list)  # the sounds and voices that we assume
    required: set[str] = field(default_factory=set)  # those that the datasheet calls for
    permitted: set[str] = field(default_factory=set)  # others that it would allow


@dataclass
class RoundCandidate(referee.Candidate[Carryover]):
    accounts: list[Account] = field(default_factory=list)  # of each turn begun

    @property
    def whole_accounts(self) -> list[Account]:
        return self.accounts[:-1] if self.derailed else self.accounts


class Ht113raScript(turns.Script[Carryover]):
    """A check of the `flow` is one that a key missing from a recording could upset."""

    before: Ht113raView
    after: Ht113raView
    turn: Ht113raTurn
    turns: Sequence[Ht113raTurn]
    _attempt: RoundCandidate

    def __init__(
        self,
        turns: Sequence[Ht113raTurn],
        attempt: RoundCandidate,
        clauses: Mapping[str, Clause],
        *,
        keys_known: bool,
    ) -> None:
        super().__init__(turns, attempt, clauses)
        self._keys_known = keys_known

    @property
    def account(self) -> Account:
        return self._attempt.accounts[-1]

    def _begin_turn(self) -> str:
        """Where the key is in doubt, the round is tried with each that it may have been."""
        super()._begin_turn()
        self._attempt.accounts.append(Account(self.turn))
        return self._attempt.choices.one_of(self.turn.keys)

    def require(
        self, clauses: Clauses, what: str, expected: object, seen: object, *, flow: bool = False
    ) -> None:
        if flow and not self._keys_known and expected != seen:
            self.give_up()
        super().require(clauses, what, expected, seen)

    def depart(
        self, clauses: Clauses, expected: str, seen: str | None = None, at: AnyView | None = None
    ) -> None:
        super().depart(clauses, expected, seen, at)
        blamed, finding = self._attempt.departures[-1]
        if blamed in _WHO_WINS:
            self._attempt.departures += [
                (name, finding) for name in _COUNTING if name in self._named(clauses)
            ]

    def derail(
        self,
        clauses: Clauses,
        expected: str,
        seen: str | None = None,
        at: AnyView | None = None,
        *,
        flow: bool = False,
    ) -> NoReturn:
        if flow and not self._keys_known:
            self.give_up()
        # The last picture of the table says more than the betting screen that follows it.
        table = next((view for view in reversed(self.turn.views) if view.showing and view.cards), None)
        super().derail(clauses, expected, seen, at or table)

    def require_screen(self, clauses: Clauses, screen: str) -> Ht113raView:
        self.require(clauses, "the screen", screen, self.after.screen, flow=True)
        return self.after

    def require_no_effect(self, key: str, clause: str, *, credit: bool = True) -> None:
        turn = self.turn
        clause = {NO_KEY: "game.waits", TWO_KEYS: "keys.together"}.get(key, clause)
        if turn.moved:
            self.derail(clause, f"no change after {key} from {turn.before}", str(turn.after), flow=True)
        if credit:
            self.credit(clause)
        if key != NO_KEY:
            self.cue("wrong_key", required=not self._clauses[clause].assumption)

    def require_dark(self, legends: Collection[str], views: Sequence[Ht113raView]) -> None:
        for view in views:
            if not view.lit.isdisjoint(legends):
                stray = shown(view.lit.intersection(legends))
                self.depart("display.legends", f"{stray} dark", f"lit on {view}", view)
                return
        self.credit("display.legends")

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
