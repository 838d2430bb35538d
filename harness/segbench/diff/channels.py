"""A trace as separate series of changes, which can each be matched on their own."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from segbench.events import Event, Key, Line, Picture, Power, Supply, Tone
from segbench.measured_noise import BLUR, BRIEF, opens_noise
from segbench.trace import Trace


@dataclass
class Series:
    times: list[float] = field(default_factory=list)
    values: list[Any] = field(default_factory=list)
    unsure: set[int] = field(default_factory=set)  # changes that the other trace need not have

    def change(self, t: float, value: Any) -> None:
        if not self.values or self.values[-1] != value:
            self.times.append(t)
            self.values.append(value)

    def count_until(self, t: float) -> int:
        return bisect_right(self.times, t)

    def at(self, t: float) -> Any:
        count = self.count_until(t)
        return self.values[count - 1] if count else None


class Pitch(NamedTuple):
    hz: float
    noise: bool = False
    rates: tuple[float, ...] = ()  # of a whole burst of noise; `hz` is then that of its note with most clocks


class Channels:
    def __init__(self, trace: Trace, left_out: tuple[type[Event], ...] = (), bursts: bool = False) -> None:
        """With `bursts`, noise is one change from its start to its next rest."""
        self.end = trace.duration
        self.inputs: list[Event] = []
        self.lcd, self.tone, self.lines = Series(), Series(), Series()
        self.tone.change(0, Pitch(0.0))
        self.lines.change(0, frozenset())
        for event in trace.events:
            if isinstance(event, left_out):
                continue
            if isinstance(event, Picture):
                self.lcd.change(event.t, event.lcd)
            elif isinstance(event, Tone):
                self.tone.change(event.t, Pitch(event.tone, event.noise and event.tone > 0))
            elif isinstance(event, Line):
                active = self.lines.values[-1]
                self.lines.change(event.t, active | {event.line} if event.on else active - {event.line})
            elif isinstance(event, Key | Power | Supply):
                self.inputs.append(event)
        if bursts:
            self.tone = _in_bursts(self.tone, self.end)

    @property
    def marks(self) -> list[float]:
        """The start, each input and the end: the moments that the two traces have in common."""
        return [0.0, *(event.t for event in self.inputs), self.end]


def _in_bursts(tones: Series, end: float) -> Series:
    notes = list(zip(tones.times, [*tones.times[1:], end], tones.values, strict=True))
    noisy = [False, *(pitch.noise for pitch in tones.values), False]

    def in_burst(place: int) -> bool:
        start, stop, pitch = notes[place]
        return pitch.noise or (not pitch.hz and stop - start < BRIEF and noisy[place] and noisy[place + 2])

    joined = Series()
    for is_burst, places in groupby(range(len(notes)), in_burst):
        run = [notes[place] for place in places]
        if is_burst:
            _, main = max(((stop - start) * pitch.hz, pitch.hz) for start, stop, pitch in run)
            joined.change(run[0][0], Pitch(main, True, tuple(pitch.hz for _, _, pitch in run)))
        else:
            for start, _, pitch in run:
                joined.change(start, pitch)
    for place in range(1, len(joined.values) - 1):
        before, pitch, after = joined.values[place - 1 : place + 2]
        lasts = joined.times[place + 1] - joined.times[place]
        # Noise that goes unheard, beside a tone, leaves what looks like a rest.
        is_unheard = not pitch.hz and before.noise != after.noise and lasts < BRIEF + 2 * BLUR
        if is_unheard or (after.noise and not pitch.noise and opens_noise(pitch.hz, lasts, after.hz)):
            joined.unsure.add(place)
    return joined


def describe_input(event: Event) -> str:
    if isinstance(event, Key):
        return f"{event.key} {'down' if event.down else 'up'}"
    if isinstance(event, Power):
        return f"power {'on' if event.power else 'off'}"
    assert isinstance(event, Supply)
    return f"supply {event.volts:g} V"
