"""Cuts play into turns, and finds its place again when it is lost."""

from typing import Any

from segbench.spec.event_assembler import Press, Setup
from segbench.spec.record import Finding
from segbench.spec.scoreboard import Scoreboard
from segbench.trace.events import Stacked
from segbench.turns.clauses import BUSY, GOES_ON, HELD, RESPONDS, WAITS
from segbench.turns.cutter import TurnCutter, never_waited
from segbench.turns.rounds import Rounds
from segbench.turns.rules import Rules
from segbench.turns.turn import (
    BATTERIES,
    NO_KEY,
    RESET,
    SLOWEST_RESPONSE,
    SLOWEST_START,
    Turn,
    View,
)


class Follower(TurnCutter[Turn]):
    """Gathers presses and views into turns, and passes each finished turn on to `Rounds`."""

    def __init__(self, rules: Rules[Any], setup: Setup, scoreboard: Scoreboard) -> None:
        super().__init__(setup, scoreboard)
        self._rules = rules
        self.rounds = Rounds(rules, scoreboard)
        self.view = View()
        self.keys_down: set[str] = set()
        self.audible = setup.has_tones and bool(setup.sounds)
        self._side_key_until = 0.0
        self._stray: Press | None = None  # the last that came when the unit was not waiting

    def pass_time(self, t: float) -> None:
        turn, view, elapsed, self._now = self._turn, self.view, t - self._now, t
        if view.ready or (view.screen == "off" and not self._is_starting):
            self._busy_since = t
            if turn and view.ready:
                turn.watched += elapsed
            elif view.ready and t >= self._settles_at:
                self._turn = Turn(t, NO_KEY, view, view, ambiguous=bool(self.keys_down))
        elif self.keys_down and view.screen in self._rules.HELD_SCREENS:
            self._busy_since = t
        elif t - self._busy_since > (limit := self._patience):
            if view.screen != "unreadable" and (view.screen != "off" or self._rules.STARTS_BY_ITSELF):
                self._violated(GOES_ON, never_waited(view, t, limit))
            self._busy_since = t
            self.lose_place()

    @property
    def _patience(self) -> float:
        return SLOWEST_START if self.view.screen == "off" else self._rules.LONGEST_ANIMATION

    @property
    def _is_starting(self) -> bool:
        turn = self._turn
        return turn is not None and turn.key in (RESET, BATTERIES) and not turn.after.ready

    def see(self, view: View) -> None:
        previous, self.view, turn = self.view, view, self._turn
        if view.screen in self._rules.ENDLESS_SCREENS and view.state != previous.state:
            self._busy_since = view.t
        if turn is None or (view.screen == "off" and self._is_starting):
            return
        if self._cannot_follow(view):
            self.lose_place(keep_turn=False)
        elif view.screen == "off":
            if not self._is_at_rest(turn, view.t):
                self.lose_place(keep_turn=False)
        elif previous.screen == "off" and not self._is_starting:
            self._mind_stray_key(turn, view.t)
            if not view.ready or view.state != turn.after.state:
                self.lose_place()
        elif self._is_at_rest(turn, view.t):
            self._see_at_rest(turn, view, previous)
        else:
            self._see_in_play(turn, view, previous)

    def _is_at_rest(self, turn: Turn, t: float) -> bool:
        return turn.after.ready and t > self._settles_at and self._is_answered(turn, t)

    def _see_in_play(self, turn: Turn, view: View, previous: View) -> None:
        if not turn.moved and (not view.ready or view.state != turn.before.state):
            turn.moved = True
            if turn.key not in (NO_KEY, RESET, BATTERIES):
                self._scoreboard.passed(RESPONDS)
        if view.ready and (not previous.ready or view.state != previous.state):
            self._scoreboard.passed(GOES_ON)
            self._mind_stray_key(turn, view.t)
            turn.watched = 0.0
            turn.flashes.clear()
        else:
            turn.flashes.update(view.lit ^ previous.lit)
        turn.views.append(view)
        turn.after = view

    def _mind_stray_key(self, turn: Turn, t: float) -> None:
        stray, self._stray = self._stray, None
        if stray and not stray.keys <= set(self._rules.BUSY_KEYS):
            turn.ambiguous |= bool(stray.keys & self.keys_down) or t - stray.t < self._response

    def _see_at_rest(self, turn: Turn, view: View, previous: View) -> None:
        if view.ready and view.state == turn.after.state:
            turn.flashes.update(view.lit ^ previous.lit)
            return
        late = turn.key != NO_KEY and not turn.moved and view.t < turn.t + SLOWEST_START
        if self._setup.has_keys and not turn.ambiguous and view.t > self._side_key_until:
            was, now = view.differences_from(turn.after)
            clause = HELD if self.keys_down else BUSY if turn.ignored_keys else RESPONDS if late else WAITS
            self._violated(clause, view.finding(f"still {was}", now))
        self.lose_place(keep_turn=not late)

    def press(self, press: Press) -> None:
        turn, view, t = self._turn, self.view, press.t
        if not press.keys.isdisjoint(self._rules.SIDE_KEYS):
            self._side_key_until = t + SLOWEST_RESPONSE
            if turn and not self._is_at_rest(turn, t):
                turn.audible = False
            if self._is_starting and view.screen == "off" and not self._rules.STARTS_BY_ITSELF:
                self.lose_place()
                turn = None
            if press.keys <= set(self._rules.SIDE_KEYS) and not self.keys_down:
                return
        if turn and view.ready and t > self._settles_at:
            overtaken = self._may_yet_answer(turn, t)
            turn.ambiguous |= overtaken
            # A unit that is only just starting may take the key for one that was already down.
            sure = press.is_sure and (turn.key not in (RESET, BATTERIES) or t - turn.t > self._response)
            self._begin(Turn(t, min(press.keys), view, view, ambiguous=overtaken or not sure))
        elif turn and not view.ready:
            self._press_in_mid_animation(turn, press)
        elif turn:
            turn.ambiguous = True
        else:  # as just after a bank was stacked; the round that this key begins cannot be followed
            self.rounds.break_off()
        self._settles_at = t + self._response

    def _press_in_mid_animation(self, turn: Turn, press: Press) -> None:
        self._stray = press
        if self.view.screen == "off" or len(turn.busy_presses) > self.MAX_IN_A_TURN:
            turn.ambiguous |= press.picture_changed
            return
        turn.busy_presses.append(press)
        if not press.keys <= set(self._rules.BUSY_KEYS):
            turn.ignored_keys = True
            # The unit may have been waiting for too short a time to show it, and have taken the key.
            turn.ambiguous |= press.picture_changed or press.crowded or BUSY not in self._scoreboard.clauses

    def release(self, key: str) -> None:
        self.keys_down.discard(key)
        turn = self._turn
        if turn and turn.key == key and turn.moved and not turn.ambiguous and turn.watched > SLOWEST_RESPONSE:
            self._scoreboard.passed(HELD)

    def stack(self, stacked: Stacked) -> None:
        turn, t = self._turn, stacked.t
        if not stacked.changes_state:
            self._note_stacked(stacked.value)
        else:
            if stacked.stacked == "bank" and turn and self.view.ready and self._is_at_rest(turn, t):
                self._close(turn)
                self._turn = None
                self.rounds.bank_stacked()
            else:
                self.lose_place(keep_turn=False)
            self._settles_at = t + SLOWEST_RESPONSE  # nothing prompts the unit to redraw it

    def stop(self, t: float) -> View:
        """The unit stops. Returns what it showed, or a dark glass if that may be out of date."""
        turn = self._turn
        current = turn and not turn.ambiguous and t > self._settles_at and not self._may_yet_answer(turn, t)
        self.lose_place()
        self._settles_at = float("inf")
        return self.view if current else View()

    def start(self, t: float, cause: str | None, before: View) -> None:
        """The unit runs again; `cause` is None unless it has surely been restarted."""
        self._settles_at, self._busy_since, self._stray = t + 2 * self._response, t, None
        if cause and not self.view.ready:
            self._begin(Turn(t, cause, before, View(), moved=True))
            self._settles_at = t

    def lose_place(self, keep_turn: bool = True) -> None:
        """Judges what is complete, and waits until the unit is between rounds."""
        turn, self._turn = self._turn, None
        if turn and keep_turn and self._is_at_rest(turn, self._now):
            self._close(turn)
        self.rounds.break_off()

    def _begin(self, turn: Turn) -> None:
        if self._turn:
            self._close(self._turn)
        self._turn, self._stray = turn, None
        turn.audible = self.audible

    def _close(self, turn: Turn) -> None:
        if turn.watched > SLOWEST_RESPONSE and self._setup.has_keys:
            self._scoreboard.passed(WAITS)
        self.rounds.add(turn)

    def _violated(self, clause: str, finding: Finding) -> None:
        if clause in self._scoreboard.clauses:
            self._scoreboard.violated(clause, finding)
