"""Standard streams that cannot end a command: it still finishes, and writes its files."""

import errno
import io
import os
import sys
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_READER_HAS_GONE = (errno.EPIPE, errno.EINVAL)  # Windows gives the second


class _Output(io.FileIO):
    """Nothing is lost when `| head` has had enough, but something is on a full disk."""

    loss: OSError | None = None

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in _READER_HAS_GONE:
                self.loss = error
            return memoryview(data).nbytes


def _hardened(stream: TextIO | None) -> TextIO:
    if stream is None:  # it was closed before we started
        return open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: PTH123
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    stream.reconfigure(errors="backslashreplace")  # a Windows pipe cannot take every character of a file name
    if stream.isatty() and os.name == "nt":  # whose console is not a file
        return stream
    return io.TextIOWrapper(
        io.BufferedWriter(_Output(stream.fileno(), "w", closefd=False)),
        stream.encoding,
        stream.errors,
        line_buffering=bool(stream.line_buffering or stream.write_through),
    )


def harden_streams() -> None:
    sys.stdout, sys.stderr = _hardened(sys.stdout), _hardened(sys.stderr)


def lost_output() -> OSError | None:
    """Why some of the standard output could not be written, if that is so."""
    sys.stdout.flush()
    raw = getattr(getattr(sys.stdout, "buffer", None), "raw", None)
    return raw.loss if isinstance(raw, _Output) else None
