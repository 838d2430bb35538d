"""Merges what a bench's parts see into one stream of events, in order of time."""

import logging
import math
from collections.abc import Mapping
from dataclasses import replace
from operator import attrgetter
from typing import Any

from segbench.drivers.connection import Connection
from segbench.drivers.driver import Clock
from segbench.drivers.parts import Seen, trouble_in
from segbench.trace.events import Event, Key, Line, Picture, Power, Sink, Tone
from segbench.trace.picture import is_blank
from segbench_fixtures.errors import BenchError

_log = logging.getLogger(__name__)
_KINDS = {"display": Picture, "sound": Tone, "lines": Line, "keys": Key, "power": Power}
_LEAST_LAG = 0.01
_WATCHING = ("display", "sound", "lines")


class Feed:
    """Holds each event until every part has got that far. Its own times are on the bench's clock."""

    def __init__(
        self, parts: Mapping[str, Connection[Any]], fixture: Connection[Any] | None, clock: Clock
    ) -> None:
        self._clock, self._fixture = clock, fixture
        self._sources: dict[Connection[Any], list[type[Event]]] = {}
        for part in _WATCHING:
            if part in parts and parts[part] is not fixture:
                self._sources.setdefault(parts[part], []).append(_KINDS[part])
        if fixture:  # last, since an analyzer has it pulse
            self._sources[fixture] = [_KINDS[part] for part in fixture.choice.parts]
        lags = [max(source.driver.lag_s, _LEAST_LAG) for source in self._sources if source is not fixture]
        self.lag: float = max(lags, default=0)  # none with the fixture alone
        self.pending: list[Event] = []
        self.known = -math.inf  # every event before this is in hand
        self.time = self._start = 0.0  # up to which they have been handed on
        self.pictures = 0
        self._latest: dict[object, Event] = {}  # of the glass, the buzzer and each line
        self._sink: Sink | None = None
        self._began = clock.now()

    @property
    def is_lit(self) -> bool:
        """As far as has been handed on."""
        return self.picture is not None and not is_blank(self.picture.lcd)

    @property
    def picture(self) -> Picture | None:
        """The last that has been handed on."""
        picture = self._latest.get(Picture)
        return picture if isinstance(picture, Picture) else None

    def end_session(self) -> None:
        self._sink, self._began = None, self._clock.now()
        self.pending = [event for event in self.pending if isinstance(event, Picture | Tone | Line)]

    def forget(self, source: Connection[Any]) -> None:
        """For one that has been reset, and will report anew whatever is not at rest."""
        kinds = self._sources[source]
        self.pending = [event for event in self.pending if type(event) not in kinds]
        self._latest = {name: event for name, event in self._latest.items() if type(event) not in kinds}

    def resume_session(self, sink: Sink, start: float) -> bool:
        """For one that another has interrupted. False if that did not happen."""
        if self._sink == sink:
            return False
        self._sink, self._start = sink, start
        return True

    def begin_session(self, sink: Sink, start: float, from_rest: bool) -> None:
        """Unless the unit is `from_rest`, the sink first hears what it is showing and sounding."""
        self.deliver(start)
        self._sink, self._start, self.time = sink, start, start
        standing, self._latest = self._latest, {}
        for event in standing.values():
            if not from_rest or (isinstance(event, Tone) and event.acoustic):  # a room is never at rest
                self._hand_on(event)

    def since_start(self, t: float) -> float:
        return round(t - self._start, 6)

    def add(self, event: Event) -> None:
        self.pending.append(event)

    def read(self) -> None:
        limits = []
        for source, kinds in self._sources.items():
            seen = source.call(source.driver.read)
            if source is not self._fixture:
                self._check(source, seen)
            self.pending += [event for event in seen.events if type(event) in kinds]
            limits.append(seen.until)
        self.known = max(self.known, min(limits))

    def deliver(self, until: float, or_to_a_picture: bool = False) -> None:
        until, pictures, count = min(until, self.known), self.pictures, 0
        self.pending.sort(key=attrgetter("t"))
        for event in self.pending:
            if event.t > until:
                break
            count += 1
            self._hand_on(event)
            if or_to_a_picture and self.pictures > pictures:
                until = event.t
        del self.pending[:count]
        self.time = max(self.time, until)

    def _hand_on(self, event: Event) -> None:
        self.time = max(self.time, event.t)
        t = self.since_start(self.time)
        if isinstance(event, Picture):
            last = self._latest.get(Picture)
            if isinstance(last, Picture) and (last.lcd, last.changing) == (event.lcd, event.changing):
                return
            self.pictures += 1
        tone = self._latest.get(Tone)
        if isinstance(event, Key | Power) and isinstance(tone, Tone) and tone.unclear and self._sink:
            self._sink(replace(tone, t=t))  # or one who began to listen since would take it for silence
        if isinstance(event, Key):
            _log.debug("unit at %.3f s: %s %s", t, event.key, "down" if event.down else "up")
        elif isinstance(event, Power):
            _log.debug("unit at %.3f s: power %s", t, "on" if event.power else "off")
        else:
            self._latest[event.line if isinstance(event, Line) else type(event)] = event
        if self._sink:
            self._sink(replace(event, t=t))

    def _check(self, source: Connection[Any], seen: Seen) -> None:
        driver, label, now = source.driver, source.choice.label, self._clock.now()
        if trouble := trouble_in(seen, driver):
            raise BenchError(f"{label} {trouble}")
        if now - max(seen.until, self._began) > driver.lag_s + driver.settings.timeout_s:
            raise BenchError(f"{label} has seen nothing new for {driver.settings.timeout_s:g} s; check it")
