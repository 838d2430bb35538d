"""What the commands that judge a unit have in common: the trace, the summary, the report and the status."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from typer import Exit

from segbench.cli.common import STATUS_OF_OUTCOME, say_written
from segbench.cli.log_option import start_log
from segbench.report.kinds import PAGE_FILE, TRACE_FILE, ReportKind
from segbench.support.errors import InputError
from segbench.support.invocation import stamp_now, until_the_end

if TYPE_CHECKING:
    from segbench.device.device import Device
    from segbench.dut.session import Session
    from segbench.report.folder import ReportFolder
    from segbench.spec.record import Record
    from segbench.support.progress import Progress
    from segbench.trace.trace_file import Trace


def refuse_live_options(**options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(
                f"--{name.replace('_', '-')} is for a live unit, so it does not go with --from-trace"
            )


def print_record(record: "Record", labels: Mapping[str, str], as_json: bool) -> None:
    from rich.console import Console

    from segbench.report.result import result_json
    from segbench.report.terminal import print_summary

    if as_json:
        print(result_json(record, labels), end="")
    else:
        print_summary(record, Console(highlight=False))


def log_verdict(record: "Record") -> None:
    from segbench.spec.record import given

    for result in record.clauses:
        for finding in result.findings[:1]:
            what = f"expected {finding.expected}, but saw {finding.seen}"
            logging.getLogger(__name__).info("%s at %.3f s: %s", result.clause.id, finding.t, what)
    failed = ", ".join(given("fail", record))
    reasons = filter(None, [record.outcome, failed, record.inconclusive])
    logging.getLogger(__name__).info("verdict: %s", "; ".join(reasons))


def claim_folder(
    path: Path,
    kind: ReportKind,
    inputs: Sequence[Path | None] = (),
    recording: Path | None = None,
    on_bench: bool = False,
) -> "ReportFolder":
    """Takes a report folder until the command ends. Call its `finish` once the report is written."""
    from segbench.report.folder import ReportFolder

    return until_the_end(ReportFolder(path, kind, stamp_now(), inputs, recording, on_bench))


class Verdicts:
    """Runs a command's judging, prints the record, writes the report and exits with the status.

    Make one first thing in a command: from then on, the report folder holds no earlier run's outcome.
    """

    def __init__(
        self,
        kind: ReportKind,
        report: Path | None,
        as_json: bool,
        inputs: Sequence[Path | None] = (),
        recording: Path | None = None,
        bench: str | None = None,
        log: Path | None = None,
    ) -> None:
        self.labels: Mapping[str, str] = {}
        self._as_json = as_json
        self._folder = claim_folder(report, kind, inputs, recording, bool(bench)) if report else None
        start_log(log, [*inputs, recording, *(report / name for name in kind.files if report)])
        self._stamp = self._folder.stamp if self._folder else stamp_now()

    def of_recording(
        self, device: "Device", trace: "Trace", judge: Callable[["Progress"], "Record"]
    ) -> NoReturn:
        from segbench.recording.filmed_frame import filmed_jpeg
        from segbench.spec.record import with_frames
        from segbench.support.progress import showing_progress

        if self._folder:
            device.face.check()
        with showing_progress() as progress:
            record = judge(progress)
            if self._folder:
                record = with_frames(record, lambda t: filmed_jpeg(trace, t))
        self._give(replace(record, run=self._stamp), device, trace)

    def of_unit(self, session: "Session", judge: Callable[["Progress"], "Record"]) -> NoReturn:
        from segbench.checks.loose_probes import trusted
        from segbench.spec.record import with_frames
        from segbench.support.progress import showing_progress

        with session, showing_progress() as progress:
            if self._folder:
                session.device.face.check()
                session.record_to(self._folder.path / TRACE_FILE)
            record = with_frames(trusted(judge(progress), session), session.target.camera_jpeg)
        self._give(replace(record, run=self._stamp), session.device)

    def of_stored(
        self, record: "Record", device: "Device | None" = None, trace: bytes = b"", log: bytes = b""
    ) -> NoReturn:
        """A result that keeps the stamp of its own run. A report needs the device and the trace."""
        from segbench.support.files import write_file

        if self._folder:
            write_file(self._folder.path / TRACE_FILE, trace)
            if log:
                self._folder.add_log(log)
        self._give(record, device)

    def _give(self, record: "Record", device: "Device | None", recording: "Trace | None" = None) -> NoReturn:
        log_verdict(record)
        print_record(record, self.labels, self._as_json)
        if folder := self._folder:
            from segbench.report.page import write_report
            from segbench.trace.trace_file import own_events

            assert device
            events = recording.events if recording else own_events(folder.path / TRACE_FILE)
            write_report(folder.path, record, self.labels, device, events, folder.has_log)
            folder.finish()
            if not self._as_json:
                say_written(folder.path / PAGE_FILE)
        raise Exit(STATUS_OF_OUTCOME[record.outcome])
