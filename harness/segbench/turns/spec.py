"""The spec of a turn-based game: rules that walk through each round."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar, Generic, cast

from segbench.spec.event_assembler import Setup
from segbench.spec.monitor import Monitor
from segbench.spec.referee import Memory
from segbench.spec.seat import Seat
from segbench.spec.spec import Spec
from segbench.spec.switches import MuteKey, OnOffKey
from segbench.spec.view import View
from segbench.spec.watch import Watch
from segbench.support.errors import InputError
from segbench.turns.clauses import BUSY, TOGETHER
from segbench.turns.follower import Follower
from segbench.turns.script import Script

_MAX_KEYS_TO_FINISH = 100


class TurnSpec(Spec, ABC, Generic[Memory]):
    """A round may be tried more than once, so rules keep nothing in `self`, only in `script.memory`."""

    BETWEEN_ROUNDS: ClassVar[Collection[str]] = ()  # screens from which play can be followed afresh
    HAND_SCREENS: ClassVar[Collection[str]] = ()  # a round that shows one of these counts as a hand
    SIDE_KEYS: ClassVar[Collection[str]] = ()  # not part of the game, beside those that PARTS name
    BUSY_KEYS: ClassVar[Collection[str]] = ()  # game keys that have a job in mid-animation
    INFERRED_KEYS: ClassVar[Sequence[str]] = ()  # tried at each change in a recording that has no keys
    FILM_CLAUSES: ClassVar[Collection[str]] = ()  # those that hold whichever keys led to what a film shows
    HELD_SCREENS: ClassVar[Collection[str]] = ()  # may last for as long as a key is down
    LAST_SCREENS: ClassVar[Mapping[str, str]] = {}  # by screen: the assumption that the unit moves on from it
    STARTS_BY_ITSELF: ClassVar[bool] = True  # False if it may stay dark after a restart

    _SCREEN_LISTS = (*Spec._SCREEN_LISTS, "BETWEEN_ROUNDS", "HAND_SCREENS", "HELD_SCREENS", "LAST_SCREENS")
    _OTHER_LISTS = (*Spec._OTHER_LISTS, "SIDE_KEYS", "BUSY_KEYS", "INFERRED_KEYS", "FILM_CLAUSES")

    @abstractmethod
    def follow(self, script: Script[Memory]) -> None:
        """Judges the turns from one wait between rounds to the next. It begins with `script.next_key`."""

    @abstractmethod
    def play(self, seat: Seat, wanted: frozenset[str]) -> None: ...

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

    def may_take_unseen(self, view: View, key: str) -> bool:
        """Whether this key, pressed in mid-animation, may be taken with no mark on the glass."""
        return False

    def finish(self, seat: Seat) -> None:
        for _ in range(_MAX_KEYS_TO_FINISH):
            seat.settle()
            if self.is_between_rounds(seat.view):
                return
            seat.press(seat.any_key())

    def side_keys(self) -> frozenset[str]:
        parts = self.declared_part(OnOffKey), self.declared_part(MuteKey)
        return frozenset([*self.SIDE_KEYS, *(part.key for part in parts if part)])

    def needing_exact_timing(self) -> Iterable[str]:
        return BUSY, TOGETHER

    def make_watches(self, monitor: Monitor) -> Iterable[Watch]:
        return [Follower(self, monitor), *super().make_watches(monitor)]

    def check_declarations(self, setup: Setup, keys: Collection[str]) -> None:
        super().check_declarations(setup, keys)
        if not self.BETWEEN_ROUNDS:
            raise InputError("the spec's BETWEEN_ROUNDS must be a list of one or more screens")
        if "ready" not in setup.reader.FIELDS:
            raise InputError("the spec needs a Reader with the fields ready")
