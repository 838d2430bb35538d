"""What a camera makes of a unit's pictures, with no image: for recordings, and as a bench's driver."""

import math
from dataclasses import dataclass, replace
from random import Random

from segbench.drivers import DisplayDriver, Line, LinesDriver, Picture, Seen, SoundDriver, Tone
from segbench.trace.events import End
from segbench.trace.picture import Panel, bits, picture_of
from segbench.trace.probes import Probed, count_kinds
from segbench.trace.trace_file import Trace
from segbench_fixtures.virtual.unit import Lines, Shown
from segbench_fixtures.waveforms.signals import ToneChange


@dataclass(frozen=True)
class Optics:
    shortest: float = 0.2
    late: float = 0.15
    keeps: float = 0.3  # the share of the briefer pictures that are given all the same
    hidden: tuple = ()  # each stretch's start, end and mask; -1 is the whole glass
    finger_every: float = 0.0  # seconds between stretches at random
    off_glass: int = 0
    seed: int = 0


class Lens:
    """Takes the true pictures, and gives those that keep a camera's promise and no more."""

    def __init__(self, panel, optics):
        self._panel, self._optics, self._random = panel, optics, Random(optics.seed)
        self._hidden, self._fingers = list(optics.hidden), Random(optics.seed + 1)
        self._next_finger = (
            self._fingers.expovariate(1 / optics.finger_every) if optics.finger_every else math.inf
        )
        self._lit = self._unknown = self._moved = 0
        self._since = self._stamp = self._now = 0.0
        self._unread_since = None  # from when every picture has been missed
        self._is_given = False
        self._last, self._out = None, []

    def show(self, t, lcd):
        self._pass(t)
        self._change(t, bits(lcd)[0] & ~self._optics.off_glass, self._unknown)

    def take(self, t):
        self._pass(t)
        out, self._out = self._out, []
        return out

    def _pass(self, t):
        while self._next_finger <= t:
            random, start = self._fingers, self._next_finger
            end = start + random.uniform(0.3, 2.5)
            self._hidden.append(
                (start, end, random.choice([-1, random.getrandbits(24) << random.randrange(90)]))
            )
            self._next_finger = end + random.expovariate(1 / self._optics.finger_every)
        self._hidden = [each for each in self._hidden if each[1] > self._now]
        for edge in sorted(edge for each in self._hidden for edge in each[:2] if self._now <= edge < t):
            masks = [mask for start, end, mask in self._hidden if start <= edge < end]
            self._change(edge, self._lit, sum(masks[:1]) & self._panel.mask & ~self._optics.off_glass)
        self._now = t
        self._give_if_lasting(t)

    def _give_if_lasting(self, t):
        if not self._is_given and t - self._since >= self._optics.shortest:
            self._give(self._since, self._unknown)

    def _change(self, t, lit, unknown):
        if (lit & ~unknown, unknown) == (self._lit & ~self._unknown, self._unknown):
            self._lit = lit
            return
        self._give_if_lasting(t)
        if not self._is_given and t - self._since > 0.06 and self._random.random() < self._optics.keeps:
            self._give(self._since, self._unknown)
        if not self._is_given:
            if self._unread_since is None:
                self._unread_since = self._since
            if t - self._unread_since >= self._optics.shortest:
                self._emit(
                    max(self._unread_since, t - 2 * self._optics.shortest), self._moved | self._unknown, True
                )
        else:
            self._moved = 0
        self._moved |= (lit ^ self._lit) | (unknown ^ self._unknown)
        self._lit, self._unknown, self._since, self._is_given = lit, unknown, t, False

    def _give(self, t, unknown):
        self._is_given, self._unread_since = True, None
        self._emit(t, unknown, False)

    def _emit(self, t, unknown, changing):
        lcd = picture_of(self._lit, unknown, self._panel.digits)
        if (lcd, changing) != self._last:
            self._last = lcd, changing
            self._stamp = max(self._stamp + 1e-4, t + self._random.uniform(0, self._optics.late - 0.001))
            self._out.append(Picture(round(self._stamp, 6), lcd, changing=changing))


def filmed(trace, optics=None, keys=True, tones=True):
    """The trace as a camera gives it. Without `keys` it is a film, which knows no power or lines either."""
    optics = optics or Optics()
    lens, stated = Lens(trace.panel, optics), trace.coverage.stated
    for event in trace.events:
        if type(event) is Picture:
            lens.show(event.t, event.lcd)
    end = trace.duration
    events = [picture for picture in lens.take(end) if picture.t <= end]
    events += [
        event
        for event in trace.events
        if type(event) not in (Picture, End) and (tones if type(event) is Tone else keys)
    ]
    probed = replace(
        stated if keys else Probed(),
        tones=tones,
        timing={"display": optics.late},
        shortest_picture=optics.shortest,
        off_glass=optics.off_glass,
    )
    header = {name: trace.header[name] for name in ("format", "version", "device", "segs", "coms")}
    header |= {"target": "bench" if keys else "camera", "probed": probed.statement}
    events = [*sorted(events, key=lambda each: each.t), End(end)]
    return Trace(trace.path, header, events, count_kinds(events))


class LensDriver(DisplayDriver, SoundDriver, LinesDriver):
    """Watches the unit of a virtual bench that has no fixture. Its sound and lines are exact."""

    class Settings(DisplayDriver.Settings):
        shortest: float = Optics.shortest
        late: float = Optics.late
        keeps: float = Optics.keeps
        hidden: list[tuple[float, float, int]] = []
        finger_every: float = 0
        off_glass: int = 0
        seed: int = 0

    NEVER_HANGS = True

    def open(self):
        optics = Optics(**self.settings.model_dump(exclude={"timeout_s"}))
        self.timing_s, self.lag_s = optics.late, 2 * optics.shortest
        self.shortest_picture_s, self.off_glass = optics.shortest, optics.off_glass
        self._lens, self._events, self._on = Lens(Panel(self.bench.segs, self.bench.coms), optics), [], 0
        self._unit = self.bench.clock._unit
        self._unit.listeners.append(self._note)
        self._unit._line_bits = {name: 1 << bit for bit, name in enumerate(self.bench.lines)}

    def _note(self, changes):
        for change in changes:
            if type(change) is Shown:
                self._lens.show(*change)
            elif type(change) is ToneChange:
                self._events.append(Tone(*change))
            elif type(change) is Lines:
                moved, self._on = change.mask ^ self._on, change.mask
                self._events += [
                    Line(change.t, name, bool(change.mask >> bit & 1))
                    for bit, name in enumerate(self.bench.lines)
                    if moved >> bit & 1
                ]

    def read(self):
        now = self.bench.clock.now()
        events, self._events = [*self._events, *self._lens.take(now)], []
        return Seen(events, now - self.lag_s)


def lens_tables(**settings):
    """For a bench file."""
    table = f"driver = '{__file__}:LensDriver'\n" + "".join(
        f"{name} = {value}\n" for name, value in settings.items()
    )
    return "".join(f"[{part}]\n{table}" for part in ("display", "sound", "lines"))
