"""Runs a scenario over a failing link, to pass or to fail, and checks every outcome.

Run it from the checkout: python -m tests.campaigns.link_faults [--trials N]
"""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from segbench.trace.events import Key
from segbench.trace.trace_file import read_trace
from tests.campaigns.commands import quietly

KINDS = ("lose", "repeat", "corrupt", "mixed", "reboot", "disconnect", "slow instrument")
_SCENARIO = """wait 0.5s
press DEAL
supply 2.9 V
press KEY5 x7
expect bet 7 within 0.2s
press KEY4 x2
supply 3 V
expect bet {bet} within 0.2s
"""
_PRESSES = ["DEAL", *["KEY5"] * 7, *["KEY4"] * 2]
_HANG_SECONDS = 120


def _faults(kind: str, random: Random) -> str:
    if kind in ("reboot", "disconnect"):
        return f"{kind}_after = {random.randrange(30)}"
    if kind == "slow instrument":
        seconds, every = random.choice((0.05, 0.3, 1)), random.randint(1, 9)
        return f"slow_instrument_s = {seconds}\nslow_instrument_every = {every}"
    chance = random.choice((0.1, 0.2, 0.4))
    return "\n".join(f"{name} = {chance}" for name in (KINDS[:3] if kind == "mixed" else [kind]))


def trial(seed: int, timeout: float = 3) -> tuple[str, int, str | None]:
    """The kind of fault, the exit status, and what was wrong with the outcome, if anything."""
    random, kind = Random(seed), KINDS[seed % len(KINDS)]
    should_pass = random.random() < 0.5
    with TemporaryDirectory() as name:
        bench, scenario, trace = (Path(name, file) for file in ("bench.toml", "steps", "trace.jsonl"))
        bench.write_text(
            f"[fixture]\ntimeout_s = {timeout}\n[supply]\nmodel = 'dp832'\ntimeout_s = 0.2\n"
            f"[virtual]\nseed = {seed}\n[virtual.faults]\n{_faults(kind, random)}\n"
        )
        scenario.write_text(_SCENARIO.format(bet=5 if should_pass else 4))
        status, _ = quietly("run", "ht113ra", scenario, "--bench", bench, "--trace", trace)
        events = read_trace(trace).events if trace.exists() else []
    presses = [event.key for event in events if type(event) is Key and event.down]
    if status not in (int(not should_pass), 3):
        return kind, status, f"seed {seed}: exit status {status} in place of {int(not should_pass)}"
    if presses != (_PRESSES[: len(presses)] if status == 3 else _PRESSES):
        return kind, status, f"seed {seed}: the keys pressed were {presses}"
    return kind, status, None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1050)
    trials = parser.parse_args().trials
    outcomes: Counter[tuple[str, bool]] = Counter()
    wrong = 0
    trial(0)  # compiles the emulator once, so that compiling is not taken for a hang
    with ProcessPoolExecutor(8) as pool:  # they mostly wait for time-outs
        for future in [pool.submit(trial, seed) for seed in range(trials)]:
            kind, status, problem = future.result(_HANG_SECONDS)
            outcomes[kind, status != 3] += 1
            if problem:
                wrong += 1
                print(problem, flush=True)
    for kind in KINDS:
        print(f"{kind}: {outcomes[kind, True]} gave the right verdict, {outcomes[kind, False]} gave none")
    print(f"{wrong} of {trials} had a wrong verdict or a wrong key")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
