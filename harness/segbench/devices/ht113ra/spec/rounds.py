"""Has each round judged by the rules, the deck and the sounds, and keeps what carries over to the next."""

from dataclasses import replace

from segbench.devices.ht113ra.spec import betting
from segbench.devices.ht113ra.spec.cues import Cues
from segbench.devices.ht113ra.spec.deck import Deck
from segbench.devices.ht113ra.spec.script import Attempt, Script, Table
from segbench.devices.ht113ra.spec.turn import Turn, View
from segbench.validation.ledger import Ledger
from segbench.validation.readings import Choices
from segbench.validation.referee import Referee
from segbench.validation.timeline import Setup
from segbench.validation.turns.clauses import FAIR
from segbench.validation.turns.script import walk


class Rounds:
    def __init__(self, setup: Setup, ledger: Ledger, cues: Cues) -> None:
        self._keys_known, self._ledger, self._cues = setup.has_keys, ledger, cues
        self.deck, self._referee = Deck(ledger), Referee(ledger)
        self.turns: list[Turn] = []  # those of this round that are over
        self._table = Table()

    def begin(self, view: View) -> None:
        """Takes the bank from the glass, so that one wrong sum does not fail every round after it."""
        table = self._table
        if view.figure == "bank" and view.screen == "betting":
            table.bank = view.bank
        elif view.figure == "bet" and table.bet is None:
            table.bet, table.bet_clause = view.bet, "bet.staked"

    def restart(self) -> None:
        self._table = Table(bet=1, bet_clause="bet.preset")
        self.deck.forget(restarted=True)

    def forget(self) -> None:
        self._table = Table()
        self.deck.forget()

    def judge(self, t: float, view: View | None) -> None:
        """`view` is what the glass shows now."""
        turns, self.turns = self.turns, []
        if turns and not self._keys_known and _ends_in_reset(turns[-1]):
            self._judge_turns(turns[:-1])
            self.forget()
        else:
            self._judge_turns(turns)
        self._cues.catch_up(t)
        if view and not self._ledger.checks(FAIR):
            self.deck.fairness.judge(self._ledger, t, view.picture)

    def _judge_turns(self, turns: list[Turn]) -> None:
        if not turns:
            return
        murky = any(turn.murky for turn in turns)
        best = self._referee.judge(lambda choices: self._attempt(turns, choices), may_learn=not murky)
        for account in best.whole_accounts:
            self.deck.follow(account)
            self._cues.expect(account)
        self._table = best.memory
        if best.derailed:
            self.forget()
        elif self._table.bet_clause == "game.over" and turns[-1].after.screen == "demo":
            self.deck.forget(restarted=True)

    def _attempt(self, turns: list[Turn], choices: Choices) -> Attempt:
        attempt = Attempt(choices, replace(self._table))
        walk(Script(turns, attempt, self._ledger.clauses, keys_known=self._keys_known), betting.follow)
        return attempt


def _ends_in_reset(turn: Turn) -> bool:
    return turn.after.screen == "demo" != turn.before.screen and not turn.spells_of("game_over")
