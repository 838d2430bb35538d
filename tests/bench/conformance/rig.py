"""A unit whose pins are watched, and what the tests of the protocol do with it."""

from segbench_fixtures.virtual.unit import VirtualUnit
from tests.bench.instrument_rig import design

KEY1, KEY2, DEAL, ONOFF = (1 << design().keys.index(name) for name in ["KEY1", "KEY2", "DEAL", "ONOFF"])
SCAN = 1 / 64
HOLD_BACK = 0.1
LINE_TIME = 0.005  # for a command and its reply to cross the serial line


class WatchedUnit(VirtualUnit):
    """Keeps what really happened at its pins."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.changes, self.presses = [], [(0.0, 0)]
        self.analyzer = self.changes.extend

    def set_keys(self, mask):
        super().set_keys(mask)
        if 0 < self.time - self.presses[-1][0] < 5e-6 and len(self.presses) > 1:  # they are on two ports
            self.presses.pop()
        if mask != self.keys:
            self.presses.append((self.time, mask))

    @property
    def keys(self):
        return self.presses[-1][1]


def switched_on(host):
    host.hello()
    host.command("power", 1)
    host.run(0.2)
    return host


def play(host):
    """The start tune, then a shuffle and a deal, with their noise and speech."""
    for seconds in (1, 2.5):
        host.run(0.08, DEAL)
        host.wait(seconds)
