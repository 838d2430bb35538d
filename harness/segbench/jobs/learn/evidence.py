"""Pictures paired with what they were said to show."""

from collections.abc import Mapping
from dataclasses import dataclass

from segbench.jobs.learn.layout import Place


@dataclass(frozen=True)
class StatedPicture:
    """Segments in neither mask were not probed."""

    lit: int
    dark: int
    symbols: Mapping[Place, str]
    all_on: bool = False


@dataclass(frozen=True)
class Sample:
    """One statement. If something was flashing, it has an observation for each phase."""

    line: int
    text: str
    observations: tuple[StatedPicture, ...]
