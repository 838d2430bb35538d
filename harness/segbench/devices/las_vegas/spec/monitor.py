"""Adds what rounds cannot show: half-drawn pictures, jumbled sounds, a held disc, and a full deck."""

import math
from typing import Any

from segbench.cards.deck import COVERED, EMPTY
from segbench.cards.overlap import Overlap
from segbench.devices.las_vegas.reader import SEATS
from segbench.spec.event_assembler import Observation, Press, Setup
from segbench.spec.record import Finding
from segbench.spec.scoreboard import Scoreboard
from segbench.trace.events import Event, Key, Stacked
from segbench.turns.monitor import TurnMonitor
from segbench.turns.rules import Rules
from segbench.turns.turn import MIN_WATCH, SLOWEST_RESPONSE

_REPEATS_TO_JUDGE = 120


class FullDeck:
    """Counts the cards that show in two hands running, against what chance would give."""

    def __init__(self, scoreboard: Scoreboard) -> None:
        self._scoreboard, self._overlap = scoreboard, Overlap(_REPEATS_TO_JUDGE)
        self._shown: set[str] = set()
        self.stacked = False

    def see(self, observation: Observation) -> None:
        if observation.fields["message"] != "shuffle":
            self._shown.update(*(observation.fields[seat] or () for seat in SEATS))
        elif self._shown:
            self._count(observation)
            self._shown, self.stacked = set(), False

    def _count(self, observation: Observation) -> None:
        if self.stacked:
            self._overlap.skip()
        elif comparison := self._overlap.count(self._shown - {COVERED, EMPTY}):
            fits, expected, seen = comparison
            if fits:
                self._scoreboard.passed("deck.full")
            else:
                self._scoreboard.violated(
                    "deck.full", Finding(observation.t, expected, seen, observation.picture)
                )


class LasVegasMonitor(TurnMonitor):
    def __init__(self, setup: Setup, scoreboard: Scoreboard, rules: Rules[Any]) -> None:
        super().__init__(setup, scoreboard, rules)
        self._deck = FullDeck(scoreboard)
        self._half_drawn: Observation | None = None
        self._down_since: dict[str, float] = {}
        self._can_hear, self._jumbled_until = self.follower.audible, float("-inf")

    def judge(self, fact: Event) -> None:
        if self._half_drawn and fact.t > self._half_drawn.t + SLOWEST_RESPONSE:
            super().judge(self._half_drawn)  # it has lasted, so it is no passing redraw
            self._half_drawn = None
        if type(fact) is Observation:
            self._half_drawn = fact if fact.fields["screen"] == "redrawing" else None
            if self._half_drawn:
                return
            self._deck.see(fact)
        elif type(fact) is Press:
            # Keys close together can start a buzz twice over, and its tail then passes for a new sound.
            self.follower.audible = self._can_hear and fact.t > self._jumbled_until
            if fact.crowded or len(fact.keys) > 1:
                self._jumbled_until = fact.t + SLOWEST_RESPONSE
        elif type(fact) is Stacked:
            self._deck.stacked |= fact.stacked == "card"
        self._judge_held_disc(fact)
        super().judge(fact)

    def _judge_held_disc(self, fact: Event) -> None:
        view = self.follower.view
        disc = f"{view['turn']}_VIEW".upper()
        held = view.screen == "viewing" and self._down_since.get(disc, math.inf) < view.t
        if type(fact) is Key and fact.down:
            self._down_since[fact.key] = fact.t
        elif type(fact) is Key:
            self._down_since.pop(fact.key, None)
            if held and fact.key == disc and fact.t - view.t > MIN_WATCH:
                self.scoreboard.passed("view.held")
        elif held and type(fact) is Observation and fact.fields["screen"] in ("betting", "discarding"):
            finding = Finding(fact.t, f"the cards up while {disc} is held", "them covered", fact.picture)
            self.scoreboard.violated("view.held", finding)
