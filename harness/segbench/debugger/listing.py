"""What a ROM's addresses mean: its source if we have it, or else its disassembly."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ht1130.disassembler import disassemble
from ht1130.models import BANK_SIZE, Model
from ht1130.reachability import decode_at, vectors
from segbench.emulation.firmware import SOURCE_SUFFIXES, Firmware, assemble_file
from segbench.support.errors import InputError, MissingCapability, quoted, unknown
from segbench.support.names import find_name, known_name

DISASSEMBLY = "disassembly"
_WRITING_RAM = ("STORE", "INC_RAM", "DEC_RAM", "AND_RAM", "XOR_RAM", "OR_RAM", "READ_MR0A")
_FIRST_SURE_LABEL = 0x100  # a symbol file has no kinds, and anything lower may be a variable or a constant


class SourceLine(NamedTuple):
    file: str
    number: int

    def __str__(self) -> str:
        return f"{self.file}:{self.number}"


class Listing:
    """Turns a ROM's addresses into source lines, and the places that a user names into addresses."""

    def __init__(
        self,
        rom: bytes,
        model: Model,
        files: Mapping[str, Sequence[str]],
        lines: Mapping[int, SourceLine],
        labels: Mapping[str, int],
        variables: Mapping[str, range],
    ) -> None:
        """`lines` is by the address of each instruction, and `variables` index `Chip.ram`."""
        self.rom, self.model, self.files, self.labels, self.variables = rom, model, files, labels, variables
        self._lines, self._addresses = lines, sorted(lines)
        plainest_last = sorted(labels, key=lambda name: "." not in name)
        self._names = {labels[name]: re.sub(r"\.bank\d$", "", name) for name in plainest_last}
        self._named = sorted(self._names)

    def line_at(self, address: int) -> SourceLine:
        return self._lines[self._addresses[max(0, bisect_right(self._addresses, address) - 1)]]

    def place(self, address: int) -> str:
        """Names an address by the label before it in its bank, as in `frame+3`."""
        index = bisect_right(self._named, address) - 1
        if index < 0 or self._named[index] // BANK_SIZE != address // BANK_SIZE:
            return f"0x{address:03X}"
        offset = address - self._named[index]
        return self._names[self._named[index]] + (f"+{offset}" if offset else "")

    def text(self, address: int) -> str:
        decoded = decode_at(self.rom, self.model, address)
        if decoded.target is not None:
            operand = self._names.get(decoded.target, f"0x{decoded.target:03X}")
        else:
            operand = f"0x{decoded.operand:02X}" if decoded.operand > 0xF else str(decoded.operand)
        return decoded.instruction.syntax.replace("x", operand)

    @cached_property
    def starts(self) -> Mapping[SourceLine, list[int]]:
        """Where each line's code begins. A routine that is copied into several banks begins in each."""
        starts, previous = defaultdict(list), None
        for address in self._addresses:
            if (line := self._lines[address]) != previous:
                starts[line].append(address)
            previous = line
        return dict(starts)

    @cached_property
    def after_writes(self) -> frozenset[int]:
        """Every address that can run straight after a write to RAM."""
        every = (decode_at(self.rom, self.model, address) for address in range(len(self.rom)))
        afters = (each.after for each in every if each.instruction.action in _WRITING_RAM)
        return frozenset((*afters, *vectors(self.model)))

    def addresses_of(self, place: str | int) -> list[int]:
        """The place may be a label, `FILE:LINE` or an address."""
        text = place.strip() if isinstance(place, str) else ""
        is_address = re.fullmatch(r"(0x)?[0-9a-f]{1,8}", text, re.I) and text not in self.labels
        if not is_address and (label := find_name(text, self.labels)):
            copies = (f"{label}.bank{bank}" for bank in range(self.model.rom_banks))
            return [self.labels[name] for name in (label, *copies) if name in self.labels]
        if match := re.fullmatch(r"(.+):([0-9]{1,9})", text):
            return self._start_of(match[1].replace("\\", "/"), int(match[2]))
        if text and not is_address:
            hint = unknown("label", text, self.labels).partition("; choose from")[0]
            raise InputError(hint if hint.endswith("?") else f"{hint}; give a label, FILE:LINE or an address")
        address = int(text, 16) if text else place
        if not isinstance(address, int) or not 0 <= address < len(self.rom):
            raise InputError(f"{quoted(place)} is not an address from 0 to 0x{len(self.rom) - 1:X}")
        if DISASSEMBLY not in self.files and address not in self._lines:
            raise InputError(f"no instruction begins at 0x{address:03X}")
        return [address]

    def _start_of(self, file: str, number: int) -> list[int]:
        line = SourceLine(known_name("source file", file, self.files), number)
        if line not in self.starts:
            raise InputError(f"{line} has no code")
        return self.starts[line]


def listing_of(firmware: Firmware, model: Model, usual_source: Path) -> Listing:
    """Source counts only if it still assembles to this very ROM."""
    for path in dict.fromkeys((firmware.path, usual_source)):
        if path.suffix.lower() in SOURCE_SUFFIXES:
            with suppress(InputError):
                if listing := _from_source(path, firmware.rom):
                    return listing
    return _from_rom(firmware, model)


def _from_source(path: Path, rom: bytes) -> Listing | None:
    program, sources = assemble_file(path)
    if program.rom != rom or not program.instructions:
        return None
    names, symbols = _short_names(sources), program.symbols
    return Listing(
        rom,
        program.model,
        {names[source]: text.split("\n") for source, text in sources.items()},
        {at: SourceLine(names[line.path], line.number) for at, line in program.instructions.items()},
        {name: symbols[name] for name in sorted(program.labels) if symbols[name] in program.instructions},
        {name: range(symbols[name], symbols[name] + size) for name, size in program.variables.items()},
    )


def _short_names(paths: Iterable[Path]) -> dict[Path, str]:
    """A file's name, with as many of its folders as tell it from those before it."""
    names: dict[Path, str] = {}
    for path in paths:
        parts = path.resolve().parts
        tails = ("/".join(parts[-count:]) for count in range(1, len(parts)))
        names[path] = next((tail for tail in tails if tail not in names.values()), path.as_posix())
    return names


def _from_rom(firmware: Firmware, model: Model) -> Listing:
    labels: dict[str, int] = {}
    with suppress(MissingCapability):  # it has no symbol file
        sure = range(_FIRST_SURE_LABEL, model.rom_size)
        labels = {name: address for name, address in firmware.symbols().items() if address in sure}
    names = {address: name for name, address in labels.items()}
    text = re.sub(
        r"\b(?:at|sub)_([0-9A-F]{3,4})\b",
        lambda made_up: names.get(int(made_up[1], 16), made_up[0]),
        disassemble(firmware.rom, model),
    )
    rows, lines, label = text.split("\n"), {}, None
    for number, row in enumerate(rows, 1):
        if match := re.search(r"; ([0-9A-F]{3,4})\b", row):
            lines[int(match[1], 16)] = SourceLine(DISASSEMBLY, number)
            labels |= {label: int(match[1], 16)} if label else {}
        label = row[:-1] if row.endswith(":") else None
    return Listing(firmware.rom, model, {DISASSEMBLY: rows}, lines, labels, {})
