"""Cuts play into turns and rounds, has each round judged, and finds its place again when it is lost."""

from dataclasses import replace

from segbench.devices.ht113ra.spec import betting
from segbench.devices.ht113ra.spec.cues import Cues
from segbench.devices.ht113ra.spec.deck import Deck
from segbench.devices.ht113ra.spec.script import Script, Table
from segbench.devices.ht113ra.spec.turn import (
    BETWEEN_ROUNDS,
    FLASHING_LEGENDS,
    GAME_KEYS,
    NO_KEY,
    TWO_KEYS,
    Turn,
    View,
)
from segbench.events import Stacked
from segbench.validation.ledger import Ledger
from segbench.validation.record import Finding
from segbench.validation.referee import Referee
from segbench.validation.timeline import Press, Setup, Sound
from segbench.validation.turns.turn import LONGEST_ANIMATION, SLOWEST_RESPONSE

_MOST_TURNS = _MOST_IN_A_TURN = 400  # so that no unit can make memory grow


class Follower:
    """Sees only what happens while the unit is on."""

    def __init__(self, setup: Setup, ledger: Ledger, cues: Cues) -> None:
        self._setup, self._ledger, self._cues = setup, ledger, cues
        self._response = setup.response_seconds
        self.deck, self._referee = Deck(ledger), Referee(ledger)
        self.keys_down = False
        self._table = Table()
        self._turns: list[Turn] = []  # the closed turns of this round
        self._turn: Turn | None = None  # None while we are lost
        self._view: View | None = None
        self._on = self._resuming = self._in_round = False
        self._now = self._calm_at = self._busy_since = 0.0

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
            elif view.screen in BETWEEN_ROUNDS and t >= self._calm_at:
                self._begin_turn(max(view.t, self._calm_at), (NO_KEY,), view, calm_at=0.0)
        elif t - self._busy_since > LONGEST_ANIMATION and view.screen == "unreadable":
            self._busy_since = t
            if nonsense := view.nonsense:
                self._ledger.violated(
                    "display.sense", Finding(t, "whole cards and sums, in one game", nonsense, view.picture)
                )
        elif t - self._busy_since > LONGEST_ANIMATION:
            clause = "game.over" if view.screen == "game_over" else "game.goes-on"
            expected = f"a wait for a key within {LONGEST_ANIMATION:g} s"
            self._ledger.violated(clause, Finding(t, expected, str(view), view.picture))
            self._busy_since = t
            self.lose_place()

    def see(self, view: View) -> None:
        previous, self._view = self._view, view
        resuming, self._resuming = self._resuming, False
        self._count_hands(view)
        turn = self._turn
        if view.screen == "unreadable" or (turn and len(turn.views) > _MOST_IN_A_TURN):
            self.lose_place()
            return
        if turn is None or previous is None:
            return
        if view.ready and not previous.ready:
            self._ledger.passed("game.goes-on", "display.sense")
        if turn.end and self._is_at_rest(turn, view.t, resuming):
            if view.state == turn.end.state:
                turn.latest = view
                turn.flashes.update((view.lit ^ previous.lit) & FLASHING_LEGENDS)
                if resuming:
                    self._ledger.passed("power.resume")
                elif self.keys_down and view.t > turn.t + SLOWEST_RESPONSE:
                    self._ledger.passed("keys.held")
                return
            turn = self._changed_with_no_key(turn, view, resuming)
            if turn is None:
                return
        if not (view.ready and previous.ready):
            turn.watched = 0.0
            turn.flashes.clear()
        turn.views.append(view)
        turn.end, turn.latest = view if view.ready else None, view

    def _is_at_rest(self, turn: Turn, t: float, resuming: bool) -> bool:
        answered = resuming or turn.is_idle or t > turn.t + SLOWEST_RESPONSE or turn.moved
        return t > turn.calm_at and answered

    def _changed_with_no_key(self, turn: Turn, view: View, resuming: bool) -> Turn | None:
        if not self._setup.has_keys:
            early = [sound for sound in turn.sounds if sound.t > max(turn.last.t, view.t - self._response)]
            new = self._begin_turn(view.t, GAME_KEYS, turn.latest, calm_at=0.0)
            if new:
                new.sounds = early
            return new
        if not turn.murky:
            clause = "power.resume" if resuming else "game.waits"
            clause = (
                "keys.held" if self.keys_down and not resuming else "keys.busy" if turn.busy_keys else clause
            )
            self._ledger.violated(clause, view.finding(f"still {turn.latest}"))
        self.lose_place()
        return None

    def _count_hands(self, view: View) -> None:
        if view.screen in BETWEEN_ROUNDS:
            self._ledger.hands += self._in_round
            self._in_round = False
        elif view.showing:
            self._in_round = True

    def press(self, press: Press, sure: bool) -> None:
        turn, view = self._turn, self._view
        self._busy_since = press.t
        if turn and view and view.ready and press.t > turn.calm_at:
            key = min(press.keys) if len(press.keys) == 1 else TWO_KEYS
            overtaken = self._may_yet_answer(turn, press.t)
            turn.murky |= overtaken
            turn = self._begin_turn(
                press.t, (key,) if sure else (key, NO_KEY), view, press.t + self._response
            )
            if turn:
                turn.murky = overtaken or press.crowded or (key == TWO_KEYS and not sure)
        elif turn and view and not (view.ready or press.picture_changed or press.crowded):
            turn.busy_keys = True
        else:
            # The unit may have been waiting for too short a time to show it, and have taken the key.
            self.doubt(press.t)
        self._calm_at = press.t + self._response

    def _may_yet_answer(self, turn: Turn, t: float) -> bool:
        if turn.is_idle or t > turn.t + SLOWEST_RESPONSE or turn.moved:
            return False
        return not turn.sounds or turn.sounds[0].t > turn.t + self._setup.press_seconds

    def doubt(self, t: float) -> None:
        """Something at `t` may or may not have counted as a game key."""
        self._calm_at = t + self._response
        if self._turn:
            self._turn.murky, self._turn.calm_at = True, self._calm_at

    def interrupt(self, t: float) -> None:
        """MUTE or ON/OFF was pressed."""
        turn = self._turn
        if turn and (turn.end is None or t <= turn.calm_at):
            turn.interrupted = True

    def switch(self, t: float, *, on: bool) -> None:
        self._on, self._resuming, self._busy_since = on, on, t
        self.interrupt(t)

    def hear(self, sound: Sound) -> None:
        if self._turn and len(self._turn.sounds) < _MOST_IN_A_TURN:
            self._turn.sounds.append(sound)

    def trigger(self, line: str) -> None:
        if self._turn and len(self._turn.speech) < _MOST_IN_A_TURN:
            self._turn.speech.append(line)

    def stack(self, stacked: Stacked) -> None:
        turn, view = self._turn, self._view
        if stacked.stacked != "bank":
            if turn and len(turn.stacked) < _MOST_IN_A_TURN:
                turn.stacked.append(stacked.value)
            return
        at_rest = turn and view and view.screen == "betting" and stacked.t > turn.calm_at
        if (
            at_rest
            and view
            and stacked.value.isascii()
            and stacked.value.isdigit()
            and len(stacked.value) < 10
        ):
            if turn := self._begin_turn(stacked.t, (NO_KEY,), view, stacked.t + self._response):
                turn.stacked_bank = int(stacked.value)
        else:
            self.lose_place()
        self._calm_at = stacked.t + self._response

    def restart(self, view: View, *, sure: bool) -> None:
        """The unit is on, with `view` on its glass; if `sure`, it has just been reset."""
        self._on, self._view, self._resuming, self._in_round = True, view, False, False
        self._busy_since = view.t if sure else self._now
        if sure:
            self._calm_at = view.t
            self._table = Table(None, 1, "bet.preset")
            self.deck.forget(restarted=True)

    def stop(self) -> None:
        self.lose_place()
        self._on, self._view = False, None

    def lose_place(self) -> None:
        """Judges what is complete, and waits for the next bet or demo."""
        turn, self._turn = self._turn, None
        if turn and turn.end and self._now > turn.calm_at:
            self._turns.append(turn)
        self._judge_round()
        self._forget()

    def _forget(self) -> None:
        self._table = Table()
        self.deck.forget()

    def _begin_turn(self, t: float, keys: tuple[str, ...], view: View, calm_at: float) -> Turn | None:
        if self._turn:
            self._turns.append(self._turn)
            self._turn = None
            if view.screen in BETWEEN_ROUNDS:
                self._judge_round()
            elif len(self._turns) > _MOST_TURNS:
                self.lose_place()
                return None
        if not self._turns:
            if view.figure == "bank" and view.screen == "betting":
                self._table.bank = view.bank
            elif view.figure == "bet" and self._table.bet is None:
                self._table.bet, self._table.bet_clause = view.bet, "bet.staked"
        self._turn = Turn(t, keys, view, calm_at, self._cues.muted, view, view)
        self._turn.sound_owed_to = self._cues.sound_owed_to
        return self._turn

    def _judge_round(self) -> None:
        turns, self._turns = self._turns, []
        ledger, keys_known = self._ledger, self._setup.has_keys
        if turns and not keys_known and _ends_in_reset(turns[-1]):
            turns.pop()
            self._judge_turns(turns)
            self._forget()
        else:
            self._judge_turns(turns)
        self._cues.catch_up(self._now)
        if not ledger.checks("deck.fair") and self._view:
            self.deck.judge_fairness(self._now, self._view.picture)

    def _judge_turns(self, turns: list[Turn]) -> None:
        if not turns:
            return
        keys_known = self._setup.has_keys
        best = self._referee.judge(
            lambda choices: betting.follow(Script(turns, replace(self._table), choices, keys_known)),
            may_learn=not any(turn.murky for turn in turns),
        )
        for account in best.accounts:
            self.deck.follow(account)
            self._cues.expect(account)
        for odds, kind in best.hands:
            self._ledger.tally.count_hand(odds, kind)
        for game, staked, returned in best.money:
            self._ledger.tally.count_money(game, staked, returned)
        self._table = best.table
        if best.derailed:
            self._forget()
        elif best.table.bet_clause == "game.over" and turns[-1].last.screen == "demo":
            self.deck.forget(restarted=True)


def _ends_in_reset(turn: Turn) -> bool:
    return turn.last.screen == "demo" != turn.before.screen and not turn.spells_of("game_over")
