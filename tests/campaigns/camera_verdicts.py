"""Judges good and faulty units through a model of a camera: brief pictures missed, late stamps, and fingers.

Run it from the checkout: python -m tests.campaigns.camera_verdicts [KIND ...] [--runs N] [--device NAME]
"""

import argparse
import sys
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from segbench.checks.crosscheck.job import Crosscheck
from segbench.checks.loose_probes import trusted
from segbench.device.device import built_in_devices, load_device
from segbench.diff.compare import compare
from segbench.dut.session import Session
from segbench.emulation.mutants import named_faults
from segbench.emulation.target import EmulatorOptions
from segbench.validation.judging import spec_of
from segbench.validation.limits import Limits
from segbench.validation.recorded import validate_trace
from segbench.validation.runner import validate_unit
from tests.campaigns.commands import write_rom
from tests.campaigns.lab_benches import validated
from tests.harness.bench.lab import bench, relays
from tests.harness.filmed.lens import Optics, filmed, lens_tables
from tests.harness.filmed.plays import played, toured

HANDS = 30


def optics_of(seed):
    """By turns: a clear view, fingers, and a slow camera."""
    return [{}, {"finger_every": 40}, {"late": 0.6, "shortest": 0.23}][seed % 3] | {"seed": seed}


def summary(record):
    wrong = [
        f"{each.clause.id} at {first.t:.2f} s: expected {first.expected}, saw {first.seen}"
        for each in record.clauses
        for first in each.findings[:1]
        if each.verdict in ("fail", "noted")
    ]
    passed = sum(each.verdict == "pass" for each in record.clauses)
    said = f"{record.hands} hands, {passed} of {len(record.clauses)} clauses; {record.inconclusive} {wrong}"
    return "WRONG" if wrong else record.outcome, said


def good(device, seed):
    """The whole job on relays."""
    text = bench(lens_tables(**optics_of(seed)), relays(device.name))
    status, wrong, said = validated(device.name, text, seed)
    yield "WRONG" if wrong or status not in (0, 3) else "inconclusive" if status else "pass", said


def crosscheck(device, seed):
    with TemporaryDirectory() as folder:
        Path(folder, "lab.toml").write_text(bench(lens_tables(**optics_of(seed)), relays(device.name)))
        with Session.opened(device, EmulatorOptions(seed=seed), Path(folder, "lab.toml")) as session:
            record = Crosscheck(device).of_unit(session, Limits(hands=HANDS, seed=seed))
    outcome, said = summary(record)
    yield outcome, f"{said} {record.remarks[:1]}"


def film(device, seed):
    """No key is seen. The player is a person, or one as quick as the game allows."""
    for pause in (1.0, 0.0):
        trace = filmed(played(device, HANDS, seed, pause), Optics(**optics_of(seed)), keys=False)
        outcome, said = summary(validate_trace(device, trace, Limits()))
        yield outcome, f"pauses of {pause:g} s: {said}"


def diff(device, seed):
    """A play against its own film, with and without keys, and against that of a unit that deals otherwise."""
    truth, other = toured(device, seed), played(device, 3, seed)
    for keys in (True, False):
        seen, unlike = (filmed(each, Optics(**optics_of(seed)), keys) for each in (truth, other))
        again = filmed(truth, Optics(**optics_of(seed + 1)), keys)
        for pair in ((truth, seen), (seen, again)):
            found = compare(*pair, keys=device.keys)
            outcome = "WRONG" if found.difference else "inconclusive" if found.doubt else "pass"
            yield outcome, f"keys {keys}: {found.difference or found.doubt}"
        found = compare(truth, unlike, keys=device.keys)
        outcome = "told apart" if found.difference else "not told apart" if found.doubt else "WRONG"
        yield outcome, f"keys {keys}, another play: {found.doubt}"


def sample_of_faults(device, first, count):
    """Named faults that need neither stacking nor exact timing."""
    spec = spec_of(device)
    clauses = {each.id: each for each in spec.CLAUSES}
    fair = {name for name, each in clauses.items() if not (each.needs or each.assumption)}
    fair -= set(spec.needing_exact_timing())
    mutants = [each for each in named_faults(device.firmware_source(), clauses) if each.aimed_at in fair]
    Random(0).shuffle(mutants)
    for mutant in mutants[first : first + count]:
        with TemporaryDirectory() as folder:
            yield mutant, write_rom(Path(folder), mutant.program)


def faulty(device, seed):
    """A fault on a bench of a camera and relays must not pass."""
    for mutant, rom in sample_of_faults(device, seed, 1):
        (lab := rom.with_name("lab.toml")).write_text(bench(lens_tables(seed=seed), relays(device.name)))
        with Session.opened(device, EmulatorOptions(rom), lab) as session:
            record = trusted(validate_unit(session, Limits(stop_at=mutant.aimed_at)), session)
        outcome = "WRONG" if record.outcome == "pass" else record.outcome
        yield outcome, f"{mutant.name}: {summary(record)[1]}"


def caught(device, seed):
    """Ten faults, each in random play up to where pins first fail it, and then as a camera saw that play."""
    for mutant, rom in sample_of_faults(device, 10 * seed, 10):
        truth = played(device, HANDS, seed, stop_at=mutant.aimed_at, rom=rom)
        if validate_trace(device, truth, Limits()).outcome != "fail":
            yield "not reached by pins", mutant.name
            continue
        for keys in (True, False):
            record = validate_trace(device, filmed(truth, Optics(seed=seed), keys), Limits())
            is_named = "the unit broke" in (record.inconclusive or "")
            outcome = "failed" if record.outcome == "fail" else "named" if is_named else "unseen"
            said = f"{mutant.name} ({mutant.aimed_at}): {summary(record)[1]}"
            yield f"{'with' if keys else 'without'} keys {outcome}", said


KINDS = {each.__name__: each for each in (good, crosscheck, film, diff, faulty, caught)}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=", ".join(KINDS))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--device", action="append")
    options, outcomes = parser.parse_args(), Counter()
    for kind in options.kinds or KINDS:
        for seed in range(options.first_seed, options.first_seed + options.runs):
            for name in options.device or built_in_devices():
                for outcome, said in KINDS[kind](load_device(name), seed):
                    outcomes[kind, outcome] += 1
                    print(f"{outcome}: {kind}: {name}, seed {seed}: {said}", flush=True)
    print(*(f"{kind}: {outcome}: {count}" for (kind, outcome), count in sorted(outcomes.items())), sep="\n")
    return int(any(outcome == "WRONG" for _, outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())
