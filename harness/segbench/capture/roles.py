"""What each channel of a capture is: from the options first, and then from its name."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from segbench.capture.channel_lists import channel_named, look_up, numbered_list
from segbench.capture.options import DecodeOptions
from segbench.device.device import Device
from segbench.support.errors import InputError, quoted
from segbench.support.names import find_name
from segbench_fixtures.captures.model import Channel
from segbench_fixtures.lcd.drive import MAX_COMS

_PREFIX = r"(?:.*[._ ]|lcd)?"
_COM = re.compile(rf"{_PREFIX}(?:com|common|bp|backplane)[ _\[-]?([0-9]{{1,3}})\]?", re.I)
_SEG = re.compile(rf"{_PREFIX}(?:seg|segment|fp)[ _\[-]?([0-9]{{1,3}})\]?", re.I)
_BUZZER = re.compile(r"buzzer|buzz?|bz|piezo|speaker", re.I)


@dataclass
class Roles:
    coms: dict[int, Channel] = field(default_factory=dict)  # by number; none if they are to be detected
    segs: dict[int, Channel] = field(default_factory=dict)  # likewise
    keys: dict[str, Channel] = field(default_factory=dict)
    lines: dict[str, Channel] = field(default_factory=dict)
    buzzer: Channel | None = None
    power: Channel | None = None
    notes: list[str] = field(default_factory=list)

    def spare(self, channels: Sequence[Channel]) -> list[Channel]:
        taken = {*self.coms.values(), *self.segs.values(), *self.keys.values(), *self.lines.values()}
        return [each for each in channels if each not in taken | {self.buzzer, self.power}]


def assign_roles(
    channels: Sequence[Channel], options: DecodeOptions, com: str | None, seg: str | None, first_seg: int = 0
) -> Roles:
    roles = Roles()
    if com:
        roles.coms = _checked(numbered_list(com, channels))
    if seg:
        roles.segs = numbered_list(seg, channels, first_seg)
    if both := [channel.name for channel in roles.coms.values() if channel in roles.segs.values()]:
        raise InputError(f"{both[0]} cannot be both a COM and a SEG")
    _assign_signals(channels, options, roles)
    if not com and (named := _numbered(_COM, roles.spare(channels))):
        roles.coms = _checked(named)
    if not seg:
        roles.segs = _numbered(_SEG, roles.spare(channels))
    for channel in roles.spare(channels):
        _assign_by_name(channel, options.device, roles)
    return roles


def _numbered(pattern: re.Pattern[str], channels: Sequence[Channel]) -> dict[int, Channel]:
    found: dict[int, Channel] = {}
    for channel in channels:
        if match := pattern.fullmatch(re.sub(r"#[0-9]+$", "", channel.name)):
            other = found.setdefault(int(match[1]), channel)
            if other != channel and other.analog == channel.analog:
                raise InputError(f"{other.name} and {channel.name} name one pin; choose with --com and --seg")
            if other.analog and not channel.analog:  # a mixed-signal analyzer records a pin both ways
                found[int(match[1])] = channel
    return dict(sorted(found.items()))


def _checked(coms: dict[int, Channel]) -> dict[int, Channel]:
    if (count := max(coms) + 1 - min(min(coms), 1)) > MAX_COMS:
        raise InputError(f"a glass must have 1 to {MAX_COMS} COMs, not {count}")
    return dict(sorted(coms.items()))


def _assign_signals(channels: Sequence[Channel], options: DecodeOptions, roles: Roles) -> None:
    def free(name: str) -> Channel:
        channel = channel_named(name, channels)
        if channel not in roles.spare(channels):
            raise InputError(f"{channel.name} is given two jobs")
        return channel

    for given, assigned, named in ((options.keys, roles.keys, _key), (options.lines, roles.lines, _line)):
        for typed, channel in _pairs(given, channels):
            if (name := named(typed, options.device)) in assigned:
                raise InputError(f"{name} is given two channels; keep one")
            assigned[name] = free(channel)
    roles.buzzer = free(options.buzzer) if options.buzzer else None
    roles.power = free(options.power) if options.power else None


def _pairs(given: Sequence[str], channels: Sequence[Channel]) -> Iterator[tuple[str, str]]:
    """Each name and its channel, from DEAL=D7 or, as sigrok writes it, D7=DEAL."""
    for pair in (pair for text in given for pair in text.split(",") if pair.strip()):
        name, equals, channel = map(str.strip, pair.partition("="))
        if not (name and equals and channel):
            raise InputError(f"cannot read {quoted(pair)}; write a name and a channel, like DEAL=D7")
        backwards = look_up(name, channels) and not look_up(channel, channels)
        yield (channel, name) if backwards else (name, channel)


def _line(name: str, device: Device | None) -> str:
    return find_name(name, device.lines if device else ()) or name


def _key(name: str, device: Device | None) -> str:
    """A device that does not list its keys may have any."""
    if device and device.keys:
        return device.key(name)
    return (_known_key(name, device) or name.upper()) if device else name


def _assign_by_name(channel: Channel, device: Device | None, roles: Roles) -> None:
    name = channel.name
    if match := re.fullmatch(r"key[_ ](.+)", name, re.I):
        for spelling in (match[1], name):  # KEY_1 may be KEY1
            with suppress(InputError):
                roles.keys.setdefault(_key(spelling, device), channel)
                return
        roles.notes.append(f"Left out {name}, which is not a key of the device.")
    elif match := re.fullmatch(r"line[_ ](.+)", name, re.I):
        roles.lines.setdefault(_line(match[1], device), channel)
    elif _BUZZER.fullmatch(name):
        roles.buzzer = roles.buzzer or channel
    elif device and (line := find_name(name, device.lines)):
        roles.lines.setdefault(line, channel)
    elif device and (key := _known_key(name, device)):
        roles.keys.setdefault(key, channel)
    elif name.lower() == "power":
        roles.power = roles.power or channel


def _known_key(name: str, device: Device) -> str | None:
    keys = {**device.aliases, **{key: key for key in (*device.aliases.values(), *device.keys)}}
    return keys.get(find_name(name, keys) or "")
