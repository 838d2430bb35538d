"""One seeded trial of the decoder against the simulated glass. The tests run a few and the benchmark many."""

from dataclasses import dataclass

import numpy as np

from segbench.capture.decoding import decode_to_trace
from segbench.capture.options import DecodeOptions
from segbench.events import Picture
from segbench_fixtures.captures.opening import open_captures
from tests.captures.synth import Rig, lcd_text, random_pictures, random_rig, sampled
from tests.captures.writers import write_sr


@dataclass
class Trial:
    rig: Rig
    shown: list[str]
    decoded: list[str]
    found: object


def open_capture(path):
    [capture] = open_captures([path])
    return capture


def decoded_pictures(*paths, **options):
    events = []
    found = decode_to_trace(paths, None, DecodeOptions(**options), events.append)
    return [event.lcd for event in events if isinstance(event, Picture)], found


def run_trial(seed, folder, named=True):
    random = np.random.default_rng(seed)
    rig = random_rig(random)
    pictures = random_pictures(rig, 5, random)
    if random.random() < 0.3:
        pictures.insert(int(random.integers(len(pictures) + 1)), None)
    table = sampled(rig, pictures, random)
    order = random.permutation(table.shape[1])
    if not named:  # nothing but their order can number the SEGs, nor always say which COM is first
        coms = np.sort(order[: rig.coms])
        order[coms], order[np.setdiff1d(np.arange(len(order)), coms)] = np.split(
            np.arange(len(order)), [rig.coms]
        )
    names = [rig.names[pin] if named else f"D{place}" for place, pin in enumerate(order)]
    decoded, found = decoded_pictures(write_sr(folder / "trial.sr", names, table[:, order], rig.rate))
    return Trial(rig, [lcd_text(picture, rig) for picture in pictures], decoded, found.passes[0])
