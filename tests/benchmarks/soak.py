"""A soak's speed against workers and its memory against hands. It needs two idle cores.

Run it from the checkout: python -m tests.benchmarks.soak [--hands N]
Each soak is the whole command, start-up and report included. Those of one length must give the same result.
"""

import argparse
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from tests.campaigns.worker_options import local_cluster

MIN_SPEED_UP = 1.7
MAX_GROWTH = 1.05


class Measured(NamedTuple):
    seconds: float
    megabytes: float  # the peak, of the command and its workers together
    result: bytes


def soak(hands, *options):
    with TemporaryDirectory() as folder:
        command = ["-m", "segbench", "soak", "ht113ra", f"--hands={hands}", f"--report={folder}", *options]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.5)
        if process.returncode:
            sys.exit(f"the soak with {' '.join(options)} ended with status {process.returncode}")
        return Measured(time.perf_counter() - start, peak / 1e6, Path(folder, "result.json").read_bytes())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=30_000)
    hands = parser.parse_args().hands
    soak(20, "--jobs=1")  # compiles the emulator
    short, one, two = soak(hands // 10, "--jobs=2"), soak(hands, "--jobs=1"), soak(hands, "--jobs=2")
    with local_cluster(2) as cluster:
        dask = soak(hands, f"--scheduler={cluster.scheduler_address}")
    for name, run in (("one worker", one), ("two workers", two), ("two Dask workers", dask)):
        speed_up = one.seconds / run.seconds
        print(f"{name}: {run.seconds:.1f} s, {hands / run.seconds:.0f} hands a second, {speed_up:.2f}x")
    growth, same = two.megabytes / short.megabytes, one.result == two.result == dask.result
    print(f"Peak: {short.megabytes:.0f} MB; for ten times the hands {two.megabytes:.0f} MB, {growth:.3f}x")
    print(f"The three results are {'the same, byte for byte' if same else 'NOT the same'}.")
    return int(not (same and one.seconds / two.seconds >= MIN_SPEED_UP and growth <= MAX_GROWTH))


if __name__ == "__main__":
    sys.exit(main())
