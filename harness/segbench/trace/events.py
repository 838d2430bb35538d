"""What can be seen of a unit from outside. `t` is in seconds on the target's clock."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self


@dataclass(slots=True)
class Event:
    t: float


@dataclass(slots=True)
class Picture(Event):
    lcd: str
    partial: str = ""  # if some COMs were not probed: the picture on the others
    changing: bool = False  # its unknown segments are not hidden, but change too fast for a camera


@dataclass(slots=True)
class Tone(Event):
    tone: float  # in hertz; 0 is silence
    noise: bool = False
    measured: bool = False  # noise whose rate and timing were worked out from edges, and so are unsure
    acoustic: bool = False  # from a microphone, so a brief note may be missing and an echo may lengthen one
    # No pitch, and yet not silence: a "sound" of the buzzer or the room, or a "room" too loud to tell.
    unclear: str = ""

    @classmethod
    def from_edges(cls, t: float, hz: float, noise: bool) -> Self:
        return cls(t, hz, noise, measured=noise and hz > 0)

    @classmethod
    def by_ear(cls, t: float, hz: float, noise: bool, unclear: str) -> Self:
        return cls(t, hz, noise, measured=noise, acoustic=True, unclear=unclear)


@dataclass(slots=True)
class Key(Event):
    key: str
    down: bool
    late: bool = False  # its switch answered so slowly that the contact may have changed up to 0.5 s later


@dataclass(slots=True)
class Asked(Event):
    """An operator has answered a request for that key, perhaps with another or with none."""

    asked: str
    since: float  # when it was asked for
    shown: bool  # the unit answered at this moment; or else only the operator did


@dataclass(slots=True)
class Line(Event):
    """An output to another part, such as a speech chip."""

    line: str
    on: bool


@dataclass(slots=True)
class Power(Event):
    power: bool


@dataclass(slots=True)
class Supply(Event):
    volts: float


@dataclass(slots=True)
class Stacked(Event):
    """The test reached into the unit and replaced one of its variables."""

    stacked: str
    value: str

    @classmethod
    def in_ram(cls, t: float, address: int, nibbles: Iterable[int]) -> Self:
        return cls(t, f"ram 0x{address:02X}", "".join(f"{nibble:X}" for nibble in nibbles))

    @property
    def is_in_ram(self) -> bool:
        """A write to some address, and not to a variable whose meaning a spec knows."""
        return self.stacked.startswith("ram 0x")

    @property
    def changes_state(self) -> bool:
        """A card or a move only takes the place of one that the unit might as well have picked."""
        return self.stacked not in ("card", "move")


@dataclass(slots=True)
class End(Event):
    end: bool = True


Sink = Callable[[Event], None]
