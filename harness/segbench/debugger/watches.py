"""The things whose change can stop the debugger: a segment's bit in display RAM, or a variable."""

from collections.abc import Iterable

from segbench.debugger.history import Watch
from segbench.debugger.listing import Listing
from segbench.device import Device
from segbench.errors import InputError, unknown


def hex_digits(nibbles: Iterable[int]) -> str:
    return "".join(f"{nibble:X}" for nibble in nibbles)


def watch_of(name: str, device: Device, listing: Listing) -> Watch:
    """A name that is both a variable's and a lamp's means the variable; the lamp has its `s12c3` too."""
    name = str(name).strip()
    if cells := listing.variables.get(name):
        return Watch(name, lambda board: board.chip.ram[cells.start : cells.stop].hex()[1::2].upper())
    labels = device.glass.labels if device.glass else {}
    segment = _segment(name, device, listing)
    model, bit = listing.model, segment % 4
    offset = model.pin_order[segment // 4] - model.display_start
    title = device.face.panel.name(segment) + (f" ({labels[segment]})" if segment in labels else "")
    return Watch(title, lambda board: "lit" if board.chip.display[offset] >> bit & 1 else "dark")


def _segment(name: str, device: Device, listing: Listing) -> int:
    labelled = {label: segment for segment, label in device.glass.labels.items()} if device.glass else {}
    if name.lower() in labelled:
        return labelled[name.lower()]
    try:
        return device.face.panel.segment(name)
    except ValueError as error:
        hint = unknown("segment or variable", name, (*labelled, *listing.variables))
        raise InputError(hint if hint.endswith("?") and name[1:2].isalpha() else str(error)) from None
