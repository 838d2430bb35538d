"""Turns a person's clicks into presses that a unit is sure to notice, at times that read well in a file."""

from collections import deque

from segbench.device.device import Device
from segbench.device.step import NANOSECONDS, Step

# The player keeps time in whole nanoseconds, as the board does.
GRID = NANOSECONDS // 100
MAX_WAITING = 64
_ARCADE_PACE = 5 * GRID  # for a game of which we know nothing, where a slow key would be felt


def on_grid(time: int) -> int:
    return -(-time // GRID) * GRID


class InputQueue:
    """Holds a person's inputs until the unit is due to have them.

    A tap on a trackpad can last 5 ms, so each press, and the gap before it, is drawn out to the usual.
    """

    def __init__(self, device: Device) -> None:
        self._pace = round(device.press_seconds * NANOSECONDS) if device.glass else _ARCADE_PACE
        self._holders: dict[str, set[object]] = {}
        self._released_at = -self._pace
        self.waiting: deque[Step] = deque()
        self.down_since: dict[str, int] = {}

    def set_key(self, holder: object, key: str, down: bool) -> None:
        """A key is down while any of its holders has it so."""
        holders = self._holders.setdefault(key, set())
        if down and holder not in holders and len(self.waiting) < MAX_WAITING:
            if not holders:
                self.waiting.append(Step("hold", (key,)))
            holders.add(holder)
        elif not down and holder in holders:
            holders.remove(holder)
            if not holders:
                self.waiting.append(Step("release", (key,)))

    @property
    def keys_to_press(self) -> list[str]:
        return [step.arguments[0] for step in self.waiting if step.method == "hold"]

    def let_go(self, holder: object) -> None:
        for key in self._holders:
            self.set_key(holder, key, False)

    def set_power(self, on: bool) -> None:
        if len(self.waiting) < MAX_WAITING:
            self.waiting.append(Step("power", (on,)))

    def due(self) -> int | None:
        """The earliest time for the next input."""
        if not self.waiting:
            return None
        step = self.waiting[0]
        since = self.down_since[step.arguments[0]] if step.method == "release" else self._released_at
        return since + self._pace

    def take(self, now: int) -> Step:
        taken = self.waiting.popleft()
        if taken.method == "hold":
            self.down_since[taken.arguments[0]] = now
        else:
            self._released_at = now
        if taken.method == "release":
            del self.down_since[taken.arguments[0]]
        return taken
