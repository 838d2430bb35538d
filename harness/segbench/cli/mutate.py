"""`segbench mutate`."""

from typing import Annotated

from typer import Exit, Option

from segbench.cli.common import (
    FAILED,
    PASSED,
    Depth,
    DeviceName,
    Jobs,
    Json,
    Scheduler,
    Seed,
    count_option,
    print_result,
)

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
    depth: Depth = 1,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Measure how many firmware faults validation catches."""
    from segbench.device.device import load_device
    from segbench.emulation.firmware import assemble_file
    from segbench.emulation.mutants import bit_flips, named_faults
    from segbench.jobs.mutation.campaign import run_baseline, try_mutants
    from segbench.jobs.mutation.summary import MutationSummary
    from segbench.support.progress import showing_progress
    from segbench.support.workers import open_workers
    from segbench.validation.runner import clauses_of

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
        for trial in try_mutants(device, baseline, mutants, seed, depth, workers):
            trials.append(trial)
            show(trial.mutant.name, len(trials) / len(mutants))

    summary = MutationSummary(program, baseline.coverage, trials)
    print_result(as_json, summary.json(), summary.text())
    raise Exit(PASSED if summary.every_named_fault_caught else FAILED)
