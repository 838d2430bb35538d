"""The parts of a bench that work a unit and watch it. The instruments are in `instruments.py`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from segbench.drivers.driver import Driver
from segbench.trace.events import Event, Line, Picture, Tone
from segbench.trace.picture import Panel, is_picture, picture_of, plain

READ_BACK_SECONDS = 0.05  # that a switch may take beyond its `timing_s`, to confirm the change
_MAX_AHEAD = 1.0  # of the bench's clock


class TimedDriver(Driver):
    timing_s: float = 0.05
    """How far out its times may be: how late a contact may change, or an event be stamped."""


class KeysDriver(TimedDriver, ABC):
    """Closes a contact across each key."""

    PART = "keys"

    def wired_keys(self) -> Sequence[str]:
        """By the device's own names; by default, all of them."""
        return self.bench.keys

    @abstractmethod
    def set_key(self, key: str, down: bool) -> None:
        """The contact changes within `timing_s` of this call.

        The bench lets go of every key at the start, at the end and after an error, so this must bear repeats.
        """


class PowerDriver(TimedDriver, ABC):
    """Switches the unit's batteries or supply."""

    PART = "power"

    @abstractmethod
    def set_power(self, on: bool) -> None: ...


class Seen(NamedTuple):
    events: Sequence[Event]  # since the last call, each kind in order of time
    until: float  # no event before this time is still to come


def trouble_in(seen: object, driver: Driver) -> str | None:
    """What is wrong with an answer of `read`, if anything is."""
    if not (isinstance(seen, Seen) and isinstance(seen.events, Sequence)):
        return f"gave a {type(seen).__name__}, not Seen(events, until) with a list of events"
    bench, is_acoustic = driver.bench, isinstance(driver, SoundDriver) and driver.is_acoustic
    latest, digits = bench.clock.now() + _MAX_AHEAD, Panel(bench.segs, bench.coms).digits
    for t in (seen.until, *(getattr(event, "t", None) for event in seen.events)):
        if not (isinstance(t, int | float) and t <= latest):
            return f"gave the time {t!r}, which is not on the bench's clock"
    for event in seen.events:
        if isinstance(event, Picture) and not is_picture(event.lcd, digits):
            shown = plain(event.lcd) if isinstance(event.lcd, str) else event.lcd
            return f"gave the picture {shown!r}, not {digits} lower-case hex digits or ?"
        if isinstance(event, Tone) and not (
            isinstance(event.tone, int | float) and 0 <= event.tone < math.inf
        ):
            return f"gave a tone of {event.tone!r} Hz"
        if isinstance(event, Tone) and bool(event.acoustic) != is_acoustic:
            return f"gave a tone with acoustic={event.acoustic}, but its is_acoustic is {is_acoustic}"
        if isinstance(event, Line) and event.line not in bench.lines:
            return f"gave the line {event.line!r}, which the device does not have"
    return None


class Source(TimedDriver, ABC):
    """Watches the unit. One `read` serves all the parts that a driver offers."""

    lag_s: float = 0.2
    """How far `until` may trail the clock, as while a picture is made sure of."""

    @abstractmethod
    def read(self) -> Seen:
        """Called every 50 ms or so. Times are on the bench's clock."""


class DisplayDriver(Source, ABC):
    """Gives a `Picture` whenever the glass changes, with `?` for each SEG that it cannot see."""

    PART = "display"

    shortest_picture_s: float = 0
    """A picture that lasts less than this may be missed."""
    unprobed: int = 0
    """The mask of the segments that it can never see, which are unknown in every picture."""
    off_glass: int = 0
    """The mask of the segments that the glass lacks, which it gives as dark however they are driven."""

    def picture(self, t: float, lit: int, unknown: int = 0, changing: bool = False) -> Picture:
        """A picture from masks of segments, so that single ones can be unknown.

        A segment's bit is 4 * SEG + COM, or 8 * SEG + COM with more than four COMs.
        """
        digits = Panel(self.bench.segs, self.bench.coms).digits
        return Picture(t, picture_of(lit, unknown | self.unprobed, digits), changing=changing)


class SoundDriver(Source, ABC):
    """Gives a `Tone` at each change of pitch."""

    PART = "sound"

    is_acoustic: bool = False
    """Whether it hears the buzzer through the air. Its tones are then made by `Tone.by_ear`."""


class LinesDriver(Source, ABC):
    """Gives a `Line` whenever an output to another part changes."""

    PART = "lines"

    def wired_lines(self) -> Sequence[str]:
        """By the device's own names; by default, all of them."""
        return self.bench.lines
