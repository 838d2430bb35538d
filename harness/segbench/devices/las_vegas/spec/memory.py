"""What carries over between rounds but is not on the glass."""

from dataclasses import dataclass
from typing import Self

from segbench import Script

from ..reader import PLAYERS


@dataclass(frozen=True)
class Memory:
    """The defaults are for when nothing is known."""

    p2_may_be_next: bool = True  # to give a wallet, once P1 has
    may_have_been_in_the_hole: frozenset[str] = frozenset(PLAYERS)

    def __deepcopy__(self, memo: object) -> Self:
        """It never changes, and is copied for every round."""
        return self


Round = Script[Memory]
