"""Lets a run reach every emulated unit that is opened during it, whichever code opens it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from segbench.emulation.target import EmulatorTarget


class Tap:
    def opened(self, target: "EmulatorTarget", is_twin: bool) -> None:
        """Before it has run. A twin only goes again through what another unit did."""


AnyTap = TypeVar("AnyTap", bound=Tap)

_taps = [Tap()]  # not a context variable, since a test's other threads open units too


def current_tap() -> Tap:
    return _taps[-1]


@contextmanager
def tapping(tap: AnyTap) -> Iterator[AnyTap]:
    """In place of any other."""
    _taps.append(tap)
    try:
        yield tap
    finally:
        _taps.remove(tap)
