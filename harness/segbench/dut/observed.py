"""A target whose events are read into fields as they come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from segbench.device.device import Device
from segbench.dut.moments import Moment
from segbench.dut.sight import Fields, signals_behind, why_blind
from segbench.dut.state import MAX_EVENTS
from segbench.support.errors import InputError, NoVerdict
from segbench.support.quantities import checked_seconds
from segbench.target import Target
from segbench.trace.events import Event, Key, Sink
from segbench.trace.probes import Probed
from segbench.trace.trace_file import TraceWriter

_LONGEST_WAIT = 10.0  # between deliveries, which keeps memory flat
_FLUSH_EVERY = 1.0
_MAX_MOMENTS_OF_A_PRESS = 1000


class ObservedUnit:
    """The part of a `Dut` that lets time pass, and hands each event to whatever listens."""

    def __init__(self, device: Device, make_target: Callable[[Sink], Target]) -> None:
        self._device = device
        self._observer = device.observer()
        self._sinks: list[Sink] = [self._observer]
        self._trace: TraceWriter | None = None
        self._flush_due = 0.0
        self._closed = False
        self._history: list[Event] | None = []  # for `save_state`, until it grows too long
        self._last_press: list[Moment] = []  # from just before it, if a press was the last step
        # Handed on in batches, so that nothing is missed by a sink that is added just after power-up.
        self._pending: list[Event] = []
        self._target = make_target(self._pending.append)

    def _wait(self, seconds: float) -> None:
        whole, rest = divmod(checked_seconds(seconds), _LONGEST_WAIT)
        target = self._live_target
        try:
            for _ in range(int(whole)):
                target.wait(_LONGEST_WAIT)
                self._deliver()
            target.wait(rest)
        finally:
            self._deliver()

    @property
    def _live_target(self) -> Target:
        """Each step begins by asking for it."""
        self._check_open()
        if self._last_press:
            self._last_press, self._observer.after_each = [], None
        return self._target

    def _check_open(self) -> None:
        if self._closed:
            raise InputError("this Dut is closed")

    def _fields(self) -> Fields:
        return Fields(self._readings(), self._require_reading, self._observer.unreadable)

    def _readings(self) -> dict[str, Any]:
        return dict(self._now().readings)

    def _now(self) -> Moment:
        if not self._closed:
            with suppress(NoVerdict):  # which the next step raises; the glass can still be read
                self._target.catch_up()
        self._deliver()
        return self._moment(self._target.time)

    def _moment(self, t: float) -> Moment:
        observer = self._observer
        seen = observer.fields(t)
        readings = {name: seen.get(name) for name in self._device.vocabulary.kinds}
        return Moment(t, observer.picture, observer.screen, readings)

    @contextmanager
    def _after_each_event(self, note: Callable[[Event], None]) -> Iterator[None]:
        """`note` must judge nothing: an exception would keep events from the trace."""
        observer = self._observer
        outer, observer.after_each = observer.after_each, note
        try:
            yield
        finally:
            observer.after_each = outer

    @contextmanager
    def _noting_a_press(self, key: str) -> Iterator[None]:
        """Keeps each moment from just before it until the next step, since a bench may report it late."""
        _ = self._live_target
        if self._observer not in self._sinks:
            yield
            return
        self._deliver()
        moments, is_down = [self._moment(self._target.time)], False

        def note(event: Event) -> None:
            nonlocal is_down
            if not is_down and type(event) is Key and event.down and event.key == key:
                is_down = True
                moments.clear()
            if len(moments) < _MAX_MOMENTS_OF_A_PRESS:
                moments.append(self._moment(event.t))

        with self._after_each_event(note):
            yield
        self._last_press, self._observer.after_each = moments, note

    def _since_the_press(self) -> list[Moment]:
        """Empty unless a press was the last step."""
        self._check_open()
        self._target.catch_up()
        self._deliver()
        return self._last_press

    def _require_sight(self, field: str, expected: object = None) -> None:
        if field not in self._device.reader.FIELDS:
            for signal in signals_behind(field, self._device.lines, expected):
                self._target.require_sight(signal)

    def _why_blind(self, picture: str, field: str, expected: object = None) -> str | None:
        """Why the field cannot be trusted in this picture, which is the latest or nearly so."""
        return why_blind(self._device, picture, self._probed, field, expected)

    @cached_property
    def _probed(self) -> Probed:
        return self._target.probed

    def _require_reading(self, field: str) -> None:
        self._require_sight(self._device.vocabulary.field(field))
        if reason := self._why_blind(self._observer.picture, field):
            raise NoVerdict(reason)

    def _record_to(self, path: Path) -> TraceWriter:
        self._trace = TraceWriter(path, {"device": self._device.name, **self._target.origin})
        self._sinks.append(self._trace)
        self._flush_due = 0.0
        return self._trace

    def _deliver(self) -> None:
        if self._pending:
            events = self._pending.copy()
            self._pending.clear()
            if self._history is not None:
                self._history += events
                if len(self._history) > MAX_EVENTS:
                    self._history = None
            for sink in self._sinks:
                for event in events:
                    sink(event)
        if self._trace and self._target.time >= self._flush_due:
            self._flush_due = self._target.time + _FLUSH_EVERY
            self._trace.flush()
