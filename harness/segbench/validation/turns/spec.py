"""The spec of a turn-based game: rules that judge, and ways to play."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from segbench.user_code import blaming
from segbench.validation.controls import Controls, RunOver, Stuck
from segbench.validation.ledger import Ledger
from segbench.validation.referee import Memory
from segbench.validation.spec import Monitor, Player, Procedure, Spec
from segbench.validation.timeline import Setup
from segbench.validation.turns.clauses import WAITS
from segbench.validation.turns.monitor import TurnMonitor
from segbench.validation.turns.rules import Rules
from segbench.validation.turns.seat import Seat


class TurnSpec(Spec, Rules[Memory]):
    @abstractmethod
    def play(self, seat: Seat, wanted: frozenset[str]) -> None:
        """Plays about a hand without stacking, to suit these clauses and readings; at random for none."""

    def procedures(self, seat: Seat) -> Sequence[Procedure]:
        return ()

    def recover(self, seat: Seat) -> None:
        """Brings a stuck unit back to a known state."""
        seat.change_batteries()

    def monitor(self, setup: Setup, ledger: Ledger) -> Monitor:
        return TurnMonitor(setup, ledger, self)

    def player(self, controls: Controls, monitor: Monitor, random: Random) -> Player:
        state = ("screen", *self.STATE) if self.STATE else ()
        seat = Seat(controls, monitor, random, state, self.LONGEST_ANIMATION, self.ENDLESS_SCREENS)
        return _TurnPlayer(self, seat)


class _TurnPlayer(Player):
    def __init__(self, spec: TurnSpec[Any], seat: Seat) -> None:
        self._spec, self._seat = spec, seat

    def procedures(self) -> Sequence[Procedure]:
        with blaming(self._spec):
            procedures = self._spec.procedures(self._seat)
        return [replace(each, run=partial(self._run, each.run)) for each in procedures]

    def play_towards(self, wanted: frozenset[str]) -> None:
        self._run(partial(self._spec.play, self._seat, wanted))
        if WAITS in wanted:
            self._seat.look()

    def recover(self) -> None:
        self._run(partial(self._spec.recover, self._seat))

    def _run(self, action: Callable[[], object]) -> None:
        with blaming(self._spec, Stuck, RunOver):
            action()
