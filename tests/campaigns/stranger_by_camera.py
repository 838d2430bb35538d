"""Onboards and judges the stranger as a sealed unit: by the virtual camera and microphone, and relays.

Run it from the checkout: python -m tests.campaigns.stranger_by_camera [--seed N] [--keep DIR] [STEP ...]
Every frame is drawn and read, so it takes a long time. With --keep, later steps can be run by themselves.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.campaigns.stranger import STEPS, problems_of_steps
from tests.stranger.following import CAMERA_BENCH

_STEPS = [step for step in STEPS if step != "check"]  # which needs the face that `glass` draws


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=", ".join(_STEPS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this folder")
    arguments, problems = parser.parse_args(), 0
    if unknown := set(arguments.steps) - set(_STEPS):
        parser.error(f"there is no step {min(unknown)}")
    with TemporaryDirectory() as scratch:
        (workshop := (arguments.keep or Path(scratch)).resolve()).mkdir(parents=True, exist_ok=True)
        for problem in problems_of_steps(workshop, arguments.seed, arguments.steps or _STEPS, CAMERA_BENCH):
            problems += 1
            print(f"  PROBLEM {problem}", flush=True)
    print(f"{problems} problems")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
