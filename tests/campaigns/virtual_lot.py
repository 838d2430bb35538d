"""Screens the virtual lot of docs/lot.toml, and expects just the planted faults, each for its cause.

Run it from the checkout: python -m tests.campaigns.virtual_lot [--units N]
"""

import argparse
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from segbench.cli import run_command
from segbench.jobs.lot.standing import units_of
from segbench.jobs.lot.store import LotFile
from segbench.spec.record import given

BENCH = Path(__file__).parents[2] / "docs" / "lot.toml"
LONGEST_SECONDS = 180
_FAULTY = {
    "U07": ("wiring.stuck-segments", "s12c1"),
    "U13": ("wiring.keys", "KEY2"),
    "U21": ("electrical.standby-current", "high"),
    "U34": ("electrical.clock", "slow"),
    "U42": ("wiring.bridged-segments", "SEG14 and SEG15"),
}
_BAD_CONTACTS = ("U18", "U29")


def problems_of_lot(folder: Path, serials: list[str]) -> list[str]:
    lot, listing = folder / "lot.db", folder / "serials.txt"
    listing.write_text("\n".join(serials))
    for _ in range(2):
        run_command(
            ["lot", "screen", str(lot), "ht113ra", f"--bench={BENCH}", f"--serials={listing}", "--unattended"]
        )
    units = units_of(LotFile(lot))
    problems = [] if [unit.serial for unit in units] == serials else ["not every unit was screened"]
    for unit in units:
        outcomes = [record.outcome for record in unit.records]
        if unit.serial in _FAULTY:
            clause, cause = _FAULTY[unit.serial]
            is_right = (
                outcomes == ["fail"] and given("fail", unit.records[0]) == [clause] and cause in unit.cause
            )
        else:
            is_right = outcomes == ["inconclusive"] * (unit.serial in _BAD_CONTACTS) + ["pass"]
        problems += [] if is_right else [f"{unit.serial}: {outcomes} {unit.cause}"]
    seconds = [record.duration for unit in units for record in unit.records]
    print(f"Bench time: median {median(seconds):.0f} s, longest {max(seconds):.0f} s")
    return problems + ["a unit took over three minutes"] * (max(seconds) > LONGEST_SECONDS)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=int, default=50)
    with TemporaryDirectory() as folder:
        problems = problems_of_lot(
            Path(folder), [f"U{n:02}" for n in range(1, parser.parse_args().units + 1)]
        )
    print(*problems, f"{len(problems)} problems", sep="\n")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
