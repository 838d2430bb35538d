"""The lot's commands that need only its records: `waive`, `show` and `report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from segbench.cli.common import (
    STATUS_OF_OUTCOME,
    Json,
    Report,
    TraceDevice,
    count_option,
    print_json,
    say_written,
)
from segbench.cli.lot.arguments import Lot, Qualification, Serial
from segbench.cli.verdicts import Verdicts, claim_folder
from segbench.errors import InputError
from segbench.validation.report.kinds import LOT, UNIT_OF_LOT

_LONGEST_REASON = 2000


def waive(
    path: Lot,
    serial: Serial,
    clause: Annotated[str, Argument(metavar="CLAUSE", help="One that the unit failed.")],
    by: Annotated[str, Option(metavar="NAME", help="Who accepts the failure.")],
    reason: Annotated[str, Option(metavar="TEXT", help="Why it is accepted.")],
    qualification: Qualification = False,
    as_json: Json = False,
) -> None:
    """Accept a unit's failure of one clause. The failure stays on record."""
    from segbench.lot.serials import checked_text
    from segbench.lot.standing import unit_named
    from segbench.lot.store import LotFile

    lot, clause = LotFile(path), clause.strip().lower()
    unit = unit_named(lot, serial, qualification)
    if clause not in unit.failed:
        raise InputError(f"{unit.serial} does not fail that; it fails {', '.join(unit.failed) or 'nothing'}")
    by, reason = checked_text(by, "the name"), checked_text(reason, "the reason", _LONGEST_REASON)
    lot.waive(unit.serial, clause, by, reason)
    result = unit_named(lot, serial, qualification).result
    if as_json:
        print_json(result._asdict())
    else:
        print(result)


def show(
    path: Lot,
    serial: Serial,
    attempt: Annotated[int | None, count_option("--attempt", "Which attempt; the latest by default.")] = None,
    qualification: Qualification = False,
    device_name: TraceDevice = None,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Give one unit's result again, with its report and trace."""
    verdicts = Verdicts(UNIT_OF_LOT, report, as_json, [path])

    from segbench.device import load_device
    from segbench.lot.standing import unit_named, with_waivers
    from segbench.lot.store import LotFile

    lot = LotFile(path)
    unit = unit_named(lot, serial, qualification)
    finished = {each.number: each for each in unit.attempts if each.record}
    chosen = finished.get(attempt or max(finished, default=0))
    if chosen is None or chosen.record is None:
        numbers = ", ".join(map(str, finished)) or "none"
        raise InputError(f"that attempt has no result; those of {unit.serial} that have are: {numbers}")
    device = load_device(device_name or lot.device) if report else None
    verdicts.labels = chosen.labels
    verdicts.of_stored(
        with_waivers(chosen.record, unit.waived), device, lot.trace(chosen.id) if report else b""
    )


def report_on(
    path: Lot,
    folder: Annotated[
        Path | None,
        Option("--report", metavar="DIR", help="Write lot.html, units.csv and attempts.csv here."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Sum up a lot: yield, failures by clause, distributions and outliers."""
    claimed = claim_folder(folder, LOT, [path]) if folder else None

    from segbench.lot.store import LotFile
    from segbench.lot.summary import Summary

    summary, written = Summary(LotFile(path)), []
    if claimed:
        from segbench.lot.report import LOT_FILES, write_lot_report

        written = [claimed.path / name for name in LOT_FILES]
        write_lot_report(claimed.path, summary)
        claimed.finish()
    if as_json:
        print_json(summary.as_json())
    else:
        print(summary.as_text())
        say_written(*written)
    raise Exit(STATUS_OF_OUTCOME[summary.outcome])
