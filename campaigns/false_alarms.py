"""Plays good units at random, and expects no clause to fail or be noted.

Run it from the checkout: python -m campaigns.false_alarms [DEVICE] [--hands N]
Each unit has its own seed, and its own clock within 20% of nominal.
"""

import argparse
import math
import sys
import time
from random import Random

from segbench.device import load_device
from segbench.emulation.target import EmulatorOptions
from segbench.errors import InputError
from segbench.session import Session
from segbench.validation.judging import spec_of
from segbench.validation.record import Record
from segbench.validation.runner import Limits, soak_unit


def alarms_in(record: Record) -> list[str]:
    alarms = [
        f"{result.clause.id} at {finding.t:.2f} s: expected {finding.expected}, saw {finding.seen}"
        for result in record.clauses
        for finding in result.findings
    ]
    return [*alarms, record.inconclusive] if record.inconclusive else alarms


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", nargs="?", default="ht113ra")
    parser.add_argument("--units", type=int, default=10, help="among which the hands are shared")
    parser.add_argument("--hands", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0, help="of the first unit")
    arguments = parser.parse_args()
    if min(arguments.hands, arguments.units) < 1:
        parser.error("--hands and --units must be at least 1")
    try:
        device = load_device(arguments.device)
        spec_of(device)
    except InputError as error:
        parser.error(str(error))
    hands_a_unit, start = math.ceil(arguments.hands / arguments.units), time.process_time()
    played = checks = alarms = 0
    for seed, done in enumerate(range(0, arguments.hands, hands_a_unit), arguments.seed):
        hands, clock_error = (
            min(hands_a_unit, arguments.hands - done),
            round(Random(seed).uniform(-20, 20), 1),
        )
        with Session.emulated(device, EmulatorOptions(seed=seed, clock_error=clock_error)) as session:
            record = soak_unit(session, Limits(hands=hands, seed=seed))
        found = alarms_in(record)
        if record.hands < hands:
            found.append(f"only {record.hands:,} hands were played: {record.stopped}")
        played, alarms = played + record.hands, alarms + len(found)
        checks += sum(result.checks for result in record.clauses)
        print(f"seed {seed}, clock {clock_error:+}%: {record.hands:,} hands", *found, sep="\n  ", flush=True)
    seconds = time.process_time() - start
    print(f"{alarms} false alarms in {played:,} hands and {checks:,} checks, in {seconds:.0f} CPU seconds")
    return int(alarms > 0)


if __name__ == "__main__":
    sys.exit(main())
