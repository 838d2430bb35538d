"""Where a line of source came from, and what was wrong with it."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, eq=False)
class Location:
    path: Path
    number: int
    text: str
    expanded_at: "Location | None" = None

    @property
    def origin(self) -> "Location":
        """The line that the programmer wrote outside any macro."""
        return self.expanded_at.origin if self.expanded_at else self

    def __str__(self) -> str:
        return f"{self.path}:{self.number}"


class SourceError(Exception):
    def __init__(self, line: Location, cause: str) -> None:
        if line.expanded_at:
            cause += f" (in the macro used at {line.origin})"
        super().__init__(f"{line}: {cause}")
        self.line, self.cause = line, cause


def hint(word: str, known: Iterable[str]) -> str:
    by_lower = {name.lower(): name for name in known}
    close = difflib.get_close_matches(word.lower(), by_lower, n=1)
    return f"; did you mean {by_lower[close[0]]}?" if close else ""
