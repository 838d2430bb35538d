"""`segbench mutate`."""

from typing import Annotated

from typer import Exit, Option

from segbench.cli.common import FAILED, PASSED, DeviceName, Json, Seed, count_option, print_json
from segbench.cli.spreading import Jobs, Scheduler

_FLIPS = 300


def mutate(
    device_name: DeviceName,
    flips: Annotated[
        int | None,
        count_option(
            "--flips", f"Try this many one-bit flips; {_FLIPS} by default, or none with --fault.", 0
        ),
    ] = None,
    fault: Annotated[list[str] | None, Option(metavar="NAME", help="Try only this named fault.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Measure how many firmware faults validation catches."""
    from segbench.device import load_device
    from segbench.emulation.firmware import assemble_file
    from segbench.progress import showing_progress
    from segbench.validation.mutation.campaign import run_baseline, try_mutants
    from segbench.validation.mutation.mutants import bit_flips, named_faults
    from segbench.validation.mutation.summary import Summary
    from segbench.validation.runner import clauses_of
    from segbench.workers import open_workers

    device = load_device(device_name)
    clause_ids = [clause.id for clause in clauses_of(device)]
    source = device.firmware_source()
    program, _ = assemble_file(source)
    trials = []
    with open_workers(jobs, scheduler) as workers, showing_progress() as show:
        show("planting the named faults", 0)
        mutants = named_faults(source, clause_ids, fault or ())
        show("validating the good firmware", 0)
        baseline = run_baseline(device, program, seed)
        count = flips if flips is not None else 0 if fault else _FLIPS
        mutants += bit_flips(program, baseline.coverage.executed, count, seed)
        for trial in try_mutants(device, baseline, mutants, seed, workers):
            trials.append(trial)
            show(trial.mutant.name, len(trials) / len(mutants))

    summary = Summary(program, baseline.coverage, trials)
    if as_json:
        print_json(summary.json())
    else:
        print(summary.text())
    raise Exit(PASSED if summary.every_named_fault_caught else FAILED)


COMMANDS = [mutate]
