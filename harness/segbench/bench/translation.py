"""Gives the fixture's pin events the names that the bench file wires them to."""

import logging
from collections.abc import Iterator, Sequence

from segbench.bench.bench import Bench
from segbench.bench.settings import NOT_WIRED
from segbench.trace.events import Key, Line, Picture, Power, Sink, Tone
from segbench_fixtures.errors import BenchError
from segbench_fixtures.serial_fixture.exchange import PinEvent
from segbench_fixtures.serial_fixture.protocol import NANOSECONDS, QUIET_SECONDS

_log = logging.getLogger(__name__)
_TROUBLES = {
    "garbled": "the LCD's COM pins move, but make no scan; run `segbench bench check`",
    "quiet": f"a key was held while the host was silent for {QUIET_SECONDS:g} s, so the fixture let it go",
    "overrun": "the host was away too long, and the fixture ran out of room for what the unit did",
}


class Translator:
    """Turns the fixture's pin events into trace events, timed from the start of the session."""

    def __init__(self, bench: Bench, sink: Sink, start: float) -> None:
        self._bench, self._sink, self._start = bench, sink, start
        self._digits = bench.device.face.panel.digits
        self._keys = self._lines = 0
        self._latest, self._picture = 0.0, ""
        self.pictures = 0
        self.tolerates_garbling = False  # for the wiring check, which looks for the cause

    def since_start(self, fixture_time: float) -> float:
        """A fixture's time as the trace has it. It never goes back, so 0 gives the latest time."""
        self._latest = max(self._latest, round(fixture_time - self._start, 6))
        return self._latest

    def report(self, event: PinEvent) -> None:
        try:
            self._report(self.since_start(event.t), event.kind, event.values)
        except (ValueError, IndexError):
            raise BenchError(f"the fixture's `{event.kind}` event makes no sense; flash it again") from None

    def _report(self, t: float, kind: str, values: Sequence[str]) -> None:
        if kind == "lcd":
            picture = values[0][: self._digits]
            int(picture.replace("?", "0"), 16)
            if picture != self._picture:
                self._picture = picture
                self.pictures += 1
                self._sink(Picture(t, picture))
        elif kind == "tone":
            period = int(values[0], 16)
            self._sink(Tone.from_edges(t, period and NANOSECONDS / period, values[1] == "1"))
        elif kind == "keys":
            before, self._keys = self._keys, int(values[0], 16)
            for key, down in _changes(self._bench.keys, before, self._keys):
                _log.debug("unit at %.3f s: %s %s", t, key, "down" if down else "up")
                self._sink(Key(t, key, down))
        elif kind == "lines":
            before, self._lines = self._lines, int(values[0], 16)
            for line, on in _changes(self._bench.lines, before, self._lines):
                self._sink(Line(t, line, on))
        elif kind == "power":
            _log.debug("unit at %.3f s: power %s", t, "on" if values[0] == "1" else "off")
            self._sink(Power(t, values[0] == "1"))
        elif kind in _TROUBLES and not (kind == "garbled" and self.tolerates_garbling):
            raise BenchError(_TROUBLES[kind])


def _changes(names: Sequence[str], before: int, after: int) -> Iterator[tuple[str, bool]]:
    for bit, name in enumerate(names):
        if (before ^ after) >> bit & 1 and name != NOT_WIRED:
            yield name, bool(after >> bit & 1)
