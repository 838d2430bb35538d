"""Leaves a unit with no key held and its power off, whatever state the switches' driver is in."""

import signal
import sys
from contextlib import closing, suppress
from typing import Any

from segbench.drivers.connection import Connection
from segbench.drivers.switching_off import let_go
from segbench_fixtures.errors import BenchError
from segbench_fixtures.instruments.signals import ENDING_SIGNALS, handling


def leave_safe(connection: Connection[Any], may_reopen: bool = True) -> None:
    """If the driver fails, a fresh one is tried. If that does too, this warns and raises `BenchError`."""
    parts = connection.choice.parts
    with handling([signal.SIGINT, *ENDING_SIGNALS], signal.SIG_IGN):
        if (trouble := let_go(connection, parts)) is None:
            return
        if not may_reopen:
            raise trouble
        with suppress(BenchError), closing(connection.reopened()) as fresh:
            if let_go(fresh, parts) is None:
                return
    dangers = {"keys": "A KEY MAY STILL BE HELD", "power": "THE UNIT MAY STILL BE ON"}
    warning = ", AND ".join(dangers[part] for part in parts if part in dangers)
    print(f"\n*** {warning}. Check {connection.choice.label} by hand ***\n", file=sys.stderr, flush=True)
    raise trouble
