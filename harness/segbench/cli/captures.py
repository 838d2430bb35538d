"""`segbench inspect`, `decode` and `capture`."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from segbench.cli.common import NO_VERDICT, PLOT_KINDS, Json
from segbench.errors import InputError

_FORMATS = "A sigrok .sr, a VCD, a CSV, or Saleae .bin files or their folder."

SampleRate = Annotated[
    str | None, Option("--sample-rate", metavar="HZ", help="Such as 1MHz, for a file that does not say.")
]


class _DriveType(StrEnum):
    A = "A"
    B = "B"


class _Threshold(StrEnum):
    middle = "middle"
    high = "high"
    low = "low"


class _Polarity(StrEnum):
    low_first = "low-first"
    high_first = "high-first"


def _wiring(flag: str, metavar: str, text: str) -> Any:
    return Option(flag, metavar=metavar, help=text, rich_help_panel="Channels, if their names do not say")


def _drive(flag: str, text: str) -> Any:
    return Option(flag, case_sensitive=False, help=text, rich_help_panel="The drive, in place of detection")


def _rate(text: str | None) -> float | None:
    from segbench.capture.faults import as_bad_input
    from segbench_fixtures.captures.model import parse_rate

    with as_bad_input():
        return None if text is None else parse_rate(text)


def inspect(
    files: Annotated[list[Path], Argument(metavar="CAPTURE", help=_FORMATS)],
    plot: Annotated[
        Path | None,
        Option("--plot", "--png", metavar="FILE", help="Draw the channels, as .png, .svg or .pdf."),
    ] = None,
    start: Annotated[
        str | None, Option("--from", metavar="TIME", help="Start the plot's close-up here.")
    ] = None,
    stop: Annotated[str | None, Option("--to", metavar="TIME", help="End it here, such as 250ms.")] = None,
    sample_rate: SampleRate = None,
    as_json: Json = False,
) -> None:
    """List a capture's channels, with their edges, frequency and levels, and find the COMs."""
    from segbench.capture.faults import as_bad_input
    from segbench.capture.inspection import inspect_capture
    from segbench.files import check_outputs
    from segbench.progress import showing_progress
    from segbench.quantities import parse_seconds
    from segbench_fixtures.captures.opening import open_captures

    check_outputs([plot], [*files])
    if plot and plot.suffix.lower() not in PLOT_KINDS:
        raise InputError(f"a plot's name must end in {', '.join(PLOT_KINDS)}", plot)
    if (start or stop) and not plot:
        raise InputError("--from and --to choose the close-up of a plot, so they need --plot")
    first, last = parse_seconds(start) if start else 0.0, parse_seconds(stop) if stop else None
    with as_bad_input(), showing_progress() as progress:
        captures = open_captures(files, _rate(sample_rate))
        if len(captures) > 1:
            raise InputError("inspect takes one capture; only Saleae's .bin files make one together")
        found = inspect_capture(captures[0], progress)
        if plot:
            from segbench.capture.plot import plot_capture

            last = found.length if last is None else min(last, found.length)
            if (start or stop) and first >= last:
                raise InputError(f"--from must be before --to and before the end, at {found.length:.6g} s")
            plot_capture(found, plot, (first, last) if start or stop else None, progress)
    print(json.dumps(found.json(), indent=2) if as_json else found.text() + f"\nWrote {plot}" * bool(plot))


def decode(
    files: Annotated[
        list[Path], Argument(metavar="CAPTURE", help=f"{_FORMATS} Several passes merge into one trace.")
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="TRACE", help="Write a trace here.")
    ] = None,
    device_name: Annotated[
        str | None, Option("--device", metavar="DEVICE", help="Read the pictures as this device's fields.")
    ] = None,
    com: Annotated[list[str] | None, _wiring("--com", "A,B,…", "The COMs, from COM 0.")] = None,
    seg: Annotated[
        list[str] | None, _wiring("--seg", "A,B,…", "The SEGs, as D0,D1,D2 or D0-D11 or SEG8=D0-D7.")
    ] = None,
    segs: Annotated[int | None, _wiring("--segs", "N", "How many SEGs the glass has, probed or not.")] = None,
    key: Annotated[list[str] | None, _wiring("--key", "NAME=CHANNEL", "A key, low while pressed.")] = None,
    keys_high: Annotated[bool, _wiring("--keys-active-high", "", "Keys are high while pressed.")] = False,
    line: Annotated[list[str] | None, _wiring("--line", "NAME=CHANNEL", "An output, high while on.")] = None,
    buzzer: Annotated[str | None, _wiring("--buzzer", "CHANNEL", "The buzzer.")] = None,
    power: Annotated[str | None, _wiring("--power", "CHANNEL", "The unit's supply.")] = None,
    drive: Annotated[_DriveType | None, _drive("--drive", "The type of drive.")] = None,
    threshold: Annotated[_Threshold | None, _drive("--threshold", "Where a one-bit threshold lies.")] = None,
    polarity: Annotated[_Polarity | None, _drive("--polarity", "How type A selects a COM first.")] = None,
    power_on: Annotated[
        bool | None, Option("--power-on/--no-power-on", help="Whether the capture starts as the power does.")
    ] = None,
    sample_rate: SampleRate = None,
    same_start: Annotated[bool, Option("--same-start", help="The passes were triggered alike.")] = False,
    every_scan: Annotated[bool, Option("--every-scan", help="Keep every scan, torn ones too.")] = False,
    as_json: Json = False,
) -> None:
    """Decode a capture of COM and SEG waveforms into what the glass showed."""
    from segbench.capture.decoding import decode_to_trace
    from segbench.capture.findings import pass_json, pass_lines
    from segbench.capture.options import DecodeOptions
    from segbench.capture.timeline import Timeline
    from segbench.device import load_device
    from segbench.progress import showing_progress
    from segbench_fixtures.lcd.detection import Hints

    device = load_device(device_name) if device_name else None
    options = DecodeOptions(
        com=com or (),
        seg=seg or (),
        segs=segs,
        keys=key or (),
        lines=line or (),
        buzzer=buzzer,
        power=power,
        keys_active_high=keys_high,
        from_power_on=power_on,
        hints=Hints(
            drive.value if drive else None,
            threshold.value if threshold else None,
            polarity is _Polarity.low_first if polarity else None,
        ),
        sample_rate=_rate(sample_rate),
        same_start=same_start,
        every_scan=every_scan,
        device=device,
    )
    timeline = Timeline(device, keep=as_json)
    with showing_progress() as progress:
        listener = timeline if as_json or device or not output else None
        decoded = decode_to_trace(files, output, options, listener, progress)
    if as_json:
        result = {
            "duration": round(decoded.duration, 6),
            "segs": decoded.panel.segs,
            "coms": decoded.panel.coms,
            "passes": [pass_json(each) for each in decoded.passes],
            "pictures": timeline.pictures,
            "unreadable_pictures": timeline.unreadable,
            "written": str(output) if output else None,
        }
        print(json.dumps(result, indent=2, default=str))
        return
    print("\n".join(line for each in decoded.passes for line in pass_lines(each)))
    if timeline.unreadable:
        print(f"{timeline.unreadable} of the pictures could not be read in full through the glass map.")
    print(f"{decoded.pictures:,} picture(s)" + f"; wrote {output}" * bool(output))


def capture(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.sr", help="Write the capture here.")],
    driver: Annotated[
        str, Option(metavar="NAME", help="sigrok's driver, such as fx2lafw; demo needs no device.")
    ],
    length: Annotated[str, Option("--time", metavar="TIME", help="How long to record.")] = "5s",
    sample_rate: Annotated[str, Option(metavar="HZ", help="Samples a second.")] = "100kHz",
    channels: Annotated[
        list[str] | None, Option(metavar="LIST", help="Choose and name channels: D0=COM0,D1=COM1,D2=SEG0.")
    ] = None,
    config: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="Another setting of the driver.")
    ] = None,
    program: Annotated[
        str, Option("--sigrok-cli", metavar="FILE", help="Where sigrok-cli is.")
    ] = "sigrok-cli",
) -> None:
    """Record from a logic analyzer through sigrok-cli."""
    from segbench.capture.faults import as_bad_input
    from segbench.capture.inspection import with_prefix
    from segbench.files import check_outputs, replacing
    from segbench.progress import showing_progress
    from segbench.quantities import parse_seconds
    from segbench_fixtures.captures.live import Request, record

    check_outputs([output], [])
    request = Request(driver, _rate(sample_rate) or 0, parse_seconds(length), channels or (), config or ())
    with as_bad_input(), showing_progress() as progress, replacing(output) as scratch:
        got = record(request, scratch, lambda done: progress("Capturing", done), program)
    rate = with_prefix(got.sample_rate, "Hz", 6)
    print(f"Wrote {output}: {len(got.channels)} channel(s), {with_prefix(got.seconds, 's')} at {rate}")
    if got.short:
        print(
            f"segbench: the capture ended short, after {got.seconds:.6g} s of {request.seconds:.6g} s; "
            + (f"sigrok-cli said: {got.complaint}" if got.complaint else "try a lower --sample-rate"),
            file=sys.stderr,
        )
        raise Exit(NO_VERDICT)


COMMANDS = [inspect, decode, capture]
