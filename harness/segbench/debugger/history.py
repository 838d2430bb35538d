"""Finds moments in a unit's past or near future, without disturbing it.

A checkpoint is taken at each input. Between two of them the emulator is deterministic, so a twin of the unit
can go through that stretch again as often as it likes. Only the twin is ever stopped or wound back.
"""

from bisect import bisect_right
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from operator import attrgetter
from typing import NamedTuple

from ht1130.board.board import Board
from ht1130.board.rc_clock import SECOND
from segbench.emulation.target import EmulatorTarget
from segbench.support.errors import UnitFailure
from segbench.trace.events import Event, Stacked

MAX_CHECKPOINTS = 5000
_FIRST_LOOK_BACK, _LONGEST_LOOK_BACK = 256, 1 << 20  # in clocks


class Watch(NamedTuple):
    name: str
    read: Callable[[Board], str]


class Search(NamedTuple):
    """Stop before the instructions at `addresses`, and where a watch is found changed at one of `checks`."""

    addresses: Collection[int] = ()
    watches: Sequence[Watch] = ()
    checks: Collection[int] = ()


class Hit(NamedTuple):
    clock: int
    time: float
    pc: int
    a: int
    carry: int
    r: tuple[int, ...]
    change: str = ""


class _Enough(Exception):
    pass


def wait_until_clock(board: Board, clock: int, wait: Callable[[float], None]) -> None:
    while board.chip.clock < clock:
        wait(board.seconds_towards(clock))


class History:
    """Keeps checkpoints of a unit, and searches between them on a twin."""

    def __init__(self, unit: EmulatorTarget) -> None:
        self._unit, self._twin = unit, unit.twin(self._twin_did)
        self._checkpoints = [unit.checkpoint()]
        self._watches: Sequence[Watch] = ()
        self._values: list[str] = []

    @property
    def first_clock(self) -> int:
        return self._checkpoints[0].clock

    def note(self, is_input: bool) -> None:
        if is_input or self._unit.board.nanoseconds - self._checkpoints[-1].nanoseconds >= SECOND:
            self._checkpoints.append(self._unit.checkpoint())
            del self._checkpoints[:-MAX_CHECKPOINTS]

    def visit(self, clock: int) -> Board:
        """The unit as it was then. It stays so only until the next call of any method."""
        self._twin.restore(self._checkpoints[self._index_at(clock)])
        wait_until_clock(self._twin.board, clock, self._wait)
        return self._twin.board

    def clock_in(self, seconds: float, start: int) -> int:
        """The clock that long after `start`, or before it if negative, but never before the history."""
        self.visit(start)
        board = self._twin.board
        now = self._unit.board.nanoseconds if start == self._unit.board.chip.clock else board.nanoseconds
        end = now + round(seconds * SECOND)
        index = bisect_right(self._checkpoints, end, key=attrgetter("nanoseconds")) - 1
        self._twin.restore(self._checkpoints[max(0, index)])
        self._wait(max(0, end - board.nanoseconds) / SECOND)
        return board.chip.clock

    def after(self, start: int, end: int, search: Search, most: int | None = None) -> list[Hit]:
        """Hits between two clocks: instructions that begin before `end`, and changes that are done by it."""
        hits: list[Hit] = []
        with suppress(_Enough):
            while start < end:
                following = self._checkpoints[self._index_at(start) + 1 :][:1]
                stop = min(end, following[0].clock) if following else end
                self._search_stretch(start, stop, search, hits, most)
                start = stop
        return hits

    def before(self, end: int, search: Search, most: int, earliest: int = 0) -> list[Hit]:
        """The last hits before a clock, oldest first."""
        hits: list[Hit] = []
        stop, span, earliest = end, _FIRST_LOOK_BACK, max(earliest, self.first_clock)
        while len(hits) < most and stop > earliest:
            # Begin between two instructions, so that each lies wholly in one stretch.
            wanted = max(earliest, stop - span)
            start = self.visit(wanted).chip.clock
            hits[:0] = [hit for hit in self.after(start, stop, search) if hit.clock < end]
            stop, span = wanted if wanted == earliest else start, min(2 * span, _LONGEST_LOOK_BACK)
        return hits[-most:]

    def _index_at(self, clock: int) -> int:
        return max(0, bisect_right(self._checkpoints, clock, key=attrgetter("clock")) - 1)

    def _search_stretch(
        self, start: int, stop: int, search: Search, hits: list[Hit], most: int | None
    ) -> None:
        board = self.visit(start)
        chip = board.chip

        def hit(change: str = "") -> None:
            hits.append(
                Hit(chip.clock, board.chip_time(), chip.pc, chip.a, chip.carry, tuple(chip.r), change)
            )
            if len(hits) == most:
                raise _Enough

        def check() -> None:
            before, self._values = self._values, [watch.read(board) for watch in search.watches]
            if before != self._values:
                pairs = zip(search.watches, before, self._values, strict=True)
                changed = (f"{each.name} went from {old} to {new}" for each, old, new in pairs if old != new)
                hit("; ".join(changed))

        self._watches, self._values = search.watches, [watch.read(board) for watch in search.watches]
        board.set_hooks(dict.fromkeys(search.checks, check), "checks")
        board.set_hooks(dict.fromkeys(search.addresses, hit), "addresses")
        try:
            wait_until_clock(board, stop, self._wait)
            check()
        finally:
            board.set_hooks({}, "addresses")
            board.set_hooks({}, "checks")

    def _twin_did(self, event: Event) -> None:
        if type(event) is Stacked:  # that write was the test's, and no instruction is to blame
            self._values = [watch.read(self._twin.board) for watch in self._watches]

    def _wait(self, seconds: float) -> None:
        board = self._twin.board
        end = board.nanoseconds + round(seconds * SECOND)
        while board.nanoseconds < end:
            with suppress(UnitFailure):  # strict mode is for the unit itself to report
                self._twin.wait((end - board.nanoseconds) / SECOND)
