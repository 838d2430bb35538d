"""Trace files: JSON Lines, a header and then an event a line. See docs/reference/traces.md."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from itertools import count
from pathlib import Path
from typing import Any

from segbench.support import formats
from segbench.support.errors import InputError, quoted
from segbench.support.files import MEGABYTE, explaining, read_text, replacing
from segbench.trace.events import Asked, End, Event, Key, Line, Picture, Power, Sink, Stacked, Supply, Tone
from segbench.trace.picture import Panel, bits, mask_as_text, picture_of, plain
from segbench.trace.probes import COUNTED, ProbeCoverage, Probed, count_kinds

MAX_TRACE_BYTES = 256 * MEGABYTE
MAX_LINE_LENGTH = 65536
_EVENTS_A_WRITE = 256

# An event's first field after `t` is the key that tells its kind.
_KINDS: dict[str, type[Event]] = {
    fields(kind)[1].name: kind for kind in (Picture, Tone, Key, Asked, Line, Power, Supply, Stacked, End)
}
_FIELDS = {kind: fields(kind) for kind in _KINDS.values()}
_TYPE_NAMES: dict[object, str] = {float: "a number from 0 to 1e12", bool: "true or false", str: "text"}


def json_line(event: Event) -> str:
    # Pictures and tones are most of a trace and hold no text to escape, so they skip the encoder.
    if type(event) is Picture:
        if event.partial or event.changing or not event.lcd.isascii():
            return f'{{"t": {event.t:.6f}, {json.dumps(picture_members(event))[1:]}\n'
        return f'{{"t": {event.t:.6f}, "lcd": "{event.lcd}"}}\n'
    if type(event) is Tone:
        noise = ', "noise": true' if event.noise and event.tone else ""
        measured = ', "measured": true' if event.measured else ""
        heard = ', "acoustic": true' if event.acoustic else ""
        heard += f', "unclear": {json.dumps(event.unclear)}' if event.unclear else ""
        return f'{{"t": {event.t:.6f}, "tone": {event.tone:.2f}{noise}{measured}{heard}}}\n'
    written = _FIELDS[type(event)][1 : -1 if type(event) is Key and not event.late else None]
    members = tuple([(field.name, getattr(event, field.name)) for field in written])
    return f'{{"t": {event.t:.6f}, {_json_members(members)}}}\n'


def picture_members(picture: Picture) -> dict[str, object]:
    """As JSON has it. A program that knows only `lcd` takes a digit that is partly unknown as unknown."""
    members: dict[str, object] = {"lcd": plain(picture.lcd)}
    if not picture.lcd.isascii():
        lit, unknown = (mask_as_text(mask, len(picture.lcd)) for mask in bits(picture.lcd))
        members |= {"partial": lit, "unsure": unknown}
    elif picture.partial:
        members["partial"] = picture.partial
    return members | {"changing": True} if picture.changing else members


@lru_cache(maxsize=1024)
def _json_members(members: tuple[tuple[str, object], ...]) -> str:
    return json.dumps(dict(members))[1:-1]


def _header_line(origin: Mapping[str, object]) -> str:
    """Only a camera and a microphone need version 2: by the rules of version 1, a good unit would fail."""
    probed = origin.get("probed")
    version = 2 if isinstance(probed, Mapping) and {"shortest_picture_s", "by_ear"} & {*probed} else 1
    return json.dumps({**formats.TRACE.header, "version": version, **origin}) + "\n"


def _end_line(end: End, counts: Mapping[str, int]) -> str:
    """The counts show later whether lines were taken out."""
    return f'{{"t": {end.t:.6f}, "end": true, "counts": {json.dumps(counts, sort_keys=True)}}}\n'


class TraceWriter:
    def __init__(self, path: Path, origin: Mapping[str, object]) -> None:
        self.path = path
        self._lines = [_header_line(origin)]
        self._counts: Counter[str] = Counter()
        with explaining("write", path):
            self._file = path.open("w", encoding="utf-8", newline="\n")
        self.flush()

    def __call__(self, event: Event) -> None:
        if kind := COUNTED.get(type(event)):
            self._counts[kind] += 1
        self._lines.append(_end_line(event, self._counts) if type(event) is End else json_line(event))

    def flush(self) -> None:
        """Writes whole lines only, so that a killed run leaves a readable trace."""
        if self._lines:
            text = "".join(self._lines)
            self._lines.clear()
            with explaining("write", self.path):
                self._file.write(text)
                self._file.flush()

    def close(self) -> None:
        try:
            self.flush()
        finally:
            with suppress(OSError):  # only after a failed flush, which is already being reported
                self._file.close()


@contextmanager
def writing_trace(path: Path | None, origin: Mapping[str, object]) -> Iterator[Sink]:
    """For a trace that is of use only whole: it replaces the file at the end. A path of None keeps none."""
    if path is None:
        yield lambda event: None
        return
    with replacing(path) as scratch, closing(TraceWriter(scratch, origin)) as writer:
        written = count(1)

        def write(event: Event) -> None:
            writer(event)
            if not next(written) % _EVENTS_A_WRITE:
                writer.flush()

        yield write


@dataclass(frozen=True)
class Trace:
    """A trace in memory: its header and its events."""

    path: Path
    header: dict[str, Any]
    events: list[Event]
    counts: Mapping[str, int] | None = None  # of each kind of event, as its writer gave them at the end

    @cached_property
    def coverage(self) -> ProbeCoverage:
        is_from_a_file = "format" in self.header  # nobody can have edited one that is only in memory
        return ProbeCoverage(
            self.header, self.events, self.counts if is_from_a_file else count_kinds(self.events)
        )

    @property
    def device_name(self) -> str | None:
        name = self.header.get("device")
        return name if isinstance(name, str) else None

    @property
    def is_decoded(self) -> bool:
        """Whether it is of a capture or a film: a source that only watched, from any moment of play."""
        return self.header.get("target") in ("capture", "camera")

    @property
    def text(self) -> str:
        counts = count_kinds(self.events)
        lines = (_end_line(each, counts) if type(each) is End else json_line(each) for each in self.events)
        return _header_line(self.origin) + "".join(lines)

    @property
    def origin(self) -> dict[str, Any]:
        return {name: value for name, value in self.header.items() if name not in formats.TRACE.header}

    @property
    def duration(self) -> float:
        return self.events[-1].t if self.events else 0.0

    @property
    def panel(self) -> Panel | None:
        """None if the trace has no picture."""
        picture = next((event.lcd for event in self.events if isinstance(event, Picture)), None)
        if picture is None:
            return None
        coms = self.header.get("coms")
        coms = coms if isinstance(coms, int) and 1 <= coms <= 8 else 4
        return Panel(len(picture) if coms <= 4 else len(picture) // 2, coms)


def read_trace(path: Path) -> Trace:
    lines = read_text(path, MAX_TRACE_BYTES).split("\n")
    header: dict[str, Any] | None = None
    events: list[Event] = []
    width, counts = 0, None
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            if header is None:
                header = _record(line) or {}
                formats.TRACE.check_header(header)
                Probed.stated(header.get("probed", {}))
                continue
            record = _record(line)
            if record is None and number == len(lines):
                break  # the writer was killed in mid-line
            if record is None:
                raise ValueError("this line is not a JSON object")
            event = _event(record)
            if event and events and event.t < events[-1].t:
                raise ValueError(f"time goes back from {events[-1].t} to {event.t}")
            if isinstance(event, Picture):
                width = _check_width(event, width)
            elif isinstance(event, End):
                counts = _counts(record.get("counts"))
        except ValueError as error:
            raise InputError(str(error), path, number) from None
        if event:
            events.append(event)
    if header is None:
        raise InputError("the file is empty, so it is not a trace", path)
    return Trace(path, header, events, counts)


def own_events(path: Path) -> Iterator[Event]:
    """Streams a trace that this run wrote, which may be too long for `read_trace`."""
    with explaining("read", path), path.open(encoding="utf-8") as lines:
        next(lines)
        yield from filter(None, (_event(json.loads(line)) for line in lines))


def _record(line: str) -> dict[str, Any] | None:
    if len(line) > MAX_LINE_LENGTH:
        raise ValueError(f"the line is over {MAX_LINE_LENGTH:,} characters")
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _event(record: dict[str, Any]) -> Event | None:
    """None for a kind of event that a later release added. Members that it added are passed over too."""
    kind = next((_KINDS[key] for key in record if key in _KINDS), Event)
    values = []
    for field in _FIELDS.get(kind) or fields(Event):
        value = record.get(field.name, field.default)
        if field.type is float:
            valid = type(value) in (int, float) and 0 <= value <= 1e12
        else:
            valid = type(value) is field.type
        if not valid:
            found = quoted(value) if field.name in record else "missing"
            raise ValueError(f'"{field.name}" must be {_TYPE_NAMES[field.type]}, but is {found}')
        values.append(value)
    event = kind(*values)
    if type(event) is Picture:
        _complete_picture(event, record.get("unsure"))
    return None if kind is Event else event


def _counts(member: object) -> dict[str, int] | None:
    if member is None or (isinstance(member, dict) and all(type(each) is int for each in member.values())):
        return member
    raise ValueError(f'"counts" must be an object of whole numbers, but is {quoted(member)}')


def _complete_picture(picture: Picture, unsure: object) -> None:
    picture.lcd = picture.lcd.lower()
    if not re.fullmatch(r"[0-9a-f?]{1,1024}", picture.lcd):
        raise ValueError(f'"lcd" must be up to 1024 hex digits or ?, but is {quoted(picture.lcd)}')
    if unsure is None:
        return
    digits = len(picture.lcd)
    for name, text in (("partial", picture.partial), ("unsure", unsure)):
        if not (isinstance(text, str) and re.fullmatch(f"[0-9a-fA-F]{{{digits}}}", text)):
            raise ValueError(f'beside "unsure", "{name}" must be {digits} hex digits, but is {quoted(text)}')
    whole = picture_of(bits(picture.partial)[0], bits(str(unsure))[0], digits)
    if plain(whole) != picture.lcd:
        raise ValueError('"lcd" does not agree with "partial" and "unsure"')
    picture.lcd, picture.partial = whole, ""


def _check_width(picture: Picture, width: int) -> int:
    if width and len(picture.lcd) != width:
        raise ValueError(f"this picture has {len(picture.lcd)} digits, but those before it have {width}")
    return len(picture.lcd)
