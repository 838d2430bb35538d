"""Checks how late a microphone's sound arrives, from how soon the unit is heard to answer keys."""

import math
from collections import deque

from segbench.trace.events import Event, Key, Tone

_KEPT, _MIN_ANSWERS = 20, 4
_SILENCE_BEFORE, _LONGEST_ANSWER = 0.3, 6.0


class SoundDelay:
    """A sink for events. A unit cannot answer before it is asked, so its quick answers bound the delay."""

    def __init__(self, key_timing: float) -> None:
        self._key_timing = key_timing
        self._answers = deque[float](maxlen=_KEPT)
        self._asked, self._sounded, self._is_sounding = -math.inf, -math.inf, False
        self._at_most = math.inf

    def __call__(self, event: Event) -> None:
        if type(event) is Key and event.down:
            is_quiet = not self._is_sounding and event.t > self._sounded + _SILENCE_BEFORE
            self._asked = event.t if is_quiet else -math.inf
        elif type(event) is Tone and (event.tone or self._is_sounding):
            if event.t - self._asked < _LONGEST_ANSWER:
                self._note(event.t - self._asked)
            self._asked, self._sounded, self._is_sounding = -math.inf, event.t, event.tone > 0

    def _note(self, seconds: float) -> None:
        """The lower quartile counts, since a sound may follow a key by chance."""
        self._answers.append(seconds)
        if len(self._answers) >= _MIN_ANSWERS:
            self._at_most = min(self._at_most, sorted(self._answers)[len(self._answers) // 4])

    def doubt(self, timing: float, stated_delay: float, press_seconds: float) -> str | None:
        excess = self._at_most - press_seconds - self._key_timing - timing
        if not 0 < excess < math.inf:
            return None
        return (
            f"the unit is heard to answer a key only after {self._at_most:.2f} s, where the microphone is to "
            f"be {timing:g} s late at most; either it or the unit is slow. Set sound.delay_s to "
            f"{stated_delay + excess + press_seconds:.2f}, or use a quicker microphone"
        )
