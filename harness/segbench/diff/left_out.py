"""The fields that a comparison is told to pass over, as for a game with random pieces."""

from collections.abc import Iterable
from dataclasses import replace

from segbench.device.device import Device
from segbench.support.errors import InputError, quoted
from segbench.support.names import find_name, known_name
from segbench.trace.events import Event, Line, Picture, Tone
from segbench.trace.picture import bits, picture_of, union
from segbench.trace.probes import count_kinds
from segbench.trace.trace_file import Trace


class LeftOut:
    """Text fields, grids, lamps and lines by name; or `lit`, `line` and `sound` for all of that kind."""

    def __init__(self, device: Device, names: str | Iterable[str] = ()) -> None:
        glass = device.glass
        masks = {name: glass.mask_of(name) for name in (*glass.fields, *glass.lamps)} if glass else {}
        if glass and glass.lamps:
            masks.setdefault("lit", union(map(glass.mask_of, glass.lamps)))
        known = [*masks, *device.lines, *["line"] * bool(device.lines), "sound"]
        if not isinstance(names, Iterable):
            raise InputError(f"ignore takes the names of fields, not {quoted(names)}")
        words = names.replace(",", " ").split() if isinstance(names, str) else [*map(str, names)]
        for word in words:
            if find_name(word, device.vocabulary.kinds) and not find_name(word, known):
                raise InputError(
                    f"{word} has no segments of its own to leave out; choose from {', '.join(known)}"
                )
        self.names = list(dict.fromkeys(known_name("field", word, known) for word in words))
        self.segments = union(masks.get(name, 0) for name in self.names)
        self._lines = device.lines if "line" in self.names else self.names
        if glass and "sound" in self.names and not glass.used & ~self.segments:
            raise InputError("every field and the sound are left out, so the trace could not differ")

    def __str__(self) -> str:
        return ", ".join(self.names)

    def taken_from(self, trace: Trace) -> Trace:
        """Those segments are dark in it, and those outputs silent."""
        if not self.names:
            return trace
        events: list[Event] = []
        last = None
        for event in trace.events:
            if type(event) is Picture:
                lit, unknown = (each & ~self.segments for each in bits(event.lcd))
                event = replace(event, lcd=picture_of(lit, unknown, len(event.lcd)))
                if last == (last := (event.lcd, event.changing)):
                    continue
            if not self._is_left_out(event):
                events.append(event)
        # The counts tell whether the file lost lines, which these are not.
        gone = count_kinds(trace.events) - count_kinds(events)
        counts = trace.counts and {kind: count - gone[kind] for kind, count in trace.counts.items()}
        return replace(trace, events=events, counts=counts)

    def _is_left_out(self, event: Event) -> bool:
        return (
            event.line in self._lines
            if type(event) is Line
            else type(event) is Tone and "sound" in self.names
        )
