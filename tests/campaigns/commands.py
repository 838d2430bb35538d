"""What campaigns need to use the segbench command as a user would."""

import io
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from segbench.cli import run_command
from segbench.emulation.firmware import symbols_beside, symbols_text


def quietly(*arguments):
    """The exit status and the standard output."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as errors:
        status = run_command([str(argument) for argument in arguments])
    raise_any_crash(errors.getvalue())
    return status, out.getvalue()


def raise_any_crash(errors):
    """A crash has the status of no verdict, and must not be taken for one that was meant."""
    if "segbench crashed" in errors:
        log = Path(errors.partition("the log, ")[2].partition("\n")[0])
        raise RuntimeError(errors + (log.read_text("utf-8") if log.is_file() else ""))


def write_rom(folder, program):
    """With its symbols beside it, as `segbench asm` leaves it."""
    rom = folder / "unit.bin"
    rom.write_bytes(program.rom)
    symbols_beside(rom).write_text(symbols_text(program))
    return rom
