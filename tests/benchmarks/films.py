"""Measures `decode` on a hand-held 720p film. Run it from the checkout: python -m tests.benchmarks.films

Speed is CPU time on one core, warm and in one process, against merely decoding the film's frames with PyAV,
and against the film's length. Memory is the peak of a fresh process.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

import av
import cv2

from tests.benchmarks.decode import cpu_seconds
from tests.campaigns.commands import quietly
from tests.campaigns.films import MIN_READ, decoded, devices, film_of

MAX_RATIO, MAX_GROWTH = 3, 1.1
_PEAK = """
import re, sys
from pathlib import Path
from segbench.cli import run_command
assert run_command(sys.argv[1:]) == 0
print(re.search(r"VmHWM:\\s*([0-9]+)", Path("/proc/self/status").read_text())[1])
"""


def merely_decode(film: Path) -> None:
    with av.open(str(film)) as file:
        file.streams.video[0].thread_count = 1
        for _ in file.decode(video=0):
            pass


def decoding(film: Path, device: str) -> list[str]:
    output = film.with_suffix(".timed.jsonl")
    output.unlink(missing_ok=True)
    return ["decode", str(film), "--device", device, "-o", str(output)]


def peak_megabytes(film: Path, device: str) -> float:
    command = [sys.executable, "-c", _PEAK, *decoding(film, device)]
    return int(subprocess.run(command, capture_output=True, check=True).stdout.split()[-1]) * 1024 / 1e6


def is_met(folder: Path, name: str, seconds: float, with_memory: bool) -> bool:
    film, device = film_of(folder, name, 0, seconds, []), devices()[name]
    found = decoded(film, device, seconds)  # which also warms up
    is_right = not found.invented and len(found.missed) <= (1 - MIN_READ) * found.lasting
    jobs = (lambda: merely_decode(film), lambda: quietly(*decoding(film, device)))
    rounds = [[cpu_seconds(job) for job in jobs] for _ in range(3)]
    merely, ours = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(
        f"{film.name}: PyAV {merely:.2f} s, decode {ours:.2f} s, ratio {ours / merely:.1f}, "
        f"{seconds / ours:.1f} times real time; missed {len(found.missed)} of {found.lasting}, "
        f"invented {len(found.invented)}",
        flush=True,
    )
    is_fast = ours <= MAX_RATIO * merely and ours < seconds
    if not with_memory or sys.platform != "linux":
        print("Memory was not measured" + "; that needs Linux" * with_memory)
        return is_right and is_fast
    peaks = [peak_megabytes(each, device) for each in (film, film_of(folder, name, 0, 10 * seconds, []))]
    print(f"Peak memory: {peaks[0]:.0f} MB for {seconds:g} s, {peaks[1]:.0f} MB for {10 * seconds:g} s")
    return is_right and is_fast and peaks[1] <= MAX_GROWTH * peaks[0]


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=devices(), default="ht113ra")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--films", type=Path, help="a folder that keeps the films for the next run")
    parser.add_argument("--speed-only", action="store_true")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.films or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        met = is_met(folder, arguments.device, arguments.seconds, not arguments.speed_only)
    print("PASS" if met else "FAIL")
    return not met


if __name__ == "__main__":
    sys.exit(main())
