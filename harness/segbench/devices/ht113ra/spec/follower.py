"""Cuts play into turns, and finds its place again when it is lost.

Unlike the general follower, it keeps its place through a doubtful key, since the deck can be counted only
if no round is missed; and it follows a recording that has no keys.
"""

import re

from segbench.devices.ht113ra.spec.cues import Cues
from segbench.devices.ht113ra.spec.rounds import Ht113raRounds
from segbench.devices.ht113ra.spec.turn import (
    BETWEEN_ROUNDS,
    FLASHING_LEGENDS,
    GAME_KEYS,
    STACKED_BANK,
    TWO_KEYS,
    UNSEEN_KEY,
    Ht113raTurn,
    Ht113raView,
)
from segbench.spec.event_assembler import Press, Setup
from segbench.spec.record import Finding
from segbench.spec.scoreboard import Scoreboard
from segbench.trace.events import Stacked
from segbench.turns.clauses import BUSY, GOES_ON, HELD, WAITS
from segbench.turns.cutter import TurnCutter, never_waited
from segbench.turns.turn import LONGEST_ANIMATION, NO_KEY, SLOWEST_RESPONSE

_MAX_TURNS = 400  # so that no unit can make memory grow


class Ht113raFollower(TurnCutter[Ht113raTurn]):
    """Sees only what happens while the unit is on."""

    MAX_IN_A_TURN = 400

    def __init__(self, setup: Setup, scoreboard: Scoreboard, rounds: Ht113raRounds, cues: Cues) -> None:
        super().__init__(setup, scoreboard)
        self._rounds, self._cues = rounds, cues
        self.keys_down = False
        self._view: Ht113raView | None = None
        self._on = self._resuming = self._in_round = False

    @property
    def is_waiting(self) -> bool:
        return self._on and self._view is not None and self._view.ready

    def pass_time(self, t: float) -> None:
        turn, view, elapsed, self._now = self._turn, self._view, t - self._now, t
        if not self._on or view is None:
            return
        if view.ready:
            self._busy_since = t
            if turn:
                turn.watched += elapsed
            elif view.screen in BETWEEN_ROUNDS and t >= self._settles_at:
                self._begin_turn(max(view.t, self._settles_at), NO_KEY, (NO_KEY,), view, settles_at=0.0)
        elif t - self._busy_since > LONGEST_ANIMATION:
            self._busy_since = t
            self._busy_too_long(view, t)

    def _busy_too_long(self, view: Ht113raView, t: float) -> None:
        if view.screen != "unreadable":
            clause = "game.over" if view.screen == "game_over" else GOES_ON
            self._scoreboard.violated(clause, never_waited(view, t, LONGEST_ANIMATION))
            self._lose_place()
        elif nonsense := view.nonsense:
            finding = Finding(t, "whole cards and sums, in one game", nonsense, view.picture)
            self._scoreboard.violated("display.sense", finding)

    def see(self, view: Ht113raView) -> None:
        previous, self._view, turn = self._view, view, self._turn
        resuming, self._resuming = self._resuming, False
        self._count_hands(view)
        if self._cannot_follow(view):
            self._lose_place()
            return
        if turn is None or previous is None:
            return
        if view.ready and not previous.ready:
            self._scoreboard.passed(GOES_ON, "display.sense")
        at_rest = (
            turn.after.ready and view.t > turn.settles_at and (resuming or self._is_answered(turn, view.t))
        )
        if not at_rest:
            self._see_in_play(turn, view, previous)
        elif view.state == turn.after.state:
            self._see_at_rest(turn, view, previous, resuming)
        elif self._setup.has_keys:
            self._changed_with_no_key(turn, view, resuming)
        elif inferred := self._infer_key(turn, view):
            self._see_in_play(inferred, view, previous)

    def _see_in_play(self, turn: Ht113raTurn, view: Ht113raView, previous: Ht113raView) -> None:
        if not (view.ready and previous.ready):
            turn.watched = 0.0
            turn.flashes.clear()
        turn.moved = turn.moved or view.state != turn.before.state or view.figure != turn.before.figure
        turn.views.append(view)
        turn.after = turn.latest = view

    def _see_at_rest(
        self, turn: Ht113raTurn, view: Ht113raView, previous: Ht113raView, resuming: bool
    ) -> None:
        turn.latest = view
        turn.flashes.update((view.lit ^ previous.lit) & FLASHING_LEGENDS)
        if resuming:
            self._scoreboard.passed("power.resume")
        elif self.keys_down and view.t > turn.t + SLOWEST_RESPONSE:
            self._scoreboard.passed(HELD)

    def _changed_with_no_key(self, turn: Ht113raTurn, view: Ht113raView, resuming: bool) -> None:
        if not turn.ambiguous:
            if self.keys_down and not resuming:
                clause = HELD
            else:
                clause = BUSY if turn.ignored_keys else "power.resume" if resuming else WAITS
            self._scoreboard.violated(clause, view.finding(f"still {turn.latest}"))
        self._lose_place()

    def _infer_key(self, turn: Ht113raTurn, view: Ht113raView) -> Ht113raTurn | None:
        """Its sound may have begun just before the glass changed."""
        early = [sound for sound in turn.sounds if sound.t > max(turn.after.t, view.t - self._response)]
        if inferred := self._begin_turn(view.t, UNSEEN_KEY, GAME_KEYS, turn.latest, settles_at=0.0):
            inferred.sounds = early
        return inferred

    def _count_hands(self, view: Ht113raView) -> None:
        if view.screen in BETWEEN_ROUNDS:
            self._scoreboard.hands += self._in_round
            self._in_round = False
        elif view.showing:
            self._in_round = True

    def press(self, press: Press, sure: bool) -> None:
        turn, view, t = self._turn, self._view, press.t
        self._busy_since, self._settles_at = t, t + self._response
        if turn and view and view.ready and t > turn.settles_at:
            key = min(press.keys) if len(press.keys) == 1 else TWO_KEYS
            overtaken = self._may_yet_answer(turn, t)
            turn.ambiguous |= overtaken
            if turn := self._begin_turn(t, key, (key,) if sure else (key, NO_KEY), view, self._settles_at):
                turn.ambiguous = overtaken or press.crowded or (key == TWO_KEYS and not sure)
        elif turn and view and not (view.ready or press.picture_changed or press.crowded):
            turn.ignored_keys = True
        else:
            # The unit may have been waiting for too short a time to show it, and have taken the key.
            self.doubt(t)

    def doubt(self, t: float) -> None:
        """Something at `t` may or may not have counted as a game key."""
        self._settles_at = t + self._response
        if self._turn:
            self._turn.ambiguous, self._turn.settles_at = True, self._settles_at

    def interrupt(self, t: float) -> None:
        """MUTE or ON/OFF was pressed, which may swallow the sounds of a turn that is under way."""
        turn = self._turn
        if turn and (not turn.after.ready or t <= turn.settles_at):
            turn.audible = False

    def switch(self, t: float, *, on: bool) -> None:
        self._on, self._resuming, self._busy_since = on, on, t
        self.interrupt(t)

    def stack(self, stacked: Stacked) -> None:
        if not stacked.changes_state:
            self._note_stacked(stacked.value)
            return
        turn, view, t = self._turn, self._view, stacked.t
        self._settles_at = t + self._response
        is_a_sum = stacked.stacked == "bank" and re.fullmatch("[0-9]{1,9}", stacked.value)
        if not (is_a_sum and turn and view and view.screen == "betting" and t > turn.settles_at):
            self._lose_place()
        elif turn := self._begin_turn(t, STACKED_BANK, (NO_KEY,), view, self._settles_at):
            turn.stacked_bank = int(stacked.value)

    def restart(self, view: Ht113raView, *, sure: bool) -> None:
        """The unit is on, with `view` on its glass; if `sure`, it has just been reset."""
        self._on, self._view, self._resuming, self._in_round = True, view, False, False
        self._busy_since = view.t if sure else self._now
        if sure:
            self._settles_at = view.t
            self._rounds.restart()

    def stop(self) -> None:
        self._lose_place()
        self._on, self._view = False, None

    def _lose_place(self) -> None:
        """Judges what is complete, and waits for the next bet or demo."""
        turn, self._turn = self._turn, None
        if turn and turn.after.ready and self._now > turn.settles_at:
            self._rounds.turns.append(turn)
        self._rounds.judge(self._now, self._view)
        self._rounds.forget()

    def _begin_turn(
        self, t: float, key: str, keys: tuple[str, ...], view: Ht113raView, settles_at: float
    ) -> Ht113raTurn | None:
        rounds, cues = self._rounds, self._cues
        if self._turn:
            rounds.turns.append(self._turn)
            self._turn = None
            if view.screen in BETWEEN_ROUNDS:
                rounds.judge(self._now, self._view)
            elif len(rounds.turns) > _MAX_TURNS:
                self._lose_place()
                return None
        if not rounds.turns:
            rounds.begin(view)
        self._turn = Ht113raTurn(
            t,
            key,
            view,
            view,
            keys=keys,
            settles_at=settles_at,
            muted=cues.muted,
            sound_owed_to=cues.sound_owed_to,
            latest=view,
        )
        return self._turn
