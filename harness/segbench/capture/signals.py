"""Turns the channels that are not the glass's into key, line, power and tone events."""

import math
from collections.abc import Callable

from segbench.capture.roles import Roles
from segbench.trace.events import Event, Key, Line, Power, Tone
from segbench_fixtures.captures.model import Block, Channel
from segbench_fixtures.switches import Debouncer, EdgeFinder
from segbench_fixtures.tones import ToneDecoder

BOUNCE_SECONDS = 0.008
_LOGIC_VOLTS = 0.6, 0.9  # low enough for a unit on one cell


def _edges(finder: EdgeFinder, block: Block, channel: Channel) -> list[tuple[float, bool]]:
    times, levels = finder.feed(block.times, block.values([channel])[:, 0])
    return list(zip(times.tolist(), levels, strict=True))


def _finder(channel: Channel) -> EdgeFinder:
    return EdgeFinder(*_LOGIC_VOLTS) if channel.analog else EdgeFinder()


class _Switch:
    def __init__(
        self, channel: Channel, idle: bool, quiet: float, event: Callable[[float, bool], Event]
    ) -> None:
        self._channel, self._idle, self._event = channel, idle, event
        self._finder, self._debouncer = _finder(channel), Debouncer(idle, quiet)
        self._finder.level = idle  # so that a switch which is on from the start is reported

    @property
    def settled_until(self) -> float:
        return self._debouncer.settled_until

    def feed(self, block: Block) -> list[Event]:
        return self._events(self._debouncer.feed(_edges(self._finder, block, self._channel), block.end))

    def finish(self, end: float) -> list[Event]:
        return self._events(self._debouncer.feed([], math.inf))

    def _events(self, changes: list[tuple[float, bool]]) -> list[Event]:
        return [self._event(t, level != self._idle) for t, level in changes]


class _Buzzer:
    def __init__(self, channel: Channel, sample_rate: float | None) -> None:
        self._channel, self._finder, self._tones = channel, _finder(channel), ToneDecoder(sample_rate)

    @property
    def settled_until(self) -> float:
        return self._tones.settled_until

    def feed(self, block: Block) -> list[Event]:
        edges = [t for t, _ in _edges(self._finder, block, self._channel)]
        return [Tone.from_edges(*note) for note in self._tones.feed(edges, block.end)]

    def finish(self, end: float) -> list[Event]:
        return [Tone.from_edges(*note) for note in self._tones.feed([], end, last=True)]


def signal_sources(
    roles: Roles, keys_active_high: bool, sample_rate: float | None
) -> list[_Switch | _Buzzer]:
    def named(kind: type[Key] | type[Line], name: str) -> Callable[[float, bool], Event]:
        return lambda t, active: kind(t, name, active)

    sources: list[_Switch | _Buzzer] = []
    if roles.power:
        sources.append(_Switch(roles.power, False, BOUNCE_SECONDS, Power))
    for name, channel in roles.keys.items():
        sources.append(_Switch(channel, not keys_active_high, BOUNCE_SECONDS, named(Key, name)))
    sources += [_Switch(channel, False, 0, named(Line, name)) for name, channel in roles.lines.items()]
    return [*sources, _Buzzer(roles.buzzer, sample_rate)] if roles.buzzer else sources
