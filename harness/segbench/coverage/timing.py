"""A ROM's profile, by routine."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from segbench.coverage.lines import MeasuredRom
from segbench.emulation.programs import cycles_at
from segbench.emulation.usage import BANK_SIZE, CLOCKS_PER_CYCLE, EXTERNAL_VECTOR, INTERRUPT, MAIN


@dataclass
class RoutineTiming:
    name: str
    own: int = 0
    inclusive: int = 0
    passes: int = 0
    longest: int | None = None
    unfinished: int = 0


class Timing:
    """All figures are in machine cycles."""

    def __init__(self, rom: MeasuredRom) -> None:
        self.rom, self.profile = rom, rom.usage.profile
        self._addresses = sorted(rom.program.instructions)
        self.cycles = Counter(
            {key: runs * cycles_at(rom.program, key[1]) for key, runs in self.profile.runs.items()}
        )
        self.running, self.halted = self.cycles.total(), self.profile.halted_clocks // CLOCKS_PER_CYCLE

    def name(self, routine: int) -> str:
        if routine == MAIN:
            return "(top level)"
        if routine & INTERRUPT:
            return f"({'external' if routine % BANK_SIZE == EXTERNAL_VECTOR else 'timer'} interrupt)"
        return self.rom.program.routines.names.get(routine, f"sub_{routine:03X}")

    def place(self, address: int) -> tuple[Path, int]:
        """Of the instruction, or of the one before it if the source has data there."""
        nearest = self._addresses[max(0, bisect_right(self._addresses, address) - 1)]
        line = self.rom.program.instructions[nearest].origin
        return self.rom.file_of(line), line.number

    def routines(self) -> list[RoutineTiming]:
        """Those with most cycles of their own come first."""
        rows: dict[str, RoutineTiming] = {}

        def row(routine: int) -> RoutineTiming:
            return rows.setdefault(self.name(routine), RoutineTiming(self.name(routine)))

        for (routine, _), cycles in self.cycles.items():
            row(routine).own += cycles
            row(routine).inclusive += cycles
        for call, passes in self.profile.passes.items():
            row(call.callee).passes += passes
            if not call.callee & INTERRUPT:
                row(call.caller).inclusive += self.profile.cycles[call]
        for routine, longest in self.profile.longest.items():
            row(routine).longest = max(row(routine).longest or 0, longest)
            row(routine).unfinished += self.profile.unfinished[routine]
        return sorted(rows.values(), key=lambda each: (-each.own, each.name))

    def text(self) -> str:
        routines, hz = self.routines(), self.rom.usage.clock_hz
        table = [("Routine", "Own", "Share", "Inclusive", "Passes", "Unfinished", "Longest", "ms")]
        for each in routines:
            share = f"{each.own / self.running:.1%}"
            passes = ("-",) * 4
            if each.longest is not None:
                milliseconds = 1000 * each.longest * CLOCKS_PER_CYCLE / hz
                passes = (
                    f"{each.passes:,}",
                    f"{each.unfinished:,}",
                    f"{each.longest:,}",
                    f"{milliseconds:,.2f}",
                )
            table.append((each.name, f"{each.own:,}", share, f"{each.inclusive:,}", *passes))
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = [f"Profile of {self.rom.name}: {self.running:,} cycles run, and {self.halted:,} halted"]
        for name, *cells in table:
            lines.append("  ".join(["", name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]))
        return "\n".join(lines)
