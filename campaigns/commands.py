"""What campaigns need to use the segbench command as a user would."""

import io
from contextlib import redirect_stderr, redirect_stdout

from segbench.cli import run_command
from segbench.emulation.firmware import symbols_beside, symbols_text


def quietly(*arguments):
    """The exit status and the standard output."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()):
        status = run_command([str(argument) for argument in arguments])
    return status, out.getvalue()


def write_rom(folder, program):
    """With its symbols beside it, as `segbench asm` leaves it."""
    rom = folder / "unit.bin"
    rom.write_bytes(program.rom)
    symbols_beside(rom).write_text(symbols_text(program))
    return rom
