"""The means of writing rules as straight-line code that walks through the turns of a round."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Generic, NoReturn, TypeVar

from segbench.cards.deck import COVERED, DECK, EMPTY
from segbench.observe.fields import shown
from segbench.spec.record import Clause
from segbench.spec.referee import Candidate, Memory
from segbench.spec.tally import Odds
from segbench.turns.clauses import BUSY, NO_JOB, NO_REPEAT
from segbench.turns.turn import Turn, View

Clauses = str | Sequence[str]


class Stop(Exception):
    """The script cannot follow the unit any further."""


class Script(Generic[Memory]):
    """What a spec's rules walk through a round with: it gives each turn, and takes their checks.

    A check may name several clauses. A pass credits all; a departure blames the first assumption among them,
    and if there is none, the first.
    """

    def __init__(
        self, turns: Sequence[Turn], attempt: Candidate[Memory], clauses: Mapping[str, Clause]
    ) -> None:
        self.turns, self.turn = turns, turns[0]
        self._attempt, self._clauses = attempt, clauses
        self._passed_before_turn = 0
        self._in_turn = False

    @property
    def memory(self) -> Memory:
        return self._attempt.memory

    @memory.setter
    def memory(self, memory: Memory) -> None:
        self._attempt.memory = memory

    @property
    def before(self) -> View:
        return self.turn.before

    @property
    def after(self) -> View:
        return self.turn.after

    @property
    def is_stacked(self) -> bool:
        """A test chose some of this round's cards."""
        return any(turn.stacked for turn in self.turns)

    def next_key(self, *jobs: str) -> str:
        """Moves to the next turn. Given `jobs`, it passes over other keys, which must change nothing.

        If the round has no more turns, the rules end here.
        """
        while True:
            self._close_turn()
            if self._attempt.turns_begun == len(self.turns):
                raise Stop
            key = self._begin_turn()
            if not jobs or key in jobs:
                return key
            if NO_JOB in self._clauses:
                self.require_no_change(NO_JOB)
            elif self.turn.moved:
                self.give_up()

    def _begin_turn(self) -> str:
        attempt = self._attempt
        self.turn, self._in_turn = self.turns[attempt.turns_begun], True
        attempt.turns_begun += 1
        self._passed_before_turn = len(attempt.passed)
        return self.turn.key

    def _close_turn(self) -> None:
        if self._in_turn and self._had_busy_keys and not self.turn.ambiguous:
            self.credit(BUSY)
        self._in_turn = False

    @property
    def _had_busy_keys(self) -> bool:
        return self.turn.ignored_keys and BUSY in self._clauses

    def other_reading(self, reading: str) -> bool:
        """Ask only where the two differ. The round is tried both ways until the unit has shown its own."""
        return self._attempt.choices.other_reading(reading)

    def require(self, clauses: Clauses, what: str, expected: object, seen: object) -> None:
        """A check that the rest of the round depends on."""
        if expected != seen:
            self.derail(clauses, f"{what} {shown(expected)}", f"{what} {shown(seen)}")
        self.credit(clauses)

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
        """Checks that `cards`, which came from one shuffle, all differ. A stacked round is not judged.

        `sample` counts towards the test that the shuffle is fair. Give it once for each shuffle, with the
        cards that would have been shown whatever they were.
        """
        if self.is_stacked:
            return
        faces = _faces(cards)
        if NO_REPEAT in self._clauses and len(faces) > 1:
            twice = tuple(card for place, card in enumerate(faces) if card in faces[:place])
            self.observe(NO_REPEAT, "cards dealt twice:", (), twice)
        if sample and not self.turn.ambiguous:
            self._attempt.samples.append(_faces(sample))

    def count_hand(self, odds: Odds, kind: str) -> None:
        """For a soak's table of frequencies. Count only what would be seen whatever the cards were."""
        if kind not in odds.ways:
            raise ValueError(f"{kind} is not among the ways of {odds.title}")
        if not self.is_stacked:
            self._attempt.hands.append((odds, kind))

    def count_money(self, game: str, staked: int, returned: int) -> None:
        """For a soak's return to the player. `returned` is all that came back, with any of the stake."""
        if not (isinstance(staked, int) and isinstance(returned, int)):
            raise TypeError(f"money is counted in whole numbers, not {staked} and {returned}")
        if not self.is_stacked:
            self._attempt.money.append((game, staked, returned))

    def credit(self, clauses: Clauses) -> None:
        """A check of the rules' own has passed."""
        self._attempt.passed.extend(self._named(clauses))

    def depart(
        self, clauses: Clauses, expected: str, seen: str | None = None, at: View | None = None
    ) -> None:
        """A check of the rules' own has failed. `at` is the picture to show, by default `after`."""
        if self.turn.ambiguous:
            self.give_up()
        names = self._named(clauses)
        blamed = next((name for name in names if self._clauses[name].assumption), names[0])
        self._attempt.departures.append((blamed, (at or self.after).finding(expected, seen)))
        self._attempt.failures += not self._clauses[blamed].assumption

    def derail(
        self, clauses: Clauses, expected: str, seen: str | None = None, at: View | None = None
    ) -> NoReturn:
        """As `depart`, and the rest of the round cannot be followed."""
        self.depart(BUSY if self._had_busy_keys else clauses, expected, seen, at)
        self._attempt.derailed = True
        raise Stop

    def give_up(self) -> NoReturn:
        """Stops with no verdict on this turn."""
        del self._attempt.passed[self._passed_before_turn :]
        self._attempt.derailed = True
        raise Stop

    def _named(self, clauses: Clauses) -> Sequence[str]:
        names = (clauses,) if isinstance(clauses, str) else clauses
        for name in names:
            if name not in self._clauses:
                raise ValueError(f"{name} is not among the spec's CLAUSES")
        return names


def _faces(cards: Sequence[str]) -> list[str]:
    faces = [card for card in cards if card not in (COVERED, EMPTY)]
    for card in faces:
        if card not in DECK:
            raise ValueError(f"{card!r} is not a card such as 10H")
    return faces


_Script = TypeVar("_Script", bound=Script[Any])


def walk(script: _Script, rules: Callable[[_Script], object]) -> None:
    """Runs the rules until they end or stop. What they find is in the script's attempt."""
    with suppress(Stop):
        rules(script)
    if not script._attempt.derailed:
        script._close_turn()
