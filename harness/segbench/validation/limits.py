"""What a run is asked to do, and where it is to stop."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from segbench.spec.scoreboard import ANY_FAILURE, Scoreboard
from segbench.support.errors import InputError

MAX_DEPTH = 1000


@dataclass(frozen=True)
class Limits:
    """`hands` and `seconds` (of target time) are ceilings: a run ends sooner if nothing is left to do."""

    hands: int | None = None
    seconds: float | None = None
    clauses: Sequence[str] = ()
    require_all: bool = False
    seed: int = 0
    stacking: bool = True
    fail_on_noted: bool = False
    depth: int = 0  # how much generated play, beyond what every unit gets
    disturbed: bool = False  # random play has disturbances
    stop_at: str | None = None  # a clause whose violation ends the run, or ANY_FAILURE

    def __post_init__(self) -> None:
        if self.hands is not None and self.hands < 1:
            raise InputError(f"the limit on hands must be at least 1, not {self.hands}")
        if self.seconds is not None and not 0 < self.seconds < math.inf:
            raise InputError(f"the limit on time must be above 0 seconds, not {self.seconds}")
        if not 0 <= self.depth <= MAX_DEPTH:
            raise InputError(f"the depth must be from 0 to {MAX_DEPTH:,}, not {self.depth:,}")

    def is_decided(self, scoreboard: Scoreboard) -> bool:
        """The unit has failed in a way that more play cannot change."""
        return bool(scoreboard.awaited_failure(self.stop_at or ANY_FAILURE))
