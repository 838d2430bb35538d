"""LCOV's tracefile, as `man geninfo` describes it."""

import re
from collections.abc import Iterator, Sequence

from segbench.coverage.lines import FileCounts, MeasuredRom, share_of

STARTS = ("TN:", "SF:")
_BLOCKS_A_ROM = 100_000  # above any address, so that two ROMs that share a file do not mix their branches


def lcov_text(roms: Sequence[MeasuredRom]) -> str:
    lines = []
    for number, rom in enumerate(roms):
        test_name = re.sub(r"\W+", "_", rom.name, flags=re.ASCII).strip("_")
        for path, counts in rom.files.items():
            lines += [f"TN:{test_name}", f"SF:{path}", *_section(counts, number * _BLOCKS_A_ROM)]
    return "".join(f"{line}\n" for line in lines)


def _section(file: FileCounts, first_block: int) -> Iterator[str]:
    shares = {kind: share_of(counts) for kind, counts in file.counts().items()}
    routines = sorted(file.routines.items())
    yield from (f"FN:{line},{name}" for (line, name), _ in routines)
    yield from (f"FNDA:{count},{name}" for (_, name), count in routines)
    yield from (f"FNF:{shares['routines'].found}", f"FNH:{shares['routines'].hit}")
    for line, address, *ways in sorted(file.jumps):
        for way, count in enumerate(ways):
            yield f"BRDA:{line},{first_block + address},{way},{count if any(ways) else '-'}"
    yield from (f"BRF:{shares['branches'].found}", f"BRH:{shares['branches'].hit}")
    yield from (f"DA:{line},{count}" for line, count in sorted(file.lines.items()))
    yield from (f"LH:{shares['lines'].hit}", f"LF:{shares['lines'].found}", "end_of_record")
