"""`segbench decode`, for a film or photographs."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from segbench.camera.decoding import FilmDecoding, PhotoDecoding, Still
from segbench.camera.files import Film
from segbench.capture.picture_log import PictureLog
from segbench.cli.common import print_json, say_written
from segbench.device.device import Device
from segbench.support.errors import InputError, warn
from segbench.support.files import check_outputs
from segbench.support.media import media_kind
from segbench.support.progress import showing_progress
from segbench.support.quantities import counted
from segbench.trace.events import Event, Picture, Sink
from segbench.trace.picture import bits, plain
from segbench.trace.trace_file import picture_members, writing_trace

_NO_PLAIN_CAUSE = "many pictures have segments that are neither lit nor dark; `segbench aim` shows which"


def decode_from_camera(
    files: Sequence[Path], device: Device | None, output: Path | None, as_json: bool
) -> None:
    kinds = [media_kind(path) for path in files]
    if kinds != ["film"] and (
        odd := [path for path, kind in zip(files, kinds, strict=True) if kind != "photo"]
    ):
        raise InputError("give one film, or only photographs, or only captures", odd[0])
    if device is None:
        raise InputError(
            "a film or a photograph needs --device, whose face says where the segments are; "
            "`segbench learn` makes one for a new product",
            files[0],
        )
    check_outputs([output], [*files, device.path])
    log = PictureLog(device, keep=as_json)
    result = (_film if kinds == ["film"] else _photographs)(files, device, output, log if as_json else None)
    if as_json:
        panel = device.face.panel
        pictures = {"pictures": log.pictures, "unreadable_pictures": log.unreadable}
        written = {"output": output} if output else {}
        print_json({"segs": panel.segs, "coms": panel.coms, **result, **pictures, "written": written})
    elif output:
        say_written(output)


def _film(files: Sequence[Path], device: Device, output: Path | None, log: Sink | None) -> dict[str, object]:
    with Film(files[0]) as film, showing_progress() as progress:
        decoding = FilmDecoding(film, device.name, device.face)
        listener = log or PictureLog(device, keep=False)
        pictures, unsure = _hand_on(decoding.events(progress), decoding.header, output, listener, device)
    tally = decoding.tally
    advices = tally.advice or [_NO_PLAIN_CAUSE] * (unsure > pictures / 4)
    for advice in advices:
        warn(f"{files[0]}: {advice}")
    if not log:
        doubt = f", {unsure:,} with segments that it is unsure of" * bool(unsure)
        print(f"{counted(pictures, 'picture')} in {counted(tally.frames, 'frame')}{doubt}")
    return {"duration": round(decoding.extent.duration, 6), "frames": tally.frames, "advice": advices}


def _photographs(
    files: Sequence[Path], device: Device, output: Path | None, log: Sink | None
) -> dict[str, object]:
    decoding = PhotoDecoding(files, device.name, device.face)
    with showing_progress() as progress:
        _hand_on(decoding.events(progress), decoding.header, output, log, device)
    for still in () if log else decoding.stills:
        text = (
            f"{name}: {'?' if value is None else value}"
            for name, value in _text(still, device).items()
            if value != ""
        )
        lamps = _lamps(still, device)
        named = {"lit": True, "unknown": None}
        lists = ((title, [name for name in lamps if lamps[name] is state]) for title, state in named.items())
        legends = (f"{title}: {' '.join(names)}" for title, names in lists if names)
        print(still.path, plain(still.picture.lcd), *text, *legends, sep="  ")
        for advice in _advice(still, device):
            warn(f"{still.path}: {advice}")
    stills = [
        {
            "file": each.path,
            **picture_members(each.picture),
            "text": _text(each, device),
            "lamps": _lamps(each, device),
            "advice": _advice(each, device),
        }
        for each in decoding.stills
    ]
    return {"stills": stills}


def _text(still: Still, device: Device) -> Mapping[str, str | None]:
    return device.glass.legible_text(still.picture.lcd) if device.glass else {}


def _lamps(still: Still, device: Device) -> dict[str, bool | None]:
    if not (glass := device.glass):
        return {}
    lit, unknown = glass.read(still.picture.lcd).lit, glass.unknown_in(still.picture.lcd)
    return {name: None if name in unknown else name in lit for name in sorted(glass.lamps)}


def _advice(still: Still, device: Device) -> list[str]:
    """Why it was not read whole."""
    reading, glass, lcd = still.reading, device.glass, still.picture.lcd
    if not (reading.lit | reading.dark).all() and reading.troubles:
        return list(reading.troubles.values())
    if not glass:
        return []
    unread = [
        name for name, text in {**_text(still, device), **_lamps(still, device)}.items() if text is None
    ]
    return [
        f"a segment of {name} is neither clearly lit nor clearly dark; try again with no reflection on it"
        if name in glass.unknown_in(lcd)
        else f"{name} shows a pattern that its font lacks"
        for name in unread
    ]


def _hand_on(
    events: Iterable[Event],
    header: Mapping[str, object],
    output: Path | None,
    log: Sink | None,
    device: Device,
) -> tuple[int, int]:
    """How many pictures there were, and how many were not whole."""
    pictures, unsure, unseen = 0, 0, device.face.unseen()
    with writing_trace(output, header) as write:
        for event in events:
            write(event)
            if log:
                log(event)
            if isinstance(event, Picture):
                pictures, unsure = pictures + 1, unsure + bool(bits(event.lcd)[1] & ~unseen)
    return pictures, unsure
