"""`segbench asm` and `segbench disasm`."""

import json
import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from segbench.cli.common import Json
from segbench.errors import InputError, quoted


def asm(
    source: Annotated[str, Argument(metavar="DEVICE_OR_SOURCE", help="A device, or a source file.")],
    output: Annotated[
        Path, Option("--output", "-o", metavar="ROM", help="The symbols go beside it, as .sym.")
    ],
    listing: Annotated[Path | None, Option(metavar="FILE", help="Write addresses, bytes and source.")] = None,
    define: Annotated[
        list[str] | None, Option("--define", "-D", metavar="NAME=VALUE", help="Replace a constant's value.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Assemble firmware, and print how much ROM and RAM it uses."""
    from segbench.emulation.firmware import assemble_file, symbols_beside, symbols_text
    from segbench.files import check_outputs, write_file

    program, sources = assemble_file(_source_of(source), dict(map(_definition, define or [])))
    symbols = symbols_beside(output)
    check_outputs([output, symbols, listing], [*sources])
    write_file(output, program.rom)
    write_file(symbols, symbols_text(program))
    if listing:
        write_file(listing, program.listing)

    model = program.model
    use = {"rom_used": program.rom_used, "rom_size": model.rom_size}
    use |= {"ram_used": program.ram_used, "ram_size": model.work_ram_end * len(program.ram_banks_used)}
    banks = {"rom_banks_used": program.rom_banks_used, "ram_banks_used": program.ram_banks_used}
    if as_json:
        print(json.dumps({"model": model.name, **use, **banks}, indent=2))
    else:
        print("ROM {rom_used:,} of {rom_size:,} bytes, RAM {ram_used} of {ram_size} nibbles".format(**use))
        if model.banked:
            for memory, used in zip(("ROM", "RAM"), banks.values(), strict=True):
                print(f"{memory} by bank: {', '.join(f'{count:,}' for count in used)}")
        print(f"Wrote {', '.join(str(path) for path in (output, symbols, listing) if path)}")


def _source_of(name: str) -> Path:
    from segbench.device import load_device
    from segbench.settings import is_file

    path = Path(name)
    if path.suffix.lower() not in (".toml", ".brick") and (path.suffix or is_file(path)):
        return path
    return load_device(name).firmware_source()


def _definition(text: str) -> tuple[str, int]:
    match = re.fullmatch(
        r"(\w+)\s*=\s*(-?(?:0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|0|[1-9][0-9]{0,17}))", text
    )
    if not match:
        raise InputError(f"--define takes NAME=NUMBER, not {quoted(text)}")
    return match[1], int(match[2], 0)


def disasm(
    rom: Annotated[Path, Argument(help="A ROM image.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write the source here.")
    ] = None,
    model: Annotated[
        str | None, Option(metavar="NAME", help="ht1130, ht1190 or htg12n0; by default, from the ROM's size.")
    ] = None,
) -> None:
    """Turn a ROM image into source that assembles to the same bytes."""
    from ht1130.disassembler import disassemble
    from ht1130.models import MODELS, model_named
    from segbench.files import check_outputs, read_bytes, write_file

    check_outputs([output], [rom])
    image = read_bytes(rom)
    fitting = [name for name, each in MODELS.items() if each.rom_size == len(image)]
    if not model and not fitting:
        sizes = " or ".join(f"{size:,}" for size in sorted({each.rom_size for each in MODELS.values()}))
        raise InputError(f"the ROM is {len(image):,} bytes, but this family takes {sizes}", rom)
    try:
        source = disassemble(image, model_named(model or fitting[0]))
    except ValueError as error:
        raise InputError(str(error), rom) from None
    if output:
        write_file(output, source)
    else:
        print(source, end="")


COMMANDS = [asm, disasm]
