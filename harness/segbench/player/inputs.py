"""Turns a person's clicks into presses that a unit is sure to notice, at times that read well in a file."""

from collections import deque
from typing import Literal, NamedTuple

from segbench.device.device import Device

SECOND = 1_000_000_000  # the player keeps time in whole nanoseconds, as the board does
GRID = SECOND // 100
MAX_WAITING = 64
_ARCADE_PACE = 5 * GRID  # for a game of which we know nothing, where a slow key would be felt


class Input(NamedTuple):
    """Worded as a scenario's step."""

    verb: Literal["hold", "release", "power"]
    what: str


def on_grid(time: int) -> int:
    return -(-time // GRID) * GRID


class InputQueue:
    """A tap on a trackpad can last 5 ms, so each press, and the gap before it, is drawn out to the usual."""

    def __init__(self, device: Device) -> None:
        self._pace = round(device.press_seconds * SECOND) if device.glass else _ARCADE_PACE
        self._holders: dict[str, set[object]] = {}
        self._released_at = -self._pace
        self.waiting: deque[Input] = deque()
        self.down_since: dict[str, int] = {}

    def set_key(self, holder: object, key: str, down: bool) -> None:
        """A key is down while any of its holders has it so."""
        holders = self._holders.setdefault(key, set())
        if down and holder not in holders and len(self.waiting) < MAX_WAITING:
            if not holders:
                self.waiting.append(Input("hold", key))
            holders.add(holder)
        elif not down and holder in holders:
            holders.remove(holder)
            if not holders:
                self.waiting.append(Input("release", key))

    def let_go(self, holder: object) -> None:
        for key in self._holders:
            self.set_key(holder, key, False)

    def set_power(self, on: bool) -> None:
        if len(self.waiting) < MAX_WAITING:
            self.waiting.append(Input("power", "on" if on else "off"))

    def due(self) -> int | None:
        """The earliest time for the next input."""
        if not self.waiting:
            return None
        verb, what = self.waiting[0]
        return (self.down_since[what] if verb == "release" else self._released_at) + self._pace

    def take(self, now: int) -> Input:
        taken = self.waiting.popleft()
        if taken.verb == "hold":
            self.down_since[taken.what] = now
        else:
            self._released_at = now
        if taken.verb == "release":
            del self.down_since[taken.what]
        return taken
