"""A grid's reading: a playfield, a dot matrix or a bar, as rows of text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NoReturn

from segbench.support.errors import InputError

LIT, DARK, UNKNOWN, HOLE = "#", ".", "?", " "
MAX_GRID_SIDE = 256


class _Rows(tuple[str, ...]):
    """Equal to a list of the same rows too, which is how a test writes them."""

    __slots__ = ()
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        return tuple.__eq__(self, tuple(other) if isinstance(other, list) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other


@dataclass(frozen=True, init=False, eq=False, slots=True)
class Grid:
    """What a grid of segments shows.

    >>> grid = Grid([".#.", "###"])
    >>> grid[0, 1], grid.count
    ('#', 4)
    """

    rows: tuple[str, ...]
    """Top first: `#` is lit, `.` is dark, `?` is not known, and a blank is a place with no segment."""

    def __init__(self, rows: Iterable[str]) -> None:
        lines = rows.splitlines() if isinstance(rows, str) else list(rows)
        if stray := set().union(*lines) - {LIT, DARK, UNKNOWN, HOLE}:
            raise ValueError(f"a grid's cell is '#', '.', '?' or a blank, not {min(stray)!r}")
        width = max(map(len, lines), default=0)
        object.__setattr__(self, "rows", _Rows(line.ljust(width) for line in lines))

    def __str__(self) -> str:
        return "\n".join(self.rows)

    def __hash__(self) -> int:
        return hash("/".join(self.rows))

    def __eq__(self, other: object) -> bool:
        """What is equal must hash alike, so there is one string that a grid equals, and no tuple."""
        if isinstance(other, Grid):
            return self.rows == other.rows
        if isinstance(other, list):
            return [*self.rows] == [row.ljust(self.width) if isinstance(row, str) else row for row in other]
        if isinstance(other, str) and other == "/".join(self.rows):
            return True
        text = "\n".join(map(str, other)) + "\n" if isinstance(other, tuple) else other
        is_rows = isinstance(text, str) and re.fullmatch(r"\s*[#.?|][#.?/|\s]*", text)
        if is_rows and ("\n" in is_rows[0] or [*map(len, is_rows[0].split("/"))] != [*map(len, self.rows)]):
            raise InputError('compare a grid with its whole rows, as [".#.", "###"] or ".#./###"')
        return NotImplemented

    def __contains__(self, part: object) -> NoReturn:
        raise InputError(f"`in` does not search a grid; write `grid == Contains({part!r})`")

    def __getitem__(self, place: tuple[int, int]) -> str:
        """The cell at a row and a column. Both count from 0, or from the end if negative."""
        row, column = place
        return self.rows[row][column]

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0

    @property
    def count(self) -> int:
        """How many cells are known to be lit."""
        return sum(row.count(LIT) for row in self.rows)
