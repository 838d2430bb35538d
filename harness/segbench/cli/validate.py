"""`segbench validate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from segbench.cli.common import STATUS_OF_OUTCOME, ClockError, DeviceName, Json, Rom, Seed
from segbench.errors import InputError

if TYPE_CHECKING:
    from segbench.session import Session
    from segbench.validation.record import Record
    from segbench.validation.runner import Limits


def validate(
    device_name: DeviceName,
    report: Annotated[
        Path | None,
        Option(metavar="DIR", help="Write report.html, junit.xml, result.json and the trace here."),
    ] = None,
    from_trace: Annotated[
        Path | None, Option(metavar="FILE", help="Judge a recording, not a live unit.")
    ] = None,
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
    from rich.console import Console

    from segbench.device import load_device
    from segbench.emulation.target import EmulatorOptions
    from segbench.files import check_outputs, make_folder
    from segbench.quantities import parse_seconds
    from segbench.session import Session
    from segbench.trace import own_events, read_trace
    from segbench.validation.judging import Judging
    from segbench.validation.report.data import result_json
    from segbench.validation.report.terminal import print_summary
    from segbench.validation.runner import Limits, validate_trace

    device = load_device(device_name)
    seconds = parse_seconds(time) if time else None
    limits = Limits(
        hands=hands, seconds=seconds, clauses=tuple(clause or ()), require_all=require_all, seed=seed
    )
    Judging(device, limits.clauses)  # refuses a bad spec or clause before any file is touched
    if from_trace and (rom or clock_error is not None):
        raise InputError("--rom and --clock-error set up a live unit, so they do not go with --from-trace")
    recording = read_trace(from_trace) if from_trace else None
    session = None if recording else Session.emulated(device, EmulatorOptions(rom, seed, clock_error))
    trace = report / "trace.jsonl" if report and session else None
    if report:
        from segbench.validation.report.page import REPORT_FILES, write_report

        device.face.check()
        make_folder(report)
        check_outputs([trace, *(report / name for name in REPORT_FILES)], [from_trace, rom])

    if recording:
        record = validate_trace(device, recording, limits)
    else:
        assert session
        record = _validate_live(session, limits, trace)
    labels = {name: text for name, text in (("serial", serial), ("operator", operator)) if text is not None}
    if as_json:
        print(result_json(record, labels), end="")
    else:
        print_summary(record, Console(highlight=False))
    if report:
        events = recording.events if recording else own_events(report / "trace.jsonl")
        write_report(report, record, labels, device, events)
        if not as_json:
            print(f"Report: {report / REPORT_FILES[0]}")
    raise Exit(STATUS_OF_OUTCOME[record.outcome])


def _validate_live(session: "Session", limits: "Limits", trace: Path | None) -> "Record":
    from segbench.progress import showing_progress
    from segbench.validation.runner import validate_unit

    with session, showing_progress() as show:
        if trace:
            session.record_to(trace)
        return validate_unit(
            session, limits, lambda now: show(f"{now.doing}, {now.hands} hands", now.exercised / now.clauses)
        )


COMMANDS = [validate]
