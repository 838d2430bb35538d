"""Tells a unit's answer to a key from what it does by itself, with no key known."""

from collections import deque

from segbench.device.device import Device
from segbench.trace.events import Event, Picture, Tone
from segbench.trace.probes import Probed

_STILLNESS, _SILENCE = 1.2, 0.4
_PICTURES_KEPT = 64


class AnswerWatch:
    def __init__(self, device: Device, probed: Probed) -> None:
        self._probed, self._used = probed, device.glass.used if device.glass else -1
        self._reader = device.reader_feed() if "ready" in device.reader.FIELDS else None
        self._names = device.crosscheck.fields or ()
        self._recent = deque[str](maxlen=_PICTURES_KEPT)
        self._screen: tuple[object, ...] = (True, None, None)  # whether it is dark and ready, and its name
        self._fields: list[object] = []
        self._is_ready: bool | None = True  # None if no Reader can tell
        self._changed_at = self._came_at = self._silent_from = 0.0
        # For each screen that has been watched: whether its fields move by themselves, as a demo's do.
        self._is_restless: dict[object, bool] = {}

    @property
    def waiting_on(self) -> object:
        """The screen, if a Reader says that the unit is waiting for a key there."""
        return self._screen if self._screen[1] else None

    def is_calm(self, now: float) -> bool:
        """Whether a change from now on would be an answer. Ask only while no key is being pressed."""
        if self._is_ready is None:
            return now - self._changed_at >= _STILLNESS
        if self._is_ready and self._screen not in self._is_restless and now - self._came_at >= _STILLNESS:
            self._is_restless[self._screen] = self._changed_at > max(self._came_at, now - _STILLNESS)
        return self._is_ready and self._screen in self._is_restless

    def is_an_answer(self, event: Event) -> bool:
        """Takes every event. True for one that would be an answer on a calm unit."""
        if isinstance(event, Tone):
            if (
                event.acoustic and not event.tone and self._silent_from <= event.t
            ):  # only the room has changed
                return False
            begins = event.tone > 0 and event.t - self._silent_from >= _SILENCE
            self._silent_from = float("inf") if event.tone else event.t
            return begins and not self._is_restless.get(self._screen)
        return isinstance(event, Picture) and self._see(event)

    def _see(self, picture: Picture) -> bool:
        if self._probed.hides(picture, self._used):  # as by the operator's own finger
            return False
        is_dark, fields = bool(self._probed.is_dark(picture)), {}
        if self._reader:
            self._reader.take(picture)
            fields = dict(self._reader.read())
        self._is_ready = is_dark or fields.get("ready")
        screen, self._screen = self._screen, (is_dark, fields.get("ready"), fields.get("screen"))
        before, self._fields = self._fields, [fields.get(name) for name in self._names]
        is_new = self._is_ready is None and picture.lcd not in self._recent  # so not a lamp that flashes
        if is_new:
            self._recent.append(picture.lcd)
        if is_new or screen != self._screen:
            self._changed_at = self._came_at = picture.t
            return True
        if before != self._fields:
            self._changed_at = picture.t
            return not self._is_restless.get(screen)
        return False
