"""Notices relays that keep time worse than the bench file says, from how unevenly the unit answers them."""

from collections import defaultdict, deque
from statistics import median, quantiles

from segbench.bench.answer_watch import AnswerWatch
from segbench.bench.key_watch import RESPONSE_SECONDS
from segbench.device.device import Device
from segbench.trace.events import Event, Key
from segbench.trace.probes import Probed

_KEPT, _MIN_ALIKE, _MIN_PRESSES = 50, 4, 20
_MIDDLE = 0.6  # the share of the presses whose spread is taken, so that stray answers do not count
_UNITS_OWN_SPREAD = 0.025  # from its scans of the keys and of the glass


class JitterWatch:
    """A sink for events. It compares each press only with those of the same key on the same screen."""

    def __init__(self, device: Device, probed: Probed) -> None:
        self._answers, self._timing = AnswerWatch(device, probed), probed.key_timing + probed.camera_lag
        self._delays = defaultdict[object, deque[float]](lambda: deque(maxlen=_KEPT))
        self._press: tuple[Key, object] | None = None

    def __call__(self, event: Event) -> None:
        if isinstance(event, Key) and event.down:
            screen = self._answers.waiting_on
            self._press = (event, screen) if screen and not event.late else None
        elif self._answers.is_an_answer(event) and self._press:
            (key, screen), self._press = self._press, None
            if event.t - key.t < RESPONSE_SECONDS + self._timing:
                self._delays[key.key, screen, type(event)].append(event.t - key.t)

    @property
    def excess(self) -> float | None:
        """The timing that the presses show, if that is plainly worse than was stated."""
        groups = [(delays, median(delays)) for delays in self._delays.values() if len(delays) >= _MIN_ALIKE]
        errors = [delay - usual for delays, usual in groups for delay in delays]
        if len(errors) < _MIN_PRESSES:
            return None
        low, *_, high = quantiles(errors, n=5)
        return (high - low) / _MIDDLE if high - low > _MIDDLE * self._timing + _UNITS_OWN_SPREAD else None
