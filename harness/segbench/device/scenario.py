"""Scenarios: a step a line, checked in full before any of them runs. See docs/reference/scenarios.md."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from segbench.cards.deck import parse_card
from segbench.device.device import Device
from segbench.device.step import Step
from segbench.observe.fields import Flag, Text, Unquoted, in_quotes, words_of, written
from segbench.support import formats
from segbench.support.errors import InputError, quoted
from segbench.support.files import read_text
from segbench.support.names import find_name, known_name
from segbench.support.quantities import parse_seconds, parse_volts, parse_whole_number
from segbench.variables import Value

DEFAULT_WITHIN = 10.0
MAX_PRESSES = 100_000
MAX_LINE_LENGTH = 10_000

_FIELD_AND_VALUE = re.compile(r"\s*([^\s=:#]*)\s*(?:==?|:)?\s*(.*)", re.S)
_WITHIN = r"\s+within[\s=]+(?P<within>[^#]+)"
# A word processor curls quotes, and not always the right way.
_DOUBLE_QUOTES, _SINGLE_QUOTES = '"“”', "'\u2018\u2019"
_QUOTED = [
    re.compile(rf"{mark}(?P<value>.*?){mark}(?:{_WITHIN})?\s*(?:#.*)?", re.I | re.S)
    for mark in (f"[{_DOUBLE_QUOTES}]", f"[{_SINGLE_QUOTES}]")
]


def checked_times(times: int) -> int:
    if not isinstance(times, int) or not 0 <= times <= MAX_PRESSES:
        raise InputError(
            f"a key can be pressed from 0 to {MAX_PRESSES:,} times in a step, not {quoted(times)}"
        )
    return times


def load_scenario(path: Path, device: Device) -> list[Step]:
    return parse_scenario(read_text(path), path, device)


def device_steps(device: Device, purpose: str) -> list[Step]:
    """One of the short scenarios under the device file's `[steps]`."""
    try:
        steps = parse_scenario(device.steps[purpose], device.path, device)
    except InputError as error:
        raise InputError(f"steps.{purpose}: {error.cause}", device.path) from None
    return [replace(step, path=None, line=None) for step in steps]


def parse_scenario(text: str, path: Path, device: Device) -> list[Step]:
    steps = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if len(line) > MAX_LINE_LENGTH:
                raise InputError(f"the line is over {MAX_LINE_LENGTH:,} characters")
            if step := parse_line(line, device):
                steps.append(replace(step, path=path, line=number))
        except InputError as error:
            raise InputError(error.cause, path, number) from None
    if not steps:
        raise InputError("the scenario has no steps", path)
    return steps


def parse_line(line: str, device: Device) -> Step | None:
    words = line.partition("#")[0].split()
    if version := re.fullmatch(r"version[ =:]*(.*)", " ".join(words), re.I):
        formats.SCENARIO.check_typed_version(version[1])
        return None
    if len(words) > 1 and find_name(words[0], _STEPS) == "expect":  # its blanks count, and it may quote a #
        return _expect(line.split(maxsplit=1)[1], device)
    return parse_step(words, device) if words else None


def expect_line(name: str, reading: object, device: Device) -> str:
    """The step that this reading meets, and no other."""
    is_text = isinstance(device.vocabulary.kinds[name], Text)
    return f"expect {name} {in_quotes(str(reading)) if is_text and reading else written(reading)}"


def parse_step(words: list[str], device: Device) -> Step:
    verb = known_name("step", words[0], _STEPS)
    parse, example = _STEPS[verb]
    if len(words) == 1:
        raise InputError(f"{verb} needs more, as in `{verb} {example}`")
    return parse(" ".join(words[1:]), device)


def _cut(text: str, pattern: str) -> tuple[str, str | None]:
    """The text without the clause that `pattern` matches, and the clause's value."""
    match = re.search(pattern, text, re.I)
    if not match:
        return text, None
    return text[: match.start()] + text[match.end() :], next(filter(None, match.groups()))


def _press(text: str, device: Device) -> Step:
    text, times = _cut(
        text, r" (?:[x×*] ?([0-9][0-9,_]*)|([0-9][0-9,_]*) ?(?:x|times?)|times[ =]+(\S+))(?= for |$)"
    )
    key, length = _cut(text, r" for (.+)")
    count = checked_times(parse_whole_number(times)) if times else 1
    return Step.press(device.key(key), count, parse_seconds(length) if length else None)


def _expect(text: str, device: Device) -> Step:
    parts = _FIELD_AND_VALUE.fullmatch(text)
    assert parts
    name, rest = known_name("field", parts[1], device.vocabulary.kinds), parts[2]
    value: object
    if found := next(filter(None, (pattern.fullmatch(rest) for pattern in _QUOTED)), None):
        value, within = found["value"], found["within"]
    else:
        value, within = _unquoted(name, rest, device)
    name, expected = device.vocabulary.parse(name, value)
    seconds = parse_seconds(" ".join(within.split())) if within else DEFAULT_WITHIN
    return Step("expect", (), {name: expected, "within": seconds})


def _unquoted(name: str, text: str, device: Device) -> tuple[str | None, str | None]:
    """The value, and the time within which it is due."""
    kind = device.vocabulary.kinds[name]
    text, has_comment, comment = text.partition("#")
    if has_comment and isinstance(kind, Text) and kind.can_read(f"{text}#{comment}".strip()):
        raise InputError(f'# starts a comment unless it is between quotes, as in `expect {name} "# #"`')
    text, within = _cut(f" {text}", _WITHIN)
    value = text.strip().strip(_DOUBLE_QUOTES + _SINGLE_QUOTES)
    if isinstance(kind, Text) and value != text.strip():
        raise InputError(f'the quotes must go round the whole text, as in `expect {name} "1  2"`')
    if not value and not isinstance(kind, Flag):
        raise InputError(f"expect {name} needs a value")
    if isinstance(kind, Text):
        return None if value == "none" else Unquoted(value), within
    return " ".join(value.split()) or "yes", within


def _power(text: str, _: Device) -> Step:
    if text.lower() not in ("on", "off"):
        raise InputError(f"write `power on` or `power off`, not {quoted(text)}")
    return Step("power", (text.lower() == "on",))


def _deck(text: str, device: Device) -> Step:
    cards = [parse_card(word) for word in words_of(text)]
    _check_values(device, "card", cards)
    return Step("stack_deck", (cards,), needs="stacking")


def _set(text: str, device: Device) -> Step:
    parts = _FIELD_AND_VALUE.fullmatch(text)
    if not (parts and parts[2]):
        raise InputError("set needs a variable and a value, as in `set count 25`")
    is_hex = re.fullmatch("0x[0-9a-f]{1,16}", parts[2], re.I)
    value = int(parts[2], 16) if is_hex else parse_whole_number(parts[2])
    _check_values(device, parts[1], [value])
    return Step("set_variable", (parts[1], value), needs="stacking")


def _check_values(device: Device, variable: str, values: Sequence[Value]) -> None:
    """If the device has no variables at all, it is the target that says why it cannot stack."""
    if device.unit and device.unit.variables:
        for value in values:
            device.unit.variable(variable).encode(value)


_STEPS: dict[str, tuple[Callable[[str, Device], Step], str]] = {
    "press": (_press, "DEAL"),
    "hold": (lambda text, device: Step("hold", (device.key(text),)), "RESET"),
    "release": (lambda text, device: Step("release", (device.key(text),)), "RESET"),
    "wait": (lambda text, _: Step("wait", (parse_seconds(text),)), "1.5s"),
    "expect": (_expect, "bank 2000"),
    "power": (_power, "off"),
    "supply": (lambda text, _: Step("supply", (parse_volts(text),), needs="supply"), "2.4 V"),
    "set": (_set, "count 25"),
    "deck": (_deck, "AS 10H"),
    "bank": (lambda text, device: _set(f"bank {text}", device), "999990"),
}
