"""Measures the example of docs/brick-game.md: its verdicts on good units, its coverage, and its catch.

Run it from the checkout, with SEGBENCH_PEER set: python -m tests.campaigns.brick_game [--seed N] [PART ...]
"""

import json
import sys
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from segbench.device.device import load_device
from segbench.dut.session import Session
from segbench.emulation.mutants import Substitution
from segbench.emulation.taps import tapping
from segbench.emulation.target import EmulatorOptions
from segbench.emulation.usage import Measurement
from segbench.jobs.mutation.flips import NEVER_RUN
from segbench.jobs.mutation.judges import validated
from segbench.spec.scoreboard import ANY_FAILURE
from segbench.validation.limits import Limits
from segbench.validation.runner import clauses_of
from tests.brick_game import FAULTS, blamed, build, events_of, run_tests
from tests.campaigns.commands import quietly
from tests.outside import PEER

CLOCK_ERRORS = (-10, 10, -4, 3)


def passes(folder, seed, bench):
    """Each run has a seed and a clock of its own."""
    wrong = 0
    for each, error in enumerate(CLOCK_ERRORS, seed):
        tests = run_tests(folder, f"--segbench-seed={each}", f"--segbench-clock-error={error}", *bench)
        stages = ["--clause", "wiring", "--clause", "spec"] if bench else []
        options = ["--fail-on-noted", "--seed", each, "--clock-error", error, *bench, *stages]
        spec = quietly("validate", folder, *options)
        for status, out in (tests, spec):
            wrong += status != 0
            print(f"seed {each}, clock {error:+}%: {out if status else out.splitlines()[-1]}", flush=True)
    return not wrong


def clauses(folder, seed):
    """Each must notice a trace that was edited to break it."""
    report = folder.parent / "report"
    quietly("validate", folder, "--seed", seed, "--report", report)
    events = events_of(report / "trace.jsonl")
    left = {clause.id for clause in clauses_of(load_device(folder))}
    if found := blamed(folder, events, lambda event, glass: event):
        sys.exit(f"the good trace breaks {found}")
    for name, (edit, aims) in FAULTS.items():
        noticed = blamed(folder, events, edit) & set(aims.split())
        print(f"{name}: {' '.join(sorted(noticed))}", flush=True)
        left -= noticed
    print(f"Clauses that never failed: {' '.join(sorted(left)) or 'none'}")
    return not left


def coverage(folder, seed):
    files = [folder.parent / f"{name}.info" for name in ("tests", "spec")]
    runs = [
        run_tests(folder, "--segbench-coverage", files[0]),
        quietly("validate", folder, "--seed", seed, "--coverage", files[1]),
    ]
    for kind, record in (("Instructions", "DA:"), ("Branch directions", "BRDA:")):
        counts = [
            dict(
                line.rsplit(",", 1)
                for line in file.read_text("utf-8").splitlines()
                if line.startswith(record)
            )
            for file in files
        ]
        tests, spec = ({place for place, count in each.items() if count not in ("0", "-")} for each in counts)
        total = len(counts[0].keys() | counts[1].keys())
        print(f"{kind}, of {total}: tests {len(tests)}, spec {len(spec)}, together {len(tests | spec)}")
    return not any(status for status, _ in runs)


def faults(folder, seed):
    """The spec is given only the faults that the tests let through."""
    device, rom = load_device(folder), (folder / "rom.bin").read_bytes()

    def by_the_spec():
        with Session.emulated(device, EmulatorOptions(seed=seed)) as session:
            return validated(session, Limits(seed=seed, stop_at=ANY_FAILURE, fail_on_noted=True))

    with tapping(Measurement()) as measurement:
        if by_the_spec().outcome != "pass":
            sys.exit("the good ROM does not pass the spec, so its mutants would prove nothing")
    touched = measurement.touched(rom)
    options = ["--tests", folder, "--changing", 100, "--seed", seed, "--jobs", 1, "--json"]
    result = json.loads(quietly("mutate", folder, *options)[1])
    flips = [flip for flip in result["flips"] if flip["changes_behaviour"]]
    reached = result["instructions"] - len(result["instructions_not_executed"])
    print(f"{len(flips)} of {len(result['flips'])} flips changed behaviour, in {reached} instructions")
    missed = [flip for flip in flips if not flip["caught"]]
    print(f"{len(flips) - len(missed)} caught by the tests", flush=True)
    fates = Counter()
    for flip in missed:
        outcome, faulty = None, bytearray(rom)
        faulty[flip["address"]] ^= 1 << int(flip["name"].split()[-1])
        if flip["address"] in touched:
            with tapping(Substitution(rom, bytes(faulty))):
                outcome = by_the_spec().outcome
        fates[fate := fate_of(flip, outcome)] += 1
        print(f"{flip['name']}: {fate} (tests: {flip['verdict']}, spec: {outcome})", flush=True)
    print(*(f"{count} {fate}" for fate, count in fates.most_common()), sep="\n")
    return len(flips) == 100


def fate_of(flip, outcome):
    if outcome == "fail":
        return "caught by the spec alone"
    if "inconclusive" in (outcome, flip["verdict"]):
        return "had no verdict"
    return (
        "survived, in code that neither runs"
        if (flip["reason"], outcome) == (NEVER_RUN, None)
        else "survived"
    )


PARTS = {
    "emulator": lambda folder, seed: passes(folder, seed, []),
    "bench": lambda folder, seed: passes(folder, seed, ["--bench", "virtual"]),
    "clauses": clauses,
    "coverage": coverage,
    "faults": faults,
}


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if PEER is None:
        parser.error("set SEGBENCH_PEER to a clone of https://github.com/azya52/BrickEmuPy")
    with TemporaryDirectory() as temporary:
        folder = build(Path(temporary, "e88"))
        results = [PARTS[part](folder, arguments.seed) for part in arguments.parts or PARTS]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
