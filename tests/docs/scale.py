"""The simulated scale of docs/scale.md. `python -m tests.docs.scale` rewrites that page's captures."""

from dataclasses import dataclass
from itertools import count
from random import Random

from segbench.export.job import Job
from segbench.export.pins import export_pins
from segbench.trace.events import End, Key, Picture
from segbench.trace.picture import Panel, picture_of
from segbench.trace.probes import count_kinds
from segbench.trace.trace_file import Trace
from segbench_fixtures.waveforms.lcd_drive import DriveSettings
from tests.docs.pages import DOCS
from tests.kitchen_scale import SHAPES

CAPTURES = DOCS / "scale"
_PANEL = Panel(9, 4)
_TICKS, _TICKS_A_READING = 20, 5  # in a second
_PRESS, _CAPACITY = 0.2, 800
_STROKES = dict(zip("0123456789", SHAPES, strict=True)) | {"E": "adefg", "r": "eg", " ": ""}
_PARTS = [*((place, bar) for place in range(4) for bar in "abcdefg"), "-", ".", "g", "net", "stable"]
_WIRING = dict(zip(_PARTS, Random(0).sample(range(_PANEL.segs * _PANEL.coms), len(_PARTS)), strict=True))


@dataclass(frozen=True)
class Scale:
    """The defaults are those of a good one. Times are in seconds of its own clock."""

    clock: float = 1.0
    gain: float = 1.0
    start: float = 1.0  # for which every segment is lit
    tare_delay: float = 0.2
    tare_rest: float = 0.0  # the grams that TARE leaves
    lag: float = 0.1  # the part of a change of load that each reading leaves to the next
    creep: float = 0.0  # grams a second, which STABLE does not notice
    zero_creep: float = 0.0  # the same, with an empty pan
    flash: float = 1.0
    auto_off: float = 60.0
    lights_net: bool = True
    overload_lamps: tuple = ("g",)

    def events(self, script):
        """The script has (time, key) and (time, grams on the pan), and ends with (time, None)."""
        *steps, (end, _) = script
        keys = [(t, what) for t, what in steps if isinstance(what, str)]
        events = [Key(t + _PRESS * up, key, not up) for t, key in keys for up in (False, True)]
        last = None
        for t, parts in self._shown(steps, end):
            if (lcd := picture_of(sum(1 << _WIRING[each] for each in parts), 0, _PANEL.digits)) != last:
                events.append(Picture(t, last := lcd))
        return [*sorted(events, key=lambda event: event.t), End(end)]

    def _shown(self, steps, end):
        load = gross = tare = 0.0
        on_at = key_at = tare_at = None
        is_net, readings = False, [0.0] * 3
        for tick in count():
            now = tick / _TICKS
            if (t := now / self.clock) >= end:
                return
            while steps and steps[0][0] + 0.05 <= t:
                what = steps.pop(0)[1]
                if not isinstance(what, str):
                    load = what * self.gain
                elif on_at is not None:
                    key_at, tare_at = now, now + self.tare_delay if what == "TARE" else tare_at
                elif what == "ON":
                    on_at, key_at, tare, is_net = now, now, 0.0, False
            if tick % _TICKS_A_READING == 0:
                gross = load + (gross - load) * self.lag
                readings = [*readings[1:], round(gross, 1)]
            drift = self.creep * now if readings[-1] else self.zero_creep * max(0, now - 3)
            if tare_at is not None and now >= tare_at:
                tare, tare_at, is_net = readings[-1] + drift - self.tare_rest, None, self.lights_net
            if on_at is not None and now - key_at >= self.auto_off:
                on_at = None
            if on_at is None:
                yield t, []
            elif now - on_at < self.start:
                yield t, _PARTS
            elif readings[-1] > _CAPACITY:
                yield t, [*self.overload_lamps, *_digits("Err" if now % self.flash < self.flash / 2 else "")]
            else:
                lamps = ["g", *["net"] * is_net, *["stable"] * (len(set(readings)) == 1)]
                yield t, [*lamps, *_number(round(readings[-1] + drift - tare, 1))]

    def capture(self, path, script, sample_rate=20_000, **drive):
        events = self.events(script)
        trace = Trace(path, {"segs": _PANEL.segs, "coms": _PANEL.coms}, events, count_kinds(events))
        export_pins(Job(trace, path), DriveSettings(frame_hz=50 * self.clock, **drive), sample_rate)
        return path


def _digits(text):
    return [(place, bar) for place, character in enumerate(text.rjust(4)) for bar in _STROKES[character]]


def _number(grams):
    return [".", *["-"] * (grams < 0), *_digits(f"{abs(grams):.1f}".replace(".", ""))]


def session(weight=200.0, overload=1000.0, pace=1.0):
    """What the page's tests play."""
    steps = [(2, "ON"), (7, weight), (13, overload), (21, weight), (27, "TARE"), (31, 0.0)]
    return [*((t * pace, what) for t, what in steps), (27 * pace + 80, None)]


LESSON = [(1, "ON"), (4, 127.4), (8, 456.7), (12, 789.1), (16, 261.2), (20, 574.5), (24, 342.9)]
LESSON += [(28, "TARE"), (32, 0.0), (36, 1000.0), (41, None)]
FAULTY = Scale(creep=0.05)


def write_captures(folder):
    Scale().capture(folder / "lesson.sr", LESSON)
    Scale().capture(folder / "good.sr", session())
    FAULTY.capture(folder / "faulty.sr", session())


if __name__ == "__main__":
    write_captures(CAPTURES)
