"""A report folder, which from the start of a run holds that run's outcome and no other's."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from segbench.report.kinds import (
    LOG_FILE,
    LOT,
    MARKER_FILE,
    RESULT_FILE,
    SOAK,
    TRACE_FILE,
    Marker,
    ReportKind,
    holds_a_soak,
    read_marker,
    reports_in,
    sizes_in,
)
from segbench.support.diagnostic_log import MAX_KEPT_BYTES, LogFile
from segbench.support.errors import InputError, NoVerdict
from segbench.support.files import check_writable, explaining, make_folder, remove_file, write_file
from segbench.support.inputs import is_same_file
from segbench.support.invocation import Stamp

LOCK_FILE = ".segbench-lock"
UNFINISHED = "the run has not finished: it is still going, or it was killed"


class ReportFolder:
    """Entering it takes the folder, and puts a notice of no verdict in place of the earlier report.

    Enter it before anything that can fail. Write the report, then call `finish`; a run that leaves without
    that leaves the notice. `inputs` are the files named on the command line, and `recording` is a trace that
    is to be judged, which may be the folder's own. With `on_bench`, the run's log is kept there as it goes.
    """

    def __init__(
        self,
        path: Path,
        kind: ReportKind,
        stamp: Stamp,
        inputs: Sequence[Path | None] = (),
        recording: Path | None = None,
        on_bench: bool = False,
    ) -> None:
        self.path, self.stamp, self._kind = path, stamp, kind
        self._inputs, self._recording = [*inputs, recording], recording
        unused = {TRACE_FILE: bool(recording), LOG_FILE: not on_bench}
        self._writes = [name for name in kind.files if not unused.get(name)]
        self._log, self._logging = LogFile(path / LOG_FILE, MAX_KEPT_BYTES), ExitStack()
        self._kept: dict[str, int | None] = {}  # the earlier run's trace, where this run is of it
        self._earlier: dict[str, bytes] = {}
        self._finished = self._is_new = False
        self._lock = ExitStack()

    def __enter__(self) -> Self:
        self._is_new = not os.path.lexists(self.path)
        make_folder(self.path)
        with ExitStack() as lock, explaining("write", self.path):
            try:  # the system frees the lock if we are killed
                lock.enter_context(FileLock(self.path / LOCK_FILE).acquire(blocking=False))
            except Timeout:
                cause = "another run is writing its report here; wait for it, or give --report another folder"
                raise InputError(cause, self.path) from None
            except OSError:
                if not os.path.lexists(self.path / LOCK_FILE):  # no room for one, and so no other run either
                    self._take_over()
                raise
            self._take_over()
            if self.has_log:
                self._logging.enter_context(self._log)
            self._lock = lock.pop_all()
        return self

    @property
    def has_log(self) -> bool:
        return LOG_FILE in self._writes

    def add_log(self, content: bytes) -> None:
        """For a result that was stored, in place of the log of a live run."""
        self._refuse_strangers([LOG_FILE])
        self._writes.append(LOG_FILE)
        self._mark_as_begun()
        write_file(self.path / LOG_FILE, content)

    def finish(self) -> None:
        self._logging.close()  # the marker holds its size
        self._mark(finished=True)
        self._finished = True

    @contextmanager
    def unless_refused(self) -> Iterator[None]:
        """Bad input here shows that the folder is another soak's, which then gets its report back."""
        try:
            yield
        except InputError:
            if self._earlier:
                self._remove(self._writes)
                for name, content in reversed(self._earlier.items()):
                    write_file(self.path / name, content)
                self.finish()
            raise

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        with self._lock, suppress(InputError, OSError):  # the error that ended the run is the one to tell
            if not self._finished:
                self._logging.__exit__(type(error) if error else None, error, None)
                never_began = isinstance(error, InputError) and not self._log.has_records
                kept = [TRACE_FILE] if never_began else [TRACE_FILE, LOG_FILE]
                self._remove([name for name in self._writes if name not in kept])
                self._post(_why_it_ended(error), self.has_log and not never_began)
                self._mark(finished=False)
        if self._is_new and isinstance(error, InputError):
            self._leave_no_folder()

    def _take_over(self) -> None:
        marker, earlier = self._earlier_report()
        check_writable([self.path / name for name in self._writes], self._inputs)
        if marker and marker != read_marker(self.path):
            with suppress(InputError):  # if we are killed now, the next run must still know these files
                marker.save(self.path)
        if self._kind == SOAK and marker and marker.finished:
            self._earlier = {name: (self.path / name).read_bytes() for name in earlier}
        if TRACE_FILE in earlier and self._may_be_the_recording():
            earlier.remove(TRACE_FILE)
            self._kept = sizes_in(self.path, [TRACE_FILE])
        try:
            self._remove(earlier)  # before anything is written, since the disk may be full
        except BaseException:
            self._remove(earlier)  # Ctrl-C must not spare the file that it came at
            raise
        self._refuse_strangers([name for name in self._kind.files if name != LOG_FILE or self.has_log])
        self._mark_as_begun()
        self._post(UNFINISHED, self.has_log)

    def _refuse_strangers(self, names: list[str]) -> None:
        for name in sizes_in(self.path, names):
            if not (name == TRACE_FILE and self._may_be_the_recording()):
                raise InputError(
                    "the report needs this name, but the file is no part of an earlier report, or has been "
                    "changed since; move it, or give --report another folder",
                    self.path / name,
                )

    def _mark_as_begun(self) -> None:
        Marker(self._kind.command, False, dict.fromkeys(self._writes) | self._kept).save(self.path)

    def _earlier_report(self) -> tuple[Marker | None, list[str]]:
        """The marker and files of the folder's report. Refuses another kind, unless it is only a notice."""
        if self._kind != SOAK and holds_a_soak(self.path):
            raise self._taken_by(SOAK)
        markers = reports_in(self.path)
        for each in markers:
            files = each.files_in(self.path)
            if each.kind != self._kind and (each.finished or TRACE_FILE in files):
                raise self._taken_by(each.kind)
        return (markers[0], markers[0].files_in(self.path)) if markers else (None, [])

    def _taken_by(self, kind: ReportKind) -> InputError:
        cause = f"this folder holds another report, that of `segbench {kind.command}`"
        return InputError(f"{cause}; give --report another, or delete it", self.path)

    def _may_be_the_recording(self) -> bool:
        """A slip in typing the name of the folder's trace must not cost the trace."""
        if self._recording is None:
            return False
        if os.path.isfile(self._recording):  # noqa: PTH113 (it never raises)
            return is_same_file(self._recording, self.path / TRACE_FILE)
        places = self._recording, self._recording.parent
        return self._recording.name == TRACE_FILE or any(is_same_file(each, self.path) for each in places)

    def _remove(self, names: Sequence[str]) -> None:
        """Tries every file even if one fails, as on Windows when another program has it open."""
        with ExitStack() as each:
            for name in reversed(names):
                each.callback(remove_file, self.path / name)

    def _post(self, reason: str, has_log: bool) -> None:
        from segbench.report.notice import notice_files

        for name, content in notice_files(self._kind, self.stamp, reason, has_log).items():
            write_file(self.path / name, content)

    def _mark(self, finished: bool) -> None:
        Marker(self._kind.command, finished, sizes_in(self.path, self._writes) | self._kept).save(self.path)

    def _leave_no_folder(self) -> None:
        """Bad input leaves nothing behind where there was nothing."""
        notice = {*self._writes, MARKER_FILE, LOCK_FILE} - {TRACE_FILE, LOG_FILE}
        with suppress(InputError, OSError):
            if {each.name for each in self.path.iterdir()} <= notice:
                self._remove(sorted(notice))
                self.path.rmdir()


def result_in(folder: Path) -> Path:
    """The folder's result.json, unless it is known to have none."""
    if not os.path.lexists(folder / RESULT_FILE):
        if any(each.kind == LOT and each.finished for each in reports_in(folder)):
            raise InputError("this is the report of a whole lot; `segbench lot report` gives that", folder)
        if read_marker(folder) or holds_a_soak(folder) or os.path.lexists(folder / LOCK_FILE):
            raise NoVerdict(f"{folder}: the last run here has not finished, and has left no result")
    return folder / RESULT_FILE


def _why_it_ended(error: BaseException | None) -> str:
    cause = str(error) if isinstance(error, InputError | NoVerdict) else "it was interrupted, or it crashed"
    return f"the run did not finish: {cause}"
