"""Tells the unit's notes from the room's, with no sound map."""

import math

from segbench.trace.events import Event, Key, Power, Tone

_ANSWER_SECONDS, _LONGEST_REST = 0.6, 0.3
_NOTES_IN_A_TUNE = 3


class SourceWatch:
    """A voice can pass for a note, but only amid unclear sound. A beep in the room answers no key."""

    def __init__(self) -> None:
        self._input = -math.inf
        self._last = Tone(-math.inf, 0.0)
        self._notes, self._answers = 0, False

    def take_input(self, event: Event) -> None:
        if type(event) is Key or type(event) is Power:
            self._input = event.t

    def is_the_units(self, event: Event) -> bool:
        """Takes every event. True for a note that answers an input, or comes after two others."""
        if type(event) is not Tone:
            self.take_input(event)
            return False
        last, self._last = self._last, event
        if event.unclear:
            self._notes = 0
        if not (event.acoustic and event.tone):
            return event.tone > 0
        if not self._notes or (not last.tone and event.t - last.t > _LONGEST_REST):
            self._notes, self._answers = 0, not last.unclear and event.t - self._input < _ANSWER_SECONDS
        self._notes += 1
        return self._answers or self._notes >= _NOTES_IN_A_TUNE
