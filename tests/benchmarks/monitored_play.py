"""Measures what the monitor costs. Run it from the checkout: python -m tests.benchmarks.monitored_play

It plays random hands under the monitor, pressing as soon as the unit is ready. It then gives the same keys at
the same times to the bare emulator, whose pictures and tones go nowhere. Both are timed in CPU seconds.
"""

import argparse
import statistics
import sys
import time

from segbench.device.device import Device, load_device
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions, EmulatorTarget
from segbench.spec.record import Record
from segbench.trace.events import Event, Key
from segbench.validation.runner import Limits, soak_unit

MAX_RATIO = 3.0


def monitored(device: Device, hands: int, seed: int) -> tuple[float, Record, list[Key]]:
    keys: list[Key] = []

    def keep_keys(event: Event) -> None:
        if type(event) is Key:
            keys.append(event)

    session = Session.emulated(device, EmulatorOptions(seed=seed))
    session.listen(keep_keys)
    start = time.process_time()
    record = soak_unit(session, Limits(hands=hands, seed=seed))
    return time.process_time() - start, record, keys


def bare(device: Device, keys: list[Key], duration: float, seed: int) -> float:
    board = EmulatorTarget(device.emulated(), EmulatorOptions(seed=seed), lambda event: None).board
    start = time.process_time()
    for key in keys:
        board.wait(max(0.0, key.t - board.time))
        board.set_key(key.key, key.down)
    board.wait(max(0.0, duration - board.time))
    return time.process_time() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    if min(arguments.hands, arguments.rounds) < 1:
        parser.error("--hands and --rounds must be at least 1")
    device = load_device("ht113ra")
    monitored(device, 5, seed=0)  # loads the compiled CPU loop
    ratios, speeds = [], []
    for seed in range(arguments.rounds):
        seconds, record, keys = monitored(device, arguments.hands, seed)
        if record.outcome == "fail":
            print(f"seed {seed}: the unit failed, so this is not a measure of ordinary play")
            return 1
        bare_seconds = bare(device, keys, record.duration, seed)
        ratios.append(seconds / bare_seconds)
        speeds.append(record.hands / seconds)
        print(f"seed {seed}: {record.hands} hands, monitored {seconds:.2f} s, bare {bare_seconds:.2f} s")
    ratio = statistics.median(ratios)
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(f"monitored against bare: {ratio:.2f}× ({spread}), limit {MAX_RATIO:g}×")
    print(f"monitored play: {statistics.median(speeds):.0f} hands a second")
    return int(ratio > MAX_RATIO)


if __name__ == "__main__":
    sys.exit(main())
