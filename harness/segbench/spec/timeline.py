"""What the watches about time stand on: the facts in order, held back until it is clear what they mean."""

import math
from bisect import insort
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from segbench.observe.fields import shown
from segbench.spec.conditions import Changes, Condition, Heard, Pressed, Scene, State
from segbench.spec.event_assembler import Press, Sound
from segbench.spec.pace import LATEST_START, LONGEST_ANIMATION, SLOWEST_RESPONSE
from segbench.spec.record import Finding
from segbench.spec.switches import RESET, AutoOff, OnOffKey, SegmentTest
from segbench.spec.view import View
from segbench.spec.watch import Watch
from segbench.trace.events import Key, Stacked

if TYPE_CHECKING:
    from segbench.spec.monitor import Monitor

LAG = 0.1  # a picture may come this long after the unit drew it, and one that lasts less may be half drawn
_MAX_LAMPS_NAMED = 12

Moment: TypeAlias = Scene | Press | Sound | Key | Stacked


class TimedWatch(Watch):
    """Gives a subclass each moment once the next `LAG` is known, and tells it of the time between them."""

    def __init__(self, monitor: "Monitor", clause: str) -> None:
        super().__init__(monitor)
        spec, self._clause = self.spec, clause
        self.is_off_if_blank = bool(spec.declared_part(OnOffKey) or spec.declared_part(AutoOff))
        self._has_test = bool(spec.declared_part(SegmentTest))
        self._lag = LAG + self.setup.key_timing + self.setup.picture_lag
        self._delay = self._lag + SLOWEST_RESPONSE * bool(
            spec.PASSING_SCREENS
        )  # the monitor holds those back
        self._names_effects = False
        # As the facts come.
        self._queue: list[Moment] = []
        self.newest = Scene(-math.inf, None)
        self._glass = View()
        self._is_running = self._is_stopped = False
        self._runs_from = math.inf
        # As they are judged.
        self.scene = self.newest
        self._down: dict[str, float] = {}

    def _until(self, t: float) -> None:
        """Nothing has happened since the last moment."""

    def _take(self, moment: Moment, is_upset: bool) -> None:
        """`is_upset` if a key, a test or a gap in the record may have changed the unit's course."""

    def _detector(self, condition: Condition) -> "Detector":
        if isinstance(condition, Pressed):
            return _PressDetector(condition)
        if isinstance(condition, Heard):
            self._names_effects |= bool(condition.effect)
            return _SoundDetector(condition)
        assert isinstance(condition, Changes | State)
        return _ChangeDetector(condition)

    def lasts(self, read: Callable[[Scene], object], value: object) -> bool:
        """Whether the scenes of the next `LAG` all give that value too."""
        return all(read(scene) == value for scene in self._ahead())

    def _ahead(self) -> Iterator[Scene]:
        for moment in self._queue:
            if moment.t >= self.scene.t + LAG:
                return
            if type(moment) is Scene:
                yield moment

    def _excuse(self, moment: Moment, unless: Pressed | None) -> float | None:
        """Until when the unit may be answering a test's stacking or one of those keys, if this is either."""
        if type(moment) is Stacked or (type(moment) is Key and unless and unless.takes(moment.key)):
            return math.inf if unless and any(map(unless.takes, self._down)) else moment.t + SLOWEST_RESPONSE
        return None

    def _fail(self, t: float, expected: str, seen: str) -> None:
        picture = self.scene.view.picture if self.scene.view else ""
        self._scoreboard.violated(self._clause, Finding(t, expected, seen, picture))

    def _described(self, view: View | None) -> str:
        if view is None or view.glass.blank:
            return "a blank glass"
        fields = view.state if "screen" in view.state else {**view.glass.text, **view.state}
        if 0 < len(view.lit) <= _MAX_LAMPS_NAMED:
            fields = {**fields, "lit": view.lit}
        return ", ".join(f"{name} {shown(value)}" for name, value in fields.items()) or "this picture"

    def pass_time(self, t: float) -> None:
        if not self._is_running and t > self._runs_from and not self._is_away(self._glass):
            self._is_running = True
            self._show(self._runs_from)
        if self.newest.may_be_muted and self.is_muted is False:
            self._show(self.newest.t)
        self._judge_to(t - self._delay, may_wait=True)

    def _judge_to(self, t: float, may_wait: bool) -> None:
        queue = self._queue
        while queue and queue[0].t <= t:
            moment = queue[0]
            is_nameless = self._names_effects and type(moment) is Sound and moment.end is None
            if is_nameless and may_wait and t < moment.t + LONGEST_ANIMATION:
                return
            del queue[0]
            self._until(moment.t)
            self._take(moment, self._note(moment))
        self._until(t)

    def _note(self, moment: Moment) -> bool:
        if type(moment) is Scene:
            self.scene = moment
            return moment.view is None
        if type(moment) is not Key:
            return type(moment) is Stacked
        if moment.key in self.spec.SWITCHES:
            return True
        if moment.down:
            self._down[moment.key] = moment.t
            return True
        # Letting go of a held key may have a job of its own.
        return moment.t - self._down.pop(moment.key, -math.inf) > self.setup.response_seconds

    def _add(self, moment: Moment) -> None:
        insort(self._queue, moment, key=lambda each: each.t)

    def _show(self, t: float) -> None:
        view = self._glass
        is_known = self._is_running and view.picture and view.screen != "unreadable"
        self.newest = Scene(t, view if is_known else None, self.newest.lines, self.is_muted is not False)
        self._add(self.newest)

    def _is_away(self, view: View) -> bool:
        """The unit is off, or in the test of its segments."""
        return (self.is_off_if_blank and view.screen == "off") or (self._has_test and view.glass.all_on)

    def see(self, view: View) -> None:
        previous, self._glass = self._glass, view
        if self._is_stopped:
            return
        if self._is_away(view):
            self._is_running, self._runs_from = False, math.inf
        elif not self._is_running:
            # Many units light every segment as they start.
            has_begun = previous.glass.all_on or not (view.glass.blank or view.glass.all_on)
            wait = self.setup.response_seconds if has_begun else LATEST_START
            self._runs_from = min(self._runs_from, view.t + wait)
        self._show(view.t)

    def lose_sight(self, t: float, hidden: bool) -> None:
        self._glass = View()
        self._show(
            t - self.setup.picture_lag if t - self.setup.picture_lag > self.newest.t else self.newest.t
        )

    def stop(self, t: float) -> None:
        self._is_running, self._is_stopped, self._runs_from = False, True, math.inf
        self._show(t)

    def start(self, t: float, cause: str | None) -> None:
        """After RESET the old picture may stay, whether or not it is drawn again."""
        self._is_stopped = False
        self._runs_from = t + (LATEST_START if self._glass.glass.blank else SLOWEST_RESPONSE)

    def press(self, press: Press) -> None:
        if self.is_muted is not False and not self.newest.may_be_muted:
            self._show(press.t)
        self._add(press)

    def key(self, t: float, name: str, down: bool) -> None:
        if name != RESET:
            self._add(Key(t, name, down))

    def hear(self, sound: Sound) -> None:
        self._add(sound)

    def line(self, t: float, name: str, on: bool) -> None:
        lines = self.newest.lines
        self.newest = replace(self.newest, lines=lines | {name} if on else lines - {name})
        self._show(t)

    def stacked(self, t: float, name: str, value: str) -> None:
        if (event := Stacked(t, name, value)).changes_state:
            self._add(event)

    def end(self, t: float) -> None:
        self._judge_to(t - self._delay, may_wait=False)


class Detector:
    """Finds a happening among the moments."""

    is_blind = False  # it may be happening now, unseen
    was_flicker = False  # the last doubt was only of a value that came straight back
    before: Scene | None = None  # the last scene before it happened, if it happened on the glass
    began = -math.inf

    def take(self, moment: Moment, watch: TimedWatch) -> bool | None:
        """Whether it has just happened; None if it may have."""
        raise NotImplementedError

    def may_be_under_way(self, t: float) -> bool:
        return self.is_blind


class _PressDetector(Detector):
    def __init__(self, pressed: Pressed) -> None:
        self._pressed = pressed

    def take(self, moment: Moment, watch: TimedWatch) -> bool | None:
        if type(moment) is not Press or not any(map(self._pressed.takes, moment.keys)):
            return False
        self.began, view = moment.t, watch.scene.view
        return (moment.is_sure and view is not None and (view.ready or view.glass.blank)) or None


class _SoundDetector(Detector):
    def __init__(self, heard: Heard) -> None:
        self._effect = heard.effect
        self._last: Sound | None = None
        self._unsure: Sound | None = None  # while it lasts, anything may have sounded

    def take(self, moment: Moment, watch: TimedWatch) -> bool | None:
        if type(moment) is Sound and not moment.is_sure:
            self._unsure = moment
        unsure = self._unsure
        if unsure and unsure.end is not None and unsure.end < moment.t:
            self._unsure = None
        self.is_blind = watch.scene.may_be_muted or self._unsure is not None
        if unsure and (type(moment) is not Sound or not moment.is_sure):
            return None
        if type(moment) is not Sound:
            return False
        goes_on, could_be = self._is_sounding(moment.t), moment.could_be
        if self._effect and could_be is not None and self._effect not in could_be:
            return False
        self._last, self.began = moment, moment.t
        if self._effect is None:
            return not goes_on  # or else it is the next note of one sound
        return could_be == frozenset([self._effect]) or None

    def may_be_under_way(self, t: float) -> bool:
        return self.is_blind or self._is_sounding(t)

    def _is_sounding(self, t: float) -> bool:
        return self._last is not None and (self._last.end is None or self._last.end > t - LAG)


class _ChangeDetector(Detector):
    """A state happens when it comes to hold. A value counts once it has lasted."""

    def __init__(self, condition: Changes | State) -> None:
        self._condition = condition
        self._value: object = None
        self._last: Scene | None = None  # that had that value
        self._left_at = -math.inf
        self.is_blind = True

    def take(self, moment: Moment, watch: TimedWatch) -> bool | None:
        if type(moment) is not Scene:
            return False
        condition, old = self._condition, self._value
        is_state = isinstance(condition, State)
        read = condition.holds if isinstance(condition, State) else condition.value
        value = read(moment)
        if not self.is_blind:
            if value == old:
                self._last = moment
                return False
            self.is_blind, self._left_at = True, moment.t
        if moment.view is None:
            self._left_at = -math.inf
        is_exact = isinstance(condition, State) and condition.is_exact
        if value is None or not (is_exact or watch.lasts(read, value)):
            return False
        is_prompt = moment.t - self._left_at <= LAG
        self.before, self.began = self._last, self._left_at
        self.is_blind, self._value, self._last = False, value, moment
        self.was_flicker = is_prompt and value == old and not is_state
        if not is_prompt or value == old:
            return None
        return bool(value) if is_state else True
