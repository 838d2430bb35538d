"""A grid, or a part of one, as a test writes it; and the two side by side when they differ."""

import textwrap
from collections.abc import Iterable, Iterator
from copy import copy
from itertools import product
from typing import Any, Self

from segbench.observe.lcd.grid import DARK, HOLE, LIT, MAX_GRID_SIDE, UNKNOWN, Grid
from segbench.observe.matchers import Matcher
from segbench.support.errors import InputError, NoVerdict, quoted
from segbench.support.quantities import counted

ANY, BAR = "?", "|"
_MAX_IN_A_LINE = 60
Place = tuple[int, int]


def _rows_of(written: object) -> list[str]:
    if isinstance(written, Grid):
        return list(written.rows)
    if isinstance(written, str):
        lines = written.splitlines()
        text = textwrap.dedent("\n".join(lines)).strip("\n") if len(lines) > 1 else written
        written = text.replace("/", "\n").splitlines()
    rows: list[Any] = list(written) if isinstance(written, Iterable) else [written]
    if not all(isinstance(row, str) for row in rows):
        raise InputError(f'write a grid as rows of text, such as [".#.", "###"], not {quoted(written)}')
    return [
        row.strip()[1:].removesuffix(BAR) if row.strip().startswith(BAR) else row.rstrip() for row in rows
    ]


class Contains(Matcher):
    """A grid that has this part: anywhere, or with its top left cell in that row and column.

    In `rows`, `#` is lit, `.` is dark and `?` does not matter.
    """

    def __init__(
        self, rows: str | Iterable[str] | Grid, *, row: int | None = None, column: int | None = None
    ) -> None:
        lines = _rows_of(rows)
        cells = set().union(*lines)
        if stray := cells - {LIT, DARK, ANY, HOLE}:
            raise InputError(f"a cell is # for lit, . for dark or ? for either, not {quoted(min(stray))}")
        if cells.isdisjoint({LIT, DARK}):
            raise InputError("these rows have no # and no ., so any grid would do")
        if max(len(lines), *map(len, lines)) > MAX_GRID_SIDE:
            raise InputError(f"a grid has at most {MAX_GRID_SIDE} rows and columns")
        for each in (row, column):
            if each is not None and type(each) is not int:
                raise InputError(f"a row or a column is a whole number, not {quoted(each)}")
        self._part, self._row, self._column = Grid(lines), row, column
        self._cells = [
            (down, across, cell)
            for down, line in enumerate(self._part.rows)
            for across, cell in enumerate(line)
            if cell != ANY
        ]
        self._places: list[Place] = []

    def __str__(self) -> str:
        given = (("row", self._row), ("column", self._column))
        place = ", ".join(f"{name} {index}" for name, index in given if index is not None)
        return f"containing {self._text}" + (f" at {place}" if place else "")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Grid):
            return NotImplemented
        shape = Grid(row.replace(LIT, DARK).replace(UNKNOWN, DARK) for row in other.rows)
        if (is_met := self.fitted(shape).holds(other)) is None:
            raise NoVerdict("some cells of the grid could not be read")
        return is_met

    @property
    def _text(self) -> str:
        text = "/".join(self._part.rows)
        return f'"{text}"' if len(text) <= _MAX_IN_A_LINE else f"the {_size(self._part)} given"

    def fitted(self, shape: Grid) -> Self:
        """For a grid of that size and with those holes. Refuses a part that it could never show."""
        part, fitted = self._part, copy(self)
        downs = _starts("row", self._row, part.height, shape.height)
        acrosses = _starts("column", self._column, part.width, shape.width)
        places = list(product(downs, acrosses))
        fitted._places = [place for place in places if next(self._misfits(shape, place), None) is None]
        if not fitted._places:
            row, column = next(self._misfits(shape, places[0]))
            if shape[row, column] == HOLE:
                raise InputError(f"the grid has no segment at row {row}, column {column} to be lit")
            raise InputError(
                f"the rows leave out the cell at row {row}, column {column}; write ? if it does not matter"
            )
        return fitted

    def holds(self, reading: Grid) -> bool | None:
        verdict: bool | None = False
        for place in self._places:
            if next(self._differences(reading, place), None) is None:
                if all(seen != UNKNOWN for _, _, seen in self._pairs(reading, place)):
                    return True
                verdict = None
        return verdict

    def beside(self, reading: Grid) -> str:
        """The part where it fits best, the grid, and the cells in which they differ."""
        place = min(self._places, key=lambda each: sum(1 for _ in self._differences(reading, each)))
        wanted = [[HOLE] * reading.width for _ in reading.rows]
        for down, line in enumerate(self._part.rows):
            wanted[place[0] + down][place[1] : place[1] + len(line)] = line
        table = side_by_side(Grid(map("".join, wanted)), reading, "expected")
        if len(self._places) == 1:
            return table
        return f"It fits best at row {place[0]}, column {place[1]}:\n{table}"

    def _pairs(self, grid: Grid, place: Place) -> Iterator[tuple[Place, str, str]]:
        rows, (top, left) = grid.rows, place
        for down, across, cell in self._cells:
            yield (top + down, left + across), cell, rows[top + down][left + across]

    def _differences(self, grid: Grid, place: Place) -> Iterator[Place]:
        return (at for at, wanted, seen in self._pairs(grid, place) if _differ(wanted, seen))

    def _misfits(self, shape: Grid, place: Place) -> Iterator[Place]:
        for at, wanted, seen in self._pairs(shape, place):
            if (wanted, seen) in ((LIT, HOLE), (HOLE, DARK)):
                yield at


class WholeGrid(Contains):
    def __str__(self) -> str:
        return self._text if self._text.startswith('"') else f"as in {self._text}"

    def fitted(self, shape: Grid) -> Self:
        part = self._part
        if part.height != shape.height or part.width < max(len(row.rstrip()) for row in shape.rows):
            raise InputError(
                f"the grid has {_size(shape)}, but this has {_size(part)}; "
                "for a part of it, use Contains, or `contains` in a scenario"
            )
        fitted = copy(self)
        fitted._row = fitted._column = 0
        return Contains.fitted(fitted, shape)


def _size(grid: Grid) -> str:
    return f"{counted(grid.height, 'row')} of {counted(grid.width, 'cell')}"


def _differ(wanted: str, seen: str) -> bool:
    return (wanted, seen) in ((LIT, DARK), (DARK, LIT))


def _starts(what: str, given: int | None, length: int, room: int) -> range:
    start = 0 if given is None else given + room * (given < 0)
    if not 0 <= start <= room - length:
        where = "" if given is None else f" from {what} {given}"
        raise InputError(
            f"the grid has {what}s 0 to {room - 1}, so {counted(length, what)}{where} cannot fit"
        )
    return range(room - length + 1) if given is None else range(start, start + 1)


def side_by_side(wanted: Grid, seen: Grid, title: str, title_of_seen: str = "seen") -> str:
    """In the third grid, `+` marks a cell that is lit but should be dark, and `-` the reverse."""
    width = max(seen.width + 2, len("expected"), len(title), len(title_of_seen))
    lines = [f"  row  {title:{width}}  {title_of_seen:{width}}  differences"]
    for index, (left, right) in enumerate(zip(wanted.rows, seen.rows, strict=True)):
        marks = "".join(
            ("+" if now == LIT else "-") if _differ(then, now) else " "
            for then, now in zip(left, right, strict=True)
        )
        shown = "  ".join(f"{BAR + each + BAR:{width}}" for each in (left, right, marks))
        lines.append(f"  {index:3}  {shown}".rstrip())
    return "\n".join(lines)
