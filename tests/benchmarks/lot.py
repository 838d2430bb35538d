"""The time to resume a lot against its size: ten times the units should take about ten times as long.

Run it from the checkout: python -m tests.benchmarks.lot [--units N]
Each lot holds copies of one virtual unit's screening. All are done, so only resuming is timed.
"""

import argparse
import io
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from segbench.cli import run_command
from segbench.jobs.lot.store import LotFile
from tests.campaigns.virtual_lot import BENCH

MAX_RATIO = 12
RUNS = 3


def screen(lot, *arguments):
    """In this process, so that start-up hides nothing."""
    start = time.process_time()
    with redirect_stdout(io.StringIO()):
        status = run_command(
            ["lot", "screen", str(lot), "ht113ra", f"--bench={BENCH}", "--unattended", *arguments]
        )
    if status:
        sys.exit(f"the screening ended with status {status}")
    return time.process_time() - start


def resume(folder, units, record):
    lot, listing = LotFile(folder / f"{units}.db", "ht113ra"), folder / f"{units}.txt"
    serials = [f"S{number:06}" for number in range(units)]
    for serial in serials:
        lot.finish(lot.begin("screening", serial, "Ada", BENCH.name), record, b"")
    listing.write_text("\n".join(serials))
    return min(screen(lot.path, f"--serials={listing}") for _ in range(RUNS))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=int, default=3000)
    units = parser.parse_args().units
    with TemporaryDirectory() as name:
        folder = Path(name)
        screen(folder / "one.db", "U01")
        [attempt] = LotFile(folder / "one.db").attempts()
        small, large = (resume(folder, count, attempt.record) for count in (units // 10, units))
    print(f"{units // 10:,} units: {small:.2f} s of CPU; {units:,}: {large:.2f} s, {large / small:.1f}x")
    return int(large / small > MAX_RATIO)


if __name__ == "__main__":
    sys.exit(main())
