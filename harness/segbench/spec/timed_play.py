"""Finds its way to a state on a unit that it knows nothing of, by random keys and by waiting."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from segbench.spec.conditions import Scene, State
from segbench.spec.pace import SLOWEST_RESPONSE, SLOWEST_START
from segbench.spec.switches import OnOffKey
from segbench.spec.timeline import LAG, TimedWatch

if TYPE_CHECKING:
    from segbench.spec.seat import Seat

_STEPS_TO_SEEK, _STEPS_TO_WANDER, _MAX_REPEATS = 40, 6, 12
_CHANCE_OF_REPEATS = _CHANCE_OF_A_WAIT = 0.3
_HORIZON = 120.0  # the longest wait for something to come by itself, unless a clause takes longer


class Explorer:
    def __init__(self, seat: "Seat") -> None:
        self._seat, self._random, self._watch = seat, seat.random, seat.watch(TimedWatch)
        self.spec, self.setup = self._watch.spec, self._watch.setup
        patience = max(each.patience for each in self.spec.declared_parts())
        self._stillness = max(patience, 2 * SLOWEST_RESPONSE)  # after which it is taken to be at rest
        self._horizon = max(_HORIZON, 2 * patience)

    def look(self, seconds: float) -> None:
        self._seat.look(seconds)

    def _holds(self, state: State) -> bool:
        view = self._seat.view
        if not view.picture or view.screen == "unreadable" or self._is_off:
            return False
        return bool(state.holds(Scene(view.t, view, self._watch.newest.lines)))

    @property
    def _is_off(self) -> bool:
        return self._watch.is_off_if_blank and self._seat.screen == "off"

    @property
    def _is_astray(self) -> bool:
        return self._seat.screen not in ("off", "unreadable") and self.spec.is_astray(self._seat.view)

    def _has_come(self, state: State) -> bool:
        """And has lasted, so that it is no half-drawn picture."""
        if self._holds(state):
            self.look(2 * LAG)
            return True
        return False

    def seek(self, state: State) -> bool:
        """A unit that never gets there is restarted, in case it is at a dead end."""
        seat = self._seat
        if not seat.view.picture or seat.screen == "off":
            seat.wait_until(lambda: seat.screen != "off", SLOWEST_START)
            self.look(SLOWEST_RESPONSE)
        end = seat.unit.time + 3 * self._horizon
        for _ in range(_STEPS_TO_SEEK):
            seat.wake()
            if self._has_come(state):
                return True
            if seat.unit.time > end:
                break
            if self._is_astray:
                self.spec.recover(seat)
                continue
            if seat.game_keys:
                self._press_towards(state)
            if not seat.game_keys or self._random.random() < _CHANCE_OF_A_WAIT:
                self._let_run(state)
        if seat.game_keys:  # without any, time is all that moves it on
            self.spec.recover(seat)
        return False

    def _press_towards(self, state: State) -> None:
        random, key = self._random, self._seat.any_key()
        for _ in range(random.randint(2, _MAX_REPEATS) if random.random() < _CHANCE_OF_REPEATS else 1):
            self._press(key)
            if self._seat.wait_until(lambda: self._holds(state), 2 * LAG):
                return

    def _press(self, key: str) -> None:
        seat = self._seat
        if seat.screen != "off":
            seat.wait_until(lambda: seat.view.ready, self.spec.LONGEST_ANIMATION)
        seat.tap(key)

    def _let_run(self, state: State) -> None:
        """Waits for the state for as long as the glass keeps showing something new."""
        seat, news_at = self._seat, self._seat.unit.time
        end, seen = news_at + self._horizon, set()
        while (left := end - seat.unit.time) > LAG:
            if self._holds(state) or self._is_off or self._is_astray:
                return
            seat.wait_for_picture(min(left, self._stillness + LAG))
            if (picture := seat.view.picture) not in seen:
                seen.add(picture)
                news_at = max(news_at, seat.view.t)
            if seat.unit.time > news_at + self._stillness and seat.game_keys:
                return

    def stay(self, state: State, seconds: float) -> None:
        """Presses nothing while the state lasts."""
        seat, end = self._seat, self._seat.unit.time + seconds
        while seat.wait_until(lambda: not self._holds(state), end - seat.unit.time):
            self.look(2 * LAG)
            if not self._holds(state):
                return

    def wander(self, state: State, rest: float) -> None:
        """Presses a few keys while the state lasts, and rests after each."""
        seat = self._seat
        for _ in range(_STEPS_TO_WANDER if rest < _HORIZON else 2):
            if not self._holds(state):
                return
            if seat.game_keys:
                self._press(seat.any_key())
            self.stay(state, rest + self._stillness * (self._random.random() < _CHANCE_OF_A_WAIT))

    def press_repeatedly(self, keys: Sequence[str], state: State, rest: float) -> None:
        """Each press is made in the state, at no set moment, and is given its time."""
        seat, end = self._seat, self._seat.unit.time + _HORIZON / 2
        for _ in range(max(1, min(_MAX_REPEATS, int(_HORIZON / rest)))):
            if seat.unit.time > end + _MAX_REPEATS * rest or not self.seek(state):  # the way back is long
                return
            seat.dither()
            self._press(self._random.choice(keys or seat.game_keys or self.setup.keys))
            self.look(rest)

    def press_while_off(self, keys: Sequence[str], rest: float) -> None:
        seat = self._seat
        seat.wake()
        seat.look()
        if self.spec.declared_part(OnOffKey):
            seat.switch_off()
        elif not seat.let_sleep():
            return
        self.look(SLOWEST_RESPONSE)
        seat.dither()
        seat.tap(self._random.choice(keys or self.setup.keys))
        self.look(rest)
        seat.wake()
