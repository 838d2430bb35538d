"""Inspects good and faulty glasses under glare, shadow and a finger: all segments lit, and then none.

No good segment may be named, and no faulty glass may pass. The frames go straight to the reader.
"""

import sys
from argparse import ArgumentParser
from collections import Counter
from random import Random

import numpy as np

from segbench.camera.frames import Frame
from segbench.camera.layout import layout_of
from segbench.camera.reader import GlassReader
from segbench.camera.staging import scene_of
from segbench.checks.glass.clauses import FAINT, MISSING, VISIBLE
from segbench.checks.glass.faults import Diagnosis
from segbench.checks.glass.looks import Looks
from segbench.device.device import load_device
from segbench_fixtures.virtual.scene.troubles import GlassFaults, Troubles

LIGHTS = {
    "plain": {},
    "some glare": {"glare": 0.45},
    "strong glare": {"glare": 0.8},
    "blinding glare": {"glare": 1.4},
    "shadow": {"moving_shadow": 0.65, "uneven_light": 0.6},
    "glare and shadow": {"glare": 0.5, "moving_shadow": 0.6, "uneven_light": 0.5},
    "dim": {"brightness": 0.25, "noise": 3},
    "finger": {"finger_every_s": 1.5},
}
_FRAME_SECONDS, _FRAMES = 0.11, 16


def inspected(face, faults=GlassFaults(), seed=0, real_face=None, **troubles):  # noqa: B008 (it is frozen)
    """The diagnosis, and each named segment's clause."""
    layout, reader = layout_of(face), GlassReader(face)
    looks, t = Looks(layout, np.ones(len(layout.segments), bool)), 0
    scene = scene_of(real_face or face, (640, 480), Troubles(**troubles), seed)
    scene.spoil(faults)
    for screen, lit in (("all", face.panel.mask), ("none", 0)):
        scene.drive(t, lit)
        looks.expect(screen)
        for t in t + 0.2 + _FRAME_SECONDS * np.arange(_FRAMES):  # noqa: B020
            shot = scene.shoot(t)
            frame = Frame(t, shot.grey, shot.blue, shot.red)
            looks(frame, reader.read(frame))
    found = Diagnosis(looks, 0.6, 0.35)
    return found, {int(layout.segments[at]): fault.clause for fault in found.faults for at in fault.places}


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("devices", nargs="*", default=["ht113ra", "three_card_poker"])
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--first", type=int, default=0)
    options, total = parser.parse_args(), Counter()
    for name in options.devices:
        face = load_device(name).face
        for light, troubles in LIGHTS.items():
            tally = Counter()
            for seed in range(options.first, options.first + options.seeds):
                chosen = Random(f"{light}{seed}").sample(layout_of(face).segments.tolist(), 3 * (seed % 2))
                planted = dict(zip(chosen, (MISSING, FAINT, VISIBLE), strict=False))
                faults = GlassFaults(*(frozenset([each]) for each in chosen))
                found, named = inspected(face, faults, seed, **troubles)
                passes = not (named or (found.unclear | found.never_lit | found.never_dark).any())
                tally["planted"] += len(planted)
                tally["named"] += len(named.items() & planted.items())
                tally["good glasses"] += not planted
                tally["passed"] += passes and not planted
                tally["wrong"] += len(named.keys() - planted.keys())
                cleared = set(layout_of(face).segments[found.strong & found.clear].tolist())
                tally["wrong"] += len(cleared & planted.keys())
            print(f"{name}, {light}: {dict(tally)}", flush=True)
            total.update(tally)
    print(f"In all: {dict(total)}")
    sys.exit(bool(total["wrong"]))


if __name__ == "__main__":
    main()
