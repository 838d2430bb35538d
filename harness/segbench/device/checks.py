"""What a check may ask for, whether a scenario or a Python test words it."""

from segbench.device.device import Device
from segbench.observe.fields import can_be, written
from segbench.support.errors import InputError, quoted, unknown
from segbench.support.names import find_name
from segbench.support.quantities import checked_seconds

DEFAULT_WITHIN = 10.0
DEFAULT_WITHIN_A_PRESS = 1.0  # longer than the dark phase of a flash
DEFAULT_MAX_PRESSES, MAX_PRESSES = 20, 100_000
_SHORTEST_WATCH = 0.001


def checked_during(seconds: float) -> float:
    if checked_seconds(seconds) < _SHORTEST_WATCH:
        raise InputError("nothing can happen during no time; give 1 ms or more")
    return seconds


def checked_max_presses(count: int) -> int:
    if type(count) is not int or not 1 <= count <= MAX_PRESSES:
        raise InputError(f"the most presses must be from 1 to {MAX_PRESSES:,}, not {quoted(count)}")
    return count


def field_or_lamp(device: Device, name: str) -> tuple[str, str | None]:
    """The field, which is `lit` for a lamp; and the lamp."""
    fields, lamps = device.vocabulary.kinds, device.glass.lamps if device.glass else {}
    if not isinstance(name, str):
        raise InputError(f"give the name of a field or a lamp, not {quoted(name)}")
    if field := find_name(name, fields):
        return field, None
    if "lit" not in device.reader.FIELDS and (lamp := find_name(name, lamps)):
        return "lit", lamp
    raise InputError(unknown("field or lamp", name, [*fields, *lamps]))


def refuse_if_impossible(device: Device, field: str, forbidden: object) -> None:
    kind = device.vocabulary.kinds[field]
    is_no_picture = (
        field == "lcd" and isinstance(forbidden, str) and len(forbidden) != device.face.panel.digits
    )
    if is_no_picture or not can_be(kind, forbidden):
        raise InputError(f"{field} cannot show {written(forbidden)}, so this check could never fail")
