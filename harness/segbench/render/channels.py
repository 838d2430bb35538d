"""A trace as separate series of changes, which can each be matched on their own."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from segbench.observe.sound.mishearing import BESIDE, BLUR, BRIEF, NEAR, is_clear, is_faint, opens_noise
from segbench.observe.sound.sound_map import Note, same_pitch
from segbench.trace.events import Event, Key, Line, Picture, Power, Supply, Tone
from segbench.trace.trace_file import Trace


@dataclass
class Series:
    times: list[float] = field(default_factory=list)
    values: list[Any] = field(default_factory=list)
    # Changes that the other trace need not have. Where both have one, the lower in rank is passed over first.
    unsure: dict[int, int] = field(default_factory=dict)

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
    clear: tuple[float, ...] = ()  # those of `rates` that a decoder could hardly have missed
    acoustic: bool = False
    unclear: str = ""


def same_sound(ratio: float, a: Pitch, b: Pitch) -> bool:
    """`ratio` is A's pitch over B's. Either burst may have been cut short, or have had a note misheard."""
    if not (a.rates and b.rates):
        return a.noise == b.noise and same_pitch(b.hz * ratio, a.hz)
    shared = [(x, y) for x in a.rates for y in b.rates if same_pitch(y * ratio, x)]
    if not (a.clear and b.clear):
        return bool(shared) or not (a.clear or b.clear)
    in_a, in_b = {x for x, _ in shared}, {y for _, y in shared}
    return in_a.issuperset(a.clear) or in_b.issuperset(b.clear)


class Channels:
    def __init__(self, trace: Trace, bursts: bool = False) -> None:
        """With `bursts`, noise is one change from its start to its next rest."""
        self.end = trace.duration
        self.inputs: list[Event] = []
        self.lcd, self.tone, self.lines = Series(), Series(), Series()
        self.tone.change(0, Pitch(0.0))
        self.lines.change(0, frozenset())
        for event in trace.events:
            if isinstance(event, Picture):
                self.lcd.change(event.t, event.lcd)
            elif isinstance(event, Tone):
                noise = event.noise and event.tone > 0
                self.tone.change(event.t, Pitch(event.tone, noise, (), (), event.acoustic, event.unclear))
            elif isinstance(event, Line):
                active = self.lines.values[-1]
                self.lines.change(event.t, active | {event.line} if event.on else active - {event.line})
            elif isinstance(event, Key | Power | Supply):
                self.inputs.append(event)
        if bursts:
            self.tone = _in_bursts(self.tone, self.end)
            _mark_unsure(self.tone, any(type(each) is Tone and each.measured for each in trace.events))

    @property
    def is_acoustic(self) -> bool:
        return any(pitch.acoustic for pitch in self.tone.values)

    @property
    def marks(self) -> list[float]:
        """The start, each input and the end: the moments that the two traces have in common."""
        return [0.0, *(event.t for event in self.inputs), self.end]


def _in_bursts(tones: Series, end: float) -> Series:
    spans = list(zip(tones.times, [*tones.times[1:], end], tones.values, strict=True))
    notes = [Note(pitch.hz, stop - start) for start, stop, pitch in spans]
    noisy = [False, *(pitch.noise for pitch in tones.values), False]

    def in_burst(place: int) -> bool:
        note = notes[place]
        is_slight = is_faint(note) if note.hz else note.seconds < BRIEF
        return noisy[place + 1] or (is_slight and noisy[place] and noisy[place + 2])

    joined = Series()
    for is_burst, run in groupby(range(len(notes)), in_burst):
        places = list(run)
        if is_burst:
            heard = [notes[place] for place in places if noisy[place + 1]]
            main = max(heard, key=lambda note: note.hz * note.seconds).hz
            rates, clear = (tuple(note.hz for note in each) for each in (heard, filter(is_clear, heard)))
            joined.change(tones.times[places[0]], Pitch(main, True, rates, clear))
        else:
            for place in places:
                joined.change(tones.times[place], tones.values[place])
    return joined


def _mark_unsure(tones: Series, is_measured: bool) -> None:
    values = tones.values
    notes = [Note(pitch.hz, b - a) for pitch, (a, b) in zip(values, pairwise(tones.times), strict=False)]
    spans = zip(pairwise(tones.times), values, strict=False)
    noise = [span for span, pitch in spans if pitch.noise]

    def is_near_noise(start: float, seconds: float) -> bool:
        begun = bisect_right(noise, (start + seconds + NEAR,))
        return begun > 0 and noise[begun - 1][1] > start - NEAR

    for place, note in enumerate(notes[1:], 1):
        before, pitch, after = values[place - 1 : place + 2]
        if pitch.noise:
            is_unsure = not pitch.clear and note.seconds < BRIEF
        elif pitch.hz:
            is_unsure = is_faint(note) and is_near_noise(tones.times[place], note.seconds)
            is_unsure |= after.noise and opens_noise(*note, after.hz)
        elif before.noise and after.noise and not is_measured:
            is_unsure = note.seconds < BRIEF + BLUR / 2  # it may be heard as brief enough to be in a burst
        else:  # noise that goes unheard leaves what looks like a rest
            is_unsure = note.seconds < BESIDE and (before.noise or after.noise or place - 1 in tones.unsure)
        if is_unsure:
            tones.unsure[place] = bool(pitch.hz)


def describe_input(event: Event) -> str:
    if isinstance(event, Key):
        return f"{event.key} {'down' if event.down else 'up'}"
    if isinstance(event, Power):
        return f"power {'on' if event.power else 'off'}"
    assert isinstance(event, Supply)
    return f"supply {event.volts:g} V"
