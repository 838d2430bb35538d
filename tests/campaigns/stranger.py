"""Onboards the stranger as docs/onboarding.md says, and then judges other units of its kind in full.

Run it from the checkout: python -m tests.campaigns.stranger [--runs N] [--seed N]
Each run learns from one unit, and tests one whose clock is off the other way. Two other designs follow.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from segbench.cli import run_command
from tests.stranger.following import (
    BENCH,
    OTHER_READINGS,
    follow,
    other_readings,
    own_bench,
    planted_rom,
    with_verdict,
    wordless_bench,
)
from tests.stranger.operator_by_eye import OperatorByEye, own_sight

_CLOCKS = ((-7, -7), (-19, 19), (19, -19), (6, -12))  # of the unit learned and the unit tested, in percent
_FAULTY = {
    "faulty-validate": ("validate", "blackjack.dealer-bust"),
    "faulty-crosscheck": ("crosscheck", "crosscheck.state"),
}
STEPS = ("check", "glass", "sounds", "validate", "crosscheck", *_FAULTY)


def problems_of_steps(workshop: Path, seed: int, steps: Sequence[str], bench: Path) -> Iterator[str]:
    learned, tested = _CLOCKS[seed % len(_CLOCKS)]
    print(f"seed {seed}: learned at {learned:+}%, tested at {tested:+}%", flush=True)
    unit = "--seed", seed + 100, "--clock-error", tested
    for step in steps:
        if step in _FAULTY:
            command, clause = _FAULTY[step]
            planted = "--rom", planted_rom(workshop), "--hands", 60
            status, result = follow(command, workshop, *unit, *planted, bench=bench)
            if status != 1 or clause not in with_verdict(result, "fail"):
                yield f"{command} let the planted fault through"
            else:
                print(f"  {step}: fails {sorted(with_verdict(result, 'fail'))}", flush=True)
        elif step in ("validate", "crosscheck"):
            status, result = follow(step, workshop, *unit, bench=bench)
            noted = sorted(with_verdict(result, "noted"))
            print(f"  {step}: {result['duration'] / 60:.0f} min, noted {noted}", flush=True)
            if status or (step == "validate" and other_readings(result) != OTHER_READINGS):
                yield f"{step}: {with_verdict(result, 'fail')} {other_readings(result)} {result['remarks']}"
        else:
            status, result = follow(step, workshop, "--seed", seed, "--clock-error", learned, bench=bench)
            if status:
                yield f"{step} ended with {status}: {result}"
                return
            questions = f", {result['questions']} questions" if "questions" in result else ""
            print(f"  {step}: {result['duration'] / 60:.0f} min{questions}", flush=True)


def problems_of_run(workshop: Path, seed: int) -> Iterator[str]:
    yield from problems_of_steps(workshop, seed, STEPS, BENCH)
    serials = [f"S{seed}-{number}" for number in range(3)]
    lot = ["lot", "screen", str(workshop / "lot.db"), str(workshop / "casino"), *serials]
    if run_command([*lot, f"--bench={BENCH}", "--unattended"]):
        yield "lot screen did not pass every unit"


def problems_of_other_designs(workshop: Path) -> Iterator[str]:
    for name, make_bench, operator in (
        ("the built-in unit", own_bench, OperatorByEye(own_sight, second_hand="2ND")),
        ("a stranger with no words", wordless_bench, OperatorByEye()),
    ):
        (folder := workshop / name).mkdir()
        bench = make_bench(folder)
        for step in ("glass", "sounds", "validate"):
            status, result = follow(step, folder, operator=operator, bench=bench)
            if result.get("missing") == ["large sums"]:  # that takes luck, so the page says to go on
                print(f"{name}: no large sum came up, so `learn` is run again", flush=True)
                status, result = follow(step, folder, operator=operator, bench=bench)
            if status:
                yield f"{name}: {step} ended with {status}: {result.get('missing') or result['remarks']}"
                break
        print(f"{name}: {len(operator.answers)} questions", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=len(_CLOCKS))
    parser.add_argument("--seed", type=int, default=0, help="of the first run")
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.runs)
    problems = 0
    for run in (*(partial(problems_of_run, seed=seed) for seed in seeds), problems_of_other_designs):
        with TemporaryDirectory() as folder:
            for problem in run(Path(folder)):
                problems += 1
                print(f"  PROBLEM {problem}", flush=True)
    print(f"{problems} problems")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
