"""The diagnostic log of each attempt, in a folder beside the lot."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from segbench.jobs.lot.store import Attempt, Kind, LotFile
from segbench.support.diagnostic_log import MAX_KEPT_BYTES, LogFile
from segbench.support.errors import InputError, warn
from segbench.support.files import make_folder, read_bytes


def _path(lot: LotFile, kind: Kind, serial: str, number: int) -> Path:
    return Path(f"{lot.path}.logs", f"{kind}-{quote(serial.casefold(), safe='')}-{number}.log")


@contextmanager
def logging_attempt(lot: LotFile, kind: Kind, serial: str) -> Iterator[None]:
    """Logs the unit's next attempt, which goes ahead even if it can have no log."""
    path = _path(lot, kind, serial, 1 + sum(each.kind == kind for each in lot.attempts(serial)))
    with ExitStack() as stack:
        try:
            make_folder(path.parent)
            stack.enter_context(LogFile(path, MAX_KEPT_BYTES))
        except InputError as error:
            warn(f"this attempt will have no log: {error}")
        logging.getLogger(__name__).info("%s of unit %s", kind, serial)
        yield


def stored_log(lot: LotFile, attempt: Attempt) -> bytes:
    """The attempt's log; empty if it has been deleted, or was left behind when the lot was moved."""
    with suppress(InputError):
        return read_bytes(_path(lot, attempt.kind, attempt.serial, attempt.number), 2 * MAX_KEPT_BYTES)
    return b""
