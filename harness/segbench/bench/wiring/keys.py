"""Finds out which keys have an effect, from what follows each press."""

from collections import Counter
from collections.abc import Mapping

from segbench.device import Device
from segbench.events import Event, Key, Line, Picture, Power, Tone

RESPONSE_SECONDS = 0.35
_SILENCE_BEFORE = 0.4  # longer than a rest within a tune
_STILLNESS_BEFORE = 1.2
_HINTS_TO_BE_SURE = 3  # with no Reader, a new picture may be an animation's and not the key's
_MOST_PICTURES = 5000


class KeyWatch:
    def __init__(self, device: Device) -> None:
        self._feed = device.reader_feed()
        self._names = ("ready", *(device.crosscheck.fields or ()))
        self.presses: Counter[str] = Counter()
        self.proven: set[str] = set()
        self.blanking: set[str] = set()
        self.last_sound = self._last_novelty = float("-inf")
        self.blank = True
        self._hints: Counter[str] = Counter()
        self._seen: set[str] = set()
        self._down: set[str] = set()
        self._sounding = False
        self._press: Key | None = None
        self._before: Mapping[str, object] = {}
        self._was_silent = self._was_still = False

    def is_calm(self, now: float) -> bool:
        """Whether the effect of a press now could be told from what the unit does by itself."""
        ready = self._state()["ready"]
        return self._is_silent(now) and bool(self._is_still(now) if ready is None else ready)

    def __call__(self, event: Event) -> None:
        if self._press and (event.t - self._press.t > RESPONSE_SECONDS or type(event) is Power):
            self._press = None
        self._feed.take(event)
        if type(event) is Key:
            (self._down.add if event.down else self._down.discard)(event.key)
        if len(self._down) > 1:  # whatever follows could be the doing of either
            self._press = None
        elif type(event) is Key and event.down:
            self.presses[event.key] += 1
            self._press, self._before = event, self._state()
            self._was_silent, self._was_still = self._is_silent(event.t), self._is_still(event.t)
        if type(event) is Tone:
            self._sounding, self.last_sound = event.tone > 0, event.t
            if self._press and self._was_silent and (self._before["ready"] or self._was_still):
                self.proven.add(self._press.key)
        elif type(event) is Line and self._press and self._was_silent and self._before["ready"]:
            self.proven.add(self._press.key)
        elif type(event) is Picture:
            self._see(event)

    def _see(self, picture: Picture) -> None:
        self.blank, is_new = not picture.lcd.strip("0?"), picture.lcd not in self._seen
        if is_new:
            if len(self._seen) >= _MOST_PICTURES:
                self._seen.clear()
            self._seen.add(picture.lcd)
            self._last_novelty = picture.t
        if self._press is None:
            return
        key, ready = self._press.key, self._before["ready"]
        if self.blank:
            self.blanking.add(key)
        elif ready is None and is_new and self._was_still:
            self._hints[key] += 1
            self._was_still = False
        if self.blank or (ready and self._state() != self._before) or self._hints[key] >= _HINTS_TO_BE_SURE:
            self.proven.add(key)

    def _state(self) -> Mapping[str, object]:
        readings = self._feed.read()
        return {name: readings.get(name) for name in self._names}

    def _is_silent(self, now: float) -> bool:
        return not self._sounding and now - self.last_sound >= _SILENCE_BEFORE

    def _is_still(self, now: float) -> bool:
        return now - self._last_novelty >= _STILLNESS_BEFORE
