"""What the toolkit needs to be told of a game in order to judge it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import ClassVar, Generic, cast

from segbench.spec.referee import Memory
from segbench.turns.script import Script
from segbench.turns.turn import LONGEST_ANIMATION, View


class Rules(ABC, Generic[Memory]):
    """A game's rules, as the toolkit calls them.

    A round may be tried more than once, so rules keep nothing in `self`, only in `script.memory`.
    """

    BETWEEN_ROUNDS: ClassVar[Collection[str]] = ()  # screens from which play can be followed afresh
    HAND_SCREENS: ClassVar[Collection[str]] = ()  # a round that shows one of these counts as a hand
    STATE: ClassVar[Sequence[str]] = ()  # the fields that only a key may change; by default, all
    SIDE_KEYS: ClassVar[Collection[str]] = ()  # not part of the game, such as MUTE and ON/OFF
    SWITCHES: ClassVar[Collection[str]] = ()  # keys that stay where they are put
    BUSY_KEYS: ClassVar[Collection[str]] = ()  # game keys that have a job in mid-animation
    LONGEST_ANIMATION: ClassVar[float] = LONGEST_ANIMATION
    ENDLESS_SCREENS: ClassVar[Collection[str]] = ()  # may last any time, while the state keeps changing
    HELD_SCREENS: ClassVar[Collection[str]] = ()  # may last for as long as a key is down
    STARTS_BY_ITSELF: ClassVar[bool] = True  # False if it may stay dark after a restart

    @abstractmethod
    def follow(self, script: Script[Memory]) -> None:
        """Judges the turns from one wait between rounds to the next. It begins with `script.next_key`."""

    def follow_restart(self, script: Script[Memory]) -> None:
        """Judges `script.turn`, which RESET or new batteries began. Its `before` is dark if not known."""

    def new_memory(self) -> Memory:
        """What carries over between rounds but is not on the glass, as it is when nothing is known."""
        return cast(Memory, None)

    def bank_stacked(self, memory: Memory) -> Memory:
        """What is still known once a test has replaced the bank."""
        return memory

    def is_between_rounds(self, view: View) -> bool:
        return view.screen in self.BETWEEN_ROUNDS
