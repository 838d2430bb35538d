"""Opens a trace or a capture as a recording of a device, and keeps it for the tests that follow."""

import re
from contextlib import suppress
from pathlib import Path

from segbench.device.device import Device
from segbench.device.trace_device import check_trace_of
from segbench.recording.recording import Recording
from segbench.support import formats
from segbench.support.errors import InputError, quoted, warn
from segbench.support.inputs import note_input
from segbench.support.media import media_kind
from segbench.trace.events import Event, Picture
from segbench.trace.trace_file import Trace, read_trace
from segbench_fixtures.captures.text import head_text
from segbench_fixtures.errors import CaptureError

_HEAD = 4096
_MAX_KEPT = 8
_MIN_PICTURES_TO_REFUSE = 5  # fewer may be screens that the glass map has yet to learn
_IF_OPTIONS = "If it needs options, run `segbench decode` with them, and give the trace"

_kept: dict[object, tuple[Trace, bool | None] | InputError] = {}


def open_recording(path: Path, device: Device) -> Recording:
    try:
        files = sorted(path.iterdir()) if path.is_dir() else [path]  # Saleae writes a file for each channel
        stamps = [(each.resolve(), each.stat().st_mtime_ns, each.stat().st_size) for each in files]
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}", path) from None
    for file in files:
        note_input(file)
    decoded_by = (
        device.name,
        device.face.panel,
        device.face.path,
        *device.keys,
        *device.lines,
        *device.aliases.items(),
    )
    key = path, *stamps, *decoded_by, *device.labels.items()
    if key not in _kept:
        if len(_kept) >= _MAX_KEPT:
            del _kept[next(iter(_kept))]
        try:
            _kept[key] = _opened(path, device)
        except InputError as error:
            _kept[key] = error
    if isinstance(found := _kept[key], InputError):
        raise InputError(found.cause, found.path, found.line)
    trace, began_at_rest = found
    check_trace_of(device, trace)
    if trace.is_decoded:
        _check_legible(trace, device)
    return Recording(device, trace, began_at_rest)


def _opened(path: Path, device: Device) -> tuple[Trace, bool | None]:
    if kind := media_kind(path):
        return _filmed(path, device, kind), False
    return (read_trace(path), None) if _is_a_trace(path) else _decoded(path, device)


def trace_of(path: Path, device: Device) -> Trace:
    """A trace file, or the trace of a capture, a film or a photograph."""
    if kind := media_kind(path):
        return _filmed(path, device, kind)
    return read_trace(path) if _is_a_trace(path) else open_recording(path, device).trace


def _filmed(path: Path, device: Device, kind: str) -> Trace:
    from segbench.camera.decoding import FilmDecoding, PhotoDecoding
    from segbench.camera.files import Film

    if kind == "photo":
        photo = PhotoDecoding([path], device.name, device.face)
        return Trace(path, photo.header, list(photo.events()))
    with Film(path) as film:
        decoding = FilmDecoding(film, device.name, device.face)
        events = list(decoding.events())
    for advice in decoding.tally.advice:
        warn(f"{path}: {advice}")
    return Trace(path, decoding.header, events)


def _is_a_trace(path: Path) -> bool:
    if not path.is_file():
        return not path.is_dir()  # only a trace can come down a pipe
    with suppress(OSError, CaptureError):  # which the decoder reports
        text = head_text(path, _HEAD) or ""
        return text.lstrip().startswith("{") or formats.TRACE.tag in text
    return False


def _decoded(path: Path, device: Device) -> tuple[Trace, bool]:
    """Its trace, and whether the glass was not yet driven as it began."""
    from segbench.capture.decoding import decode_to_trace
    from segbench.capture.findings import warnings
    from segbench.capture.options import DecodeOptions

    events: list[Event] = []
    try:
        decoded = decode_to_trace([path], None, DecodeOptions(device=device), events.append)
    except InputError as error:
        hint = f". {_IF_OPTIONS}" if re.search(r" --\w", error.cause) else ""
        raise InputError(error.cause + hint, error.path or path, error.line) from None
    [only] = decoded.passes
    for channel in only.roles.spare(only.capture.channels):
        if re.match("key[_ ]", channel.name, re.I):
            raise InputError(f"its channel {quoted(channel.name)} is no key of {device.name}", path)
    for warning in warnings(only):
        warn(f"{path}: {warning}")
    return Trace(path, decoded.header, events), only.decoder.tally.began_at_rest


def _check_legible(trace: Trace, device: Device) -> None:
    """A capture does not say what it is of, and another product's pins would light our lamps at random."""
    if device.glass:
        screens = map(device.glass.read, {event.lcd for event in trace.events if type(event) is Picture})
        garbled = [any("unknown pattern" in cause for cause in each.unreadable) for each in screens]
        if len(garbled) >= _MIN_PICTURES_TO_REFUSE and 2 * sum(garbled) > len(garbled):
            raise InputError(
                f"{sum(garbled)} of its {len(garbled)} pictures cannot be read as the glass of "
                f"{device.name}; it is of another device, or the probes are on the wrong pins",
                trace.path,
            )
