"""The things whose change can stop the debugger: a segment's bit in display RAM, or a variable."""

from collections.abc import Iterable

from segbench.debugger.history import Watch
from segbench.debugger.listing import Listing
from segbench.device.device import Device
from segbench.support.errors import InputError, unknown
from segbench.support.names import find_name
from segbench.trace.picture import Panel


def hex_digits(nibbles: Iterable[int]) -> str:
    return "".join(f"{nibble:X}" for nibble in nibbles)


def watch_of(name: str, device: Device, listing: Listing) -> Watch:
    """A name that is both a variable's and a lamp's means the variable; the lamp has its `s12c3` too."""
    name, labels = str(name).strip(), device.labels
    labelled = {label: segment for segment, label in labels.items()}
    known = (*labelled, *listing.variables)
    name = find_name(name, known) or name
    if cells := listing.variables.get(name):
        # The same as `hex_digits`, but quick enough to run after every write to RAM.
        return Watch(name, lambda board: board.chip.ram[cells.start : cells.stop].hex()[1::2].upper())
    segment = labelled[name] if name in labelled else _segment_at(name, device.face.panel, known)
    model, bit = listing.model, segment % 4
    offset = model.pin_order[segment // 4] - model.display_start
    title = device.face.panel.name(segment) + (f" ({labels[segment]})" if segment in labels else "")
    return Watch(title, lambda board: "lit" if board.chip.display[offset] >> bit & 1 else "dark")


def _segment_at(pins: str, panel: Panel, known: Iterable[str]) -> int:
    try:
        return panel.segment(pins)
    except ValueError as error:
        hint = unknown("segment or variable", pins, known)
        is_misspelt_name = hint.endswith("?") and pins[1:2].isalpha()
        raise InputError(hint if is_misspelt_name else str(error)) from None
