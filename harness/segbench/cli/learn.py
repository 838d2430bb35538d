"""`segbench learn`."""

import json
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from segbench.cli.common import NO_VERDICT, Json, Rom, Seed
from segbench.errors import InputError, NoVerdict


def learn(
    statements: Annotated[
        Path,
        Argument(
            metavar="STATEMENTS", help="A file that says what was on show; or - to type it, with --live."
        ),
    ],
    folder: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Write the device here.")],
    like_name: Annotated[
        str | None,
        Option("--like", metavar="DEVICE", help="Take its field names and Reader, but no wiring or shapes."),
    ] = None,
    live_name: Annotated[
        str | None,
        Option("--live", metavar="DEVICE", help="Run this unit, and play the steps among the statements."),
    ] = None,
    rom: Rom = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Work out how a glass is wired, from statements of what it showed."""
    from segbench.device import load_device
    from segbench.emulation.target import EmulatorOptions
    from segbench.learn.dialogue import converse
    from segbench.learn.folder import check_folder
    from segbench.learn.layout import Layout
    from segbench.learn.lesson import learn_from
    from segbench.learn.notebook import Notebook
    from segbench.session import Session

    typed = str(statements) == "-"
    if not live_name and (rom or seed or typed):
        raise InputError("--rom, --seed and typing the statements (-) are for a live unit; add --live DEVICE")
    check_folder(folder)
    unit = load_device(live_name) if live_name else None
    like = load_device(like_name) if like_name else unit if unit and unit.glass else None
    if like and not like.glass:
        raise InputError("this device has no glass map to take names from", like.path)
    layout = Layout.like(like.glass) if like and like.glass else Layout()

    with ExitStack() as stack:
        live = stack.enter_context(Session.emulated(unit, EmulatorOptions(rom, seed))) if unit else None
        try:
            if live and typed:
                lesson = converse(live, layout, folder, like)
            else:
                notebook = Notebook(statements, layout, live)
                notebook.read_file()
                lesson = learn_from(notebook, folder, like)
        except NoVerdict as error:
            print(f"segbench: {error}", file=sys.stderr)
            raise Exit(NO_VERDICT) from None
    print(json.dumps(lesson.json(), indent=2) if as_json else lesson.text())


COMMANDS = [learn]
