"""What happens inside a phase. No verdict leaves it as an exception, which OpenHTF calls ERROR."""

import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import walk_tb
from typing import Any

from openhtf import PhaseResult
from openhtf.core.measurements import Outcome

from segbench.checks.loose_probes import trusted, with_keys_tested
from segbench.device.device import Device, load_device
from segbench.dut.session import Session, open_dut
from segbench.jobs.bench_job import BenchJob
from segbench.openhtf.lender import Lender
from segbench.openhtf.measurements import add_measurements
from segbench.recording.filmed_frame import filmed_jpeg
from segbench.recording.opening import open_recording
from segbench.render import wording
from segbench.report.folder import ReportFolder
from segbench.report.kinds import TRACE_FILE, VALIDATION
from segbench.report.page import write_report
from segbench.spec.record import Record, with_frames
from segbench.support.errors import InputError, KeysInDoubt, NoVerdict, UnitFailure
from segbench.support.files import write_file
from segbench.support.invocation import stamp_now
from segbench.trace.trace_file import own_events
from segbench.validation.judging import Judging
from segbench.validation.limits import Limits
from segbench.validation.recorded import validate_trace
from segbench.validation.runner import validate_unit

_PACKAGES = ("segbench", "segbench_fixtures", "ht1130", "segbench_common")
_FAILING = (PhaseResult.FAIL_AND_CONTINUE, PhaseResult.FAIL_SUBTEST, PhaseResult.STOP)
_MIME_TYPES = {".jsonl": "text/plain", ".log": "text/plain", ".xml": "text/xml"}


class PhaseRun:
    """One run of one phase. `options` are those of `open_dut`."""

    def __init__(self, test_state: Any, lender: Lender, options: Mapping[str, Any]) -> None:
        self._record, self._phase = test_state.test_record, test_state.running_phase_state
        self._lender, self._options = lender, options

    def drive(self, function: Callable[[Session], Any]) -> Any:
        """Calls a user's phase, and gives its `PhaseResult`."""
        with self._attaching() as folder, ExitStack() as once_it_is_off, self._unit(folder) as session:
            once_it_is_off.callback(_draw_glass, session, folder)
            return self._judged(function, session)

    def validate(self, limits: Limits) -> None:
        recording = Path(path) if (path := self._options.get("from_trace")) is not None else None
        stamp = replace(stamp_now(), command=shlex.join(sys.argv))
        labels = {"serial": str(self._record.dut_id)} if self._record.dut_id else {}
        on_bench = bool(self._options.get("bench"))
        with (
            self._attaching() as folder,
            ReportFolder(folder, VALIDATION, stamp, (), recording, on_bench) as report,
        ):
            device = load_device(self._options["device"])
            device.face.check()
            if recording:
                open_dut(**self._options).close()  # refuses the options that are for a live unit
                trace = open_recording(recording, device).trace
                record = with_frames(validate_trace(device, trace, limits), lambda t: filmed_jpeg(trace, t))
            else:
                record, device = self._validate_live(device, limits, folder)
            record = replace(record, run=stamp)
            events = trace.events if recording else own_events(folder / TRACE_FILE)
            write_report(folder, record, labels, device, events, report.has_log)
            report.finish()
        if self._is_over:
            return
        add_measurements(record, self._phase.measurements)
        for remark in filter(
            None, [wording.disclaimer(record), wording.left_out_text(record), *record.remarks]
        ):
            self._phase.logger.info("%s", remark)
        if record.outcome == "inconclusive":
            raise NoVerdict(" ".join(wording.reasons(record)) or "no clause was exercised")

    @property
    def _is_over(self) -> bool:
        """OpenHTF has given up on this phase, and closed its record."""
        return self._phase.result is not None

    def _validate_live(self, device: Device, limits: Limits, folder: Path) -> tuple[Record, Device]:
        job = BenchJob(device, limits) if self._options.get("bench") else None
        if not job:
            Judging(device, limits.clauses)  # refuses a bad spec or clause
        with self._unit(folder) as session:
            record = job.run(session, lambda *progress: None) if job else validate_unit(session, limits)
            return with_frames(trusted(record, session), session.target.camera_jpeg), session.device

    def _judged(self, function: Callable[[Session], Any], session: Session) -> Any:
        failure: Exception | None
        try:
            result = function(session)
        except (AssertionError, KeysInDoubt) as error:
            if _is_our_own_fault(error):
                raise
            result, failure = PhaseResult.FAIL_AND_CONTINUE, error
        else:
            failure = self._unraised_failure(result)
        if failure is not None:
            self._confirm(failure, session)
        return result

    def _unraised_failure(self, result: Any) -> AssertionError | None:
        """A phase may also fail by a measurement, or by what it returns."""
        measurements = self._phase.measurements.values()
        if failed := [
            each.name for each in measurements if each.outcome == Outcome.FAIL and not each.allow_fail
        ]:
            return AssertionError(f"{', '.join(failed)} failed")
        return AssertionError(f"the phase gave {result.name}") if result in _FAILING else None

    def _confirm(self, failure: Exception, session: Session) -> None:
        """Raises `NoVerdict` if the bench, or what a recording lacks, may be the cause."""
        if not isinstance(failure, UnitFailure | KeysInDoubt) and (doubt := session.doubt_of_assertion()):
            raise NoVerdict(f"{failure}\nBut {doubt}.") from None
        session.target.check_equipment()
        ending = with_keys_tested(failure, session)
        if not isinstance(ending, AssertionError):
            raise ending from None
        if not self._is_over:
            told = str(ending) or "an assertion failed"
            self._phase.logger.error("%s", told, exc_info=failure if failure.__traceback__ else None)
            self._record.add_outcome_details(type(ending).__name__, f"{self._phase.name}: {told}")

    @contextmanager
    def _unit(self, folder: Path) -> Iterator[Session]:
        def opened() -> Session:
            session = open_dut(**self._options, trace=folder / TRACE_FILE)
            assert isinstance(session, Session)
            return session

        with self._lender.lending(opened) as session:
            yield session

    @contextmanager
    def _attaching(self) -> Iterator[Path]:
        """A folder, whose files become the phase's attachments."""
        with TemporaryDirectory(prefix="segbench-", ignore_cleanup_errors=True) as name:
            try:
                yield Path(name)
            finally:
                for path in sorted(Path(name).glob("[!.]*")):
                    if not self._is_over and path.name not in self._phase.attachments:
                        kind = {"mimetype": _MIME_TYPES[path.suffix]} if path.suffix in _MIME_TYPES else {}
                        self._phase.attach(path.name, path.read_bytes(), **kind)


def _draw_glass(session: Session, folder: Path) -> None:
    with suppress(InputError):  # a device with no artwork can still be tested
        session.save_png(folder / "glass.png")
    if jpeg := session.target.camera_jpeg(session.target.time):
        write_file(folder / "camera.jpg", jpeg)


def _is_our_own_fault(error: Exception) -> bool:
    """An `assert` in segbench says nothing of the unit."""
    *_, (frame, _) = walk_tb(error.__traceback__)
    is_ours = str(frame.f_globals.get("__name__")).partition(".")[0] in _PACKAGES
    return is_ours and not isinstance(error, UnitFailure | KeysInDoubt)
