"""`segbench learn`."""

import json
import sys
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from segbench.cli.common import NO_VERDICT, ClockError, Json, Rom, Seed
from segbench.errors import InputError, NoVerdict

if TYPE_CHECKING:
    from segbench.emulation.target import EmulatorOptions

_HANDS = 300


def learn(
    statements: Annotated[
        Path | None,
        Argument(
            metavar="[STATEMENTS]", help="A file that says what was on show; or - to type it, with --live."
        ),
    ] = None,
    *,
    folder: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Write the device here.")],
    like_name: Annotated[
        str | None,
        Option("--like", metavar="DEVICE", help="Take its field names and Reader, but no wiring or shapes."),
    ] = None,
    live_name: Annotated[
        str | None,
        Option("--live", metavar="DEVICE", help="Run this unit, and play the steps among the statements."),
    ] = None,
    bench: Annotated[
        str | None,
        Option("--bench", metavar="BENCH", help="Play the HT113RA on this bench, and ask what it shows."),
    ] = None,
    sounds: Annotated[
        bool, Option("--sounds", help="With --bench: learn the sounds, once FOLDER has the glass.")
    ] = False,
    hands: Annotated[
        int | None,
        Option(metavar="N", min=1, help=f"With --bench: the most to play for each aim; {_HANDS} by default."),
    ] = None,
    rom: Rom = None,
    clock_error: ClockError = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Work out how a glass is wired, from what it is said to show; or learn a unit's sounds."""
    from segbench.device import load_device
    from segbench.emulation.target import EmulatorOptions
    from segbench.learn.dialogue import converse
    from segbench.learn.folder import check_folder
    from segbench.learn.layout import Layout
    from segbench.learn.lesson import learn_from
    from segbench.learn.notebook import Notebook
    from segbench.session import Session

    options = EmulatorOptions(rom, seed, clock_error)
    if bench:
        if statements or live_name:
            raise InputError(
                "with --bench, learn asks its own questions, so give no statements and no --live"
            )
        _guide(bench, options, like_name or "ht113ra", folder, sounds, hands or _HANDS, as_json)
        return
    if sounds or hands:
        raise InputError("--sounds and --hands are for a unit on a bench; add --bench BENCH")
    if statements is None:
        raise InputError("give a file of statements, or --bench BENCH to be asked what a unit shows")
    typed = str(statements) == "-"
    if not live_name and (rom or seed or typed or clock_error is not None):
        raise InputError("--rom, --seed and typing the statements (-) are for a live unit; add --live DEVICE")
    check_folder(folder)
    unit = load_device(live_name) if live_name else None
    like = load_device(like_name) if like_name else unit if unit and unit.glass else None
    if like and not like.glass:
        raise InputError("this device has no glass map to take names from", like.path)
    layout = Layout.like(like.glass) if like and like.glass else Layout()

    with ExitStack() as stack:
        live = stack.enter_context(Session.emulated(unit, options)) if unit else None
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


def _guide(
    bench: str,
    options: "EmulatorOptions",
    like_name: str,
    folder: Path,
    sounds: bool,
    hands: int,
    as_json: bool,
) -> None:
    from segbench.bench.wiring.contact import check_contact
    from segbench.device import load_device
    from segbench.devices.ht113ra.reader import Ht113raReader
    from segbench.learn.folder import DEVICE, check_folder
    from segbench.learn.guided.glass import GlassLesson, learn_glass
    from segbench.learn.guided.sounds import SoundLesson, learn_sounds
    from segbench.session import Session
    from segbench.settings import is_file

    if not sounds:
        check_folder(folder)
    elif not is_file(folder / DEVICE):
        raise InputError("there is no device here yet; learn its glass first, without --sounds", folder)
    device = load_device(folder / DEVICE if sounds else like_name)
    if not issubclass(device.reader, Ht113raReader):
        raise InputError("learn can play only an HT113RA by itself; give statements for this", device.path)
    lesson: GlassLesson | SoundLesson
    with Session.opened(device if sounds else device.unmapped(), options, bench) as session:
        check_contact(session)
        if sounds:
            lesson = learn_sounds(session, folder, hands, options.seed)
        else:
            lesson = learn_glass(session, device, folder, hands, options.seed)
    report = {"ready": not lesson.missing, **asdict(lesson), "folder": str(folder)}
    print(json.dumps(report, indent=2) if as_json else lesson.text())
    if lesson.missing:
        raise Exit(NO_VERDICT)


COMMANDS = [learn]
