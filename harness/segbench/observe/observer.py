"""Turns a stream of events, live or recorded, into the fields that tests expect."""

import re
from collections import deque
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Self

from segbench.observe.fields import Cells, Flag, Including, Kind, Segments, Text, parse_value
from segbench.observe.lcd.blink import FlashWatcher
from segbench.observe.lcd.glass import GENERAL_FIELDS, UNPROBED, GlassMap, Screen, is_garbled
from segbench.observe.reader import Reader
from segbench.observe.reader_feed import ReaderFeed
from segbench.observe.sound.listener import Listener
from segbench.observe.sound.sound_map import UNCLEAR, UNKNOWN, Heard, SoundMap
from segbench.support.errors import InputError
from segbench.support.names import known_name
from segbench.trace.events import Event, Key, Line, Picture, Power, Tone
from segbench.trace.picture import plain

_MAX_REMEMBERED, _MAX_PICTURES = 64, 256
_LATEST_ANSWER = 1.0


class Vocabulary:
    """The fields that a device has, each with its kind."""

    def __init__(
        self, glass: GlassMap | None, sounds: SoundMap, lines: Iterable[str], reader: type[Reader]
    ) -> None:
        self.kinds: dict[str, Kind] = dict(reader.FIELDS)
        general: dict[str, Kind] = {"sounding": Flag(), "lcd": Segments()}
        if glass:
            general |= {"lit": Including(*glass.lamps), "flashing": Including(*glass.lamps, *glass.text)}
        if sounds:
            general["sound"] = Including(*sounds, UNKNOWN)
        if names := tuple(lines):
            general["line"] = Including(*names)
        for name, cells in glass.text.items() if glass else ():
            general[name] = Text([cell.glyphs.values() for cell in cells])
        if glass and glass.grids:
            general |= {name: Cells(dark) for name, dark in glass.read("0").grids.items()}
        for name, kind in general.items():
            self.kinds.setdefault(name, kind)
        # The first release took such a glass map, so it still loads.
        self.ambiguous = set(GENERAL_FIELDS).intersection(glass.text if glass else ()) - set(reader.FIELDS)

    def field(self, name: str) -> str:
        """The one that a test means, with or without `field.` before it."""
        field = known_name("field", re.sub(r"(?i)^field\.", "", name), self.kinds)
        if field in self.ambiguous:
            raise InputError(
                f"{field} is both a text field and a built-in field; "
                f"rename the text field in the glass map, as in {field}_text"
            )
        return field

    def parse(self, name: str, value: object) -> tuple[str, object]:
        field = known_name("field", name, self.kinds)
        try:
            return field, parse_value(self.kinds[field], value)
        except InputError as error:
            raise InputError(f"{field}: {error.cause}") from None


class Observer:
    """A sink for events that keeps every field up to date: glass, sounds, lines and the Reader's."""

    def __init__(self, glass: GlassMap | None, sounds: SoundMap, reader: type[Reader]) -> None:
        self._glass, self._feed = glass, ReaderFeed(glass, reader)
        self._flashes = FlashWatcher()
        self._listener = Listener(sounds, self._heard) if sounds else None
        self.last_input = 0.0
        self.recent: deque[Picture] = deque(maxlen=_MAX_PICTURES)
        self._sounds: deque[str] = deque(maxlen=_MAX_REMEMBERED)
        self._lines: deque[str] = deque(maxlen=_MAX_REMEMBERED)
        self._sounding: bool | None = False
        self.is_by_ear = False
        self.answered_keys: set[str] = set()  # the unit did something soon after a press, if only by chance
        self._last_key: Key | None = None
        self._was_unclear = False  # at some time since the last input
        self._maps = glass, sounds
        self.after_each: Callable[[Event], None] | None = None
        self.pictures_seen = self.pictures_unreadable = 0

    def __call__(self, event: Event) -> None:
        if (key := self._last_key) and type(event) in (Picture, Tone, Line):
            self._last_key = None
            if event.t - key.t <= _LATEST_ANSWER:
                self.answered_keys.add(key.key)
        if type(event) is Picture:
            self._see(event)
        elif type(event) is Tone:
            self._sounding = None if event.unclear else event.tone > 0
            self.is_by_ear |= event.acoustic
            self._was_unclear |= bool(event.unclear)
            if self._listener:
                self._listener.hear(event)
        elif type(event) is Line and event.on:
            self._lines.append(event.line)
        elif (type(event) is Key and event.down) or type(event) is Power:
            self._feed.take(event)
            self._last_key = event if type(event) is Key else None
            self.note_input(event.t)
        if self.after_each:
            self.after_each(event)

    def fork(self) -> Self:
        """One that knows all that this one does, and goes on without changing it."""
        return deepcopy(self, {id(each): each for each in (*self._maps, *self.recent)})

    def fields_if(self, picture: Picture, by_the_reader: bool) -> tuple[Screen | None, dict[str, object]]:
        """The screen and the fields that this picture would give next. Nothing remembers it."""
        screen = self._glass.read(picture.lcd) if self._glass else None
        fields: dict[str, object] = {**screen.text, **screen.grids, "lit": screen.lit} if screen else {}
        feed = self._feed.fork() if by_the_reader else self._feed
        if by_the_reader:
            feed.take(picture)
        return screen, {**fields, "lcd": picture.lcd, **feed.read()}

    def note_input(self, t: float) -> None:
        """Sounds, lines and flashing count from here."""
        self.last_input = t
        self._sounds.clear()
        self._was_unclear = self._sounding is None
        self._lines.clear()
        self._flashes.key_pressed()

    @property
    def picture(self) -> str:
        return self._feed.picture

    @property
    def screen(self) -> Screen | None:
        return self._feed.screen

    @property
    def unreadable(self) -> tuple[str, ...]:
        return self.screen.unreadable if self.screen and is_garbled(self.screen) else ()

    @property
    def effect_since(self) -> float | None:
        """When the effect began that has yet to end, and so to be named."""
        return self._listener.under_way_since if self._listener else None

    def may_have_misheard(self, wanted: object) -> bool:
        """Whether the effects that are missing from `sound` may be among its unclear ones."""
        if self._was_unclear or (self._listener and self._listener.by_ear and UNCLEAR in self._sounds):
            return True
        missing = wanted.difference(self._sounds) if isinstance(wanted, frozenset) else ()
        return 0 < len(missing) <= self._sounds.count(UNCLEAR)

    def fields(self, now: float) -> dict[str, object]:
        if self._listener:
            self._listener.pass_time(now)
        text = self.screen.text if self.screen else dict.fromkeys(self._glass.fields if self._glass else ())
        return {
            **text,
            **(self.screen.grids if self.screen else {}),
            "lit": self.screen.lit if self.screen else frozenset(),
            "flashing": self._flashes.flashing(now),
            "sound": tuple(self._sounds) or (UNCLEAR,) * self._was_unclear,
            "line": tuple(self._lines),
            "sounding": self._sounding,
            "lcd": plain(self.picture),
            **self._feed.read(),
        }

    def _see(self, picture: Picture) -> None:
        self.pictures_seen += 1
        self.recent.append(picture)
        if screen := self._feed.take(picture):
            unknown = self._glass.unknown_in(picture.lcd) if self._glass and screen.unreadable else []
            self.pictures_unreadable += any(not cause.endswith(UNPROBED) for cause in self.unreadable)
            self._flashes.see(picture.t, screen, unknown)

    def _heard(self, heard: Heard) -> None:
        if heard.t >= self.last_input:
            self._sounds.append(heard.name)
