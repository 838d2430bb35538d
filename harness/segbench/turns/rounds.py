"""Gathers turns into rounds, and has each judged by the rules."""

from copy import deepcopy
from typing import Generic

from segbench.cards.fairness import count_deal, has_enough, judge_fairness
from segbench.spec.readings import Choices
from segbench.spec.referee import Candidate, Memory, Referee
from segbench.spec.scoreboard import Scoreboard
from segbench.support.user_code import user_errors
from segbench.turns.clauses import FAIR
from segbench.turns.rules import Rules
from segbench.turns.script import Script, walk
from segbench.turns.turn import BATTERIES, NO_KEY, RESET, Turn, View

_MAX_TURNS = 1000  # so that no unit can make memory grow


class Rounds(Generic[Memory]):
    """Collects the turns of the round in play, and has the rules judge them when it ends."""

    def __init__(self, rules: Rules[Memory], scoreboard: Scoreboard) -> None:
        self._rules, self._scoreboard = rules, scoreboard
        self._referee = Referee(scoreboard)
        self._turns: list[Turn] = []
        self._in_step = False  # the turns in hand began between rounds
        self._ambiguous = False
        self._memory = rules.new_memory()

    def add(self, turn: Turn) -> None:
        self._ambiguous |= turn.ambiguous
        restart = turn.key in (RESET, BATTERIES)
        if turn.key != NO_KEY and (self._in_step or restart):
            turn.ambiguous = self._ambiguous
            self._turns.append(turn)
        between = self._rules.is_between_rounds(turn.after)
        if between or restart or len(self._turns) > _MAX_TURNS:
            self._judge()
            if self._ambiguous or not between:
                self._memory = self._rules.new_memory()
            self._in_step, self._ambiguous = between, False

    def break_off(self) -> None:
        """Judges the turns in hand, and forgets all."""
        self._judge()
        self._in_step = self._ambiguous = False
        self._memory = self._rules.new_memory()

    def bank_stacked(self) -> None:
        if self._turns:
            self.break_off()
        self._memory = self._rules.bank_stacked(self._memory)

    def judge_fairness(self, view: View) -> None:
        judge_fairness(self._scoreboard, view.t, view.picture)

    def _judge(self) -> None:
        turns, self._turns = self._turns, []
        if not turns:
            return
        best = self._referee.judge(
            lambda choices: self._attempt(turns, choices), may_learn=not self._ambiguous
        )
        self._memory = self._rules.new_memory() if best.derailed else best.memory
        for sample in best.samples:
            count_deal(self._scoreboard.tally, sample)
        if best.samples and not self._scoreboard.checks(FAIR) and has_enough(self._scoreboard.tally):
            self.judge_fairness(turns[-1].after)

    def _attempt(self, turns: list[Turn], choices: Choices) -> Candidate[Memory]:
        attempt = Candidate(choices, deepcopy(self._memory))
        with user_errors(self._rules):
            walk(Script(turns, attempt, self._scoreboard.clauses), self._follow)
        return attempt

    def _follow(self, script: Script[Memory]) -> None:
        if script.turn.key in (RESET, BATTERIES):
            script.next_key()
            self._rules.follow_restart(script)
        else:
            self._rules.follow(script)
