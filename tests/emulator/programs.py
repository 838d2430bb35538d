from pathlib import Path

from ht1130 import Chip
from ht1130.assembler.program import assemble


def build(source, overrides=None):
    """Assembles source whose lines may be separated by ` | `."""
    return assemble(Path("test.asm"), lambda _: source.replace(" | ", "\n"), overrides)


def chip_with(source, **options):
    program = build(source)
    return Chip(program.rom, program.model.name, **options)


def run_to_halt(source, **options):
    chip = chip_with(source, strict=True, **options)
    chip.run_until(1_000_000)
    assert chip.halted
    return chip
