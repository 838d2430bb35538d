"""Where a ROM's cycles went."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

# A routine is known by the address at which it is entered, or is one of these.
MAIN = 0x4000  # all that runs outside any call or interrupt
INTERRUPT = 0x8000  # added to a vector


class Call(NamedTuple):
    caller: int  # MAIN for an interrupt, whose time is no part of what it interrupts
    site: int
    callee: int


@dataclass
class Profile:
    """A pass is one stay in a routine. Its cycles take in those of its calls, but no interrupt or halt."""

    runs: Counter[tuple[int, int]] = field(default_factory=Counter)  # by routine and address
    passes: Counter[Call] = field(default_factory=Counter)
    cycles: Counter[Call] = field(default_factory=Counter)  # of those passes
    longest: Counter[int] = field(default_factory=Counter)  # by routine
    unfinished: Counter[int] = field(default_factory=Counter)  # passes that were not seen from end to end
    halted_clocks: int = 0

    def add(self, other: "Profile") -> None:
        self.runs.update(other.runs)
        self.passes.update(other.passes)
        self.cycles.update(other.cycles)
        self.unfinished.update(other.unfinished)
        self.longest |= other.longest
        self.halted_clocks += other.halted_clocks
