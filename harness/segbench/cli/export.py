"""`segbench export`."""

import math
import re
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from segbench.cli.common import PLOT_KINDS
from segbench.errors import InputError, quoted, unknown
from segbench.quantities import parse_seconds, parse_volts

_PIN_KINDS = (".vcd", ".sr")
_KINDS = (*_PIN_KINDS, ".csv", ".gif", ".html", *PLOT_KINDS)


def _pin_option(metavar: str, text: str) -> object:
    return Option(metavar=metavar, help=text, rich_help_panel="For .vcd and .sr")


def export(
    trace_path: Annotated[Path, Argument(metavar="TRACE", help="The trace to export.")],
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A viewer as .html, pins as .vcd or .sr, fields as .csv, the face as .gif, "
            "or a plot as .png, .svg or .pdf.",
        ),
    ],
    device_name: Annotated[
        str | None,
        Option("--device", metavar="DEVICE", help="For fields and artwork, if not of a built-in device."),
    ] = None,
    start: Annotated[str | None, Option("--from", metavar="TIME", help="Start here, such as 2.5s.")] = None,
    stop: Annotated[str | None, Option("--to", metavar="TIME", help="End here.")] = None,
    drive: Annotated[str | None, _pin_option("A|B", "The type of LCD drive; A by default.")] = None,
    threshold: Annotated[
        str | None, _pin_option("middle|high|low", "Where one-bit LCD pins switch; middle by default.")
    ] = None,
    volts: Annotated[
        str | None, _pin_option("SWING", "Write the LCD pins' four levels, from 0 to this, such as 3V.")
    ] = None,
    frame_rate: Annotated[str | None, _pin_option("HZ", "Scans a second; the trace's by default.")] = None,
    sample_rate: Annotated[str | None, _pin_option("HZ", "Such as 1MHz; 100kHz by default.")] = None,
) -> None:
    """Write a trace as a page to view it in, waveforms, a table, an animation or a plot."""
    from segbench.device import device_of_trace
    from segbench.export.job import Job
    from segbench.files import check_outputs
    from segbench.progress import showing_progress
    from segbench.trace import read_trace

    kind = output.suffix.lower()
    if kind not in _KINDS:
        raise InputError(f"the name must end in one of {', '.join(_KINDS)}, which chooses the kind", output)
    if kind not in _PIN_KINDS and any((drive, threshold, volts, frame_rate, sample_rate)):
        raise InputError("--drive, --threshold, --volts and the rates are only for .vcd and .sr", output)
    if threshold and volts:
        raise InputError("give --threshold for one-bit pins or --volts for analog ones, but not both")
    check_outputs([output], [trace_path])
    window = _seconds(start) if start else 0.0, _seconds(stop) if stop else math.inf
    trace = read_trace(trace_path)
    device = device_of_trace(trace, device_name)
    check_outputs([output], [device.face.path if device else None])

    with showing_progress() as progress:
        job = Job(trace, output, device, *window, partial(progress, "Exporting"))
        if kind in _PIN_KINDS:
            from segbench.export.pins import DEFAULT_SAMPLE_RATE, export_pins, recorded_frame_hz
            from segbench_fixtures.waveforms.lcd_drive import LOWEST_HIGH_LEVEL, Drive

            settings = Drive(
                _hertz(frame_rate, "frame rate", "51.6 Hz") if frame_rate else recorded_frame_hz(job),
                "A" if _choice("drive", drive or "A", ["A", "B"]) == "A" else "B",
                _choice("threshold", threshold or "middle", list(LOWEST_HIGH_LEVEL)),
                _swing(volts) if volts else None,
            )
            export_pins(
                job,
                settings,
                round(_hertz(sample_rate, "sample rate", "1 MHz")) if sample_rate else DEFAULT_SAMPLE_RATE,
            )
        elif kind in PLOT_KINDS:
            from segbench.export.plot import export_plot

            export_plot(job)
        elif kind == ".html":
            from segbench.export.viewer import export_viewer

            export_viewer(job)
        elif kind == ".gif":
            from segbench.export.animation import export_animation

            export_animation(job)
        else:
            from segbench.export.table import export_table

            export_table(job)
    print(*job.notes, f"Wrote {output}", sep="\n")


def _choice(what: str, word: str, choices: list[str]) -> str:
    for choice in choices:
        if choice.lower() == word.strip().lower():
            return choice
    raise InputError(unknown(what, word, choices))


def _seconds(text: str) -> float:
    text = text.strip()
    return parse_seconds(f"{text}s" if re.fullmatch(r"[0-9.,]+", text) else text)


def _swing(text: str) -> float:
    if not (volts := parse_volts(text.strip())):
        raise InputError("--volts must be above 0")
    return volts


def _hertz(text: str, what: str, example: str) -> float:
    from segbench_fixtures.captures.model import parse_rate
    from segbench_fixtures.errors import CaptureError

    try:
        return parse_rate(text)
    except CaptureError:
        raise InputError(f"cannot read the {what} {quoted(text)}; write it like {example}") from None


COMMANDS = [export]
