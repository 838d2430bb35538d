"""Tells which failures in a recording may come of a key, or a loss of power, that it could not see."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from segbench.device.device import Device
from segbench.spec.event_assembler import RESPONSE_IN_PRESSES
from segbench.spec.pace import SLOWEST_RESPONSE
from segbench.trace.events import Event, Key, Picture, Power, Stacked
from segbench.trace.probes import ANY_OTHER_KEY, POWER, Signal, keys_named
from segbench.trace.trace_file import Trace


@dataclass
class _Answer:
    """What the unit did after a press that was seen."""

    pressed: float
    is_plain: bool  # the press came alone, while the unit waited or gave a plain answer; the glass stayed on
    changed: bool = False
    over: float = math.inf  # when the unit waited again


class UnseenInputs:
    """Says when an input that a recording could not see may have acted."""

    def __init__(self, device: Device, trace: Trace, fields: Sequence[str] = ()) -> None:
        """`fields` are those that only a key may change, if the device does not say."""
        coverage = trace.coverage
        self.keys: Sequence[Signal] = coverage.unseen(keys_named(device.keys or [ANY_OTHER_KEY]))
        self._power = coverage.unseen([POWER])
        self._coverage = coverage
        self._response = RESPONSE_IN_PRESSES * device.press_seconds + coverage.stated.camera_lag
        self._first_change = self._first_blank = math.inf  # that nothing which was seen accounts for
        self.first_play = math.inf  # a change of the game too long after any input to be an answer to it
        self._answers: list[_Answer] = []
        if self.keys or self._power:
            self._watch(
                device, trace.events, fields or device.crosscheck.fields or list(device.reader.FIELDS)
            )

    @property
    def reason(self) -> str:
        power = self._power if self._first_blank < math.inf else []
        return self._coverage.why_unseen([*self.keys, *power])

    @property
    def are_likely(self) -> bool:
        """There is more to go on than keys that were probed and never moved."""
        return self._has_signs or not all(map(self._coverage.is_probed, self.keys))

    @property
    def _has_signs(self) -> bool:
        return self.first_sign < math.inf

    @property
    def first_sign(self) -> float:
        """When the unit first did something that no input which was seen accounts for."""
        return min(self._first_change, self._first_blank)

    def may_have_acted_by(self, t: float) -> bool:
        return bool(self.keys) or (bool(self._power) and t >= self._first_blank - self._response)

    def is_answer_to_a_press(self, t: float, resting: float = SLOWEST_RESPONSE) -> bool:
        """Whether what showed at `t` came of a press that was seen, in a recording with no sign of any other.

        The unit may have been waiting again for `resting` seconds by then.
        """
        count = bisect_left(self._answers, t, key=lambda answer: answer.pressed)
        if not count or self._has_signs:
            return False
        answer = self._answers[count - 1]
        return answer.is_plain and answer.changed and t <= answer.over + resting

    def _watch(self, device: Device, events: Sequence[Event], names: Sequence[str]) -> None:
        feed = device.reader_feed()
        fields: Mapping[str, object] = {}
        down: dict[str, float] = {}
        was_dark: bool | None = None  # None until the glass first lights
        prompted_until = switched_until = -math.inf
        stated, used = self._coverage.stated, device.glass.used if device.glass else 0
        for event in events:
            if type(event) is Picture and (stated.hides(event, used) or stated.is_dark(event) is None):
                if not event.changing:  # the unit may have been switched off and on
                    self._spoil_answer()
                    if self._power:
                        self._first_blank = min(self._first_blank, event.t)
                continue
            feed.take(event)
            t = event.t
            if type(event) is Key and event.down:
                is_answering = any(last.is_plain and last.changed for last in self._answers[-1:])
                is_plain = (bool(fields.get("ready")) or is_answering) and not down and t > prompted_until
                self._answers.append(_Answer(t, is_plain))
                down[event.key] = t
                prompted_until = switched_until = t + self._response
            elif type(event) is Key:
                switched_until = t + self._response
                if t - down.pop(event.key, t) > self._response:  # letting go of a held key may have a job
                    prompted_until = switched_until
            elif type(event) is Power or (type(event) is Stacked and event.changes_state):
                prompted_until = switched_until = t + SLOWEST_RESPONSE
                self._spoil_answer()
            elif type(event) is Picture and (was_dark is not None or not stated.is_dark(event)):
                before, fields, is_dark = fields, feed.read(), bool(stated.is_dark(event))
                if was_dark is not None and is_dark != was_dark:
                    self._spoil_answer()
                    if t > (switched_until if was_dark else prompted_until):
                        self._first_blank = min(self._first_blank, t)
                was_dark = is_dark
                changed = not fields.get("ready") or any(
                    before.get(name) not in (None, fields.get(name)) for name in names
                )
                if changed and before.get("ready") and t > prompted_until:
                    self._first_change = min(self._first_change, t)
                    if not (is_dark or down) and t > switched_until + SLOWEST_RESPONSE:
                        self.first_play = min(self.first_play, t)
                if self._answers and changed | (not before.get("ready")):
                    answer = self._answers[-1]
                    answer.changed, answer.over = True, t if fields.get("ready") else math.inf

    def _spoil_answer(self) -> None:
        if self._answers:
            self._answers[-1].is_plain = False
