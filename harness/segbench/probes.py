"""What a source could see besides the glass. Whatever judges or compares a trace goes by this alone."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from segbench.events import Event, Key, Line, Power, Tone


@dataclass(frozen=True)
class Probed:
    """A SEG that was not probed is marked in each picture instead."""

    keys: frozenset[str] = frozenset()
    lines: frozenset[str] = frozenset()
    tones: bool = False
    power: bool = False
    only_these_keys: bool = False  # no other was pressed, since the source itself did all the pressing

    @classmethod
    def all_of(cls, keys: Iterable[str], lines: Iterable[str]) -> Self:
        """For a source that works the unit itself."""
        return cls(frozenset(keys), frozenset(lines), tones=True, power=True, only_these_keys=True)

    @classmethod
    def shown_by(cls, events: Iterable[Event]) -> Self:
        """What must have been probed, since it was seen to change."""
        keys, lines, tones, power = set(), set(), False, False
        for event in events:
            if type(event) is Key:
                keys.add(event.key)
            elif type(event) is Line:
                lines.add(event.line)
            elif type(event) is Tone:
                tones = True
            elif type(event) is Power:
                power = power or not event.power  # a capture may only assume that it began at a power-up
        return cls(frozenset(keys), frozenset(lines), tones, power)

    @classmethod
    def stated(cls, member: object) -> Self:
        """From `probed` in a trace's header."""
        if not isinstance(member, Mapping):
            raise ValueError('"probed" must be an object')
        names = [member.get(name, []) for name in ("keys", "lines")]
        flags = [member.get(name, False) for name in ("tones", "power", "only_these_keys")]
        if not all(isinstance(each, list) and all(isinstance(name, str) for name in each) for each in names):
            raise ValueError('in "probed", "keys" and "lines" must be lists of names')
        if not all(isinstance(flag, bool) for flag in flags):
            raise ValueError('in "probed", "tones", "power" and "only_these_keys" must be true or false')
        return cls(frozenset(names[0]), frozenset(names[1]), *flags)

    @property
    def statement(self) -> dict[str, object]:
        return {
            "keys": sorted(self.keys),
            "lines": sorted(self.lines),
            "tones": self.tones,
            "power": self.power,
            "only_these_keys": self.only_these_keys,
        }

    def sees_key(self, key: str) -> bool:
        return self.only_these_keys or key in self.keys

    def sees_every_press(self, keys: Iterable[str]) -> bool:
        return self.only_these_keys or (bool(self.keys) and self.keys.issuperset(keys))
