"""A small product of our own that counts presses of a key, as source or as a bare ROM."""

from segbench.emulation.firmware import assemble_file

MACROS = """\
.macro read_keys
    loop
    until TMR
    IN A,PS
.endmacro
"""
SOURCE = """\
.include "macros.inc"
    TIMER ON
    loop
        loop
            read_keys
        until A0
        loop
            read_keys
        until not A0
        CALL count
        CALL wrap if [0xE0] == 10
    endloop
routine count
    INC [0xE0]
endroutine
routine wrap
    MOV [0xE0],0
endroutine
"""
BOARD = """\
model = "ht1130"
firmware = "{firmware}"
[clock]
hz = 64000
[mask]
timer_divider = 4
[keys]
GO = {{ pin = "PS0" }}
"""


def write_counter(folder, bare=False):
    folder.mkdir(exist_ok=True)
    (folder / "macros.inc").write_text(MACROS)
    (source := folder / "counter.asm").write_text(SOURCE)
    if bare:
        (folder / "counter.bin").write_bytes(assemble_file(source)[0].rom)
        source.unlink()
    (folder / "board.toml").write_text(BOARD.format(firmware="counter.bin" if bare else source.name))
    (folder / "device.toml").write_text('name = "counter"\nboard = "board.toml"\n')
    return folder


def write_presses(path, presses, shown=None):
    """A scenario that presses the key, and expects the count."""
    path.write_text(
        f"wait 100ms\npress GO x{presses}\nexpect lcd {presses if shown is None else shown}{'0' * 31}\n"
    )
    return path
