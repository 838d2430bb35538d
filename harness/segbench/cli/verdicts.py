"""What the commands that judge a unit have in common: the trace, the summary, the report and the status."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from typer import Exit

from segbench.cli.common import STATUS_OF_OUTCOME, say_written
from segbench.errors import InputError

if TYPE_CHECKING:
    from segbench.device import Device
    from segbench.progress import Progress
    from segbench.session import Session
    from segbench.trace import Trace
    from segbench.validation.record import Record


def refuse_live_options(**options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(
                f"--{name.replace('_', '-')} is for a live unit, so it does not go with --from-trace"
            )


def print_record(record: "Record", labels: Mapping[str, str], as_json: bool) -> None:
    from rich.console import Console

    from segbench.validation.report.result import result_json
    from segbench.validation.report.terminal import print_summary

    if as_json:
        print(result_json(record, labels), end="")
    else:
        print_summary(record, Console(highlight=False))


@dataclass(frozen=True)
class Verdicts:
    device: "Device | None"  # needed for a report
    report: Path | None
    as_json: bool
    inputs: Sequence[Path | None] = ()
    labels: Mapping[str, str] = field(default_factory=dict)

    def of_recording(self, trace: "Trace", judge: Callable[["Progress"], "Record"]) -> NoReturn:
        from segbench.progress import showing_progress

        self.prepare(None)
        with showing_progress() as progress:
            record = judge(progress)
        self.give(record, trace)

    def of_unit(self, session: "Session", judge: Callable[["Progress"], "Record"]) -> NoReturn:
        from segbench.progress import showing_progress
        from segbench.validation.stage import trusted

        with session, showing_progress() as progress:
            if self.report:
                self.prepare(self.report / "trace.jsonl")
                session.record_to(self.report / "trace.jsonl")
            record = trusted(judge(progress), session.target)
        self.give(record)

    def prepare(self, trace: Path | None) -> None:
        if self.report and self.device:
            from segbench.files import check_outputs, make_folder
            from segbench.validation.report.page import REPORT_FILES

            self.device.face.check()
            make_folder(self.report)
            check_outputs([trace, *(self.report / name for name in REPORT_FILES)], list(self.inputs))

    def give(self, record: "Record", recording: "Trace | None" = None) -> NoReturn:
        print_record(record, self.labels, self.as_json)
        if self.report and self.device:
            from segbench.trace import own_events
            from segbench.validation.report.page import REPORT_FILES, write_report

            events = recording.events if recording else own_events(self.report / "trace.jsonl")
            write_report(self.report, record, self.labels, self.device, events)
            if not self.as_json:
                say_written(self.report / REPORT_FILES[0])
        raise Exit(STATUS_OF_OUTCOME[record.outcome])
