"""The monitor of a turn-based game: hands each fact to the follower, and minds restarts."""

from typing import Any

from segbench.observe.fields import parse_value
from segbench.spec.event_assembler import Observation, Press, Setup, Sound
from segbench.spec.scoreboard import Scoreboard
from segbench.spec.spec import Monitor
from segbench.support.errors import InputError
from segbench.trace.events import End, Event, Key, Line, Power, Stacked
from segbench.turns.follower import Follower
from segbench.turns.rules import Rules
from segbench.turns.turn import BATTERIES, RESET, View

_SCREEN_LISTS = ("BETWEEN_ROUNDS", "HAND_SCREENS", "ENDLESS_SCREENS", "HELD_SCREENS")
_LISTS = (*_SCREEN_LISTS, "STATE", "SIDE_KEYS", "SWITCHES", "BUSY_KEYS")


class TurnMonitor(Monitor):
    """The monitor that every `TurnSpec` gets.

    To judge what lies outside the game, such as sleep, extend `judge`.
    """

    def __init__(self, setup: Setup, scoreboard: Scoreboard, rules: Rules[Any]) -> None:
        _check_lists(rules)
        super().__init__(setup, scoreboard, rules.SWITCHES)
        fields = setup.reader.FIELDS
        self._require_fields(("screen", "ready", *rules.STATE))
        for name in _SCREEN_LISTS:
            for screen in getattr(rules, name):
                parse_value(fields["screen"], screen)
        self.rules, self.follower = rules, Follower(rules, setup, scoreboard)
        self._state_fields = [name for name in ("screen", *(rules.STATE or fields)) if name != "ready"]
        self._stopped_by: set[str] = set()
        self._stopped_at = self._started_at = self._released_at = float("-inf")
        self._before_stop = View()
        self._in_hand = False

    def judge(self, fact: Event) -> None:
        follower = self.follower
        if not self._stopped_by:
            follower.pass_time(fact.t)
        if type(fact) is Observation:
            self._see(fact)
        elif type(fact) is Sound or type(fact) is Line:
            follower.note(fact)
        elif type(fact) is Press:
            if RESET not in fact.keys and not self._stopped_by:
                follower.press(fact)
        elif type(fact) is Key:
            self._key(fact)
        elif type(fact) is Stacked:
            follower.stack(fact)
        elif type(fact) is Power:
            self._stop_or_start(fact.t, BATTERIES, stop=not fact.power)
        elif type(fact) is End:
            follower.lose_place()
            follower.rounds.judge_fairness(follower.view)

    def unit_stopped(self, t: float) -> None:
        """RESET went down or the batteries came out. For a subclass to extend."""

    def unit_started(self, t: float, *, sure: bool) -> None:
        """It runs again; `sure` if it must have been restarted, with no key down."""

    def _see(self, observation: Observation) -> None:
        view = View(observation, self._state_fields)
        if view.screen == "unreadable":
            if self._stopped_by or observation.t - self._started_at < self.setup.response_seconds:
                view = View()  # a restart may catch the glass half drawn
            else:
                self._cannot_read(observation)
        self._in_hand |= view.screen in self.rules.HAND_SCREENS
        if self._in_hand and view.ready and self.rules.is_between_rounds(view):
            self.scoreboard.hands += 1
            self._in_hand = False
        self.follower.see(view)

    def _key(self, key: Key) -> None:
        if key.key == RESET:
            self._stop_or_start(key.t, RESET, stop=key.down)
        elif key.key in self.rules.SWITCHES:
            return
        elif key.down:
            self.follower.keys_down.add(key.key)
        else:
            self._released_at = key.t
            self.follower.release(key.key)

    def _stop_or_start(self, t: float, cause: str, *, stop: bool) -> None:
        if stop:
            if not self._stopped_by:
                self._stopped_at, self._before_stop = t, self.follower.stop(t)
                self.unit_stopped(t)
            else:  # it is not clear which of the two restarts it
                self._stopped_at = float("inf")
            self._stopped_by.add(cause)
            return
        if cause not in self._stopped_by and self._started_at > float("-inf"):
            return
        self._stopped_by.discard(cause)
        if not self._stopped_by:
            hands_off = not self.follower.keys_down and t - self._released_at >= self.setup.firm_seconds
            sure = hands_off and t - self._stopped_at >= self.setup.firm_seconds
            self._started_at = t
            self.follower.start(t, cause if sure else None, self._before_stop)
            self.unit_started(t, sure=sure)


def _check_lists(rules: Rules[Any]) -> None:
    """`("MUTE")` is an easy slip for `("MUTE",)`, and would be taken for four keys."""
    for name in _LISTS:
        if isinstance(listed := getattr(rules, name), str):
            raise InputError(f"the spec's {name} must be a list; write [{listed!r}]")
    if not rules.BETWEEN_ROUNDS:
        raise InputError("the spec's BETWEEN_ROUNDS must be a list of one or more screens")
