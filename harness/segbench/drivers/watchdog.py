"""A process that leaves a driver's equipment safe if the program that opened it dies.

A signal handler is not enough: a thread cannot set one, and a program that is killed runs none.
"""

import pickle
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import fields
from typing import Any

from segbench.drivers.connection import Choice, Connection
from segbench.drivers.driver import Context
from segbench.drivers.registry import find_driver
from segbench.drivers.switching_off import let_go, switch_output_off
from segbench_fixtures.errors import BenchError

# It loads segbench only to act. Any byte dismisses it; the pipe of a program that dies just ends.
_PROGRAM = f"""
import pickle, sys
sys.path, orders = pickle.load(sys.stdin.buffer)
if not sys.stdin.buffer.read(1):
    from {__name__} import _act
    _act(**pickle.loads(orders))
"""

_kept: list[subprocess.Popen[bytes]] = []  # so that their pipes stay open


class Watchdog:
    is_kept = False

    def keep(self) -> None:
        """For equipment that could not be left safe. It is tried when this program lets go of its ports."""
        self.is_kept = True


@contextmanager
def watchdog(choice: Choice[Any], context: Context) -> Iterator[Watchdog]:
    """If the program dies in the block, a fresh driver opens the keys, and switches power and supply off."""
    orders = pickle.dumps((sys.path, pickle.dumps(_orders(choice, context))))
    process = _started()
    watch = Watchdog()
    try:
        assert process.stdin
        try:
            process.stdin.write(orders)
            process.stdin.flush()
        except OSError as error:
            raise BenchError(f"the watchdog of {choice.label} did not start: {error}") from None
        yield watch
    finally:
        if watch.is_kept:
            _kept.append(process)
        else:
            process.communicate(b"\n")


def _started() -> subprocess.Popen[bytes]:
    """Apart from the terminal, so that it outlives whatever ends this program."""

    def start(flags: int = 0) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=flags,
        )

    if sys.platform == "win32":
        # With DETACHED_PROCESS, a virtual environment's launcher would open a window that could be closed.
        with suppress(PermissionError):  # an ssh session's job kills all that is in it, but may be left
            return start(subprocess.CREATE_NO_WINDOW | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        return start(subprocess.CREATE_NO_WINDOW)
    return start()


def _orders(choice: Choice[Any], context: Context) -> dict[str, Any]:
    """Plain data, since a class from a user's file cannot be pickled."""
    typed, address = dict(choice.typed), choice.kind.ADDRESS
    if address and (filled_in := getattr(choice.settings, address)):
        typed[address] = filled_in
    told = {
        each.name: getattr(context, each.name)
        for each in fields(context)
        if each.name not in ("clock", "face")
    }
    told |= {"folder": context.folder.resolve(), "aliases": dict(context.aliases)}
    return {"name": choice.name, "table": choice.table, "typed": typed, "parts": choice.parts, "told": told}


def _act(name: str, table: str, typed: Mapping[str, Any], parts: Sequence[str], told: dict[str, Any]) -> None:
    context = Context(**told)
    try:
        kind = find_driver(name, context.folder)
        choice = Choice(name, kind, table, typed, kind.Settings.model_validate(typed), parts)
        _leave_safe(Connection(choice, context))
    except Exception as error:
        danger = "THE SUPPLY MAY STILL BE ON" if "supply" in (table, *parts) else "THE UNIT MAY STILL BE ON"
        print(f"\n*** {danger}. Check [{table}] by hand: {error} ***\n", file=sys.stderr, flush=True)


def _leave_safe(connection: Connection[Any]) -> None:
    parts = connection.choice.parts or connection.driver.parts()
    with ExitStack() as afterwards:
        afterwards.callback(connection.close_quietly)
        try:
            if "supply" in parts:
                switch_output_off(connection)
        finally:
            if trouble := let_go(connection, parts):
                raise trouble
