"""The kinds of field that a test can expect: how each is written, and when a reading meets it."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations
from typing import Any

from segbench.observe.lcd.grid import Grid
from segbench.support.errors import InputError, quoted
from segbench.support.names import find_name, known_name
from segbench.support.quantities import parse_integer


def words_of(value: object) -> list[str]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(word) for word in value]
    words = str(value).replace(",", " ").split()
    return [] if [word.lower() for word in words] == ["none"] else words


def shown(value: object) -> str:
    """A reading as plain text."""
    if isinstance(value, Grid):
        return "/".join(value.rows)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | frozenset):
        return " ".join(map(str, value if isinstance(value, tuple) else sorted(value))) or "none"
    return "none" if value is None or value == "" else str(value)


def in_quotes(text: str) -> str:
    return f"'{text}'" if '"' in text else f'"{text}"'


def written(value: object) -> str:
    """A reading as a scenario would write it: in quotes, if it would otherwise be misread."""
    if isinstance(value, Grid):
        return in_quotes(shown(value))
    if isinstance(value, str) and re.search(r"""[\s#"']|^[=:]|^none$""", value, re.I):
        return in_quotes(value)
    return shown(value)


class Kind:
    """Words, compared without regard to letter case, spacing or commas. `none` stands for nothing."""

    def _parse(self, value: object) -> Any:
        return " ".join(words_of(value))

    def _meets(self, reading: Any, expected: Any) -> bool:
        return reading is not None and words_of(str(reading).lower()) == expected.lower().split()


class Unquoted(str):
    """Text that a scenario gave without quotes, where no blanks at its end could be shown."""


class Text(Kind):
    """The characters on the glass, cell for cell after any leading blanks."""

    def __init__(self, cells: Sequence[Collection[str]]) -> None:
        """Each cell is given as all that it can show."""
        self._cells = [set(cell) for cell in cells]
        twins = (a for cell in self._cells for a, b in combinations(cell, 2) if a.lower() == b.lower())
        self._cased = frozenset("".join(twins).lower())  # the letters that a cell shows in two ways

    def can_read(self, text: str) -> bool:
        """Whether the cells could show it, in any letter case and with any blanks round it."""
        cells = "".join(f"(?:{'|'.join(map(re.escape, cell))})" for cell in self._cells)
        room = " " * len(self._cells)
        return any(
            (found := re.match(cells, f"{room[:blanks]}{text}{room}", re.I)) and found[0].strip() == text
            for blanks in range(len(room))
        )

    def _parse(self, value: object) -> str:
        if isinstance(value, Iterable) and not isinstance(value, str):
            value = " ".join(words_of(value))
        text = "" if value is None else str(value).lstrip()
        if text.lower() == "none" and not self.can_read(text):
            return ""
        return Unquoted(text) if isinstance(value, Unquoted) else text

    def _meets(self, reading: Any, expected: Any) -> bool:
        if reading is None:
            return False
        text = reading.rstrip() if isinstance(expected, Unquoted) else reading
        return self._folded(text) == self._folded(expected)

    def _folded(self, text: str) -> str:
        return "".join(each if each.lower() in self._cased else each.lower() for each in text)


def parse_value(kind: Kind, value: object) -> Any:
    """A value as a test wrote it, in the form that a reading has."""
    return kind._parse(value)


def meets(kind: Kind, reading: object, expected: object) -> bool:
    return kind._meets(reading, expected)


class Exact(Kind):
    """A kind whose reading must equal what was written."""

    def _meets(self, reading: Any, expected: Any) -> bool:
        return bool(reading == expected)


class Cells(Exact):
    """A whole grid, as its rows with `/` between them."""

    def _parse(self, value: object) -> Grid:
        try:
            return value if isinstance(value, Grid) else Grid(str(value).replace("/", "\n"))
        except ValueError as error:
            raise InputError(str(error)) from None


class Number(Exact):
    """A whole number."""

    def _parse(self, value: object) -> int | None:
        return parse_integer(str(value)) if words_of(value) else None


class Flag(Exact):
    """Yes or no."""

    def _parse(self, value: object) -> bool:
        word = str(value).lower()
        if word not in ("yes", "on", "true", "1", "no", "off", "false", "0"):
            raise InputError(f"write yes or no, not {quoted(value)}")
        return word in ("yes", "on", "true", "1")


class Choice(Exact):
    """One of these words."""

    def __init__(self, *choices: str) -> None:
        self._choices = choices

    def _parse(self, value: object) -> Any:
        if isinstance(value, str) and (choice := find_name(value, self._choices)):  # which may be "none"
            return choice
        return self._one_of("_".join(words_of(value))) if words_of(value) else None

    def _one_of(self, word: str) -> str:
        return known_name("value", word, self._choices)


class Names(Choice):
    """A set that must be just as written, in any order."""

    def _parse(self, value: object) -> frozenset[str]:
        return frozenset(map(self._one_of, words_of(value)))


class Including(Names):
    """A collection that must hold at least the names written; `none` means that it is empty."""

    def _meets(self, reading: Any, expected: Any) -> bool:
        return bool(expected <= set(reading)) if expected else not reading
