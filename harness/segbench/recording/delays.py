"""Tells what the unit did while the recording kept a test's input waiting."""

from collections.abc import Mapping
from typing import Any

from segbench.observe.lcd.blink import LONGEST_PHASE
from segbench.recording.cursor import Cursor
from segbench.recording.recording import Recording
from segbench.trace.events import Event
from segbench.trace.picture import is_blank, is_whole

_SINCE_THE_LAST_KEY = ("sound", "line", "flashing")


class DelayWatch:
    """A sink for the events that the cursor gives out."""

    def __init__(self, recording: Recording) -> None:
        self._recording, self._observer = recording, recording.device.observer()
        self._left_by_a_delay: dict[str, tuple[object, float]] = {}

    def __call__(self, event: Event) -> None:
        self._observer(event)
        if self._left_by_a_delay:
            now = self._observer.fields(event.t)
            left = self._left_by_a_delay.items()
            self._left_by_a_delay = {name: each for name, each in left if now.get(name) == each[0]}

    def why_unsure(self, field: str) -> str | None:
        if field not in self._left_by_a_delay:
            return None
        when = self._left_by_a_delay[field][1]
        return f"{field} last changed while the test waited for the recording's input at {when:.3f} s"

    def state(self, t: float) -> Mapping[str, Any]:
        readings = self._observer.fields(t)
        return {name: readings.get(name) for name in self._recording.state_fields}

    def is_dark(self, t: float) -> bool:
        picture = self._observer.fields(t).get("lcd")
        return isinstance(picture, str) and is_whole(picture) and is_blank(picture)

    def skip(self, cursor: Cursor, allowance: float) -> list[str]:
        """Moves to the stop. Gives the state's fields that then read as they did at no time in the allowance.

        Every such field is unsure until it changes again.
        """
        recording, start, until = self._recording, cursor.time, cursor.stop.t
        if until - start <= allowance:
            cursor.move_to(until)
            return []
        # What is read straight off the glass may be flashing, so it is given time for its other phase.
        steady = set(recording.state_fields).intersection(recording.device.reader.FIELDS)
        early = [(start, self._observer.fields(start))]
        while cursor.time < min(until, start + max(allowance, LONGEST_PHASE)):
            cursor.move_to(cursor.time + recording.scan)
            early.append((cursor.time, self._observer.fields(cursor.time)))
        cursor.move_to(until)
        changed = {
            name: (value, until)
            for name, value in self._observer.fields(until).items()
            if name not in _SINCE_THE_LAST_KEY
            if all(
                then.get(name) != value for t, then in early if t <= start + allowance or name not in steady
            )
        }
        self._left_by_a_delay |= changed
        return [name for name in recording.state_fields if name in changed]
