"""Follows a decoded capture's pictures and, with a device, the fields that they show."""

from typing import Any

from segbench.device.device import Device
from segbench.observe.field_text import json_fields
from segbench.observe.fields import written
from segbench.trace.events import Event, Key, Picture

_NOT_OF_THE_GLASS = ("lcd", "sound", "sounding", "line", "flashing")


class PictureLog:
    """Prints as it goes, or else keeps the pictures for JSON."""

    def __init__(self, device: Device | None, keep: bool) -> None:
        self._observer = device.observer() if device and device.glass else None
        self._keep = keep
        self._fields: dict[str, object] = {}
        self.pictures: list[dict[str, Any]] = []

    @property
    def unreadable(self) -> int:
        return self._observer.pictures_unreadable if self._observer else 0

    def __call__(self, event: Event) -> None:
        if self._observer:
            self._observer(event)
        if isinstance(event, Picture):
            self._see(event)
        elif isinstance(event, Key) and event.down and not self._keep:
            print(f"{event.t:10.3f} s  press {event.key}")

    def _see(self, picture: Picture) -> None:
        every = self._observer.fields(picture.t) if self._observer else {}
        fields = {name: value for name, value in every.items() if name not in _NOT_OF_THE_GLASS}
        if self._keep:
            named = {"fields": json_fields(fields)} if self._observer else {}
            partial = {"partial": picture.partial} if picture.partial else {}
            self.pictures.append({"t": round(picture.t, 6), "lcd": picture.lcd, **partial, **named})
            return
        changes = [
            f"{name}: {written(value)}"
            for name, value in fields.items()
            if value != self._fields.get(name) and (self._fields or value not in ("", (), frozenset()))
        ]
        self._fields = fields
        partial_text = [f"on the probed COMs: {picture.partial}"] * bool(picture.partial)
        print("  ".join([f"{picture.t:10.3f} s", picture.lcd, *partial_text, *changes]))
