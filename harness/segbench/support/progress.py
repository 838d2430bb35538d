"""Shows how a long job is getting on: a bar on a terminal, and a line now and then in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

Progress = Callable[[str, float], None]  # what is being done, and how much of it from 0 to 1

QUIET_SECONDS = 1.5
_SECONDS_BETWEEN_LINES = 5.0


def no_progress(step: str, fraction: float) -> None:
    pass


@contextmanager
def showing_progress() -> Iterator[Progress]:
    due = time.monotonic() + QUIET_SECONDS
    bar: Progress | None = None

    def show(step: str, fraction: float) -> None:
        nonlocal due, bar
        if time.monotonic() < due:
            return
        if sys.stderr.isatty():
            bar = bar or stack.enter_context(_bar())
            bar(step, fraction)
        else:
            print(f"{step}: {fraction:.0%}", file=sys.stderr, flush=True)
            due = time.monotonic() + _SECONDS_BETWEEN_LINES

    with ExitStack() as stack:
        yield show


@contextmanager
def _bar() -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        *progress.Progress.get_default_columns()[1:],
    )
    console = Console(stderr=True)
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("", total=1)
        yield lambda step, fraction: bar.update(task, description=step, completed=fraction)
