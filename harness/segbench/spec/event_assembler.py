"""Turns events into the facts that a monitor judges: observations, presses and sounds.

Facts are handed on a moment late, so that a press already says whether it was long and lone enough to count.
"""

from collections import Counter, deque
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from segbench.observe.lcd.glass import GlassMap, Screen
from segbench.observe.reader import Reader
from segbench.observe.reader_feed import ReaderFeed
from segbench.observe.sound.listener import Listener
from segbench.observe.sound.sound_map import Heard, SoundMap
from segbench.observe.sound.source import SourceWatch
from segbench.trace.events import End, Event, Key, Line, Picture, Power, Stacked, Tone

_TOGETHER = 0.004  # keys that go down within this many seconds are one press
RESPONSE_IN_PRESSES = 1.9


@dataclass(frozen=True)
class Setup:
    """How to read a unit, and which kinds of event the stream carries."""

    glass: GlassMap
    sounds: SoundMap
    reader: type[Reader]
    press_seconds: float
    lines: frozenset[str]  # the outputs that the device has
    has_keys: bool = True
    has_tones: bool = True
    unseen_lines: frozenset[str] = frozenset()
    has_every_key: bool = True  # or else some were not probed, and may have been pressed at any time
    keys: Sequence[str] = ()  # that the device has
    key_timing: float = 0.0  # how much later than its event a contact may have changed
    sight_timing: float = 0.0  # how late a picture or sound may be stamped
    shortest_picture: float = 0.0  # one that lasted less may be missing, as with a camera

    @property
    def sees_every_key(self) -> bool:
        return not self.keys or (self.has_keys and self.has_every_key)

    @property
    def firm_seconds(self) -> float:
        """A key that is down this long, after all were up this long, must count."""
        return 0.75 * self.press_seconds + self.key_timing

    @property
    def response_seconds(self) -> float:
        """The effect of a key has begun to show by then: just before `press` would go on to the next."""
        return RESPONSE_IN_PRESSES * self.press_seconds + self.key_timing + self.picture_lag

    @property
    def picture_lag(self) -> float:
        """A change has left some mark on the stream by then, even if its first pictures were missed."""
        return self.sight_timing + self.shortest_picture


@dataclass(slots=True)
class Observation(Event):
    """A new picture, with what the glass map and the Reader made of it."""

    picture: str
    screen: Screen
    fields: Mapping[str, Any]

    def __deepcopy__(self, memo: object) -> Self:
        """It never changes, and a monitor is copied wherever play branches."""
        return self


@dataclass(slots=True)
class Gap(Event):
    """A camera cannot read the glass from now until the next `Observation`."""

    hidden: bool  # or else it only changes too fast


@dataclass(slots=True)
class Press(Event):
    keys: frozenset[str]  # more than one if they went down together
    firm: bool
    crowded: bool = False  # so close to another that their effects cannot be told apart
    picture_changed: bool = False  # within the response time

    @property
    def is_sure(self) -> bool:
        """One key that must have counted."""
        return self.firm and not self.crowded and len(self.keys) == 1


@dataclass(slots=True)
class Sound(Event):
    """Handed on as it begins, and filled in when it is over."""

    could_be: frozenset[str] | None = None  # None for any effect, as when it may have been misheard
    whole: bool = False
    end: float | None = None
    is_sure: bool = True  # or else a microphone may have heard only the room, and it proves nothing

    def __deepcopy__(self, memo: object) -> "Sound":
        return Sound(self.t, self.could_be, self.whole, self.end, self.is_sure)


class EventAssembler:
    """Turns events into observations, presses and sounds, and hands those to a monitor in order.

    A sink for events. Besides the facts above it hands on Key, Line, Power, Stacked and End.

    `switches` are keys that stay where they are put. They make no `Press`, and spoil none.
    """

    def __init__(self, setup: Setup, judge: Callable[[Event], None], switches: Collection[str] = ()) -> None:
        self._judge, self._switches = judge, switches
        self._firm, self._response = setup.firm_seconds, setup.response_seconds
        self._times_keys_together = not setup.key_timing
        self._setup, self._feed = setup, ReaderFeed(setup.glass, setup.reader)
        self.gap: Gap | None = None  # the one that is still open
        self._presses_in_gap = 0
        self._listener = Listener(setup.sounds, self._heard) if setup.sounds else None
        self._source = SourceWatch()
        self._waiting: deque[Event] = deque()
        self._down: set[str] = set()
        self._all_up_since = float("-inf")
        self._press: Press | None = None
        self._sound: Sound | None = None
        self._unclear: Sound | None = None  # a stretch in which a microphone cannot tell
        self._tone = Tone(0.0, 0.0)
        self._now = 0.0
        self._pressed_before_sound = float("-inf")
        self.observation: Observation | None = None  # the newest, for a driver to look at
        self.stacked: Counter[str] = Counter()  # by variable

    def __call__(self, event: Event) -> None:
        if type(event) is Tone:
            self._hear(event)
            return
        waiting, due = self._waiting, event.t - self._response
        while waiting and waiting[0].t <= due:
            self._judge(waiting.popleft())
        if type(event) is Picture:
            self._see(event)
        elif type(event) is Key and event.key in self._switches:
            waiting.append(event)
        elif type(event) is Key:
            self._source.take_input(event)
            self._feel(event)
        elif type(event) is End:
            self._end(event)
        elif type(event) is Line or type(event) is Power:
            self._source.take_input(event)
            waiting.append(event)
        elif type(event) is Stacked:
            self.stacked[event.stacked] += 1
            waiting.append(event)

    def _see(self, picture: Picture) -> None:
        if self._setup.shortest_picture and self._is_in_a_gap(picture):
            return
        if (screen := self._feed.take(picture)) is None:
            return
        self.observation = Observation(picture.t, picture.lcd, screen, self._feed.read())
        self._waiting.append(self.observation)
        self._note_change(picture.t)

    def _note_change(self, t: float) -> None:
        if self._press and t - self._press.t < self._response:
            self._press.picture_changed = True

    def _is_in_a_gap(self, picture: Picture) -> bool:
        """The Reader is shown only whole pictures."""
        gap, setup = self.gap, self._setup
        if not setup.glass.is_probed_in(picture.lcd):
            if not gap or gap.hidden == picture.changing:
                self.gap = Gap(picture.t, not picture.changing)
                self._waiting.append(self.gap)
            self._note_change(picture.t)
            return True
        if gap:
            # After play that nobody saw, what the Reader remembers may be wrong for good.
            if self._presses_in_gap > 1 or (gap.hidden and not setup.sees_every_key):
                self._feed = ReaderFeed(setup.glass, setup.reader)
            self.gap, self._presses_in_gap, self._feed.picture = None, 0, ""
        return False

    def _feel(self, key: Key) -> None:
        press = self._press
        since = key.t - press.t if press else float("inf")
        if not key.down:
            self._down.discard(key.key)
            self._all_up_since = key.t
            if press and key.key in press.keys and since < self._firm:
                press.firm = False
        elif press and since <= _TOGETHER and press.keys <= self._down:
            press.keys |= {key.key}
            press.crowded |= not self._times_keys_together  # either may have come first
        else:
            firm = not self._down and key.t - self._all_up_since >= self._firm
            self._press = Press(key.t, frozenset({key.key}), firm)
            if press and since < self._response:
                press.crowded = self._press.crowded = True
            if self.gap:
                self._press.crowded = self._press.picture_changed = True
                self._presses_in_gap += 1
            self._waiting.append(self._press)
        if key.late and self._press:
            self._press.firm, self._press.crowded = False, True
        if key.down:
            self._down.add(key.key)
            self._feed.take(key)
        self._waiting.append(key)

    def _hear(self, tone: Tone) -> None:
        self._now = tone.t
        if self._listener:
            begins = self._listener.hear(tone)
        else:  # with no sound map there is only sound and silence
            begins = bool(tone.tone)
            if self._sound and self._sound.end is None:
                self._sound.end = tone.t
        self._tone = tone
        if not tone.acoustic:
            if begins:
                self._sound = self._begin(Sound(tone.t))
            return
        if begins:
            self._sound = self._begin(Sound(tone.t, is_sure=False))
            self._pressed_before_sound = self._press.t if self._press else float("-inf")
        by_ear = self._listener and self._listener.by_ear
        if self._source.is_the_units(tone) or (by_ear and by_ear.is_sure):
            assert self._sound
            self._sound.is_sure = True
        if self._unclear and not tone.unclear:
            self._unclear.end, self._unclear = tone.t, None
        elif tone.unclear and not self._unclear:
            self._unclear = self._begin(Sound(tone.t, is_sure=False))

    def _begin(self, sound: Sound) -> Sound:
        self._waiting.append(sound)
        if self._waiting[0].t <= sound.t - self._response:
            self._judge(self._waiting.popleft())
        return sound

    def _heard(self, heard: Heard) -> None:
        if self._sound:
            if heard.earliest < self._pressed_before_sound:  # so it may be no answer to that key
                heard, self._sound.is_sure = replace(Heard.in_doubt(heard.t), end=heard.end), False
            self._sound.could_be = None if heard.is_doubtful else heard.could_be
            self._sound.whole = heard.whole
            self._sound.end = heard.end or (self._now if self._tone.tone else self._tone.t)
            self._sound.is_sure |= not heard.is_doubtful

    @property
    def feed(self) -> ReaderFeed:
        return self._feed

    @property
    def silent_since(self) -> float | None:
        return None if self._tone.tone else self._tone.t

    def _end(self, end: End) -> None:
        if self._listener:
            self._listener.pass_time(end.t)
        while self._waiting:
            fact = self._waiting.popleft()
            if type(fact) is Press:  # the stream ends before its effect is due
                fact.crowded = True
            self._judge(fact)
        self._judge(end)
