"""Judges the clauses about time."""

import math
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from segbench.spec.conditions import Heard, Not, Scene, State
from segbench.spec.event_assembler import Press, Sound
from segbench.spec.pace import SLOWEST_RESPONSE, SLOWEST_START
from segbench.spec.record import Measurement
from segbench.spec.timeline import Moment, TimedWatch
from segbench.spec.view import View
from segbench.trace.events import Key

if TYPE_CHECKING:
    from segbench.spec.monitor import Monitor
    from segbench.spec.timed import After, Every, While

_TOO_MANY_FOR_CHANCE = 3
_COARSEST_TIMING = 0.05  # a period passes once it has been timed to its tolerance, or to this


@dataclass
class _Wait:
    since: float
    due: float
    before: View
    key: str | None = None  # whose press began it
    other_befores: list[View] = field(default_factory=list)  # that the unit may really have been showing
    is_excused: bool = False
    may_be_chance: bool = False  # the unit may have moved on by itself, just before the cause
    is_in_a_race: bool = False  # a key came so shortly before the cause showed that it may have followed it


class AfterWatch(TimedWatch):
    def __init__(self, monitor: "Monitor", part: "After") -> None:
        super().__init__(monitor, part.clause)
        self._part, then = part, part.then
        self._cause, self._forbids = self._detector(part.cause), isinstance(then, Not)
        happening = then.condition if isinstance(then, Not) else then
        self._answer = None if isinstance(happening, State) else self._detector(happening)
        self._is_its_own_answer = str(happening) == str(part.cause)
        self._waits: list[_Wait] = []
        self._recent: list[Scene] = []  # those of the last lag, and the one before
        self._answered: tuple[float, bool | None] = -math.inf, False
        self._upset_at = self._excused_until = -math.inf
        self._when_holds = self._moves_alone = False
        self._coincidences = 0
        self._response = self.setup.response_seconds + self._lag

    def _until(self, t: float) -> None:
        while self._waits and self._waits[0].due < t:
            wait, part = self._waits.pop(0), self._part
            if wait.is_excused or (self._answer and self._answer.is_blind):
                continue
            if self._forbids:
                self.passed(self._clause)
            elif not self._down:
                self._blame(wait, wait.due, f"{part.then} within {part.within:g} s after {part.cause}")

    def _take(self, moment: Moment, is_upset: bool) -> None:
        t = moment.t
        answered = self._answer.take(moment, self) if self._answer else False
        if answered is not False:
            self._answered = t, answered
        if type(moment) is Key:
            self._mind_key(moment, is_upset)
        elif is_upset:
            self._waits, self._upset_at = [], t
        if (until := self._excuse(moment, self._part.unless)) is not None:
            self._excused_until = until
        self._mind_own_moves(moment, answered)
        if type(moment) is Scene:
            self._recent.append(moment)
            while self._recent[1:] and self._recent[1].t <= t - 2 * self._lag:
                del self._recent[0]
        self._waits = [wait for wait in self._waits if not self._is_settled(wait, moment, answered)]
        if self._cause.take(moment, self):
            self._begin(moment)

    def _mind_key(self, key: Key, is_upset: bool) -> None:
        self._upset_at = key.t
        own = [wait for wait in self._waits if wait.key == key.key and (not key.down or wait.since == key.t)]
        if is_upset:
            self._waits = own
        if not (key.down or self._forbids):
            for wait in own:  # a unit may act on the release
                wait.due = key.t + self._part.latest + self._lag

    def _mind_own_moves(self, moment: Moment, answered: bool | None) -> None:
        held = self._when_holds
        if type(moment) is Scene:
            self._when_holds = bool(self._part.when.holds(moment))
        is_alone = not self._down and moment.t > self._upset_at + self._response
        if held and is_alone and (not self._when_holds or (self._forbids and answered)):
            self._moves_alone = True

    def _begin(self, moment: Moment) -> None:
        part, t, began = self._part, moment.t, self._cause.began
        scene, then = self._cause.before or self.scene, part.then
        recent = [each for each, after in pairwise(self._recent) if began - self._lag < after.t <= scene.t]
        if scene.view is None or t < self._excused_until or not all(map(part.when.holds, [scene, *recent])):
            return
        is_press = type(moment) is Press
        due = (
            t + part.earliest - self._lag
            if self._forbids
            else math.inf
            if is_press
            else t + part.latest + self._lag
        )
        wait = _Wait(t, due, scene.view, min(moment.keys) if type(moment) is Press else None)
        wait.other_befores = [each.view for each in recent if each.view]
        wait.is_in_a_race = not is_press and any(t - down < self._lag for down in self._down.values())
        if isinstance(then, State):
            # What was so already shows nothing about the cause, unless the cause has ended it.
            is_open = any(then.holds(each, scene.view) is False for each in (scene, self.scene))
            if not is_open or self._has_come(wait, then):
                return
        elif self._answer and not self._forbids:
            at, answered = self._answered
            if not (is_press or self._is_its_own_answer) and at > began - self._lag:
                if answered:
                    self.passed(self._clause)
                return
            wait.is_excused = not self._is_its_own_answer and self._answer.may_be_under_way(t)
        self._waits.append(wait)

    def _is_settled(self, wait: _Wait, moment: Moment, answered: bool | None) -> bool:
        part, is_early = self._part, moment.t < wait.since + self._response
        if type(moment) is Scene and moment.view and is_early:
            wait.is_excused |= wait.is_in_a_race
            if not self._cause.before:  # the cause is timed exactly, but the pictures lag
                wait.may_be_chance |= not self._when_holds
                wait.other_befores += [moment.view] * self._when_holds
        if isinstance(part.then, State):
            return type(moment) is Scene and self._has_come(wait, part.then)
        if not answered:
            wait.is_excused |= answered is None and (type(moment) is Sound or not self._forbids)
            return False
        if not self._forbids:
            self.passed(self._clause)
        elif moment.t < wait.since + self._lag and not wait.key:  # it came with the cause
            return False
        elif not wait.is_excused:
            wait.may_be_chance |= is_early
            expected = f"{part.then} for {part.within:g} s after {part.cause}"
            self._blame(wait, moment.t, expected, f"one after {moment.t - wait.since:.2f} s: ")
        return True

    def _has_come(self, wait: _Wait, then: State) -> bool:
        holds = then.holds(self.scene, wait.before)
        if holds and (then.is_exact or self.lasts(partial(then.holds, before=wait.before), True)):
            self.passed(self._clause)
            return True
        others = wait.other_befores if then.needs_before else ()
        wait.is_excused |= holds is not False or any(then.holds(self.scene, each) for each in others)
        return False

    def _blame(self, wait: _Wait, t: float, expected: str, seen: str = "") -> None:
        """What chance could explain is blamed only if it keeps happening, and never without the cause."""
        if wait.may_be_chance:
            self._coincidences += 1
            if self._moves_alone or self._coincidences < _TOO_MANY_FOR_CHANCE:
                return
        now, before = self._described(self.scene.view), self._described(wait.before)
        if self._answer and not self._forbids:
            seen = "none, with "
        self._fail(t, expected, f"{seen}{now}" + ("" if now == before else f" (before it, {before})"))


class WakeWatch(AfterWatch):
    """For a key that is pressed while the unit is off. The other watches pass over that, and the start-up."""

    def _is_away(self, view: View) -> bool:
        return False

    def see(self, view: View) -> None:
        if self._runs_from == math.inf and not self._is_stopped:  # no restart was seen, to be waited for
            self._runs_from = view.t
        super().see(view)

    def _blame(self, wait: _Wait, t: float, expected: str, seen: str = "") -> None:
        wait.may_be_chance = False  # a unit that is off does not move on by itself
        super()._blame(wait, t, expected, seen)


class WhileWatch(TimedWatch):
    def __init__(self, monitor: "Monitor", part: "While", to_earn: float) -> None:
        """The state must hold for `to_earn` seconds for a pass."""
        super().__init__(monitor, part.clause)
        self._part, self._grace = part, part.latest + self._lag
        self._forbidden = self._detector(part.then.condition) if isinstance(part.then, Not) else None
        self._to_earn = self._grace + to_earn
        self._since = math.inf  # from when the state has held, with no excuse
        self._excused_until = -math.inf
        self._wrong_since = math.inf
        self._is_right = self._is_passed = self._is_blamed = False

    def _until(self, t: float) -> None:
        part, since = self._part, max(self._since, self._excused_until)
        wrong_since = max(since, self._wrong_since)
        if t > wrong_since + self._grace and not self._is_blamed:
            seen = self._described(self.scene.view)
            if self._forbidden:
                seen = f"one at {wrong_since:.2f} s: {seen}"
            self._fail(wrong_since + self._grace, f"{part.then} while {part.state}", seen)
            self._is_blamed = self._is_passed = True
        elif self._is_right and t > since + self._to_earn and not self._is_passed:
            self.passed(self._clause)
            self._is_passed = True

    def _take(self, moment: Moment, is_upset: bool) -> None:
        part, t, forbidden = self._part, moment.t, self._forbidden
        happened = forbidden.take(moment, self) if forbidden else False
        if (until := self._excuse(moment, part.unless)) is not None:
            self._excused_until = until
            if forbidden:
                self._clear()
        elif type(moment) is Scene and not part.state.holds(moment):
            self._since, self._is_passed = math.inf, False
            self._clear()
        elif type(moment) is Scene:
            self._since = min(self._since, t)
            if isinstance(part.then, State):
                holds = part.then.holds(moment)
                if holds is not False:
                    self._clear()
                self._is_right = bool(holds)
                self._wrong_since = min(self._wrong_since, t) if holds is False else math.inf
        if forbidden:
            if happened and forbidden.began > max(self._since + self._grace, self._excused_until):
                self._wrong_since = min(self._wrong_since, t)
            self._is_right = self._wrong_since == math.inf and not forbidden.is_blind

    def _clear(self) -> None:
        self._wrong_since, self._is_blamed = math.inf, False


class EveryWatch(TimedWatch):
    """Times each period, and each unbroken run of them, over which the lag of a picture counts for less."""

    def __init__(self, monitor: "Monitor", part: "Every") -> None:
        super().__init__(monitor, part.clause)
        self._part, self._ticks = part, self._detector(part.what)
        self._is_judged = self._was_seen = self._is_late = False
        self._owed_from = self._steady_from = -math.inf
        self._first = self._last = -math.inf
        self._periods = -1  # in the run; -1 before its first tick
        self._longest_run = 0

    def _until(self, t: float) -> None:
        due = self._owed_from + self._part.latest + self._lag
        if t > due and self._is_judged and not (self._ticks.is_blind or self._is_late):
            self._is_late, seen = True, self._described(self.scene.view)
            self._fail(due, self._expected, f"none for {due - self._owed_from:.2f} s, with {seen}")

    @property
    def _expected(self) -> str:
        part = self._part
        return f"{part.what} every {part.seconds:g} s" + (f" while {part.when}" if str(part.when) else "")

    def _take(self, moment: Moment, is_upset: bool) -> None:
        t, when, ticks = moment.t, self._part.when, self._ticks
        ticked, was_judged = ticks.take(moment, self), self._is_judged
        scene = self.scene
        self._is_judged = not self._down and bool(when.holds(scene))
        self._is_judged &= not (scene.may_be_muted and isinstance(self._part.what, Heard))
        if is_upset or type(moment) is Key:  # which may itself change it, or begin the period afresh
            self._break(t + SLOWEST_RESPONSE)
        elif not (was_judged and self._is_judged):
            self._break(t + self._lag)
        elif ticked and ticks.began > self._steady_from and self.lasts(when.holds, True):
            self._tick(ticks.began)
        elif ticked or (ticked is None and not ticks.was_flicker):
            self._break(t)
        if scene.view and not self._was_seen:
            self._owed_from = t + SLOWEST_START
        self._was_seen = scene.view is not None

    def _break(self, until: float) -> None:
        self._steady_from, self._owed_from = max(self._steady_from, until), max(self._owed_from, until)
        self._periods, self._is_late = -1, False

    def _tick(self, t: float) -> None:
        self._periods += 1
        if self._periods and not (self._is_right(t - self._last, 1) and self._judge_run(t - self._first)):
            self._periods = 0
        if not self._periods:
            self._first = t
        self._last = self._owed_from = t
        self._is_late = False

    def _judge_run(self, span: float) -> bool:
        if not self._is_right(span, self._periods):
            return False
        if span * max(self._part.tolerance, _COARSEST_TIMING) >= self._lag:
            self.passed(self._clause)
            if self._periods >= self._longest_run:
                self._longest_run = self._periods
                self._measure(span, self._periods)
        return True

    def _is_right(self, span: float, periods: int) -> bool:
        part = self._part
        if periods * part.earliest - self._lag <= span <= periods * part.latest + self._lag:
            return True
        self._measure(span, periods)
        if not self._is_late:
            seen = f"one after {span:.2f} s" if periods == 1 else f"{periods} in {span:.2f} s"
            self._fail(self._ticks.began, self._expected, seen)
        return False

    def _measure(self, span: float, periods: int) -> None:
        part, slack = self._part, self._lag / periods
        value, low, high = (round(x, 4) for x in (span / periods, part.earliest - slack, part.latest + slack))
        self._scoreboard.measured(Measurement(part.called, value, "s", low, high, part.clause))
