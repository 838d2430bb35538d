"""What a source could see besides the glass. Whatever judges or compares a trace goes by this alone."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from segbench.trace.events import Event, Key, Line, Picture, Power, Supply, Tone
from segbench.trace.picture import bits, is_blank, mask_as_text

# The kinds of event that a writer counts. No name here or in `Probed.statement` is one that marks an event,
# so that filtering a trace by such a word leaves its first and last lines.
COUNTED: Mapping[type[Event], str] = {
    Key: "keys",
    Line: "lines",
    Tone: "tones",
    Power: "batteries",
    Supply: "supply",
}


class Signal(NamedTuple):
    """What one probe sees."""

    kind: str  # one of those in COUNTED
    name: str = ""  # of a key or a line


TONES, POWER, SUPPLY = Signal("tones"), Signal("batteries"), Signal("supply")
EXACT_TIMING, ROUGHEST_TIMING, MAX_TIMING = 0.001, 0.25, 60
_SLOWEST_BY_CAMERA = 0.9
MAX_ALWAYS_VISIBLE = 4  # segments that a camera may see on a faulty glass that has no power
LONGEST_HIDDEN = 30.0  # seconds, after which a camera has lost its view
ANY_OTHER_KEY = "(any other)"  # stands for the keys of a device that does not list them


def channel_of(event: Event) -> Signal | None:
    name = event.key if type(event) is Key else event.line if type(event) is Line else ""
    return Signal(COUNTED[type(event)], name) if type(event) in COUNTED else None


def keys_named(names: Iterable[str]) -> list[Signal]:
    return [Signal("keys", name) for name in names]


def lines_named(names: Iterable[str]) -> list[Signal]:
    return [Signal("lines", name) for name in names]


def count_kinds(events: Iterable[Event]) -> Counter[str]:
    return Counter(COUNTED[type(event)] for event in events if type(event) in COUNTED)


def named(channels: Iterable[Signal]) -> list[str]:
    """Such as "keys DEAL MUTE" and "tones"."""
    ordered, parts = sorted(channels), []
    for kind in ("keys", "lines"):
        if names := [channel.name for channel in ordered if channel.kind == kind]:
            parts.append(f"{kind if names[1:] else kind[:-1]} {' '.join(names)}")
    others = {TONES: "tones", POWER: "power", SUPPLY: "supply"}
    return parts + [text for channel, text in others.items() if channel in ordered]


@dataclass(frozen=True)
class Probed:
    """What a trace's header says. A SEG that was not probed is marked in each picture instead."""

    keys: frozenset[str] = frozenset()
    lines: frozenset[str] = frozenset()
    tones: bool = False
    power: bool = False
    only_these_keys: bool = False  # no other was pressed, since the source itself did all the pressing
    timing: Mapping[str, float] = field(default_factory=dict, hash=False)  # by part: how far out times may be
    shortest_picture: float = 0.0  # one that lasted less may be missing
    off_glass: int = 0  # the mask of segments that the glass lacks: a camera writes them dark, however driven
    by_ear: bool = False  # the tones came through the air, to a microphone

    @classmethod
    def all_of(cls, keys: Iterable[str], lines: Iterable[str]) -> Self:
        """The statement of a source that works the unit itself, and so sees everything."""
        return cls(frozenset(keys), frozenset(lines), tones=True, power=True, only_these_keys=True)

    @classmethod
    def stated(cls, member: object) -> Self:
        """Reads the member `probed` of a trace's header."""
        if not isinstance(member, Mapping):
            raise ValueError('"probed" must be an object')
        names = [member.get(name, []) for name in ("keys", "lines")]
        flags = [member.get(name, False) for name in ("tones", "batteries", "only_these_keys", "by_ear")]
        if not all(isinstance(each, list) and all(isinstance(name, str) for name in each) for each in names):
            raise ValueError('in "probed", "keys" and "lines" must be lists of names')
        if not all(isinstance(flag, bool) for flag in flags):
            raise ValueError(
                'in "probed", "tones", "batteries", "only_these_keys" and "by_ear" must be true or false'
            )
        timing = member.get("timing_s", {})
        if not isinstance(timing, Mapping) or not all(
            type(each) in (int, float) and 0 <= each <= MAX_TIMING for each in timing.values()
        ):
            raise ValueError(f'in "probed", "timing_s" must be an object of numbers from 0 to {MAX_TIMING}')
        shortest, off_glass = member.get("shortest_picture_s", 0.0), member.get("off_glass", "0")
        if not (type(shortest) in (int, float) and 0 <= shortest <= MAX_TIMING):
            raise ValueError(f'in "probed", "shortest_picture_s" must be a number from 0 to {MAX_TIMING}')
        if not (isinstance(off_glass, str) and re.fullmatch("[0-9a-fA-F]{1,1024}", off_glass)):
            raise ValueError('in "probed", "off_glass" must be up to 1024 hex digits')
        tones, power, only_these_keys, by_ear = flags
        keys, lines = map(frozenset, names)
        return cls(keys, lines, tones, power, only_these_keys, timing, shortest, bits(off_glass)[0], by_ear)

    @property
    def statement(self) -> dict[str, object]:
        return {
            "keys": sorted(self.keys),
            "lines": sorted(self.lines),
            "tones": self.tones,
            "batteries": self.power,
            "only_these_keys": self.only_these_keys,
            **({"timing_s": dict(self.timing)} if self.timing else {}),
            **({"shortest_picture_s": self.shortest_picture} if self.shortest_picture else {}),
            **({"off_glass": mask_as_text(self.off_glass)} if self.off_glass else {}),
            **({"by_ear": True} if self.by_ear else {}),
        }

    @property
    def is_filmed(self) -> bool:
        """Whether the glass was seen as by a camera: pictures may be missing, and segments hidden a while."""
        return self.shortest_picture > 0

    @property
    def is_photographed(self) -> bool:
        """Whether the pictures are stills, between which anything may have shown."""
        return self.shortest_picture >= MAX_TIMING

    @property
    def camera_lag(self) -> float:
        """A change has left some mark on a camera's pictures by then. 0 for any other source."""
        return self.sight_timing + self.shortest_picture if self.is_filmed else 0.0

    def hides(self, picture: Picture, among: int = -1) -> bool:
        """Whether a camera could not read some segment of that mask."""
        return self.is_filmed and bool(bits(picture.lcd)[1] & among)

    def is_dark(self, picture: Picture) -> bool | None:
        """None if nothing is lit but perhaps what a camera could not see."""
        is_dark = is_blank(picture.lcd) and not picture.changing
        return None if is_dark and self.hides(picture) else is_dark

    @property
    def key_timing(self) -> float:
        """A contact changed at its event's time, or up to this much later."""
        return self.timing.get("keys", 0.0)

    @property
    def sight_timing(self) -> float:
        """What the unit did is stamped up to this much late."""
        return max(self.timing.get(part, 0.0) for part in ("display", "sound", "lines"))

    @property
    def worst_timing(self) -> float:
        """From any input to what the unit does."""
        return max(self.key_timing, self.timing.get("power", 0.0)) + self.sight_timing

    @property
    def is_exact(self) -> bool:
        """Exact enough for an emulator to be given the very same keys."""
        return max(self.timing.values(), default=0) <= EXACT_TIMING and not self.is_filmed

    @property
    def is_too_rough(self) -> bool:
        """A key's effect could not be told from that of the next."""
        return self.key_timing + self.sight_timing > self.roughest_timing

    @property
    def roughest_timing(self) -> float:
        """With a camera a bench waits longer after each key, but an answer must show within a second."""
        return _SLOWEST_BY_CAMERA - self.shortest_picture if self.is_filmed else ROUGHEST_TIMING

    def has(self, channel: Signal) -> bool:
        return {
            "keys": self.only_these_keys or channel.name in self.keys,
            "lines": channel.name in self.lines,
            "tones": self.tones,
            "batteries": self.power,
            "supply": self.power and self.only_these_keys,  # only a source that sets the supply records it
        }[channel.kind]


class ProbeCoverage:
    """Tells, for a channel that has no event in a trace, whether that means that nothing happened on it."""

    def __init__(
        self, header: Mapping[str, object], events: Sequence[Event], written: Mapping[str, int] | None = None
    ) -> None:
        """`written` is how many events of each kind the trace had when it was made, if that is known."""
        target = header.get("target")
        self._is_emulated = target == "emulator"
        self._is_driven = target in ("emulator", "bench") or not header
        # A trace that says nothing is taken to have had the probes that its kind of source always has.
        self._probed = Probed.stated(header["probed"]) if "probed" in header else None
        self.stated = self._probed or Probed()
        # A capture may only assume that it began at a power-up, so that shows no probe.
        moving = (event for event in events if type(event) is not Power or not event.power)
        self.moved = frozenset(filter(None, map(channel_of, moving)))
        counts = count_kinds(events)
        self._whole = {
            kind for kind in COUNTED.values() if written is not None and counts[kind] >= written.get(kind, 0)
        }

    def is_probed(self, channel: Signal) -> bool:
        return channel in self.moved or (self._probed.has(channel) if self._probed else self._is_driven)

    def sees(self, channel: Signal) -> bool:
        """Whether the trace has all that happened there.

        With no event, a probe may be loose, or its lines may have been taken out of the file. Only the
        emulator has no probe to come loose, and only a source that works the keys knows that it did not.
        """
        if channel in self.moved:
            return True
        is_input = channel.kind in ("keys", "batteries", "supply")
        is_sure = self._is_emulated or (self._is_driven and is_input)
        return is_sure and channel.kind in self._whole and self.is_probed(channel)

    def unseen(self, channels: Iterable[Signal]) -> list[Signal]:
        return [channel for channel in channels if not self.sees(channel)]

    def why_unseen(self, channels: Iterable[Signal]) -> str:
        unseen = self.unseen(channels)
        causes = {
            "the trace did not probe {}": [each for each in unseen if not self.is_probed(each)],
            "the trace has no event of {}, as with a loose probe": list(filter(self.is_probed, unseen)),
        }
        return "; ".join(cause.format(", ".join(named(some))) for cause, some in causes.items() if some)
