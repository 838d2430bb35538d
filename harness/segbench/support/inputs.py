"""Keeps a run's outputs off its inputs, by seeing every file that it opens, whichever code opens it."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from segbench.support.errors import InputError

AnyPath = str | bytes | os.PathLike[str]


@dataclass
class _Run:
    inputs: set[AnyPath] = field(default_factory=set)
    outputs: set[Path] = field(default_factory=set)  # those that are there already, until they are written


_runs: list[_Run] = []  # not a context variable, since a run's other threads open files too


@contextmanager
def watching_inputs() -> Iterator[None]:
    _listen()
    _runs.append(_Run())
    try:
        yield
    finally:
        _runs.pop()


def note_input(path: AnyPath) -> None:
    """Call it for a file that belongs to an input, but may be read only later or not at all."""
    for run in _runs[-1:]:
        run.inputs.add(path)
        for output in tuple(run.outputs):
            refuse_if_among(output, [path])


def note_output(path: Path) -> None:
    """Refuses it now if it has been read, or else at the moment that it is."""
    if _runs and path.is_file():
        modules = [
            vars(each).get("__file__") for each in tuple(sys.modules.values()) if type(each) is type(sys)
        ]
        refuse_if_among(path, [*_runs[-1].inputs, *filter(None, modules)])
        _runs[-1].outputs.add(path)


def note_writing(path: AnyPath) -> None:
    """The last check, in case a refusal was caught. From here on, the run may read what it wrote."""
    for run in _runs[-1:]:
        for output in [each for each in tuple(run.outputs) if is_same_file(each, path)]:
            refuse_if_among(output, tuple(run.inputs))
            run.outputs.discard(output)


def refuse_if_among(output: Path, others: Iterable[AnyPath]) -> None:
    if any(is_same_file(output, each) for each in others):
        raise overwriting(output)


def overwriting(output: Path) -> InputError:
    return InputError("it would overwrite another file that this command reads or writes", output)


def is_same_file(first: AnyPath, second: AnyPath) -> bool:
    """Through links of either kind, and whatever the letter case where that does not matter."""
    with suppress(OSError, ValueError):
        return os.path.samefile(first, second)  # noqa: PTH121 (either may be bytes)
    return False


@cache
def _listen() -> None:
    """Installs the audit hook only once, since Python cannot remove it."""
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not _runs or isinstance(arguments[0], int):
        return
    path, flags = os.fsdecode(arguments[0]), arguments[2]
    if flags & (os.O_WRONLY | os.O_RDWR):
        note_writing(path)
        return
    if path.endswith(".pyc"):  # an import that finds one never opens the source
        with suppress(ValueError, NotImplementedError):
            path = source_from_cache(path)
    note_input(path)
