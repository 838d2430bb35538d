"""Cuts play into turns, and finds its place again when it is lost."""

import math
from typing import TYPE_CHECKING, Any

from segbench.spec.event_assembler import Press, Sound
from segbench.spec.monitor import Monitor
from segbench.spec.pace import LATEST_RESPONSE, SLOWEST_RESPONSE
from segbench.spec.plain import alone, has_plainly_moved
from segbench.spec.switches import BATTERIES, RESET, MuteKey, OnOffKey
from segbench.spec.view import View
from segbench.spec.watch import Watch
from segbench.turns.animation import AnimationTime
from segbench.turns.clauses import BUSY, GOES_ON, HELD, RESPONDS, TOGETHER, WAITS
from segbench.turns.rounds import Rounds
from segbench.turns.turn import NO_KEY, TWO_KEYS, UNSEEN_KEY, Turn

if TYPE_CHECKING:
    from segbench.turns.spec import TurnSpec

_MAX_IN_A_TURN = 20_000  # of each kind of evidence, so that no unit can make memory grow
_RESTARTS = RESET, BATTERIES


class Follower(Watch):
    """Gathers presses and views into turns, and passes each finished turn on to `Rounds`."""

    BEARS_MISSED_PICTURES = True

    def __init__(self, spec: "TurnSpec[Any]", monitor: Monitor) -> None:
        super().__init__(monitor)
        self._rules, self._response = spec, self.setup.response_seconds
        self._rounds, self._animation = Rounds(spec, monitor), AnimationTime(spec, self._scoreboard)
        self._side_keys, self._busy_keys = spec.side_keys(), frozenset(spec.BUSY_KEYS)
        mute, on_off = spec.declared_part(MuteKey), spec.declared_part(OnOffKey)
        self._mute_key, self._resumes = mute and mute.key, bool(on_off and on_off.resumes)
        self._turn: Turn | None = None  # None while we are lost
        self._unsure: Sound | None = None
        self._view = self._before_stop = View()
        self._keys_down: set[str] = set()
        self._now = 0.0
        self._settles_at = 0.0  # when the last game key has had time to show its effect
        self._side_key_until = self._jumbled_until = -math.inf
        self._stray: Press | None = None  # the last that came when the unit was not waiting
        self._in_hand = False
        self._is_in_a_gap = self._was_hidden = False
        self._gap_ended = -math.inf
        self._wait_had_a_gap = self._wait_was_hidden = False
        self._camera_lag = self.setup.picture_lag if self.setup.shortest_picture else 0.0
        self._may_miss_a_wait = bool(self.setup.shortest_picture) and not self.setup.sees_every_key

    def pass_time(self, t: float) -> None:
        turn, view, elapsed, self._now = self._turn, self._view, t - self._now, t
        animation = self._animation
        if view.ready:
            animation.begun = t
            if turn:
                turn.watched += elapsed
            elif t >= self._settles_at:
                self._turn = Turn(t, NO_KEY, view, view, view, ambiguous=bool(self._keys_down))
        elif (view.screen == "off" and not self._is_starting) or (
            self._keys_down and view.screen in self._rules.HELD_SCREENS
        ):
            animation.begun = t
        elif t - animation.begun > animation.shortest_limit:
            if not self._monitor.power.is_playable or self._may_be_waiting(view):
                animation.begun = t
            elif animation.has_hung(view, t):
                self._get_lost()

    def _may_be_waiting(self, view: View) -> bool:
        """A Reader that has missed a picture may take a wait for part of an animation."""
        return bool(self.setup.shortest_picture and alone(view, self.setup).get("ready"))

    @property
    def _is_starting(self) -> bool:
        turn = self._turn
        return turn is not None and turn.key in _RESTARTS and not turn.after.ready

    def lose_sight(self, t: float, hidden: bool) -> None:
        turn, self._is_in_a_gap = self._turn, True
        is_waiting = self._view.ready and (turn is None or self._is_at_rest(turn, t))
        self._wait_had_a_gap |= is_waiting
        self._wait_was_hidden |= hidden and (is_waiting or turn is None)
        self._was_hidden |= hidden
        if turn is None:
            return
        if hidden and not self.setup.sees_every_key:
            self._get_lost()
        elif not self._is_at_rest(turn, t):
            turn.has_gap = True
            turn.ambiguous |= hidden  # it may have been waiting, or dark, for a while

    def _regain_sight(self, view: View) -> None:
        turn, was_hidden = self._turn, self._was_hidden
        self._is_in_a_gap = self._was_hidden = False
        self._now = self._animation.begun = self._gap_ended = view.t
        if turn is None:
            return
        turn.watched = 0.0
        turn.flips.clear()
        if was_hidden and not turn.has_gap and (not view.ready or view.state != turn.after.state):
            self._get_lost()

    def see(self, view: View) -> None:
        if self._is_in_a_gap:
            self._regain_sight(view)
        previous, self._view, turn, screen = self._view, view, self._turn, view.screen
        rules = self._rules
        if (screen in rules.ENDLESS_SCREENS or self._may_miss_a_wait) and view.state != previous.state:
            self._animation.begun = view.t
        if screen in rules.HAND_SCREENS:
            self._in_hand = True
        if self._in_hand and view.ready and rules.is_between_rounds(view):
            self._scoreboard.hands += 1
            self._in_hand = False
        if turn is None:
            return
        if screen == "unreadable" or len(turn.views) > _MAX_IN_A_TURN:
            self._get_lost(keep_turn=False)
        elif screen == "off":
            if not self._is_starting:
                self._go_dark(turn, previous, view.t)
        elif previous.screen == "off" and not self._is_starting:
            self._light_up(turn, view)
        elif turn.after.ready and self._is_at_rest(turn, view.t):
            self._see_at_rest(turn, view, previous)
        else:
            self._see_in_play(turn, view, previous)

    def _go_dark(self, turn: Turn, previous: View, t: float) -> None:
        if self._is_at_rest(turn, t):
            return
        turn.interrupted = True
        is_switched_off = self._monitor.power.is_switched_off
        if not is_switched_off and t > self._side_key_until:
            self._animation.fell_asleep(previous, t)
        if not (self._resumes and is_switched_off):
            self._get_lost(keep_turn=False)

    def _light_up(self, turn: Turn, view: View) -> None:
        """Whether it came back as it was left is for the power's watch to judge."""
        self._mind_stray_key(turn, view.t)
        if not turn.after.ready:
            self._see_in_play(turn, view, turn.after)
        elif not view.ready or view.state != turn.after.state:
            self._get_lost()
        else:
            self._see_at_rest(turn, view, turn.latest)

    def _is_at_rest(self, turn: Turn, t: float) -> bool:
        return turn.after.ready and t > self._settles_at and self._is_answered(turn, t)

    def _is_answered(self, turn: Turn, t: float) -> bool:
        """The turn's key has had its effect, or is not going to."""
        limit = LATEST_RESPONSE if self._scoreboard.has_slow_keys else SLOWEST_RESPONSE
        return turn.moved or turn.key == NO_KEY or t > turn.t + limit + self._camera_lag

    def _may_yet_answer(self, turn: Turn, t: float) -> bool:
        """A prompt sound is an answer too: it is all that a wrong key gets."""
        if self._is_answered(turn, t):
            return False
        prompt = self.setup.press_seconds + self.setup.key_timing + self.setup.sight_timing
        return not any(each.is_sure and each.t <= turn.t + prompt for each in turn.sounds)

    def _see_in_play(self, turn: Turn, view: View, previous: View) -> None:
        if not turn.moved and self._differs(view, turn.before):
            turn.moved = True
            self._judge_response(turn, view)
        if view.ready:
            if previous.ready and view.state == previous.state:
                self._note_flashing(turn, view, previous)
            else:
                self._scoreboard.passed(GOES_ON)
                self._mind_stray_key(turn, view.t)
                turn.watched = 0.0
                turn.flips.clear()
        turn.views.append(view)
        turn.after = turn.latest = view

    def _differs(self, view: View, before: View) -> bool:
        if not view.ready or view.state != before.state:
            return True
        return any(view[name] != before[name] for name in self._rules.SIGNS)

    def _judge_response(self, turn: Turn, view: View) -> None:
        if turn.key in (NO_KEY, UNSEEN_KEY, *_RESTARTS) or turn.has_gap:
            return
        if (took := view.t - turn.t) <= SLOWEST_RESPONSE:
            self._scoreboard.passed(RESPONDS)
        elif turn.is_sure and took > SLOWEST_RESPONSE + self._camera_lag:
            self._scoreboard.has_slow_keys = True
            self._departed(
                RESPONDS, view, f"an effect within {SLOWEST_RESPONSE:g} s", f"it after {took:.1f} s"
            )

    def _note_flashing(self, turn: Turn, view: View, previous: View) -> None:
        if (lamps := view.lit ^ previous.lit) and len(turn.flips) < _MAX_IN_A_TURN:
            turn.flips[lamps] = turn.flips.get(lamps, (0,))[0] + 1, turn.watched

    def _mind_stray_key(self, turn: Turn, t: float) -> None:
        stray, self._stray = self._stray, None
        if stray and not stray.keys <= self._busy_keys:
            turn.ambiguous |= bool(stray.keys & self._keys_down) or t - stray.t < self._response

    def _see_at_rest(self, turn: Turn, view: View, previous: View) -> None:
        if view.ready and view.state == turn.after.state:
            turn.latest = view
            self._note_flashing(turn, view, previous)
        elif not self.setup.has_keys:
            self._infer_key(turn, view, previous)
        elif view.t <= self._side_key_until:
            self._get_lost()
        elif not (turn.moved or turn.key == NO_KEY or self._keys_down) and view.t < turn.t + LATEST_RESPONSE:
            self._see_in_play(turn, view, previous)
        else:
            if not (turn.ambiguous or turn.doubtful or self._may_be_late_news(turn, view)):
                was, now = view.differences_from(turn.after)
                is_held = bool(self._keys_down - {self._mute_key})
                self._departed(
                    HELD if is_held else BUSY if turn.ignored_keys else WAITS, view, f"still {was}", now
                )
            self._get_lost()

    def _may_be_late_news(self, turn: Turn, view: View) -> bool:
        """A unit that shows things in turn may only now have shown a camera one that it missed."""
        return turn.has_gap or self._wait_had_a_gap or not has_plainly_moved(turn.after, view, self.setup)

    def _infer_key(self, turn: Turn, view: View, previous: View) -> None:
        if not (self._rules.INFERRED_KEYS or self._rounds.guesser):
            self._get_lost()
            return
        inferred = Turn(view.t, UNSEEN_KEY, turn.latest, turn.latest, turn.latest)
        inferred.has_gap = self._gap_ended == view.t
        # Its sound may have begun just before the glass changed.
        inferred.sounds = [
            each for each in turn.sounds if each.t > max(turn.after.t, view.t - self._response)
        ]
        self._begin(inferred)
        self._see_in_play(inferred, view, previous)

    def press(self, press: Press) -> None:
        t = press.t
        if not press.keys.isdisjoint(self._side_keys):
            self._press_side_key(press)
            if press.keys <= self._side_keys and not self._keys_down:
                return
        turn, view = self._turn, self._view
        if self.setup.shortest_picture and press.picture_changed:  # it may have waited too briefly to be seen
            self._animation.begun = t
        if self._is_in_a_gap:
            self._get_lost(keep_turn=bool(turn and not turn.has_gap))
        elif turn and view.ready and t > self._settles_at:
            self._press_when_ready(turn, press)
        elif turn and not view.ready:
            self._press_in_mid_animation(turn, press)
        elif turn:
            turn.ambiguous = True
        else:  # as just after a bank was stacked; the round that this key begins cannot be followed
            self._rounds.break_off()
        self._settles_at = t + self._response
        if (
            press.crowded or len(press.keys) > 1
        ):  # a buzz begun twice over has a tail that seems another sound
            self._jumbled_until = t + SLOWEST_RESPONSE

    def _press_side_key(self, press: Press) -> None:
        if not (press.is_sure and self._mute_key in press.keys):  # which has no job on the glass
            self._side_key_until = press.t + SLOWEST_RESPONSE
        if self._turn and not self._is_at_rest(self._turn, press.t):
            self._turn.interrupted = True
        if self._is_starting and self._view.screen == "off" and not self._rules.STARTS_BY_ITSELF:
            self._get_lost()

    def _press_when_ready(self, last: Turn, press: Press) -> None:
        view, keys = self._view, press.keys
        overtaken = self._may_yet_answer(last, press.t)
        last.ambiguous |= overtaken
        turn = Turn(press.t, min(keys), view, view, view)
        # A unit that is only just starting may take the key for one that was already down.
        turn.doubtful = not press.firm or (last.key in _RESTARTS and press.t - last.t <= self._response)
        turn.ambiguous = overtaken or press.crowded or bool(self._keys_down or keys & self._side_keys)
        if len(keys) > 1:
            if TOGETHER in self._scoreboard.clauses:
                turn.key = TWO_KEYS
            turn.ambiguous |= turn.doubtful or turn.key != TWO_KEYS
        self._begin(turn)

    def _press_in_mid_animation(self, turn: Turn, press: Press) -> None:
        self._stray, view = press, self._view
        if view.screen == "off" or len(turn.busy_presses) > _MAX_IN_A_TURN:
            turn.ambiguous |= press.picture_changed
            return
        turn.busy_presses.append(press)
        if not press.keys <= self._busy_keys:
            turn.ignored_keys = True
            # The unit may have been waiting for too short a time to show it, and have taken the key.
            unseen = press.picture_changed or any(
                self._rules.may_take_unseen(view, key) for key in press.keys
            )
            turn.ambiguous |= unseen or press.crowded or BUSY not in self._scoreboard.clauses

    def key(self, t: float, name: str, down: bool) -> None:
        if name == RESET or name in self._rules.SWITCHES:
            return
        if down:
            self._keys_down.add(name)
            return
        self._keys_down.discard(name)
        turn = self._turn
        if turn and turn.watched > SLOWEST_RESPONSE and turn.key == name and turn.moved and turn.is_sure:
            self._scoreboard.passed(HELD)

    def hear(self, sound: Sound) -> None:
        if not sound.is_sure:
            self._unsure = sound
        if (turn := self._turn) and len(turn.sounds) < _MAX_IN_A_TURN:
            turn.sounds.append(sound)

    def line(self, t: float, name: str, on: bool) -> None:
        if on and (turn := self._turn) and len(turn.lines) < _MAX_IN_A_TURN:
            turn.lines.append(name)

    def stacked(self, t: float, name: str, value: str) -> None:
        turn = self._turn
        if name == "move":  # the opponent might as well have made it
            return
        if name == "card":
            if turn and len(turn.stacked) < _MAX_IN_A_TURN:
                turn.stacked.append(value)
            return
        is_a_sum = name == "bank" and value.isdecimal() and len(value) < 20
        if is_a_sum and turn and self._view.ready and self._is_at_rest(turn, t):
            self._close(turn)
            self._turn = None
            self._rounds.bank_stacked(int(value))
        else:
            self._get_lost(keep_turn=False)
        self._settles_at = t + SLOWEST_RESPONSE  # nothing prompts the unit to redraw it

    def stop(self, t: float) -> None:
        turn = self._turn
        is_current = turn and not (turn.ambiguous or t <= self._settles_at or self._may_yet_answer(turn, t))
        self._before_stop = self._view if is_current and not self._is_in_a_gap else View()
        self._get_lost()
        self._settles_at = math.inf

    def start(self, t: float, cause: str | None) -> None:
        self._settles_at, self._animation.begun, self._stray = t + 2 * self._response, t, None
        if cause and not (self._view.ready or self._was_hidden):
            self._begin(Turn(t, cause, self._before_stop, View(), View(), moved=True))
            self._settles_at = t

    def end(self, t: float) -> None:
        self._get_lost()
        self._rounds.deals.judge_shuffle()

    def _get_lost(self, keep_turn: bool = True) -> None:
        """Judges what is complete, and waits until the unit is between rounds."""
        turn, self._turn = self._turn, None
        is_half_seen = self._is_in_a_gap and turn is not None and turn.has_gap
        if turn and keep_turn and not is_half_seen and self._is_at_rest(turn, self._now):
            self._close(turn)
        self._rounds.break_off()

    def _begin(self, turn: Turn) -> None:
        if self._turn:
            self._close(self._turn)
        self._turn, self._stray, mute = turn, None, self._monitor.mute
        turn.muted, turn.sound_rests_on = mute.muted, mute.rests_on
        unsure = self._unsure
        if unsure and not unsure.is_sure and (unsure.end is None or unsure.end > turn.t):
            # It may hide this turn's sounds too. If it is named later, it is still the last turn's.
            turn.sounds.insert(0, Sound(unsure.t, end=turn.t, is_sure=False))
        turn.follows_a_gap = self._wait_was_hidden
        self._wait_had_a_gap = self._wait_was_hidden = False
        turn.interrupted = turn.t <= self._jumbled_until
        turn.can_name_sounds = self.setup.has_tones and bool(self.setup.sounds)

    def _close(self, turn: Turn) -> None:
        if turn.watched > SLOWEST_RESPONSE and self.setup.has_keys:
            self._scoreboard.passed(WAITS)
        self._rounds.add(turn)

    def _departed(self, clause: str, view: View, expected: str, seen: str) -> None:
        if clause in self._scoreboard.clauses:
            self.violated(clause, expected, seen, view)
