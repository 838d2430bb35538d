"""A simulated glass, probe and analyzer, written from the drive's textbook definition and nothing of ours.

Each pin is an RC stage behind an ideal driver, with spikes and noise on top.
"""

from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class Rig:
    coms: int = 4
    segs: int = 8
    bias: int = 3
    type: str = "A"
    view: str = "middle"  # or high, low, analog
    frame_hz: float = 64.0
    samples_a_phase: float = 12.0
    swing: float = 3.0
    lag: float = 0.03  # the RC time constant, in phases
    noise: float = 0.005  # of the swing, RMS
    spike: float = 0.0  # how long most pins are thrown to the top rail at each slot change, in phases
    stray_spikes: float = 0.0  # the chance of a one-sample spike, for each pin in each phase
    drift: float = 0.0  # how far the frame rate wanders either way
    dead: float = 0.0  # phases with every pin at one level after a scan
    dead_after: tuple[int, ...] = (0, 1)  # the scans of each pair that have it
    dead_level: float = 0.0  # of the swing
    lag_spread: float = 0.0  # how far each pin's time constant may be from `lag`, as a share of it
    threshold: float | None = None  # of the swing, in place of the one that suits the view
    seg_view: str | None = None  # for analog COMs with one-bit SEGs
    low_first: bool = True
    threshold_error: float = 0.0  # in bias steps
    seg_offset: float = 0.0  # volts of DC on every SEG

    @property
    def phases(self):
        return self.coms * (2 if self.type == "A" else 1)

    @property
    def mean_dead(self):
        return self.dead * len(self.dead_after) / 2

    @property
    def rate(self):
        return round(self.samples_a_phase * self.frame_hz * (self.phases + self.mean_dead))

    @property
    def names(self):
        return [f"COM{n}" for n in range(self.coms)] + [f"SEG{n}" for n in range(self.segs)]


def random_pictures(rig, count, random):
    """Each is a boolean array by SEG and COM, lit somewhere and unlike the one before."""
    pictures = []
    while len(pictures) < count:
        picture = random.random((rig.segs, rig.coms)) < random.uniform(0.25, 0.75)
        if picture.any() and not (pictures and (picture == pictures[-1]).all()):
            pictures.append(picture)
    return pictures


def lcd_text(picture, rig):
    """None is a glass that is off."""
    lit = np.zeros((rig.segs, 4 if rig.coms <= 4 else 8), int)
    if picture is not None:
        lit[:, : rig.coms] = picture
    return "".join(f"{digit:x}" for digit in lit.reshape(-1, 4) @ [1, 2, 4, 8])


def ideal_steps(rig, pictures, random, scans=(9, 13)):
    """The times at which the driver's outputs change, the last being the end; the levels; the slot starts."""
    counts = [int(random.uniform(*scans) * rig.phases) for _ in pictures]
    showing = np.repeat(np.arange(len(pictures)), counts)
    first, wander = int(random.integers(2 * rig.phases)), random.uniform(0, 2 * np.pi)
    unit = 1 / rig.frame_hz / (rig.phases + rig.mean_dead)
    lengths, rows, slot_starts = [], [], []
    for number, index in enumerate(showing, first):
        scan, phase = divmod(number, rig.phases)
        com, second = divmod(phase, 2) if rig.type == "A" else (phase, scan % 2)
        row = np.zeros(rig.coms + rig.segs)
        if pictures[index] is not None:
            row[: rig.coms] = (rig.bias - 1) / rig.bias
            row[com] = 0
            row[rig.coms :] = np.where(pictures[index][:, com], 1, (rig.bias - 2) / rig.bias)
            if rig.coms == 1:  # static drive has no levels between the rails
                row[1:] = pictures[index][:, 0]
            row = 1 - row if bool(second) == rig.low_first else row
        length = unit * (1 + rig.drift * np.sin(wander + scan / 9))
        lengths.append(length)
        rows.append(row)
        slot_starts.append(pictures[index] is not None and (rig.type == "B" or not second))
        if rig.dead and phase == rig.phases - 1 and scan % 2 in rig.dead_after:
            lengths.append(length * rig.dead)
            rows.append(np.full_like(row, rig.dead_level * (pictures[index] is not None)))
            slot_starts.append(False)
    return np.append(0, np.cumsum(lengths)), np.array(rows), np.array(slot_starts)


def sampled(rig, pictures, random, scans=(9, 13)):
    """A row a sample and a column a pin: volts if the view is analog, and otherwise bits."""
    edges, levels, slot_starts = ideal_steps(rig, pictures, random, scans)
    phase = rig.samples_a_phase / rig.rate
    tau = np.full(levels.shape[1], max(rig.lag * phase, 1e-12))
    if rig.lag_spread:
        tau *= 1 + random.uniform(-rig.lag_spread, rig.lag_spread, len(tau))
    before = np.empty_like(levels)
    before[0] = levels[0]
    for n, decay in enumerate(np.exp(-np.diff(edges)[:-1, None] / tau)):
        before[n + 1] = levels[n] + (before[n] - levels[n]) * decay
    times = np.arange(random.uniform(0, phase), edges[-1], 1 / rig.rate)
    step = np.searchsorted(edges, times, "right") - 1
    since = (times - edges[step])[:, None]
    wave = levels[step] + (before - levels)[step] * np.exp(-since / tau)
    widths = rig.spike * phase * random.uniform(0.5, 1, levels.shape) * (random.random(levels.shape) < 0.85)
    wave[slot_starts[step, None] & (since < widths[step])] = 1.0
    wave = np.where(random.random(wave.shape) < rig.stray_spikes / rig.samples_a_phase, wave < 0.5, wave)
    wave += random.normal(0, rig.noise, wave.shape)
    volts = wave * rig.swing + np.repeat([0, rig.seg_offset], [rig.coms, rig.segs])
    if rig.view == "analog" and not rig.seg_view:
        return volts
    steps = {"low": 0.5, "middle": rig.bias / 2, "high": rig.bias - 0.5}[rig.seg_view or rig.view]
    bits = (wave > (rig.threshold or (steps + rig.threshold_error) / rig.bias)).astype(np.uint8)
    return np.hstack([volts[:, : rig.coms], bits[:, rig.coms :]]) if rig.seg_view else bits


def random_rig(random):
    """Anything within the range that docs/limits.md states."""
    view = str(random.choice(["middle", "high", "low", "analog"]))
    samples = float(np.exp(random.uniform(np.log(5), np.log(60))))

    def sometimes(low, high):
        return float(random.uniform(low, high)) * bool(random.random() < 0.5)

    return Rig(
        coms=int(random.integers(2, 9)),
        segs=int(random.integers(3, 25)),
        bias=int(random.integers(2, 6)) if view == "analog" else 3,
        type=str(random.choice(["A", "B"])),
        view=view,
        frame_hz=float(np.exp(random.uniform(np.log(15), np.log(500)))),
        samples_a_phase=samples,
        swing=float(random.uniform(1.2, 6)),
        lag=sometimes(0.02, 0.2),
        noise=float(random.uniform(0, 0.02)),
        spike=sometimes(0.05, 0.25),
        stray_spikes=sometimes(0, 0.01) * (samples >= 12),
        drift=sometimes(0, 0.06),
        dead=sometimes(0.3, 3),
        threshold_error=float(random.uniform(-0.15, 0.15)),
    )


def wild_rig(random):
    """Any drive and instrument that we have read of, with about a third of its figures outside that range."""
    rig = random_rig(random)

    def maybe(chance, **changes):
        return replace(rig, **changes) if random.random() < chance else rig

    rig = maybe(0.5, coms=int(random.choice([2, 3, 4, 4, 4, 8])))
    rig = maybe(0.2, segs=int(random.integers(1, 5)))
    rig = maybe(0.35, dead=float(random.choice([random.integers(1, 8), random.uniform(0.3, 10)])))
    rig = maybe(0.35, dead_after=(int(random.integers(2)),))
    rig = maybe(0.15, dead_level=float(random.choice([1 / 3, 0.5, 1])))
    rig = maybe(0.3, low_first=False)
    rig = maybe(0.35, bias=int(random.integers(2, 6)))
    rig = maybe(0.15, threshold=float(random.uniform(0.08, 0.92)))
    rig = maybe(0.2, lag=float(random.uniform(0.2, 0.6)))
    rig = maybe(0.3, lag_spread=float(random.uniform(0, 0.5)))
    rig = maybe(0.15, spike=float(random.uniform(0.25, 0.5)))
    rig = maybe(0.15, noise=float(random.uniform(0.02, 0.08)))
    rig = maybe(0.15, drift=float(random.uniform(0.06, 0.2)))
    rig = maybe(0.15, samples_a_phase=float(random.uniform(2, 5)))
    rig = maybe(0.35 * (rig.view == "analog"), seg_view=str(random.choice(["middle", "high", "low"])))
    return maybe(0.04, coms=1, type="A", dead=0.0, bias=3)
