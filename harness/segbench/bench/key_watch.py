"""Finds out which keys have an effect, from what follows each press."""

from collections import Counter
from collections.abc import Mapping
from math import comb

from segbench.device.device import Device
from segbench.observe.sound.source import SourceWatch
from segbench.trace.events import Event, Key, Line, Picture, Power, Tone
from segbench.trace.probes import Probed

RESPONSE_SECONDS = 0.35
_SILENCE_BEFORE = 0.4  # longer than a rest within a tune
_STILLNESS_BEFORE = 1.2
_MAX_ODDS_OF_CHANCE = 1e-3  # with no Reader, a new picture or a sound may be the game's own doing
_IDLE = ""  # in place of a key, for a moment at which none is pressed
_MAX_PICTURES = 5000


class KeyWatch:
    """A sink for events that takes a key as proven once its presses have had an effect that chance cannot
    explain.
    """

    def __init__(self, device: Device, probed: Probed) -> None:
        self._probed, self._response = probed, RESPONSE_SECONDS + probed.camera_lag
        self._used = device.glass.used if device.glass else 0
        self._is_hidden = False
        self._feed = device.reader_feed()
        self._names = ("ready", *(device.crosscheck.fields or ()))
        self.presses: Counter[str] = Counter()
        self.proven: set[str] = set()
        self.blanking: set[str] = set()
        self._last_sound = self._last_unclear = self._last_novelty = float("-inf")
        self._source, self._is_unclear = SourceWatch(), False
        self.blank = True
        self.has_reader = "ready" in device.reader.FIELDS
        self._calm_presses: Counter[str] = Counter()
        self._answered: Counter[str] = Counter()
        self._seen: set[str] = set()
        self._down: set[str] = set()
        self._sounding = False
        self._press: Key | None = None
        self._before: Mapping[str, object] = {}
        self._was_silent = self._was_calm = False

    def is_calm(self, now: float) -> bool:
        """Whether the effect of a press now could be told from what the unit does by itself."""
        ready = not self._is_hidden and self._state()["ready"]
        return self._is_silent(now) and bool(self._is_still(now) if ready is None else ready)

    def watch_idle(self, now: float) -> None:
        """Counts how often the unit seems to answer when no key is pressed."""
        self._begin(Key(now, _IDLE, True))

    def __call__(self, event: Event) -> None:
        if self._press and (event.t - self._press.t > self._response or type(event) is Power):
            self._press = None
        if type(event) is Picture and self._is_unread(event):
            return
        self._feed.take(event)
        is_the_units = self._source.is_the_units(event)
        if type(event) is Key:
            (self._down.add if event.down else self._down.discard)(event.key)
        if len(self._down) > 1 or self._is_hidden:  # whatever follows could be the doing of another
            self._press = None
        elif type(event) is Key and event.down:
            self.presses[event.key] += 1
            self._begin(event)
        if type(event) is Tone:
            if self._is_unclear:
                self._last_unclear = event.t
            self._is_unclear = bool(event.unclear)
            if event.acoustic and not (event.tone or self._sounding):  # only the room has changed
                return
            self._sounding, self._last_sound = event.tone > 0, event.t
            if event.acoustic and not (is_the_units and event.t - self._last_unclear >= _SILENCE_BEFORE):
                return  # it may be the room's, or have begun before the press
        if type(event) in (Tone, Line):
            if self._press and self._was_silent and self._before["ready"]:
                self.proven.add(self._press.key)
            self._note_answer()
        elif type(event) is Picture:
            self._see(event)

    def _is_unread(self, picture: Picture) -> bool:
        """A glass that a camera cannot see is not blank, and a finger in the way is no answer to a key."""
        is_unread = self._probed.is_dark(picture) is None or self._probed.hides(picture, self._used)
        self._is_hidden = is_unread and not picture.changing
        if is_unread and picture.changing:
            self.blank, self._last_novelty = False, picture.t
        return is_unread

    def _see(self, picture: Picture) -> None:
        self.blank, is_new = bool(self._probed.is_dark(picture)), picture.lcd not in self._seen
        if is_new:
            if len(self._seen) >= _MAX_PICTURES:
                self._seen.clear()
            self._seen.add(picture.lcd)
            self._last_novelty = picture.t
        if self._press is None:
            return
        key = self._press.key
        if self.blank and key != _IDLE:
            self.blanking.add(key)
        if self.has_reader and (self.blank or (self._before["ready"] and self._state() != self._before)):
            self.proven.add(key)
        if is_new or self.blank:
            self._note_answer()

    def _begin(self, press: Key) -> None:
        self._press, self._before, self._was_silent = press, self._state(), self._is_silent(press.t)
        self._was_calm = not self.has_reader and not self.blank and self.is_calm(press.t)
        self._calm_presses[press.key] += self._was_calm

    def _note_answer(self) -> None:
        """Fisher's exact test of the key's presses against the idle moments."""
        if not (self._press and self._was_calm):
            return
        key, self._was_calm = self._press.key, False
        self._answered[key] += 1
        presses, idle = self._calm_presses[key], self._calm_presses[_IDLE]
        answers = self._answered[key] + self._answered[_IDLE]
        ways = sum(
            comb(presses, n) * comb(idle, answers - n) for n in range(self._answered[key], answers + 1)
        )
        if key != _IDLE and ways < _MAX_ODDS_OF_CHANCE * comb(presses + idle, answers):
            self.proven.add(key)

    def _state(self) -> Mapping[str, object]:
        readings = self._feed.read()
        return {name: readings.get(name) for name in self._names}

    def _is_silent(self, now: float) -> bool:
        return not self._sounding and now - self._last_sound >= _SILENCE_BEFORE

    def _is_still(self, now: float) -> bool:
        return now - self._last_novelty >= _STILLNESS_BEFORE
