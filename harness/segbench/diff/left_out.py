"""The fields that a comparison is told to pass over, as for a game with random pieces."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from segbench.device.device import Device
from segbench.support.errors import InputError, quoted
from segbench.support.names import find_name, known_name
from segbench.trace.events import Event, Line, Picture, Tone
from segbench.trace.picture import bits, picture_of, union
from segbench.trace.probes import count_kinds
from segbench.trace.trace_file import Trace


def _meant(device: Device, word: str, known: Collection[str]) -> tuple[str, str]:
    """The name with its sort, as in `lamp.sound`; and as the user may write it."""
    bare = {each: each.partition(".")[2] for each in known}
    if not (name := find_name(word, known)):
        if find_name(word, device.vocabulary.kinds) and not find_name(word, bare.values()):
            choices = ", ".join(bare.values())
            raise InputError(f"{word} has no segments of its own to leave out; choose from {choices}")
        name = known_name("field", word, list(dict.fromkeys(bare.values())))
    full, *others = [each for each in known if name in (each, bare[each])]
    if others:
        raise InputError(f"{word} names more than one thing; write {' or '.join([full, *others])}")
    if full.startswith("field.") and bare[full] in device.vocabulary.kinds:
        device.vocabulary.field(full)  # refuses a text field that has a built-in one's name
    return full, name


class LeftOut:
    """Text fields, grids, lamps and lines by name; or `lit`, `line` and `sound` for all of that kind."""

    def __init__(self, device: Device, names: str | Iterable[str] = ()) -> None:
        glass = device.glass
        lamps = glass.lamp_masks if glass else {}
        general = {"lit": union(lamps.values())} if lamps else {}
        general |= dict.fromkeys(["line"] * bool(device.lines) + ["sound"], 0)
        masks = {
            f"{sort}.{name}": mask
            for sort, of_the_sort in (
                ("field", {**(glass.field_masks if glass else {}), **general}),
                ("lamp", lamps),
                ("line", dict.fromkeys(device.lines, 0)),
            )
            for name, mask in of_the_sort.items()
        }
        if not isinstance(names, Iterable):
            raise InputError(f"ignore takes the names of fields, not {quoted(names)}")
        words = names.replace(",", " ").split() if isinstance(names, str) else [*map(str, names)]
        chosen = dict(_meant(device, word, masks) for word in words)
        self.names = list(chosen.values())
        self.segments = union(masks[each] for each in chosen)
        self._lines = [name for name in device.lines if {"field.line", f"line.{name}"} & chosen.keys()]
        self._is_silent = "field.sound" in chosen
        self.is_whole_glass = bool(glass and not glass.used & ~self.segments)
        if self._is_silent and self.is_whole_glass:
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
        return event.line in self._lines if type(event) is Line else type(event) is Tone and self._is_silent
