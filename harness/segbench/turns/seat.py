"""The player's seat: looking at the glass and pressing keys. It judges nothing."""

from collections.abc import Callable, Collection, Iterable, Sequence
from random import Random
from typing import Any

from segbench.spec.controls import Controls, Stuck
from segbench.spec.spec import Monitor
from segbench.target import wait_until
from segbench.turns.turn import (
    LONGEST_ANIMATION,
    MIN_WATCH,
    RESET,
    SLOWEST_RESPONSE,
    SLOWEST_START,
)

LONG_LOOK = MIN_WATCH + 0.5  # enough to judge flashing, and for any tune to end
_MAX_HANDS_TO_USE_UP = 30


class Seat:
    """What a spec's procedures play from: it presses keys and waits for the unit.

    `seat["bank"]` is a field as the glass has it now.
    """

    def __init__(
        self,
        controls: Controls,
        monitor: Monitor,
        random: Random,
        state_fields: Sequence[str] = (),
        longest_animation: float = LONGEST_ANIMATION,
        endless_screens: Collection[str] = (),
    ) -> None:
        self._controls, self.unit, self.random = controls, controls.unit, random
        self.press_seconds = monitor.setup.press_seconds
        self._assembler, self._longest_animation = monitor.assembler, longest_animation
        self._watched = ("ready", *(state_fields or monitor.setup.reader.FIELDS))
        self._endless_screens = endless_screens
        self._cards_stacked = 0

    def __getitem__(self, field: str) -> Any:
        observation = self._assembler.observation
        return observation.fields.get(field) if observation else None

    @property
    def screen(self) -> str:
        return str(self["screen"] or "off")

    @property
    def state(self) -> list[Any]:
        """Compare two of these to learn whether anything has happened."""
        observation = self._assembler.observation
        return list(map(observation.fields.get, self._watched)) if observation else []

    @property
    def _patience(self) -> float:
        """A little more than the monitor's, so that it has judged before the driver gives up."""
        return 1 + (SLOWEST_START if self.screen == "off" else self._longest_animation)

    def wait_until(self, condition: Callable[[], object], at_most: float) -> bool:
        end = self.unit.time + at_most
        return wait_until(self._controls, condition, lambda: end)

    def settle(self) -> str:
        """Waits until the unit wants a key, and returns the screen."""
        start, state = self.unit.time, None

        def deadline() -> float:
            nonlocal start, state
            if self.screen in self._endless_screens and self.state != state:
                start, state = self.unit.time, self.state
            return start + self._patience

        if not wait_until(self._controls, lambda: self["ready"], deadline):
            raise Stuck(f"it stays on the {self.screen} screen")
        return self.screen

    def press(self, *keys: str) -> str:
        """Presses each key once the unit wants one, and returns the screen that they lead to."""
        for key in keys:
            self.settle()
            self.begin(key)
        return self.settle()

    def begin(self, key: str) -> None:
        """Presses a key now, and returns as soon as its effect shows, or is overdue."""
        before, start = self.state, self.unit.time
        self.tap(key)
        self.wait_until(lambda: self.state != before, start + 1.05 * SLOWEST_RESPONSE - self.unit.time)

    def tap(self, key: str) -> None:
        """Presses a key now, and waits for nothing."""
        self._controls.press(key)

    def keep_down(self, key: str) -> str:
        """Holds a key until the unit has been waiting again for a while."""
        self.settle()
        self.unit.hold(key)
        try:
            self.look(SLOWEST_RESPONSE)
            self.settle()
            self.look()
        finally:
            self.unit.release(key)
        self.look(self.press_seconds)
        return self.settle()

    def look(self, seconds: float = LONG_LOOK) -> None:
        self._controls.wait(seconds)

    def begin_hand(self) -> None:
        """Call before each deal, so that a limit on hands can end the run."""
        self._controls.begin_hand()

    def reset(self) -> str:
        self.tap(RESET)
        self._dither()
        return self.settle()

    def change_batteries(self) -> str:
        self.unit.power(False)
        self.unit.wait(0.5)
        self.unit.power(True)
        self.unit.wait(2 * self.press_seconds)
        self._dither()
        return self.settle()

    def _dither(self) -> None:
        """A unit has only key timing to shuffle by, so after a restart no two games may be timed alike."""
        self.unit.wait(self.random.uniform(0, 0.25))

    def set_bank(self, amount: int) -> None:
        self.unit.stack_bank(amount)
        self.look(SLOWEST_RESPONSE + 3 * self.press_seconds)

    def stack(self, cards: str | Iterable[str]) -> None:
        """The next cards that the unit draws will be these."""
        listed = cards.split() if isinstance(cards, str) else list(cards)
        self._cards_stacked += len(listed)
        self.unit.stack_deck(listed)

    def use_up_stacked_cards(self, play_a_hand: Callable[[], object]) -> None:
        """A unit may have drawn fewer than were stacked for it."""
        for _ in range(_MAX_HANDS_TO_USE_UP):
            if self._assembler.stacked["card"] >= self._cards_stacked:
                return
            play_a_hand()
        raise Stuck("it does not draw the cards that were stacked")
