"""Writes a run's coverage and profile, and sums them up."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from segbench.coverage import callgrind, lcov
from segbench.coverage.lines import MeasuredRom
from segbench.coverage.timing import Timing
from segbench.emulation.programs import has_source, size_at
from segbench.emulation.usage import Usage
from segbench.support.errors import InputError
from segbench.support.files import check_outputs, explaining, read_bytes, write_file
from segbench.support.inputs import watching_inputs

_PLAIN_NAMES = ("main", "firmware", "rom")  # which say nothing without their folder's


@dataclass(frozen=True)
class Outputs:
    coverage: Path | None = None
    profile: Path | None = None

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.coverage, self.profile) if path]

    def claim(self, others: Sequence[Path | None] = ()) -> None:
        """Before the run: refuses to replace a file of another kind, and empties an earlier run's."""
        check_outputs(self.paths, others)
        kinds = (self.coverage, lcov.STARTS, "an LCOV file"), (self.profile, callgrind.START, "a profile")
        for path, starts, kind in kinds:
            if path and path.is_file() and (start := _start_of(path)) and not start.startswith(starts):
                raise InputError(f"this is not {kind}, so it will not be replaced; name another", path)
        for path in self.paths:
            if path.is_file():
                write_file(path, "")


def _start_of(path: Path) -> str:
    # Watched apart, since this look must not make the file one of the run's inputs.
    with (
        watching_inputs(),
        explaining("read", path),
        path.open(encoding="utf-8-sig", errors="replace") as file,
    ):
        return file.read(100)


class Results:
    def __init__(self, usages: Sequence[Usage], outputs: Outputs, with_coverage: bool = False) -> None:
        self._outputs, self.roms = outputs, list[MeasuredRom]()
        folder = outputs.paths[0].parent if outputs.paths else Path()
        for name, usage in zip(_names(usages), usages, strict=True):
            program = usage.program()
            file = Path() if has_source(program) else _disassembly_file(folder, usage, program.listing)
            self.roms.append(MeasuredRom(name, usage, program, file))
        self._timings = [Timing(rom) for rom in self.roms] if outputs.profile else []
        self._has_coverage = with_coverage or bool(outputs.coverage)

    def write(self) -> list[Path]:
        if not (self.roms and self._outputs.paths):
            return []
        files = {rom.disassembly: rom.program.listing for rom in self.roms if rom.disassembly}
        if self._outputs.coverage:
            files[self._outputs.coverage] = lcov.lcov_text(self.roms)
        if self._outputs.profile:
            files[self._outputs.profile] = callgrind.callgrind_text(self._timings)
        for path, text in files.items():
            write_file(path, text)
        return list(files)

    def text(self) -> str:
        if not self.roms:
            return "There is no coverage or profile, since no emulated unit ran."
        parts = [_coverage_text(rom) for rom in self.roms if self._has_coverage]
        return "\n".join([*parts, *(timing.text() for timing in self._timings)])

    def json(self) -> dict[str, object]:
        result: dict[str, object] = {}
        if self._has_coverage:
            result["coverage"] = [
                {"rom": rom.name, **{kind: share._asdict() for kind, share in rom.shares().items()}}
                for rom in self.roms
            ]
        if self._outputs.profile:
            result["profile"] = [
                {
                    "rom": each.rom.name,
                    "cycles": each.running,
                    "halted": each.halted,
                    "routines": list(map(asdict, each.routines())),
                }
                for each in self._timings
            ]
        return result


def _names(usages: Sequence[Usage]) -> list[str]:
    paths = [usage.firmware.path for usage in usages]
    names = [f"{each.parent.name}/{each.name}" if each.stem in _PLAIN_NAMES else each.name for each in paths]
    times = Counter(names)
    return [
        name if times[name] == 1 else f"{name} ({usage.model}, {usage.firmware.sha256[:8]})"
        for name, usage in zip(names, usages, strict=True)
    ]


def _disassembly_file(folder: Path, usage: Usage, text: str) -> Path:
    """Named after its text, so that an earlier coverage file keeps its own. One with edits is passed over."""
    stem = f"{usage.firmware.path.stem}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"
    paths = (folder / (f"{stem}-{number}.asm" if number > 1 else f"{stem}.asm") for number in count(1))
    return next(path for path in paths if not path.exists() or read_bytes(path) == text.encode())


def _coverage_text(rom: MeasuredRom) -> str:
    lines = [f"Coverage of {rom.name}"]
    lines += [f"  {kind.capitalize():14}{share}" for kind, share in rom.shares().items()]
    if rom.disassembly:
        program = rom.program
        code = len({at + offset for at in program.instructions for offset in range(size_at(program, at))})
        lines.append(
            f"  It has no source. Its code is all that reset and the interrupts can lead to: "
            f"{code:,} of its {len(program.rom):,} bytes."
        )
    return "\n".join(lines)
