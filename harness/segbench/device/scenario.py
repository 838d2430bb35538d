"""Scenarios: a step a line, checked in full before any of them runs. See docs/reference/scenarios.md."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from segbench.cards.deck import parse_card
from segbench.device.check_steps import (
    CHECKS,
    FIELD_AND_VALUE,
    NO_GRID,
    cut,
    parse_press_until,
    place_and_nibbles,
)
from segbench.device.checks import MAX_PRESSES
from segbench.device.device import Device
from segbench.device.step import Step
from segbench.observe.fields import Text, in_quotes, words_of, written
from segbench.observe.grid_pattern import BAR
from segbench.observe.lcd.grid import Grid
from segbench.support import formats
from segbench.support.errors import InputError, quoted
from segbench.support.files import read_text
from segbench.support.names import find_name, known_name
from segbench.support.quantities import parse_seconds, parse_volts, parse_whole_number
from segbench.variables import Value

MAX_LINE_LENGTH = 10_000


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
    for number, lines in _grouped(text.split("\n"), path, device):
        try:
            if step := parse_line("\n".join(lines), device):
                steps.append(replace(step, path=path, line=number))
        except InputError as error:
            raise InputError(error.cause, path, number) from None
    if not steps:
        raise InputError("the scenario has no steps", path)
    return steps


def _grouped(lines: list[str], path: Path, device: Device) -> list[tuple[int, list[str]]]:
    """Each step's number and line, with any rows of a grid that follow it."""
    groups: list[tuple[int, list[str]]] = []
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(f"the line is over {MAX_LINE_LENGTH:,} characters", path, number)
        if line.lstrip().startswith(BAR) and groups:
            groups[-1][1].append(line)
        elif _is_a_bare_row(line, groups[-1][1] if groups else [""], device):
            raise InputError(f"put each row of a grid between bars, as in |{line.strip()}|", path, number)
        elif line.partition("#")[0].strip():
            groups.append((number, [line]))
    return groups


def _is_a_bare_row(line: str, step: list[str], device: Device) -> bool:
    """One that starts with # would pass for a comment, and `stays` needs no rows."""
    if re.fullmatch(r"[.?][#.?]*" + r"|#[#.?]+" * bool(step[1:]), line.strip()):
        return True
    stays = re.match(r"\s*stays\s+(?:field\.)?([\w-]+)", step[0], re.I)
    if not (stays and device.glass and find_name(stays[1], device.glass.grids)):
        return False
    return bool(re.fullmatch(r"\s+#[#.?/ ]*|#[#.?/ ]*[#.?]", line.rstrip()))


def parse_line(text: str, device: Device) -> Step | None:
    """One step. Any further lines of `text` are the rows of its grid."""
    line, *rows = text.split("\n")
    words = line.partition("#")[0].split()
    verb = find_name(words[0], _STEPS) if len(words) > 1 else None
    # A value is taken from the line itself, since its blanks count, and it may quote a #.
    if verb and verb in CHECKS:
        return CHECKS[verb](line.split(maxsplit=1)[1], rows, device)
    if verb == "press" and "until" in (lower := [word.lower() for word in words])[2:]:
        place = lower.index("until", 2)
        rest = line.split(maxsplit=place + 1)[place + 1 :]
        return parse_press_until(" ".join(words[1:place]), "".join(rest), rows, device)
    if rows:
        raise InputError(NO_GRID)
    if version := re.fullmatch(r"version[ =:]*(.*)", " ".join(words), re.I):
        formats.SCENARIO.check_typed_version(version[1])
        return None
    return parse_step(words, device) if words else None


def expect_line(name: str, reading: object, device: Device) -> str:
    """The step that this reading meets, and no other, on one line."""
    kind = device.vocabulary.kinds[name]
    text = in_quotes(str(reading)) if isinstance(kind, Text) and reading else written(reading)
    return f"expect {name} {text}"


def expect_lines(name: str, reading: object, device: Device, suffix: str = "") -> list[str]:
    """The same for people to read, with a grid as a row a line. `suffix` is such as " within 0 s"."""
    if isinstance(reading, Grid):
        return [f"expect {name}{suffix}", *(f"  {BAR}{row}{BAR}" for row in reading.rows)]
    return [expect_line(name, reading, device) + suffix]


def parse_step(words: list[str], device: Device) -> Step:
    verb = known_name("step", words[0], _STEPS)
    parse, example = _STEPS[verb]
    if len(words) == 1:
        raise InputError(f"{verb} needs more, as in `{verb} {example}`")
    return parse(" ".join(words[1:]), device)


def _press(text: str, device: Device) -> Step:
    text, times = cut(
        text, r" (?:[x×*] ?([0-9][0-9,_]*)|([0-9][0-9,_]*) ?(?:x|times?)|times[ =]+(\S+))(?= for |$)"
    )
    key, length = cut(text, r" for (.+)")
    count = checked_times(parse_whole_number(times)) if times else 1
    return Step.press(device.key(key), count, parse_seconds(length) if length else None)


def _write(text: str, _: Device) -> Step:
    first, _space, rest = text.partition(" ")
    if first.lower() != "ram":
        raise InputError("write `write ram`, a place and its nibbles, as in `write ram 0x1A 3 F`")
    return Step("write_ram", place_and_nibbles(rest))


def _check(verb: str) -> Callable[[str, Device], Step]:
    return lambda text, device: CHECKS[verb](text, [], device)


def _power(text: str, _: Device) -> Step:
    if text.lower() not in ("on", "off"):
        raise InputError(f"write `power on` or `power off`, not {quoted(text)}")
    return Step("power", (text.lower() == "on",))


def _deck(text: str, device: Device) -> Step:
    cards = [parse_card(word) for word in words_of(text)]
    _check_values(device, "card", cards)
    return Step("stack_deck", (cards,), needs="stacking")


def _set(text: str, device: Device) -> Step:
    parts = FIELD_AND_VALUE.fullmatch(text)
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
    "expect": (_check("expect"), "bank 2000"),
    "stays": (_check("stays"), "bank 2000 during 5s"),
    "never": (_check("never"), "lit alarm during 5s"),
    "changes": (_check("changes"), "score"),
    "power": (_power, "off"),
    "supply": (lambda text, _: Step("supply", (parse_volts(text),), needs="supply"), "2.4 V"),
    "set": (_set, "count 25"),
    "write": (_write, "ram 0x1A 3 F"),
    "deck": (_deck, "AS 10H"),
    "bank": (lambda text, device: _set(f"bank {text}", device), "999990"),
}
