"""A trace as separate series of changes, which can each be matched on their own."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any

from segbench.events import Event, Key, Line, Picture, Power, Supply, Tone
from segbench.trace import Trace


@dataclass
class Series:
    times: list[float] = field(default_factory=list)
    values: list[Any] = field(default_factory=list)

    def change(self, t: float, value: Any) -> None:
        if not self.values or self.values[-1] != value:
            self.times.append(t)
            self.values.append(value)

    def count_until(self, t: float) -> int:
        return bisect_right(self.times, t)

    def at(self, t: float) -> Any:
        count = self.count_until(t)
        return self.values[count - 1] if count else None


class Channels:
    def __init__(self, trace: Trace, left_out: tuple[type[Event], ...] = ()) -> None:
        self.end = trace.duration
        self.inputs: list[Event] = []
        self.lcd, self.tone, self.lines = Series(), Series(), Series()
        self.tone.change(0, (0.0, False))
        self.lines.change(0, frozenset())
        for event in trace.events:
            if isinstance(event, left_out):
                continue
            if isinstance(event, Picture):
                self.lcd.change(event.t, event.lcd)
            elif isinstance(event, Tone):
                self.tone.change(event.t, (event.tone, event.noise and event.tone > 0))
            elif isinstance(event, Line):
                active = self.lines.values[-1]
                self.lines.change(event.t, active | {event.line} if event.on else active - {event.line})
            elif isinstance(event, Key | Power | Supply):
                self.inputs.append(event)

    @property
    def marks(self) -> list[float]:
        """The start, each input and the end: the moments that the two traces have in common."""
        return [0.0, *(event.t for event in self.inputs), self.end]


def describe_input(event: Event) -> str:
    if isinstance(event, Key):
        return f"{event.key} {'down' if event.down else 'up'}"
    if isinstance(event, Power):
        return f"power {'on' if event.power else 'off'}"
    assert isinstance(event, Supply)
    return f"supply {event.volts:g} V"
