"""What coverage and a profile add to the CPU time of the same play. The three take turns in one run.

Run it from the checkout: python -m tests.benchmarks.coverage_cost
Nothing reads the glass and start-up is left out, so this is the most that they can add to a run.
With SEGBENCH_PEER, it plays two real dumps too.
"""

import sys
import time
from contextlib import nullcontext
from random import Random
from statistics import median

from segbench.device.device import load_device
from segbench.emulation.taps import tapping
from segbench.emulation.target import EmulatorOptions, EmulatorTarget
from segbench.emulation.usage import Measurement
from tests.outside import PEER

MAX_RATIO = 1.5
TURNS, SECONDS_A_TURN = 15, 120


class Player:
    def __init__(self, device, measurement):
        self._keys = [key for key in device.keys if "reset" not in key.lower() and "off" not in key.lower()]
        self._random, self._measurement = Random(0), measurement
        with tapping(measurement) if measurement else nullcontext():
            self._unit = EmulatorTarget(device.emulated(), EmulatorOptions(), lambda event: None)

    def turn(self):
        start = time.process_time()
        for _ in range(SECONDS_A_TURN):
            self._unit.press(self._random.choice(self._keys), 0.1)
            self._unit.wait(0.9)
        if self._measurement:
            assert self._measurement.usages()
        return time.process_time() - start


def main():
    dumps = [PEER / "assets" / f"{name}.brick" for name in ("GA888", "KeychainPinBall") if PEER]
    worst = 0
    for device in map(load_device, ["ht113ra", "poker-3in1", *dumps]):
        players = [Player(device, each) for each in (None, Measurement(), Measurement(profiling=True))]
        turns = [[player.turn() for player in players] for _ in range(TURNS)]
        coverage, profile = (median(turn[index] / turn[0] for turn in turns) for index in (1, 2))
        print(f"{device.name}: coverage {coverage:.2f} times, profile {profile:.1f} times")
        worst = max(worst, coverage)
    return int(worst > MAX_RATIO)


if __name__ == "__main__":
    sys.exit(main())
