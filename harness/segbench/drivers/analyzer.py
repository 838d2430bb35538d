"""The glass, the buzzer and the lines, from a logic analyzer that sigrok-cli streams."""

import re
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Annotated

import numpy as np
from pydantic import Field

from segbench.drivers.driver import BadSetting, Context, Driver
from segbench.drivers.parts import DisplayDriver, LinesDriver, Seen, SoundDriver
from segbench.support.errors import unknown
from segbench.support.names import find_name
from segbench.trace.events import Event, Line, Picture, Tone
from segbench.trace.picture import Panel, union
from segbench.trace.probes import EXACT_TIMING
from segbench_fixtures.analyzer.clocks import ByArrival, ByPulses
from segbench_fixtures.analyzer.glass import LiveGlass
from segbench_fixtures.analyzer.stream import AnalyzerStream
from segbench_fixtures.lcd.pins import Pins
from segbench_fixtures.switches import EdgeFinder
from segbench_fixtures.tones import ToneDecoder

BUZZER, SYNC = "BUZZER", "SYNC"
_RATE, _RATE_WITH_A_BUZZER = 50_000, 100_000
_TONE_LAG = 0.12


class Analyzer(DisplayDriver, SoundDriver, LinesDriver):
    """Any logic analyzer that sigrok-cli can stream from."""

    class Settings(Driver.Settings):
        driver: str = Field(min_length=1)
        channels: dict[str, Annotated[str, Field(pattern=r"^[^,=]+$")]]
        sample_rate_hz: int | None = Field(None, ge=10_000, le=10_000_000)
        command: list[str] = Field(["sigrok-cli"], min_length=1)
        timing_s: float = Field(0.03, ge=0, le=0.5)

    settings: Settings
    NEVER_HANGS = True

    def __init__(self, settings: Settings, bench: Context) -> None:
        super().__init__(settings, bench)
        self.channels = self._channels()
        self.identity = settings.driver
        self.timing_s = EXACT_TIMING if SYNC in self.channels else settings.timing_s
        self.segs = [int(pin[3:]) for pin in self.channels if re.fullmatch(r"SEG\d+", pin)]
        panel = Panel(bench.segs, bench.coms)
        self.unprobed = union(1 << each for each in panel.segments if panel.pins(each)[0] not in self.segs)
        self._finders = {pin: EdgeFinder() for pin in (BUZZER, *bench.lines) if pin in self.channels}

    def parts(self) -> Sequence[str]:
        return ["display", *["sound"] * (BUZZER in self.channels), *["lines"] * bool(self.wired_lines())]

    def wired_lines(self) -> Sequence[str]:
        return [line for line in self.bench.lines if line in self.channels]

    def open(self) -> None:
        settings, bench = self.settings, self.bench
        rate = settings.sample_rate_hz or (_RATE_WITH_A_BUZZER if BUZZER in self.channels else _RATE)
        channels = list(self.channels.values())
        stream = AnalyzerStream(
            settings.command, settings.driver, rate, channels, settings.timeout_s, bench.clock.now
        )
        self._stream = self._resources.enter_context(closing(stream))
        self._clock: ByArrival | ByPulses = ByArrival(stream, bench.clock.now)
        self.forget_drive()
        self._tones = ToneDecoder(stream.rate, _TONE_LAG)
        for line in self.wired_lines():
            self._finders[line].level = False  # so that one which is on from the start is reported

    def forget_drive(self) -> None:
        """The next unit may scan at another rate, or be seated badly. Call it while the glass is dark."""
        self._glass = LiveGlass(self.bench.coms, self.bench.segs, self.segs, self._stream.rate)

    def follow_pulses(self, pulse: Callable[[], float]) -> None:
        """`pulse` has the fixture pulse SYNC, and gives the time. Call it whenever the fixture is reset."""
        self._clock = ByPulses(self._stream, pulse, self.settings.timeout_s)

    def read(self) -> Seen:
        events: list[Event] = []
        if blocks := self._clock.catch_up():
            times = np.concatenate([block.times for block in blocks])
            levels = np.concatenate([block.levels for block in blocks]).astype(np.float32)
            events = self._decoded(Pins(times, levels, blocks[-1].end))
        for event in events:
            event.t = self._clock.on_bench_clock(event.t)
        until = self._glass.settled_until
        if BUZZER in self.channels:
            until = min(until, self._tones.settled_until)
        return Seen(events, self._clock.on_bench_clock(until))

    def _decoded(self, pins: Pins) -> list[Event]:
        glass = pins.columns(slice(self.bench.coms + len(self.segs))).changes()
        events: list[Event] = [Picture(t, picture) for t, picture in self._glass.feed(glass)]
        for column, pin in enumerate(self.channels):
            if finder := self._finders.get(pin):
                times, levels = finder.feed(pins.times, pins.values[:, column])
                if pin == BUZZER:
                    events += [Tone.from_edges(*note) for note in self._tones.feed(times.tolist(), pins.end)]
                else:
                    events += [Line(t, pin, on) for t, on in zip(times.tolist(), levels, strict=True)]
        return events

    def _channels(self) -> dict[str, str]:
        """The channel for each pin, in the order of the stream's columns."""
        bench = self.bench
        coms, segs = [f"COM{n}" for n in range(bench.coms)], [f"SEG{n}" for n in range(bench.segs)]
        pins, named = [*coms, *segs, BUZZER, *bench.lines, SYNC], dict[str, str]()
        for typed, channel in self.settings.channels.items():
            pin = find_name(typed, pins)
            if pin is None and re.fullmatch(r"(com|seg)\d+", typed):
                size = f"SEG0 to {segs[-1]} and COM0 to {coms[-1]}"
                raise BadSetting("channels", f"{typed.upper()} is not on this glass, which has {size}")
            if pin is None:
                raise BadSetting(
                    "channels", unknown("pin", typed, [coms[0], segs[0], *pins[len(coms + segs) :]])
                )
            if pin in named or channel in named.values():
                twice = pin if pin in named else f"the channel {channel}"
                raise BadSetting("channels", f"{twice} is given twice")
            named[pin] = channel
        if not named.keys() >= {*coms} or named.keys().isdisjoint(segs):
            raise BadSetting("channels", f"give a channel for {', '.join(coms)} and a SEG at least")
        return {pin: named[pin] for pin in pins if pin in named}
