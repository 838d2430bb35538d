"""Has each round judged by the rules, the deck and the sounds, and keeps what carries over to the next."""

from dataclasses import replace

from segbench.cards.fairness import has_enough, judge_fairness
from segbench.devices.ht113ra.spec import betting
from segbench.devices.ht113ra.spec.cues import Cues
from segbench.devices.ht113ra.spec.deck import Deck
from segbench.devices.ht113ra.spec.script import Carryover, Ht113raScript, RoundCandidate
from segbench.devices.ht113ra.spec.turn import Ht113raTurn, Ht113raView
from segbench.spec.event_assembler import Setup
from segbench.spec.readings import Choices
from segbench.spec.referee import Referee
from segbench.spec.scoreboard import Scoreboard
from segbench.turns.clauses import FAIR
from segbench.turns.script import walk


class Ht113raRounds:
    def __init__(self, setup: Setup, scoreboard: Scoreboard, cues: Cues) -> None:
        self._keys_known, self._scoreboard, self._cues = setup.has_keys, scoreboard, cues
        self.deck, self._referee = Deck(scoreboard), Referee(scoreboard)
        self.turns: list[Ht113raTurn] = []  # those of this round that are over
        self._table = Carryover()

    def begin(self, view: Ht113raView) -> None:
        """Takes the bank from the glass, so that one wrong sum does not fail every round after it."""
        table = self._table
        if view.figure == "bank" and view.screen == "betting":
            table.bank = view.bank
        elif view.figure == "bet" and table.bet is None:
            table.bet, table.bet_clause = view.bet, "bet.staked"

    def restart(self) -> None:
        self._table = Carryover(bet=1, bet_clause="bet.preset")
        self.deck.forget(restarted=True)

    def forget(self) -> None:
        self._table = Carryover()
        self.deck.forget()

    def judge(self, t: float, view: Ht113raView | None) -> None:
        """`view` is what the glass shows now."""
        turns, self.turns = self.turns, []
        if turns and not self._keys_known and _ends_in_reset(turns[-1]):
            self._judge_turns(turns[:-1])
            self.forget()
        else:
            self._judge_turns(turns)
        self._cues.catch_up(t)
        if view and not self._scoreboard.checks(FAIR) and has_enough(self._scoreboard.tally):
            judge_fairness(self._scoreboard, t, view.picture)

    def _judge_turns(self, turns: list[Ht113raTurn]) -> None:
        if not turns:
            return
        ambiguous = any(turn.ambiguous for turn in turns)
        best = self._referee.judge(lambda choices: self._attempt(turns, choices), may_learn=not ambiguous)
        for account in best.whole_accounts:
            self.deck.follow(account)
            self._cues.expect(account)
        self._table = best.memory
        if best.derailed:
            self.forget()
        elif self._table.bet_clause == "game.over" and turns[-1].after.screen == "demo":
            self.deck.forget(restarted=True)

    def _attempt(self, turns: list[Ht113raTurn], choices: Choices) -> RoundCandidate:
        attempt = RoundCandidate(choices, replace(self._table))
        walk(
            Ht113raScript(turns, attempt, self._scoreboard.clauses, keys_known=self._keys_known),
            betting.follow,
        )
        return attempt


def _ends_in_reset(turn: Ht113raTurn) -> bool:
    return turn.after.screen == "demo" != turn.before.screen and not turn.spells_of("game_over")
