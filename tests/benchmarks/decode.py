"""Measures the capture decoder. Run it from the checkout: python -m tests.benchmarks.decode [--trials N]

Speed is CPU time against merely inflating the same file, warm and in one process. Memory is the peak of a
fresh process. With --trials, it also counts how random simulated rigs come out, within the tested
range and well outside it.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np

from segbench.capture.decoding import decode_to_trace
from segbench.trace.events import Picture
from segbench.trace.trace_file import read_trace
from tests.fixtures.captures.writers import sr_metadata
from tests.harness.capture.synth import Rig, ideal_steps, lcd_text, random_pictures
from tests.harness.capture.trials import OUTCOMES, run_trial

RIG, RATE = Rig(segs=32, drift=0.01), 1_000_000
MAX_RATIO, MAX_MEGABYTES, MAX_GROWTH = 5, 500, 1.1
MIN_EXACT = 0.99  # within the tested range
_CHUNK = (4 << 20) // 5  # sigrok writes chunks of 4 MiB
_PEAK = """
import re, sys
from pathlib import Path
from segbench.capture.decoding import decode_to_trace
decode_to_trace([Path(sys.argv[1])], Path(sys.argv[2]))
print(re.search(r"VmHWM:\\s*([0-9]+)", Path("/proc/self/status").read_text())[1])
"""


def write_capture(path: Path, seconds: int) -> list[str]:
    """Four pictures a second. Each pin crosses its threshold up to 60 µs after the driver switches."""
    random = np.random.default_rng(seconds)
    pictures = random_pictures(RIG, seconds * 4, random)
    edges, levels, _ = ideal_steps(RIG, pictures, random, scans=(16, 16))
    bits, lags = levels > 0.5, random.integers(0, 8, levels.shape[1])
    before = np.vstack([bits[:1], bits[:-1]])
    stages = [np.packbits(np.where(lags <= n, bits, before), axis=1, bitorder="little") for n in range(8)]
    words = np.stack(stages, axis=1).reshape(-1, 5)
    starts = (np.round(edges[:-1] * RATE)[:, None] + np.arange(8) * 8).astype(np.int64).ravel()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("version", "2")
        archive.writestr("metadata", sr_metadata(RIG.names, RATE))
        for number, first in enumerate(range(0, seconds * RATE, _CHUNK), 1):
            last = min(first + _CHUNK, seconds * RATE)
            low, high = starts.searchsorted(first, "right") - 1, starts.searchsorted(last)
            counts = np.diff([first, *starts[low + 1 : high], last])
            archive.writestr(f"logic-1-{number}", np.repeat(words[low:high], counts, axis=0).tobytes())
    return [lcd_text(picture, RIG) for picture in pictures]


def inflate(path: Path) -> None:
    """In pieces small enough to stay in the cache, which is the quickest way."""
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            with archive.open(name) as file:
                while file.read(1 << 18):
                    pass


def cpu_seconds(job: Callable[[], object]) -> float:
    began = time.process_time()
    job()
    return time.process_time() - began


def peak_megabytes(capture: Path, trace: Path) -> float:
    done = subprocess.run([sys.executable, "-c", _PEAK, capture, trace], capture_output=True, check=True)
    return int(done.stdout) * 1024 / 1e6


def check(trace: Path, shown: list[str]) -> None:
    decoded = [event.lcd for event in read_trace(trace).events if isinstance(event, Picture)]
    if decoded != shown[: len(decoded)] or len(decoded) < len(shown) - 1:
        sys.exit("the decoded pictures are wrong")


def speed_and_memory(folder: Path) -> bool:
    short, long, trace = folder / "60.sr", folder / "600.sr", folder / "trace.jsonl"
    shown = write_capture(short, 60)
    jobs = (lambda: inflate(short), lambda: decode_to_trace([short], trace))
    rounds = [[cpu_seconds(job) for job in jobs] for _ in range(6)][1:]
    check(trace, shown)
    inflating, decoding = (statistics.median(times) for times in zip(*rounds, strict=True))
    ratio = decoding / inflating
    print(f"60 s, 36 channels, 1 MHz: inflate {inflating:.2f} s, decode {decoding:.2f} s, ratio {ratio:.1f}")
    if sys.platform != "linux":
        print("Memory is measured only on Linux.")
        return ratio <= MAX_RATIO
    shown = write_capture(long, 600)
    peaks = [peak_megabytes(path, trace) for path in (short, long)]
    check(trace, shown)
    print(f"Peak memory: {peaks[0]:.0f} MB for 60 s, {peaks[1]:.0f} MB for 600 s")
    return ratio <= MAX_RATIO and peaks[0] < MAX_MEGABYTES and peaks[1] <= MAX_GROWTH * peaks[0]


def accuracy(folder: Path, first_seed: int, trials: int) -> bool:
    met = True
    for wild, named in product((False, True), (True, False)):
        seeds = range(first_seed, first_seed + trials)
        outcomes = Counter(run_trial(seed, folder, named, wild).outcome for seed in seeds)
        kind = f"{'of any kind' if wild else 'in range'}, channels {'named' if named else 'unnamed'}"
        print(
            f"{trials} rigs {kind}: {', '.join(f'{outcomes[each]} {each}' for each in OUTCOMES)}", flush=True
        )
        met &= not outcomes["wrong"] and (wild or outcomes["exact"] >= MIN_EXACT * trials)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=0, help="rigs of each kind, in place of the timing")
    parser.add_argument("--seed", type=int, default=500_000, help="the first rig's seed")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        met = (
            accuracy(folder, arguments.seed, arguments.trials)
            if arguments.trials
            else speed_and_memory(folder)
        )
    print("PASS" if met else "FAIL")
    return not met


if __name__ == "__main__":
    sys.exit(main())
