"""Writes what segbench logs to a file: the bench's traffic at DEBUG, and stages and retries at INFO.

Nothing is logged above INFO, so that Python prints none of it, and pytest keeps none of it, unless asked.
"""

import logging
import os
import platform
import sys
import traceback
from contextlib import nullcontext, suppress
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, Self

from segbench.support.errors import InputError, NoVerdict, UnitFailure, comes_of_ctrl_c, warn
from segbench.support.files import MEGABYTE, explaining
from segbench.support.invocation import stamp_now

MAX_KEPT_BYTES = 16 * MEGABYTE  # of a log that the user did not ask for
_TITLE = "segbench diagnostic log"
_KEY = "> is sent and < is received. The fixture's numbers are hexadecimal; see docs/reference/protocol.md."
_FORMAT = logging.Formatter("%(asctime)s.%(msecs)03d %(levelname)-5s %(message)s", "%H:%M:%S")
_LOGGERS = [logging.getLogger(name) for name in ("segbench", "segbench_fixtures")]
_ESCAPES = {code: repr(chr(code))[1:-1] for code in (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029)}


def is_log(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(_TITLE)) == _TITLE.encode()
    return False


class LogFile(logging.Handler):
    """Listens while it is entered, and ends with the error that ended the block.

    Each line is written at once, so a run that is killed loses none. A write that fails never stops a run.
    Past `limit` bytes the middle is dropped, since the start names the bench and the end shows the trouble.
    """

    def __init__(self, path: Path | None, limit: int | None = None) -> None:
        """With no path, it writes to standard error."""
        super().__init__()
        self.setFormatter(_FORMAT)
        self._path, self._limit, self._loss = path, limit, ""
        self._file: BinaryIO | None = None
        self.has_records = False

    def __enter__(self) -> Self:
        if self._path:
            with explaining("write", self._path):
                self._file = self._path.open("w+b" if self._limit else "wb", buffering=0)
        stamp, now = stamp_now(), datetime.now().astimezone().isoformat(" ", "seconds")
        self._write(f"{_TITLE}, begun {now}")
        self._write(f"segbench {stamp.segbench}, Python {platform.python_version()}, {platform.platform()}")
        self._write(f"$ {stamp.command}")
        self._write(_KEY)
        for logger in _LOGGERS:
            logger.addHandler(self)
            logger.setLevel(logging.DEBUG)
            logger.propagate = False  # or a device's code that sets up logging would get it all on stderr
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        for logger in _LOGGERS:
            logger.removeHandler(self)
            if not any(isinstance(each, LogFile) for each in logger.handlers):
                logger.setLevel(logging.NOTSET)
                logger.propagate = True
        with suppress(OSError), self._file or nullcontext():
            for line in _ending(error).splitlines():
                self._write(self.format(logging.makeLogRecord({"msg": line, "levelname": "INFO"})))
        if self._loss:
            warn(f"the log {self._path or 'on standard error'} is not complete: {self._loss}")

    def emit(self, record: logging.LogRecord) -> None:
        self.has_records = True
        self._write(self.format(record))

    def _write(self, line: str) -> None:
        text = f"{line.translate(_ESCAPES)}\n"
        try:
            if self._file is None:
                sys.stderr.write(text)
                return
            self._file.write(text.encode(errors="backslashreplace"))
            if self._limit and self._file.tell() > self._limit:
                _drop_the_middle(self._file, self._limit)
        except (OSError, ValueError) as error:  # another thread may log as the file closes
            self._loss = str(getattr(error, "strerror", error)).lower()


def _drop_the_middle(file: BinaryIO, limit: int) -> None:
    file.seek(-limit // 2, os.SEEK_END)
    end = file.read().partition(b"\n")[2]
    file.seek(limit // 16)
    file.readline()
    file.write(b"[Lines are left out here to keep this file small; --log FILE keeps them all.]\n" + end)
    file.truncate()


def _ending(error: BaseException | None) -> str:
    if error is None:
        return "finished"
    if comes_of_ctrl_c(error):
        return "interrupted"
    if isinstance(error, SystemExit):
        return f"exit status {error.code or 0}"
    if isinstance(error, InputError | NoVerdict | UnitFailure):
        return f"stopped: {error}"
    return f"crashed:\n{''.join(traceback.format_exception(error))}"
