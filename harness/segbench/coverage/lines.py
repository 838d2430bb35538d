"""A ROM's counts by address, turned into counts of lines, branches and routines."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from segbench.emulation.programs import Location, Program, conditional_jumps, has_source, loops_to_the_entry
from segbench.emulation.usage import BANK_SIZE, Usage


class Share(NamedTuple):
    hit: int
    found: int

    def __str__(self) -> str:
        if not self.found:
            return "none"
        tenths = 1000 * self.hit // self.found  # rounded down, so that 100% means all
        return f"{self.hit:,} of {self.found:,} ({tenths / 10:.1f}%)"


class Jump(NamedTuple):
    line: int
    address: int
    taken: int
    not_taken: int


@dataclass
class FileCounts:
    lines: Counter[int] = field(default_factory=Counter)
    jumps: list[Jump] = field(default_factory=list)
    routines: Counter[tuple[int, str]] = field(default_factory=Counter)  # by line and name

    def counts(self) -> dict[str, list[int]]:
        return {
            "lines": list(self.lines.values()),
            "branches": [count for jump in self.jumps for count in (jump.taken, jump.not_taken)],
            "routines": list(self.routines.values()),
        }


def share_of(counts: list[int]) -> Share:
    return Share(sum(map(bool, counts)), len(counts))


class MeasuredRom:
    """`disassembly` is the file that stands for its source, if it has none."""

    def __init__(self, name: str, usage: Usage, program: Program, disassembly: Path) -> None:
        self.name, self.usage, self.program = name, usage, program
        self.disassembly = None if has_source(program) else disassembly
        self._resolved: Callable[[Path], Path] = cache(Path.resolve)
        self.files = self._by_file()

    def file_of(self, line: Location) -> Path:
        return self._resolved(self.disassembly or line.path)

    def _by_file(self) -> dict[Path, FileCounts]:
        """A macro's instructions count for its own lines too; its branches, only where it is used."""
        runs, jumps, _ = self.usage.counts.tolist()
        instructions, files = self.program.instructions, defaultdict[Path, FileCounts](FileCounts)
        busiest = Counter[tuple[Location, int]]()  # in each use of a line, and in each bank's copy of that
        for at, innermost in instructions.items():
            line: Location | None = innermost
            while line:
                busiest[line, at // BANK_SIZE] = max(busiest[line, at // BANK_SIZE], runs[at])
                line = line.expanded_at
        for (line, _), count in busiest.items():
            files[self.file_of(line)].lines[line.number] += count
        conditional, repeats = set(conditional_jumps(self.program)), Counter[int]()
        for at, entry in loops_to_the_entry(self.program):
            repeats[entry] += jumps[at] if at in conditional else runs[at]
        for at in sorted(conditional):
            line = instructions[at].origin
            files[self.file_of(line)].jumps.append(Jump(line.number, at, jumps[at], runs[at] - jumps[at]))
        for at, name in self.program.routines.names.items():
            line = instructions[at].origin
            files[self.file_of(line)].routines[line.number, name] += max(
                runs[at] - repeats[at], min(1, runs[at])
            )
        return dict(sorted(files.items()))

    def shares(self) -> dict[str, Share]:
        by_file = [file.counts() for file in self.files.values()]
        shares = {kind: share_of([n for each in by_file for n in each[kind]]) for kind in by_file[0]}
        return shares | {
            "instructions": share_of(self.usage.counts[0, list(self.program.instructions)].tolist())
        }
