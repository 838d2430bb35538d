"""`segbench soak`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from segbench.cli.common import (
    INTERRUPTED,
    STATUS_OF_OUTCOME,
    DeviceName,
    Json,
    Rom,
    Seed,
    count_option,
    say_written,
    typed_option,
    warn,
)
from segbench.cli.spreading import Jobs, Scheduler
from segbench.cli.verdicts import print_record
from segbench.errors import NoVerdict, comes_of_ctrl_c
from segbench.quantities import counted, parse_percent, parse_volts

_RESUME = "the same command goes on from there"

_ClockErrors = Annotated[
    list[float] | None,
    typed_option(
        "--clock-error",
        "PERCENT",
        parse_percent,
        "Play at this RC clock error; repeat it for more. 0 and the board's tolerance either way by default.",
    ),
]
_Supplies = Annotated[
    list[float] | None,
    typed_option(
        "--supply",
        "VOLTS",
        parse_volts,
        "Play at this supply; repeat it for more. The board's lowest, nominal and 10% above by default.",
    ),
]


def soak(
    device_name: DeviceName,
    hands: Annotated[int, count_option("--hands", "Play this many hands, such as 1,000,000.")],
    report: Annotated[
        Path | None,
        Option(
            "--report",
            metavar="DIR",
            help="Keep the progress, report and failures here; a folder named soak-... by default.",
        ),
    ] = None,
    clock_errors: _ClockErrors = None,
    supplies: _Supplies = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    rom: Rom = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Play many emulated units at random under the spec, on every core or a cluster."""
    from segbench.device import load_device
    from segbench.files import check_outputs
    from segbench.progress import showing_progress
    from segbench.soak.job import Soak, default_folder, holding
    from segbench.soak.journal import JOURNAL_FILE
    from segbench.soak.plan import Plan, corners_of
    from segbench.soak.playing import Subject
    from segbench.validation.judging import Judging
    from segbench.validation.report.soak_page import SOAK_FILES, write_soak_report
    from segbench.workers import open_workers

    device = load_device(device_name)
    Judging(device)  # refuses a bad spec before any file is touched
    device.face.check()
    plan = Plan(seed, hands, corners_of(device.emulated().board, clock_errors or (), supplies or ()))
    subject = Subject.of(device, rom)
    folder = report or default_folder(subject, plan)
    named = [device_name, *(["--rom", str(rom)] if rom else [])]

    interrupted = False
    with open_workers(jobs, scheduler) as workers, holding(folder), showing_progress() as progress:
        check_outputs([folder / name for name in (JOURNAL_FILE, *SOAK_FILES)], [rom])
        job = Soak(subject, plan, folder)
        if job.hands_played:
            warn(f"going on from the {counted(job.hands_played, 'hand')} already played in {folder}")
        try:
            job.play(workers, progress, warn)
        except NoVerdict as error:
            raise NoVerdict(f"{error}; what was played is saved in {folder}, and {_RESUME}") from None
        except (KeyboardInterrupt, SystemError) as error:
            if not (interrupted := comes_of_ctrl_c(error)):
                raise
            warn(f"interrupted; what was played is saved in {folder}, and {_RESUME}")
        record = job.conclude(named, workers, progress)
        write_soak_report(folder, record, device)

    print_record(record, {}, as_json)
    if not as_json:
        say_written(folder / SOAK_FILES[0])
    raise Exit(INTERRUPTED if interrupted else STATUS_OF_OUTCOME[record.outcome])


COMMANDS = [soak]
