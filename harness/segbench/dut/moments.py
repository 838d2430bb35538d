"""What a unit showed at one moment, and why that may not tell whether an expectation was met."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from segbench.device.device import Device
from segbench.observe.expectation import HEARD, lamps_of
from segbench.observe.lcd.glass import Screen, is_garbled
from segbench.observe.matchers import Comparison, Lamps, Matcher, Same, is_ambiguous, is_partly_unknown
from segbench.observe.sound.sound_map import UNCLEAR
from segbench.trace.picture import is_whole


class Moment(NamedTuple):
    t: float
    picture: str  # empty until the first
    screen: Screen | None
    readings: Mapping[str, Any]


def is_of_the_glass(device: Device, field: str) -> bool:
    return field in device.reader.FIELDS or field not in (*HEARD, "line")


def why_undecided(moment: Moment, field: str, expected: object) -> str | None:
    """Why a comparison or a grid can say neither yes nor no to this reading."""
    reading = moment.readings[field]
    if isinstance(expected, Comparison) and is_ambiguous(reading):
        return f"{field} shows {reading}, whose comma may be a point or may mark thousands"
    if isinstance(expected, Matcher) and is_partly_unknown(reading) and expected.holds(reading) is None:
        return f"some cells of {field} could not be read"
    if isinstance(expected, Lamps) and moment.screen:  # a lamp that cannot be read is not known to be dark
        return next((each for each in moment.screen.unreadable if each.split()[0] in expected.names), None)
    return None


def why_unreadable(device: Device, moment: Moment, field: str, expected: object) -> str | None:
    """Why this moment says nothing of the field, though every pin behind it was seen."""
    reading, screen = moment.readings[field], moment.screen
    if not is_of_the_glass(device, field):
        is_unclear = reading is None or (field == "sound" and UNCLEAR in reading)
        return "a noise was too unclear to name" if is_unclear else None
    if field == "lcd" and not is_whole(moment.picture):
        return "part of the picture could not be seen"
    if screen is None:
        return None if moment.picture else "there was no picture yet"
    if causes := _causes(device, screen, field, expected):
        return f"the glass could not be read: {'; '.join(causes)}"
    if field in device.reader.FIELDS and moment.readings.get("screen") == "unreadable":
        return "the Reader could not read the screen"
    if reading is None and isinstance(expected, Same) and not screen.blank:
        return f"{field} had no value"
    return None


def _causes(device: Device, screen: Screen, field: str, expected: object) -> list[str]:
    """Those of the screen that bear on the field. A grid marks its own unknown cells."""
    if not (device.glass and is_garbled(screen)):
        return []
    if field in device.reader.FIELDS:
        return list(screen.unreadable)
    glass = device.glass
    every = {"lit": [*glass.lamps], "flashing": [*glass.lamps, *glass.text]}.get(field, [field])
    names = () if field in glass.grids else named_in(expected) or every
    return [cause for cause in screen.unreadable if cause.split()[0].partition("[")[0] in names]


def named_in(expected: object) -> list[str]:
    """The only lamps, lines or sounds that matter to it; none if all do."""
    return sorted(expected) if isinstance(expected, frozenset) else lamps_of(expected)
