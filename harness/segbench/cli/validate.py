"""`segbench validate`."""

from typing import Annotated

from typer import Option

from segbench.cli.common import BenchName, ClockError, DeviceName, FromTrace, Json, Report, Rom, Seed
from segbench.cli.verdicts import Verdicts, refuse_live_options


def validate(
    device_name: DeviceName,
    report: Report = None,
    bench: BenchName = None,
    from_trace: FromTrace = None,
    hands: Annotated[int | None, Option(metavar="N", min=1, help="Stop after this many hands.")] = None,
    time: Annotated[
        str | None, Option(metavar="SPAN", help="Stop after this much of the unit's time, such as 10min.")
    ] = None,
    clause: Annotated[
        list[str] | None, Option(metavar="ID", help="Judge only this clause, or those whose id starts so.")
    ] = None,
    require_all: Annotated[
        bool, Option("--require-all", help="Require even the clauses that the target cannot set up.")
    ] = False,
    serial: Annotated[
        str | None, Option(metavar="TEXT", help="The unit's serial number, for the report.")
    ] = None,
    operator: Annotated[str | None, Option(metavar="TEXT", help="Who ran it, for the report.")] = None,
    rom: Rom = None,
    seed: Seed = 0,
    clock_error: ClockError = None,
    as_json: Json = False,
) -> None:
    """Judge a unit against its manual, clause by clause."""
    from segbench.device import load_device
    from segbench.emulation.target import EmulatorOptions
    from segbench.quantities import parse_seconds
    from segbench.session import Session
    from segbench.trace import read_trace
    from segbench.validation.judging import Judging
    from segbench.validation.runner import Limits, validate_trace, validate_unit

    device = load_device(device_name)
    seconds = parse_seconds(time) if time else None
    limits = Limits(
        hands=hands, seconds=seconds, clauses=tuple(clause or ()), require_all=require_all, seed=seed
    )
    labels = {name: text for name, text in (("serial", serial), ("operator", operator)) if text is not None}
    verdicts = Verdicts(device, report, as_json, [from_trace, rom], labels)
    options = EmulatorOptions(rom, seed, clock_error)
    if bench and not from_trace:
        from segbench.bench.job import BenchJob

        job, session = BenchJob(device, limits), Session.opened(device, options, bench)
        verdicts.of_unit(session, lambda progress: job.run(session, progress))

    Judging(device, limits.clauses)  # refuses a bad spec or clause before any file is touched
    if from_trace:
        refuse_live_options(bench=bench, rom=rom, clock_error=clock_error)
        recording = read_trace(from_trace)
        verdicts.of_recording(recording, lambda _: validate_trace(device, recording, limits))
    session = Session.emulated(device, options)
    verdicts.of_unit(
        session,
        lambda progress: validate_unit(
            session, limits, lambda now: progress(now.text, now.exercised / now.clauses)
        ),
    )


COMMANDS = [validate]
