"""The means of writing rules as straight-line code that walks through the turns of a round."""

from collections.abc import Mapping, Sequence
from typing import Generic, NoReturn, TypeVar

from segbench.cards import COVERED, EMPTY
from segbench.fields import shown
from segbench.validation.readings import Choices
from segbench.validation.record import Clause, Finding
from segbench.validation.tally import Odds
from segbench.validation.turns.clauses import BUSY, NO_JOB, NO_REPEAT
from segbench.validation.turns.turn import Turn, View

Memory = TypeVar("Memory")
Clauses = str | Sequence[str]


class Stop(Exception):
    """The script cannot follow the unit any further."""


class Script(Generic[Memory]):
    """A check may name several clauses. A pass credits all; a departure blames the first assumption
    among them, and if there is none, the first."""

    def __init__(
        self, turns: Sequence[Turn], memory: Memory, choices: Choices, clauses: Mapping[str, Clause]
    ) -> None:
        self.turns, self.memory, self.choices, self._clauses = turns, memory, choices, clauses
        self.turn = turns[0]
        self.turns_followed = 0
        self.passed: list[str] = []
        self.departures: list[tuple[str, Finding]] = []
        self.samples: list[Sequence[str]] = []
        self.hands: list[tuple[Odds, str]] = []
        self.money: list[tuple[str, int, int]] = []
        self.derailed = self._murky = False
        self._passed_before_turn = 0

    @property
    def before(self) -> View:
        return self.turn.before

    @property
    def after(self) -> View:
        return self.turn.after

    @property
    def failures(self) -> int:
        return sum(not self._clauses[clause].assumption for clause, _ in self.departures)

    def next_key(self, *jobs: str) -> str:
        """Moves to the next turn. Given `jobs`, it passes over other keys, which must change nothing.

        If the round has no more turns, the rules end here.
        """
        while True:
            self.close_turn()
            if self.turns_followed == len(self.turns):
                raise Stop
            self.turn = self.turns[self.turns_followed]
            self.turns_followed += 1
            self._passed_before_turn = len(self.passed)
            self._murky |= self.turn.murky
            if not jobs or self.turn.key in jobs:
                return self.turn.key
            if NO_JOB in self._clauses:
                self.require_no_change(NO_JOB)
            elif self.turn.moved:
                self.give_up()

    def close_turn(self) -> None:
        if self.turns_followed and self._had_busy_keys and not self._murky:
            self.credit(BUSY)

    @property
    def _had_busy_keys(self) -> bool:
        return BUSY in self._clauses and self.turn.ignored_keys

    def other_reading(self, reading: str) -> bool:
        """Ask only where the two differ. The round is tried both ways until the unit has shown its own."""
        return self.choices.other_reading(reading)

    def require(self, clauses: Clauses, what: str, expected: object, seen: object) -> None:
        """A check that the rest of the round depends on."""
        self.require_that(clauses, expected == seen, f"{what} {shown(expected)}", f"{what} {shown(seen)}")

    def require_that(self, clauses: Clauses, right: bool, expected: str, seen: str | None = None) -> None:
        if not right:
            self.derail(clauses, expected, seen)
        self.credit(clauses)

    def require_after(self, clauses: Clauses, **fields: object) -> None:
        """The fields have these values once the unit is waiting again."""
        for name, expected in fields.items():
            if self.after[name] != expected:
                self.derail(clauses, f"{name} {shown(expected)}", f"{name} {shown(self.after[name])}")
        self.credit(clauses)

    def require_only(self, clauses: Clauses, **fields: object) -> None:
        """As `require_after`, and the rest of the state is as it was."""
        self.require_after(clauses, **(self.before.state | fields))

    def require_no_change(self, clauses: Clauses) -> None:
        if self.turn.moved:
            was, now = self.after.differences_from(self.before)
            self.derail(clauses, f"still {was} after {self.turn.key}", now)
        self.credit(clauses)

    def observe(self, clauses: Clauses, what: str, expected: object, seen: object) -> None:
        """A check after which the round can still be followed."""
        if expected == seen:
            self.credit(clauses)
        else:
            self.depart(clauses, f"{what} {shown(expected)}", f"{what} {shown(seen)}")

    def observe_flashing(self, clauses: Clauses, lamp: str) -> None:
        if (flashing := self.turn.is_flashing(lamp)) is not None:
            self.observe(clauses, f"{lamp} flashing:", True, flashing)

    def observe_sound(self, clauses: Clauses, effect: str, expected: bool = True) -> None:
        """An effect that is rightly absent earns no credit."""
        heard = self.turn.heard(effect)
        if heard is not None and (heard or expected):
            self.observe(clauses, f"the {effect} sound:", expected, heard)

    def dealt(self, cards: Sequence[str], sample: Sequence[str] = ()) -> None:
        """`cards` came from one shuffle. `sample` is for the test of fairness, once for each shuffle:
        those that would have been shown whatever they were. A stacked round is not judged."""
        if any(turn.stacked for turn in self.turns):
            return
        faces = [card for card in cards if card not in (COVERED, EMPTY)]
        if NO_REPEAT in self._clauses and len(faces) > 1:
            twice = tuple(card for place, card in enumerate(faces) if card in faces[:place])
            self.observe(NO_REPEAT, "cards dealt twice:", (), twice)
        if sample and not self._murky:
            self.samples.append([card for card in sample if card not in (COVERED, EMPTY)])

    def count_hand(self, odds: Odds, kind: str) -> None:
        """For a soak's table of frequencies. Count only what would be seen whatever the cards were."""
        self.hands.append((odds, kind))

    def count_money(self, game: str, staked: int, returned: int) -> None:
        """For a soak's return to the player. `returned` is all that came back, with any of the stake."""
        self.money.append((game, staked, returned))

    def credit(self, clauses: Clauses) -> None:
        self.passed.extend(self._named(clauses))

    def depart(
        self, clauses: Clauses, expected: str, seen: str | None = None, at: View | None = None
    ) -> None:
        if self._murky:
            self.give_up()
        names = self._named(clauses)
        blamed = next((name for name in names if self._clauses[name].assumption), names[0])
        self.departures.append((blamed, (at or self.after).finding(expected, seen)))

    def derail(
        self, clauses: Clauses, expected: str, seen: str | None = None, at: View | None = None
    ) -> NoReturn:
        self.depart(BUSY if self._had_busy_keys else clauses, expected, seen, at)
        self.derailed = True
        raise Stop

    def give_up(self) -> NoReturn:
        """Stops with no verdict on this turn."""
        del self.passed[self._passed_before_turn :]
        self.derailed = True
        raise Stop

    def _named(self, clauses: Clauses) -> Sequence[str]:
        names = (clauses,) if isinstance(clauses, str) else clauses
        for name in names:
            if name not in self._clauses:
                raise ValueError(f"{name} is not among the spec's CLAUSES")
        return names
