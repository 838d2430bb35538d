"""`segbench lot`."""

import getpass
import json
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from segbench.cli.common import STATUS_OF_OUTCOME, DeviceName, Json, Report, RequiredBench
from segbench.cli.verdicts import Verdicts
from segbench.errors import InputError, unknown

if TYPE_CHECKING:
    from segbench.lot.standing import Unit
    from segbench.lot.store import LotFile
    from segbench.validation.record import Outcome

GROUP = Typer(name="lot", help="Qualify, screen and report on a batch of units.", no_args_is_help=True)

Lot = Annotated[Path, Argument(metavar="LOT", help="The lot's SQLite file.")]
Serial = Annotated[str, Argument(metavar="SERIAL", help="The unit's serial number.")]
Operator = Annotated[str | None, Option(metavar="NAME", help="Who is at the bench; by default, your login.")]


def _operator(name: str | None) -> str:
    from segbench.lot.serials import checked_text

    try:
        return checked_text(getpass.getuser() if name is None else name, "the operator's name")
    except (OSError, KeyError, ImportError):
        raise InputError("give --operator, since this system has no name for you") from None


def _unit(lot: "LotFile", serial: str, qualification: bool) -> "Unit":
    from segbench.lot.standing import units_of

    units = units_of(lot, "qualification" if qualification else "screening")
    for unit in units:
        if unit.serial.lower() == serial.strip().lower():
            return unit
    raise InputError(unknown("serial number", serial, [unit.serial for unit in units[:20]]), lot.path)


@GROUP.command()
def qualify(
    path: Lot, device_name: DeviceName, serial: Serial, bench: RequiredBench, operator: Operator = None
) -> None:
    """Give one unit the long validation, which stands for the design."""
    from segbench.bench.job import BenchJob
    from segbench.bench.settings import load_bench
    from segbench.device import load_device
    from segbench.lot.serials import checked_text
    from segbench.lot.station import Station
    from segbench.lot.store import LotFile
    from segbench.progress import showing_progress
    from segbench.validation.runner import Limits

    device, file = load_device(device_name), load_bench(bench)
    job, serial, name = (
        BenchJob(device, Limits()),
        checked_text(serial, "a serial number"),
        _operator(operator),
    )
    with (
        closing(Station(LotFile(path, device.name), file, device, name)) as station,
        showing_progress() as progress,
    ):
        record = station.qualify(serial, job, progress)
    Verdicts(None, None, False).give(record)


@GROUP.command()
def screen(
    path: Lot,
    device_name: DeviceName,
    bench: RequiredBench,
    serials: Annotated[
        list[str] | None, Argument(metavar="[SERIAL]...", help="Test these; by default, ask for each.")
    ] = None,
    listing: Annotated[
        Path | None,
        Option("--serials", metavar="FILE", help="Test those in this list that have no verdict yet."),
    ] = None,
    unattended: Annotated[bool, Option("--unattended", help="Skip the questions for the operator.")] = False,
    operator: Operator = None,
) -> None:
    """Test each unit for a few minutes. A serial number that comes again is a retest."""
    from segbench.bench.settings import load_bench
    from segbench.device import load_device
    from segbench.lot import queue
    from segbench.lot.serials import checked_text, read_serials
    from segbench.lot.standing import WORDS, cause_of, worst
    from segbench.lot.station import Station
    from segbench.lot.store import LotFile

    device, file, name = load_device(device_name), load_bench(bench), _operator(operator)
    if serials and listing:
        raise InputError("give serial numbers or --serials, not both")
    named = (
        read_serials(listing)
        if listing
        else [checked_text(each, "a serial number") for each in serials or ()]
    )
    needs_swapping = not file.settings.virtual and (len(named) > 1 or listing is not None)
    if unattended and needs_swapping:
        raise InputError(
            "with --unattended no one would change the unit: give one serial number, "
            "or send each to standard input once its unit is seated"
        )
    lot = LotFile(path, device.name)
    due = (
        queue.still_due(lot, named)
        if listing
        else iter(named)
        if named
        else queue.as_they_are_typed(not unattended)
    )
    outcomes = []
    with closing(Station(lot, file, device, name)) as station:
        for serial in queue.once_seated(due) if needs_swapping else due:
            record = station.screen(serial, None if unattended else queue.ask_operator)
            outcomes.append(record.outcome)
            print(f"{serial}: {WORDS[record.outcome].upper()}  {cause_of(record)}".rstrip(), flush=True)
    print(f"Screened {len(outcomes)}; `segbench lot report` sums up the lot.")
    if listing:
        outcomes = [_unit_outcome(lot, serial) for serial in named]
    raise Exit(STATUS_OF_OUTCOME[worst(outcomes)])


def _unit_outcome(lot: "LotFile", serial: str) -> "Outcome":
    from segbench.lot.standing import units_of

    return next((unit.outcome for unit in units_of(lot, serial=serial)), "inconclusive")


@GROUP.command()
def waive(
    path: Lot,
    serial: Serial,
    clause: Annotated[str, Argument(metavar="CLAUSE", help="One that the unit failed.")],
    by: Annotated[str, Option(metavar="NAME", help="Who accepts the failure.")],
    reason: Annotated[str, Option(metavar="TEXT", help="Why.")],
    qualification: Annotated[
        bool, Option("--qualification", help="It failed in the long validation.")
    ] = False,
) -> None:
    """Accept a unit's failure of one clause. The failure stays on record."""
    from segbench.lot.serials import checked_text
    from segbench.lot.standing import WORDS, failed_clauses
    from segbench.lot.store import LotFile

    lot, clause = LotFile(path), clause.strip().lower()
    unit = _unit(lot, serial, qualification)
    if clause not in (failed := failed_clauses(unit.last) if unit.last else []):
        raise InputError(f"{unit.serial} does not fail that; it fails {', '.join(failed) or 'nothing'}")
    lot.waive(unit.serial, clause, checked_text(by, "the name"), checked_text(reason, "the reason", 2000))
    unit = _unit(lot, serial, qualification)
    print(f"{unit.serial}: {WORDS[unit.outcome].upper()}  {unit.cause}".rstrip())


@GROUP.command()
def show(
    path: Lot,
    serial: Serial,
    attempt: Annotated[int | None, Option(metavar="N", min=1, help="By default, the latest.")] = None,
    qualification: Annotated[bool, Option("--qualification", help="Its long validation.")] = False,
    device_name: Annotated[
        str | None,
        Option("--device", metavar="DEVICE", help="For the report's artwork, if it is not built in."),
    ] = None,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Give one unit's result again, with its report and trace."""
    from segbench.device import load_device
    from segbench.files import write_file
    from segbench.lot.standing import with_waivers
    from segbench.lot.store import LotFile

    lot = LotFile(path)
    unit = _unit(lot, serial, qualification)
    finished = {each.number: each for each in unit.attempts if each.record}
    chosen = finished.get(attempt or max(finished, default=0))
    if chosen is None or chosen.record is None:
        numbers = ", ".join(map(str, finished)) or "none"
        raise InputError(f"that attempt has no result; those of {unit.serial} that have are: {numbers}")
    labels = {"serial": unit.serial, "attempt": str(chosen.number), "operator": chosen.operator}
    verdicts = Verdicts(
        load_device(device_name or lot.device) if report else None, report, as_json, [path], labels
    )
    if report:
        verdicts.prepare(report / "trace.jsonl")
        write_file(report / "trace.jsonl", lot.trace(chosen.id))
    verdicts.give(with_waivers(chosen.record, unit.waived))


@GROUP.command("report")
def report_on(
    path: Lot,
    folder: Annotated[
        Path | None,
        Option("--report", metavar="DIR", help="Write lot.html, units.csv and attempts.csv here."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Sum up a lot: yield, failures by clause, distributions and outliers."""
    from segbench.files import check_outputs, make_folder
    from segbench.lot.store import LotFile
    from segbench.lot.summary import Summary

    summary = Summary(LotFile(path))
    print(json.dumps(summary.as_json(), indent=2) if as_json else summary.as_text())
    if folder:
        from segbench.lot.report import LOT_FILES, write_lot_report

        make_folder(folder)
        check_outputs([folder / name for name in LOT_FILES], [path])
        write_lot_report(folder, summary)
        if not as_json:
            print(f"Report: {folder / LOT_FILES[0]}")
    raise Exit(STATUS_OF_OUTCOME[summary.outcome])
