"""Gathers turns into rounds, and has each judged by the rules."""

from copy import deepcopy
from typing import TYPE_CHECKING, Generic

from segbench.spec.monitor import Monitor
from segbench.spec.readings import Choices
from segbench.spec.referee import Candidate, Memory, Referee
from segbench.spec.switches import BATTERIES, RESET
from segbench.support.user_code import raise_user_error
from segbench.turns.deals import DealWatch
from segbench.turns.guessing import KeyGuesser, keys_to_guess
from segbench.turns.script import Script, Stop
from segbench.turns.turn import NO_KEY, UNSEEN_KEY, Turn

if TYPE_CHECKING:
    from segbench.turns.spec import TurnSpec

_MAX_TURNS = 1000  # so that no unit can make memory grow
_MAX_DOUBTFUL_TURNS = 4  # each doubles the ways in which a round is tried


class Rounds(Generic[Memory]):
    """Collects the turns of the round in play, and has the rules judge them when it ends."""

    def __init__(self, rules: "TurnSpec[Memory]", monitor: Monitor) -> None:
        self._rules, self._monitor = rules, monitor
        self._referee, self.deals = Referee(monitor.scoreboard), DealWatch(monitor)
        keys = keys_to_guess(rules, monitor.setup)
        self.guesser = KeyGuesser(keys) if keys else None
        self._turns: list[Turn] = []
        self._in_step = False  # the turns in hand began between rounds
        self._ambiguous = False
        self._memory = rules.new_memory()
        self._stacked_bank: int | None = None

    def add(self, turn: Turn) -> None:
        if turn.doubtful and sum(each.doubtful for each in self._turns) >= _MAX_DOUBTFUL_TURNS:
            turn.ambiguous = True
        self._ambiguous |= turn.ambiguous
        restart = turn.key in (RESET, BATTERIES)
        if turn.key != NO_KEY and (self._in_step or restart):
            turn.ambiguous = self._ambiguous
            self._turns.append(turn)
        between = self._rules.is_between_rounds(turn.after)
        if between or restart or len(self._turns) > _MAX_TURNS:
            self._judge()
            if self._ambiguous or not between:
                self._forget()
            self._in_step, self._ambiguous = between, False

    def break_off(self) -> None:
        """Judges the turns in hand, and forgets all."""
        self._judge()
        self._in_step = self._ambiguous = False
        self._forget()

    def bank_stacked(self, amount: int) -> None:
        if self._turns:
            self.break_off()
        self._memory, self._stacked_bank = self._rules.bank_stacked(self._memory), amount

    def _forget(self) -> None:
        self._memory, self._stacked_bank = self._rules.new_memory(), None
        self._monitor.lose_place()

    def _judge(self) -> None:
        turns, self._turns = self._turns, []
        if not turns:
            return
        if self.guesser:
            turns = self.guesser.guess(turns, self._best_attempt)
        best = self._referee.judge(
            lambda choices: self._attempt(turns, choices), may_learn=not self._ambiguous
        )
        self._memory, self._stacked_bank = best.memory, None
        self._monitor.tell(best.news)
        if is_lost := best.derailed or bool(self.guesser and turns[-1].key == UNSEEN_KEY):
            self._forget()
        self._monitor.scoreboard.rounds_unexplained += is_lost and bool(self.guesser)
        for sample in best.samples:
            self.deals.dealt(sample)

    def _best_attempt(self, turns: list[Turn]) -> Candidate[Memory]:
        attempts = self._monitor.scoreboard.readings.explore(lambda choices: self._attempt(turns, choices))
        return min(attempts, key=lambda attempt: attempt.misfit)

    def _attempt(self, turns: list[Turn], choices: Choices) -> Candidate[Memory]:
        rules, attempt = self._rules, Candidate(choices, deepcopy(self._memory))
        script = Script(turns, attempt, self._monitor, rules.INFERRED_KEYS, self._stacked_bank)
        try:
            if turns[0].key in (RESET, BATTERIES):
                script.next_key()
                rules.follow_restart(script)
            else:
                rules.follow(script)
        except Stop:
            pass
        except Exception as error:
            raise_user_error(rules, error)
        script._conclude()
        return attempt
