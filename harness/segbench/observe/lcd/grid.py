"""A grid's reading: a playfield, a dot matrix or a bar, as rows of text."""

from collections.abc import Iterable
from dataclasses import dataclass

LIT, DARK, UNKNOWN, HOLE = "#", ".", "?", " "
MAX_GRID_SIDE = 256


@dataclass(frozen=True, init=False, slots=True)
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
        object.__setattr__(self, "rows", tuple(line.ljust(width) for line in lines))

    def __str__(self) -> str:
        return "\n".join(self.rows)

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
