"""Tells which lamps and text fields are flashing."""

from collections import defaultdict, deque
from collections.abc import Collection

from segbench.observe.lcd.glass import Screen

LONGEST_PHASE = 0.8
_SLACK = 0.05  # pictures are timed to a scan or two


class FlashWatcher:
    """A thing flashes after a short lit phase and a short dark one, with no key pressed."""

    def __init__(self) -> None:
        self._visible: frozenset[str] = frozenset()
        self._unknown: Collection[str] = ()
        self._changes: defaultdict[str, deque[float]] = defaultdict(lambda: deque(maxlen=3))

    def see(self, t: float, screen: Screen, unknown: Collection[str] = ()) -> None:
        """What is `unknown` in this picture is neither lit nor dark."""
        visible = screen.lit.union(name for name, text in screen.text.items() if text != "")
        for name in (visible ^ self._visible).difference(self._unknown):
            self._changes[name].append(t)
        for name in unknown:
            self._changes.pop(name, None)
        self._visible, self._unknown = visible, unknown

    def key_pressed(self) -> None:
        self._changes.clear()

    def flashing(self, now: float) -> frozenset[str]:
        names = set()
        for name, times in self._changes.items():
            if len(times) == 3:
                longest = max(times[1] - times[0], times[2] - times[1])
                if longest <= LONGEST_PHASE and now - times[2] <= longest + _SLACK:
                    names.add(name)
        return frozenset(names)
