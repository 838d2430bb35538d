"""`segbench decode`, for a film or photographs."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from segbench.camera.decoding import DecodedPhoto, FilmDecoding, PhotoDecoding
from segbench.camera.files import Film
from segbench.capture.picture_log import PictureLog
from segbench.cli.common import print_json, say_written
from segbench.device.device import Device
from segbench.observe.field_text import describe_fields, json_fields
from segbench.observe.lcd.glass import GlassMap
from segbench.observe.lcd.grid import Grid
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
    reports = [_report(each, device.glass) for each in decoding.stills]
    if not log:
        for report in reports:
            report.print()
    stills = [
        {"file": path, **picture_members(picture), "text": text, "lamps": lamps, "advice": advice}
        | ({"grids": json_fields(grids)} if grids else {})
        for path, picture, text, lamps, advice, grids in reports
    ]
    return {"stills": stills}


class _PhotoReport(NamedTuple):
    path: Path
    picture: Picture
    text: Mapping[str, str | None]  # None if it is unsure, as with a lamp
    lamps: Mapping[str, bool | None]
    advice: list[str]  # why it was not read whole
    grids: Mapping[str, Grid]

    def print(self) -> None:
        text = (
            f"{name}: {'?' if value is None else value}" for name, value in self.text.items() if value != ""
        )
        lamps, named = self.lamps, {"lit": True, "unknown": None}
        lists = ((title, [name for name in lamps if lamps[name] is state]) for title, state in named.items())
        legends = (f"{title}: {' '.join(names)}" for title, names in lists if names)
        print(self.path, plain(self.picture.lcd), *text, *legends, sep="  ")
        if self.grids:
            print(describe_fields(self.grids))
        for advice in self.advice:
            warn(f"{self.path}: {advice}")


def _report(photo: DecodedPhoto, glass: GlassMap | None) -> _PhotoReport:
    reading, lcd = photo.reading, photo.picture.lcd
    troubles = [] if (reading.lit | reading.dark).all() else list(reading.troubles.values())
    if not glass:
        return _PhotoReport(photo.path, photo.picture, {}, {}, troubles, {})
    text, lit, unknown = glass.legible_text(lcd), glass.read(lcd).lit, glass.unknown_in(lcd)
    grids = glass.read(lcd).grids
    lamps = {name: None if name in unknown else name in lit for name in sorted(glass.lamps)}
    unread = [
        f"a segment of {name} is neither clearly lit nor clearly dark; try again with no reflection on it"
        if name in unknown
        else f"{name} shows a pattern that its font lacks"
        for name, value in {**text, **lamps, **dict.fromkeys(grids.keys() & unknown)}.items()
        if value is None
    ]
    return _PhotoReport(photo.path, photo.picture, text, lamps, troubles or unread, grids)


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
