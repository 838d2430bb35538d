"""Presses a unit's keys and follows its glass, through a map that may still be growing."""

from collections.abc import Callable
from random import Random
from typing import Any

from segbench.dut.session import Session
from segbench.observe.lcd.glass import GlassMap
from segbench.observe.reader import Reader
from segbench.observe.reader_feed import ReaderFeed
from segbench.support.errors import NoVerdict
from segbench.target import wait_until
from segbench.trace.events import Event, Key, Picture, Power

_START_SECONDS, _RESPONSE_SECONDS = 2.0, 1.0
_STILL_SECONDS = 3.5  # with no new picture for so long, the unit is taken to be waiting
_LONGEST_ANIMATION = 45.0

Fields = dict[str, Any]


class UnitWatcher:
    """Keeps the pictures since the last key, and the Reader's `fields` as far as the map can read them."""

    def __init__(self, session: Session, random: Random) -> None:
        self.session, self._random = session, random
        self.fields: Fields = {}
        self.since_key: list[Picture] = []  # starting with the one that was on show
        self.last_key_time = 0.0
        self.on_change: Callable[[float, Fields], None] = lambda t, fields: None
        self._glass: GlassMap | None = None
        self._reader = Reader
        self._feed = ReaderFeed(None, Reader)
        self._since_start: list[Key | Picture] = []
        self._last_novelty = 0.0
        session.listen(self._notice)

    def read_with(self, glass: GlassMap | None, reader: type[Reader]) -> None:
        """Reads again all that has happened since the unit was switched on."""
        self._glass, self._reader = glass, reader
        self._feed = ReaderFeed(glass, reader)
        for event in self._since_start:
            self._read(event)

    @property
    def pictures(self) -> list[Picture]:
        return [event for event in self._since_start if isinstance(event, Picture)]

    @property
    def is_dark(self) -> bool:
        """Not while a camera cannot tell."""
        return not self.since_key or bool(self.session.target.probed.is_dark(self.since_key[-1]))

    def restart(self) -> None:
        """Cycles the power. The pause after it is random, since a unit may shuffle by the timing of keys."""
        self.session.restart()
        self.session.wait(_START_SECONDS + self._random.uniform(0, 0.25))
        if self.is_dark:
            self.session.wait(2 * _START_SECONDS)
        if self.is_dark:
            raise NoVerdict("the glass stays dark after power-up; try `segbench bench check --unmapped`")

    def press(self, key: str) -> None:
        """Returns once the unit wants another key, or seems to."""
        session, before, start = self.session, self.fields, self.session.time
        session.press(key)
        wait_until(session, lambda: self.fields != before, lambda: start + _RESPONSE_SECONDS)
        wait_until(
            session,
            lambda: self.fields.get("ready"),
            lambda: min(self._last_novelty + _STILL_SECONDS, start + _LONGEST_ANIMATION),
        )

    def _notice(self, event: Event) -> None:
        if isinstance(event, Power):
            self._since_start, self._feed = [], ReaderFeed(self._glass, self._reader)
        elif isinstance(event, Key) and event.down:
            self.since_key = self.since_key[-1:]
            self.last_key_time = self._last_novelty = event.t
            self._since_start.append(event)
            self._read(event)
        elif isinstance(event, Picture) and event.changing:
            self._last_novelty = event.t
        elif isinstance(event, Picture):
            if all(event.lcd != earlier.lcd for earlier in self.since_key):
                self._last_novelty = event.t
            self.since_key.append(event)
            self._since_start.append(event)
            self._read(event)
            self.on_change(event.t, self.fields)

    def _read(self, event: Key | Picture) -> None:
        if self._feed.take(event):
            self.fields = dict(self._feed.read())
