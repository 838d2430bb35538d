"""The pictures that statements speak of, from a trace, from captures or from a live unit."""

import math
import tempfile
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from segbench.support import formats
from segbench.support.errors import InputError
from segbench.support.files import explaining
from segbench.support.media import media_kind
from segbench.support.settings import is_file
from segbench.trace.events import Event, Line, Picture
from segbench.trace.picture import Panel, bits
from segbench.trace.trace_file import read_trace

MAX_SEGS = 512
LONGEST_FLASH_CYCLE = 2.5
_FIRST_PICTURE_BY = 0.25  # a recording has no picture until two scans have passed
_SNIFFED_BYTES = 4096
_MAX_TIMES_LISTED = 6


@dataclass(eq=False)
class Recording:
    """The pictures of one source, in order. It is a listener, so it can grow while a unit runs."""

    name: str
    panel: Panel
    pictures: list[Picture] = field(default_factory=list)
    duration: float = 0.0
    has_lines: bool = False

    def __call__(self, event: Event) -> None:
        if isinstance(event, Picture) and (not self.pictures or event.lcd != self.pictures[-1].lcd):
            self.pictures.append(event)
        self.has_lines |= isinstance(event, Line) and event.on
        self.duration = event.t

    def where(self, picture: Picture) -> str:
        """The time is rounded up, so that a statement can use it as it is."""
        return f"{math.ceil(round(picture.t * 1000, 6)) / 1000:.3f} s in {self.name}"

    def index_at(self, t: float) -> int:
        if t > self.duration + _FIRST_PICTURE_BY:
            raise InputError(f"{self.name} ends at {self.duration:.2f} s, before {t:g} s")
        if not self.pictures or t < self.pictures[0].t - _FIRST_PICTURE_BY:
            raise InputError(f"{self.name} has shown no picture by {t:.2f} s")
        return max(0, bisect_right(self.pictures, t, key=lambda picture: picture.t) - 1)

    def only_index(self, flashing: bool) -> int:
        """For a statement with no time, which needs a recording of just one screen."""
        first_seen: dict[str, int] = {}
        for index, picture in enumerate(self.pictures):
            if bits(picture.lcd)[0]:
                first_seen.setdefault(picture.lcd, index)
        if len(first_seen) > 1 + flashing:
            times = [f"{self.pictures[index].t:.2f}" for index in first_seen.values()]
            if len(times) > _MAX_TIMES_LISTED:
                times[_MAX_TIMES_LISTED:] = ["…"]
            raise InputError(
                f"{self.name} has {len(first_seen)} pictures (from {', '.join(times)} s); "
                "say which with a time, as in `at 2.5s:`, or name what is flashing"
            )
        return min(first_seen.values(), default=0)

    def flash_cycle(self, index: int) -> list[str]:
        """The pictures until this one comes again, or since it last came. Empty if neither."""
        first = self.pictures[index]
        for step in (1, -1):
            cycle, at = [first.lcd], index + step
            while 0 <= at < len(self.pictures) and abs(self.pictures[at].t - first.t) <= LONGEST_FLASH_CYCLE:
                if self.pictures[at].lcd == first.lcd:
                    return cycle
                cycle.append(self.pictures[at].lcd)
                at += step
        return []


def files_named(text: str, folder: Path) -> tuple[Path, ...]:
    """Commas part the names, unless the whole text is the name of a file."""

    def located(name: str) -> Path:
        return folder / name.strip().strip("\"'“”„‘’").replace("\\", "/")  # noqa: RUF001

    paths = (located(text),) if is_file(located(text)) else tuple(map(located, text.split(",")))
    for path in paths:
        if not is_file(path):
            raise InputError(f"there is no file {path}")
    return paths


def is_from_a_camera(paths: Sequence[Path]) -> bool:
    found = [path for path in paths if media_kind(path)]
    if found and len(paths) > 1:
        raise InputError("only captures can be merged; give each film or photograph a `from` line of its own")
    return bool(found)


def load_recording(paths: Sequence[Path]) -> Recording:
    """One trace, or one or more passes of an analyzer."""
    if any(map(_is_trace, paths)):
        if len(paths) > 1:
            raise InputError("only captures can be merged; give each trace a `from` line of its own")
        trace = read_trace(paths[0])
    else:
        from segbench.capture.decoding import decode_to_trace
        from segbench.support.progress import showing_progress

        with tempfile.TemporaryDirectory() as folder, showing_progress() as progress:
            decode_to_trace(paths, Path(folder) / "decoded.jsonl", progress=progress)
            trace = read_trace(Path(folder) / "decoded.jsonl")
    if trace.panel is None or not trace.panel.segs:
        raise InputError("there is no picture in it", paths[0])
    if trace.panel.segs > MAX_SEGS:
        raise InputError(f"{paths[0].name} has over {MAX_SEGS} SEGs")
    recording = Recording(paths[0].name, trace.panel)
    for event in trace.events:
        recording(event)
    return recording


def _is_trace(path: Path) -> bool:
    with explaining("read", path), path.open("rb") as file:
        start = file.read(_SNIFFED_BYTES).replace(b"\0", b"")
    return f'"{formats.TRACE.tag}"'.encode() in start or path.suffix.lower() == ".jsonl"
