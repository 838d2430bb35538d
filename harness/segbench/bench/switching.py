"""Works keys and power through a driver that only closes contacts, and stamps each change."""

from collections.abc import Callable

from segbench.bench.bench import Bench
from segbench.drivers.parts import READ_BACK_SECONDS
from segbench.trace.events import Key, Power
from segbench_fixtures.errors import BenchError

# Beyond `timing_s`, so that the unit's answer still falls within its time to respond or to start.
_LATEST = {"keys": 0.5, "power": 2.0}


class Switching:
    """Each change is stamped before it is asked for, so that no effect comes before its cause."""

    def __init__(self, bench: Bench, look: Callable[[float], None]) -> None:
        self._bench, self._look = bench, look

    def press(self, key: str, seconds: float) -> None:
        """However late either edge is, the key is down for that long, and its effect has had time to show."""
        probed, clock = self._bench.probed, self._bench.clock
        self.set_key(key, True)
        end = clock.now() + seconds + probed.key_timing
        while (left := end - clock.now()) > 1:
            self._look(min(left - 1, 1) + 0.1)
        clock.sleep(max(0, end - clock.now()))
        self.set_key(key, False)
        clock.sleep(probed.key_timing + probed.sight_timing + probed.shortest_picture)

    def set_key(self, key: str, down: bool) -> None:
        connection = self._bench.parts["keys"]
        t, is_late = self._timed("keys", lambda: connection.call(connection.driver.set_key, key, down))
        self._bench.feed.add(Key(t, key, down, is_late))

    def set_power(self, on: bool) -> float:
        connection = self._bench.parts["power"]
        t, _ = self._timed("power", lambda: connection.call(connection.driver.set_power, on))
        self._bench.feed.add(Power(t, on))
        clock = self._bench.clock
        clock.sleep(max(0, t + connection.driver.timing_s - clock.now()))  # or a key could overtake it
        return t

    def _timed(self, part: str, change: Callable[[], None]) -> tuple[float, bool]:
        connection, clock = self._bench.parts[part], self._bench.clock
        t, timing = clock.now(), connection.driver.timing_s
        change()
        if (took := clock.now() - t) > timing + _LATEST[part]:
            raise BenchError(
                f"{connection.choice.label} took {took:.2f} s to switch, where it is to take {timing:g} s; "
                "check it, or raise its timing_s"
            )
        return t, took > timing + READ_BACK_SECONDS
