"""The spec of a turn-based game: rules that judge, and ways to play."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from segbench.spec.controls import Controls, RunOver, Stuck
from segbench.spec.event_assembler import Setup
from segbench.spec.referee import Memory
from segbench.spec.scoreboard import Scoreboard
from segbench.spec.spec import Driver, Monitor, Procedure, Spec
from segbench.support.user_code import user_errors
from segbench.turns.clauses import WAITS
from segbench.turns.monitor import TurnMonitor
from segbench.turns.rules import Rules
from segbench.turns.seat import Seat


class TurnSpec(Spec, Rules[Memory]):
    @abstractmethod
    def play(self, seat: Seat, wanted: frozenset[str]) -> None:
        """Plays about a hand without stacking, to suit these clauses and readings; at random for none."""

    def procedures(self, seat: Seat) -> Sequence[Procedure]:
        return ()

    def recover(self, seat: Seat) -> None:
        """Brings a stuck unit back to a known state."""
        seat.change_batteries()

    def monitor(self, setup: Setup, scoreboard: Scoreboard) -> Monitor:
        return TurnMonitor(setup, scoreboard, self)

    def player(self, controls: Controls, monitor: Monitor, random: Random) -> Driver:
        state = ("screen", *self.STATE) if self.STATE else ()
        seat = Seat(controls, monitor, random, state, self.LONGEST_ANIMATION, self.ENDLESS_SCREENS)
        return _TurnPlayer(self, seat)


class _TurnPlayer(Driver):
    def __init__(self, spec: TurnSpec[Any], seat: Seat) -> None:
        self._spec, self._seat = spec, seat

    def procedures(self) -> Sequence[Procedure]:
        with user_errors(self._spec):
            procedures = self._spec.procedures(self._seat)
        return [replace(each, run=partial(self._run, each.run)) for each in procedures]

    def play_towards(self, wanted: frozenset[str]) -> None:
        self._run(partial(self._spec.play, self._seat, wanted))
        if WAITS in wanted:
            self._seat.look()

    def recover(self) -> None:
        self._run(partial(self._spec.recover, self._seat))

    def _run(self, action: Callable[[], object]) -> None:
        with user_errors(self._spec, Stuck, RunOver):
            action()
