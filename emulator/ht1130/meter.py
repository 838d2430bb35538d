"""Counts what a chip runs, for coverage and profiles.

The counts lie outside the chip's state, so a reset, a power cycle or a restore leaves them as they are.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ht1130.chip import Chip
from ht1130.cpu import IN_CALL, Metering, Table
from ht1130.isa import CLOCKS_PER_CYCLE

if TYPE_CHECKING:
    from ht1130.profiler import Profiler

_LOG_SIZE = 1 << 17  # instructions


class Meter:
    """Serves one chip. With a profiler, the CPU also logs each instruction for it."""

    def __init__(self, rom_size: int, profiler: "Profiler | None" = None) -> None:
        self.level = Metering.LOGGING if profiler else Metering.COUNTING
        self.memory = np.zeros(Table.LOG * rom_size + (1 + _LOG_SIZE // 4 if profiler else 0), np.int64)
        tables = self.memory[: Table.LOG * rom_size].reshape(-1, rom_size)
        self.marks: NDArray[Any] = tables[Table.MARKS]
        self.counts: NDArray[Any] = tables[Table.RUNS :]  # by address: runs, jumps taken, and table reads
        self._logged, self._log = np.split(self.memory[Table.LOG * rom_size :], [1])
        self._profiler = profiler
        self._left_at: tuple[int, int] | None = None

    def attach_to(self, chip: Chip) -> None:
        chip._attach(self)

    def around(self, run: Callable[[int], bool], state: Any) -> Callable[[int], bool]:
        """The kernel's `run`, in slices that the log has room for."""
        if not (profiler := self._profiler):
            return run

        def run_a_slice(until: int) -> bool:
            clock, stopped = int(state["clock"]), int(state["stopped_clocks"])
            if self._left_at != (clock, state["pc"]):  # it has been reset or restored
                self._hand_over()
                profiler.start_at(int(state["pc"]) | IN_CALL * int(state["in_call"]))
            elif self._logged[0] > _LOG_SIZE // 2:
                self._hand_over()
            end = min(until, clock + CLOCKS_PER_CYCLE * (_LOG_SIZE // 2 - 1))
            finished = run(end)
            if not state["in_reset"]:
                profiler.profile.halted_clocks += int(state["stopped_clocks"]) - stopped
            self._left_at = int(state["clock"]), int(state["pc"])
            return finished and end == until

        return run_a_slice

    def _hand_over(self) -> None:
        if self._profiler:
            self._profiler.follow(self._log.view(np.uint16)[: self._logged[0]])
            self._logged[0] = 0

    def flush(self) -> None:
        """Brings the profile up to date. That ends the passes which are under way."""
        self._hand_over()
        if self._profiler:
            self._profiler.stop()
        self._left_at = None
