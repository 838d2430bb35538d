"""A crash says nothing about the unit. It may be of any import, so this needs only the standard library."""

import sys
from contextlib import suppress
from typing import NoReturn

CRASHED = 3  # the exit status, which is that of no verdict
_MAX_CAUSE_LENGTH = 200
_ENDED_BY_A_LIBRARY = b"no verdict: segbench crashed in a compiled library. Please send us this output."


def report_crash(error: BaseException) -> int:
    """Says so in a few words, keeps the rest in a log, and gives the exit status."""
    cause, details = type(error).__name__, ""
    with suppress(Exception):  # the memory or the disk may have run out
        import traceback

        traceback.clear_frames(error.__traceback__)  # which hold whatever filled the memory
        cause = ": ".join([cause, *str(error).strip().splitlines()[:1]])[:_MAX_CAUSE_LENGTH]
        details = "".join(traceback.format_exception(error))
        details = f"Please send us the log, {_logged(details)}"
    with suppress(Exception):
        print(f"segbench: no verdict: segbench crashed ({cause}).\n{details}", file=sys.stderr, flush=True)
    return CRASHED


def distrust_exits() -> None:
    """Compiled code can end the process by itself: OpenBLAS does, with status 1, if memory is short."""
    _at_exit("_exit", CRASHED)
    _at_exit("warnx", _ENDED_BY_A_LIBRARY)


def exit_with(status: int) -> NoReturn:
    with suppress(Exception):
        _at_exit("_exit", status)  # the last to be registered is the first to run
    sys.exit(status)


def _at_exit(function: str, argument: int | bytes) -> None:
    """Has the C library call one of its own functions as the process ends, when Python may not be able to."""
    if sys.platform != "win32":
        import ctypes

        libc = ctypes.CDLL(None)
        libc["__cxa_atexit"](libc[function], argument, None)


def _logged(details: str) -> str:
    import tempfile

    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", errors="replace", prefix="segbench-crash-", suffix=".log", delete=False
    ) as log:
        print(details, f"Python {sys.version} on {sys.platform}", sep="\n", file=log)
        with suppress(Exception):
            from segbench.support.invocation import stamp_now

            print(stamp_now(), file=log)
    return log.name
