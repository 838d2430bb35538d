"""The player's seat: looking at the glass and pressing keys. It judges nothing."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any, TypeVar

from segbench.spec.controls import Controls, Stuck
from segbench.spec.monitor import Monitor
from segbench.spec.pace import (
    LATEST_FLASH_PHASE,
    LATEST_RESPONSE,
    LATEST_START,
    MIN_WATCH,
    SLOWEST_RESPONSE,
    SLOWEST_START,
    latest_animation,
)
from segbench.spec.switches import RESET, AutoOff, MuteKey, OnOffKey
from segbench.spec.view import View, screen_of
from segbench.spec.watch import Watch
from segbench.support.errors import InputError
from segbench.target import wait_until

_Watch = TypeVar("_Watch", bound=Watch)

LONG_LOOK = MIN_WATCH + 0.5  # enough to judge flashing, and for any tune to end
LONGEST_LOOK = LATEST_FLASH_PHASE + 0.5
_MAX_HANDS_TO_USE_UP = 30
_LONGEST_TRAIL = 0.3  # of an analyzer's sight behind the unit, by which a key may come later than it seems


class Seat:
    """What a spec's procedures play from: it presses keys and waits for the unit.

    `seat["bank"]` is a field as the glass has it now.
    """

    def __init__(self, controls: Controls, monitor: Monitor, random: Random) -> None:
        self._controls, self.unit, self.random = controls, controls.unit, random
        self._monitor, self._assembler, self._scoreboard = monitor, monitor.assembler, monitor.scoreboard
        self.press_seconds = monitor.setup.press_seconds + monitor.setup.key_timing
        self._trail = _LONGEST_TRAIL if monitor.setup.sight_timing else 0
        self._trail += 2 * monitor.setup.picture_lag * bool(monitor.setup.shortest_picture)
        self.can_stack = controls.can_stack
        self._spec = spec = monitor.spec
        self._watched = ("ready", *spec.state_fields(monitor.setup), *spec.SIGNS)
        self._watches_text = any(name not in monitor.setup.reader.FIELDS for name in self._watched[1:])
        self._mute, self._on_off = spec.declared_part(MuteKey), spec.declared_part(OnOffKey)
        apart = {RESET, *spec.SWITCHES, *(part.key for part in (self._mute, self._on_off) if part)}
        self.game_keys: Sequence[str] = [key for key in controls.keys if key not in apart]
        """All but RESET, the switches and the keys that PARTS name."""
        self._cards_stacked = self._assembler.stacked["card"]
        self._interruption: tuple[Callable[[], object], bool] | None = None
        self._keys_to_interruption = 0

    def __getitem__(self, field: str) -> Any:
        observation = self._assembler.observation
        if observation is None:
            return None
        fields, screen = observation.fields, observation.screen
        return fields[field] if field in fields else screen.grids.get(field, screen.text.get(field))

    @property
    def screen(self) -> str:
        observation = self._assembler.observation
        return screen_of(observation) if observation else "off"

    @property
    def view(self) -> View:
        return View(self._assembler.observation)

    @property
    def state(self) -> list[Any]:
        """Compare two of these to learn whether anything has happened."""
        observation = self._assembler.observation
        if observation is None:
            return []
        return list(map(self.__getitem__ if self._watches_text else observation.fields.get, self._watched))

    def follows_other(self, reading: str) -> bool:
        """Whether the unit has been seen to follow the other reading."""
        return self._scoreboard.readings.settled.get(reading, False)

    def watch(self, kind: type[_Watch]) -> _Watch:
        """One of the spec's own, for what it has worked out so far."""
        return self._monitor.watch(kind)

    def _is_ready(self) -> bool:
        observation = self._assembler.observation
        if observation is None or observation.screen.blank or self._assembler.gap:
            return False
        return bool(observation.fields.get("ready", True))

    @property
    def _patience(self) -> float:
        """A little more than the monitor's, so that it has judged before the driver gives up."""
        observation, longest = self._assembler.observation, self._spec.LONGEST_ANIMATION
        is_hopeless = self._scoreboard.first_failure or self._scoreboard.doubt
        if observation is None or observation.screen.blank or observation.screen.all_on:
            return 1 + (SLOWEST_START if is_hopeless else LATEST_START)
        return 1 + (longest if is_hopeless else latest_animation(longest))

    def wait_until(self, condition: Callable[[], object], at_most: float) -> bool:
        end = self.unit.time + at_most
        return wait_until(self._controls, condition, lambda: end)

    def wait_for_picture(self, at_most: float) -> None:
        self._controls.wait_for_picture(at_most)

    def settle(self) -> str:
        """Waits until the unit wants a key, and returns the screen."""
        start, state, endless = None, None, self._spec.ENDLESS_SCREENS
        while not self._is_ready():
            self._await_sight()
            if self._is_ready():
                break
            now = self.unit.time
            if start is None or (endless and self.screen in endless and self.state != state):
                start, state = now, endless and self.state
            # Most animations are short, and the longer limit takes longer to work out.
            if (left := start + SLOWEST_RESPONSE - now) < 1e-3:
                left = start + self._patience - now
                if left < 1e-3:
                    raise Stuck(f"it stays on the {self.screen} screen")
            self._controls.wait_for_picture(left)
        return self.screen

    def press(self, *keys: str) -> str:
        """Presses each key once the unit wants one, and returns the screen that they lead to."""
        for key in keys:
            self.settle()
            self.begin(key)
        return self.settle()

    def any_key(self) -> str:
        """One of `game_keys` at random, and more often one of the spec's PLAY_KEYS."""
        favoured = self._spec.PLAY_KEYS if self.random.random() < 0.7 else ()
        return self.random.choice(favoured or self.game_keys)

    def interrupt(self, action: Callable[[], object], after_keys: int, in_mid_animation: bool) -> None:
        """Has the action done once, as the unit waits for a later key or just after it has taken it."""
        self._interruption, self._keys_to_interruption = (action, in_mid_animation), after_keys

    def _mind_interruption(self, in_mid_animation: bool) -> None:
        assert self._interruption
        action, is_for_an_animation = self._interruption
        if is_for_an_animation == in_mid_animation != self._is_ready():
            self._keys_to_interruption -= 1
            if self._keys_to_interruption < 0:
                self._interruption = None
                action()

    def begin(self, key: str) -> None:
        """Presses a key now, and returns as soon as its effect shows, or is overdue."""
        if self._interruption:
            self._mind_interruption(in_mid_animation=False)
        self._begin(key)
        if self._interruption:
            self._mind_interruption(in_mid_animation=True)

    def _begin(self, key: str) -> None:
        before, start, screen, was_ready = self.state, self.unit.time, self.screen, self._is_ready()
        self.tap(key)
        if self.state != before or (self._mute and key == self._mute.key):  # which shows nothing to wait for
            return
        # Where a key first seems to do nothing, it is given time, in case the unit is only slow.
        tried = self._controls.idle_keys
        is_patient = self._scoreboard.has_slow_keys or (was_ready and (screen, key) not in tried)
        limit = 1.05 * (LATEST_RESPONSE if is_patient else SLOWEST_RESPONSE) + self._trail
        if not self.wait_until(lambda: self.state != before, start + limit - self.unit.time) and was_ready:
            tried.add((screen, key))

    def tap(self, key: str) -> None:
        """Presses a key now, and waits for nothing."""
        self._await_sight()
        self._controls.press(key)

    def _await_sight(self) -> None:
        """A key that is pressed while the glass is hidden would be wasted. A lost view ends the run."""
        while (gap := self._assembler.gap) and gap.hidden:
            self._controls.wait(SLOWEST_RESPONSE / 2)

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
        is_longer = seconds == LONG_LOOK and self._scoreboard.wants_longer_looks
        self._controls.wait(LONGEST_LOOK if is_longer else seconds)
        self._await_sight()

    def switch_off(self) -> None:
        """With the spec's OnOffKey, whatever the unit is doing."""
        self.tap(self._on_off_key)
        if not self.wait_until(lambda: self.screen == "off", LATEST_RESPONSE + SLOWEST_RESPONSE):
            raise Stuck("it does not turn off")
        self.look(self.press_seconds)

    def switch_on(self) -> None:
        """Does nothing if the glass is lit."""
        if self.screen == "off":
            self.tap(self._on_off_key)
            if not self.wait_until(lambda: self.screen != "off", self._patience):
                raise Stuck("it does not turn on")
            self.look(self.press_seconds)

    def wake(self) -> None:
        """Tries each game key on a unit that has turned off, and then its OnOffKey or new batteries."""
        if self.screen == "off" and (self._on_off or self._spec.declared_part(AutoOff)):
            for key in self.random.sample(self.game_keys, len(self.game_keys)):
                self.tap(key)
            self.look(SLOWEST_RESPONSE)
            if self._on_off:
                self.switch_on()
            elif self.screen == "off":
                self._spec.recover(self)
            self.look(2 * SLOWEST_RESPONSE)

    def let_sleep(self) -> bool:
        """Leaves the unit until the spec's AutoOff is due, and says whether it has gone dark."""
        if not (part := self._spec.declared_part(AutoOff)):
            raise ValueError("the spec's PARTS has no AutoOff")
        patience = part.latest * (1 if part.when is None else 2)  # its state may be yet to come
        is_dark = self.wait_until(lambda: self.screen == "off", patience + 2 * SLOWEST_RESPONSE)
        self.look(SLOWEST_RESPONSE)
        return is_dark

    @property
    def _on_off_key(self) -> str:
        if not self._on_off:
            raise ValueError("the spec's PARTS has no OnOffKey")
        return self._on_off.key

    def begin_hand(self) -> None:
        """Call before each deal, so that a limit on hands can end the run."""
        self._controls.begin_hand()

    def reset(self) -> str:
        self.tap(RESET)
        self.dither()
        return self.settle()

    def change_batteries(self) -> str:
        self.unit.power(False)
        self.unit.wait(0.5)
        self.unit.power(True)
        self.unit.wait(2 * self.press_seconds)
        self.dither()
        return self.settle()

    def dither(self) -> None:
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

    def stack_moves(self, moves: Iterable[int]) -> None:
        """The opponent's next decisions, as values of the first of the device's `[[stacking.choices]]`."""
        for move in moves:
            self.unit.set_variable("move", move)

    def use_up_stacked_cards(self, play_a_hand: Callable[[], object]) -> None:
        """A unit may have drawn fewer than were stacked for it."""
        for _ in range(_MAX_HANDS_TO_USE_UP):
            if self._assembler.stacked["card"] >= self._cards_stacked:
                return
            play_a_hand()
        raise Stuck("it does not draw the cards that were stacked")


def drive(seat: Seat, action: Callable[[], object], knows_keys: bool = True) -> None:
    """A driver that trips on what it could not foresee is stuck, and not at fault.

    The fields of an unreadable glass are None, and an operator's wrong key may lead to any screen.
    """
    try:
        action()
    except (TypeError, AttributeError, LookupError, ValueError, AssertionError) as error:
        if isinstance(error, TypeError | AttributeError) and seat.screen == "unreadable":
            raise Stuck("it shows an unreadable screen") from None
        if seat._monitor.setup.shortest_picture and not isinstance(error, InputError):
            raise Stuck(f"the camera may have missed a picture before the {seat.screen} screen") from None
        if not (knows_keys or isinstance(error, InputError)):
            raise Stuck(f"another key may have led to the {seat.screen} screen") from None
        raise
