"""The firmware in simavr with no unit behind it, so that a test can drive its pins as it likes."""

import re

import numpy as np

from segbench.events import Tone
from segbench_fixtures.virtual.simavr import missing_tools, pinout
from segbench_fixtures.virtual.simavr.comparators import BuzzerWave
from segbench_fixtures.virtual.simavr.mega import Changes, Group, Mega
from tests.bench.fixture_host import Host
from tests.outside import needs_tool

needs_simavr = needs_tool(missing_tools())

RAM_START, UNUSED = 0x200, b"\xa5"


class BareFixture(Mega):
    def __init__(self):
        super().__init__()
        self.memory[RAM_START:] = UNUSED * (len(self.memory) - RAM_START)
        self.driven = [(0.0, 0)]  # each change of the outputs but the LED

    @property
    def busy(self):
        return not self.idle

    @property
    def spare_stack(self):
        return max(map(len, re.findall(UNUSED + b"+", bytes(self.memory))))

    def feed(self, data):
        self.write(data)

    def advance(self, seconds):
        end, was_busy, over = self.time + seconds, self.busy, False
        while not over:
            over = self.run_until(end, was_busy) or (was_busy and self.idle)
            if (outputs := self.outputs & ~pinout.BUSY) != self.driven[-1][1]:
                self.driven.append((self.time, outputs))
        return self.read()


class Rig(Host):
    """`origin` is the simulation's time at the start of the session."""

    def __init__(self):
        self.mega = BareFixture()
        super().__init__(self.mega, self.mega)
        self.hello()
        rise = int(self.command("sync").values[0], 16) / 1e6
        self.origin = self.mega.driven[1][0] - rise

    def drive(self, group, seconds, levels):
        """From now on. Gives the time of the session at which that began."""
        self.mega.schedule(Changes.of(group, seconds, levels), self.mega.time)
        return self.mega.time - self.origin

    def play(self, notes, varied_noise=False):
        self.mega.schedule(BuzzerWave(varied_noise).changes(notes, notes[-1].t), self.mega.time)
        return self.mega.time - self.origin


def tones(rig):
    values = [(event.t, *(int(value, 16) for value in event.values)) for event in rig.of("tone")]
    return [Tone(t, period and 1e9 / period, bool(noise)) for t, period, noise in values]


def lcd_wave(pictures, frame_hz=64, kind="A", rng=None, slowness=0.0, spikes=0.0, pause=0.0, chatter=0):
    """The time and pin of each edge from the comparators, for a picture a scan, worked out from volts.

    `slowness` is each pin's time constant at most, and `pause` the gap between scans, both in phases.
    `spikes` is the share of pins that spike just after each phase begins.
    Each edge comes with `chatter` more pairs.
    """
    rng = rng or np.random.default_rng(0)
    phases = 8 if kind == "A" else 4
    length = 1 / frame_hz / (phases + pause)
    constants = rng.uniform(0.5, 1, 36) * slowness * length + 1e-9
    volts, edges, t = np.zeros(36), [], 0.0
    for number, picture in enumerate(pictures):
        digits = np.array([int(digit, 16) for digit in picture])
        for phase in range(phases + bool(pause)):
            com, second = divmod(phase, 2) if kind == "A" else (phase, number % 2)
            goal = np.concatenate([np.where(np.arange(4) == com, 0, 2), np.where(digits >> com & 1, 3, 1)])
            goal, lasting = (3 - goal if second else goal, length) if com < 4 else (0 * goal, pause * length)
            end = goal + (volts - goal) * np.exp(-lasting / constants)
            for pin in np.flatnonzero((volts > 1.5) != (end > 1.5)):
                crossing = t + constants[pin] * np.log((volts[pin] - goal[pin]) / (1.5 - goal[pin]))
                edges += [(crossing + bounce * 10e-6, pin) for bounce in range(1 + 2 * chatter)]
            for pin in np.flatnonzero(rng.random(36) < spikes):
                start = t + rng.uniform(0, 0.1) * length
                edges += [(start, pin), (start + rng.uniform(2e-6, 40e-6), pin)]
            volts, t = end, t + lasting
    edges += [(t, pin) for pin in np.flatnonzero(volts > 1.5)]
    return edges


def levels_of(edges):
    """From (time, pin) for each toggle."""
    times, pins = zip(*sorted(edges), strict=True)
    return times, np.bitwise_xor.accumulate(np.uint64(1) << np.array(pins, np.uint64))


def show(rig, edges):
    start = rig.drive(Group.LCD, *levels_of(edges))
    rig.wait(max(edges)[0] + 0.1)
    return start
