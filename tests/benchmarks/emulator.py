"""The emulator's speed against BrickEmuPy, its memory against time, and its start-up against Numba's.

Run as `python -m tests.benchmarks.emulator`. Each figure is a ratio taken in this one run.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from segbench import open_dut
from tests.benchmarks.peer import brick_path, peer_core

DUMP, KEYS = "GA888", ["btnRotate", "btnLeft", "btnRight", "btnDown"]
SECONDS, ROUNDS = 60, 5
PRESS, GAP = 0.1, 0.15
# Linux only. getrusage would not do: its peak carries over from the parent process.
PEAK_MEMORY = """
import re, sys
from segbench.cli import run_command
run_command(sys.argv[1:])
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def presses():
    random = Random(0)
    return ["btnPause", *random.choices(KEYS, k=round(SECONDS / (PRESS + GAP)))]


def time_ours(trace):
    with open_dut(brick_path(DUMP), trace=trace) as dut:
        start = time.process_time()
        for key in presses():
            dut.hold(key)
            dut.wait(PRESS)
            dut.release(key)
            dut.wait(GAP)
        return time.process_time() - start


def time_peer():
    """Its bare core, with no display, sound or window: the fastest that it can go."""
    core, brick = peer_core(DUMP)
    step, clock, until = core.clock, 0, 0
    start = time.process_time()
    for key in presses():
        button = brick["peripherals"]["direct_input"][key]
        for level, seconds in ((0, PRESS), (-1, GAP)):
            core.port_handler(button["port"], button["mask"], level)
            until += seconds * brick["clock"]
            while clock < until:
                clock += step()
    return time.process_time() - start


def speed(folder):
    trace = folder / "speed.jsonl"
    time_ours(trace)  # loads the compiled loop
    pairs = [(time_ours(trace), time_peer()) for _ in range(ROUNDS)]
    ours, peer = (statistics.median(times) for times in zip(*pairs, strict=True))
    pictures = trace.read_text().count('"lcd"')
    print(
        f"{DUMP}, {SECONDS} s of play, {pictures} pictures traced: ours {ours:.3f} s, BrickEmuPy {peer:.2f} s"
    )
    print(f"  speed: {peer / ours:.0f}x BrickEmuPy (at least 100 wanted), {SECONDS / ours:.0f}x real time")
    return peer / ours >= 100


def memory(folder):
    peaks = []
    for repeats in (1000, 10_000):
        scenario = folder / "long.scenario"
        scenario.write_text(f"press DEAL x{repeats * 5}\nwait {repeats} s\n")
        arguments = ["run", "ht113ra", scenario, "--trace", folder / "long.jsonl"]
        output = subprocess.run(
            [sys.executable, "-c", PEAK_MEMORY, *arguments], capture_output=True, check=True
        )
        peaks.append(int(output.stdout.split()[-1]))
    print(f"Peak memory for 30 minutes of traced play {peaks[0]} kB, for 5 hours {peaks[1]} kB")
    print(f"  memory: {peaks[1] / peaks[0]:.3f}x (the same wanted)")
    return peaks[1] / peaks[0] < 1.02


def start_up(folder):
    scenario = folder / "short.scenario"
    scenario.write_text("press DEAL\nexpect bank 2000\n")
    commands = [["-m", "segbench", "run", "ht113ra", scenario], ["-c", "import numba"]]

    def seconds(arguments):
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
        return time.perf_counter() - start

    rounds = [[seconds(command) for command in commands] for _ in range(2 * ROUNDS)]
    ours, numba = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"A short run {ours:.2f} s, importing Numba {numba:.2f} s")
    print(f"  start-up: {ours / numba:.2f}x (at most 3 wanted)")
    return ours / numba <= 3


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if all([measure(Path(scratch)) for measure in (speed, memory, start_up)]) else 1)  # noqa: C419
