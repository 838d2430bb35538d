"""What the bench relies on in a driver of keys, power, a display, sound or lines.

Whether each contact and probe reaches the unit is for `segbench bench check` to find.
"""

from typing import Any

import pytest

from segbench.drivers.conformance import Conformance
from segbench.drivers.connection import Connection
from segbench.drivers.operator import Operator
from segbench.drivers.parts import READ_BACK_SECONDS, Seen, trouble_in
from segbench.trace.probes import MAX_TIMING

_LOOKS, _LOOK_SECONDS = 60, 0.05


class _Timed(Conformance):
    def test_it_says_how_well_it_keeps_time(self, connection: Connection[Any]) -> None:
        timing = connection.driver.timing_s
        assert isinstance(timing, int | float), "timing_s must be a number of seconds"
        assert 0 <= timing <= MAX_TIMING


class _Switch(_Timed):
    def switch(self, connection: Connection[Any], on: bool) -> None:
        raise NotImplementedError

    def test_it_switches_within_its_timing_and_bears_repeats(self, connection: Connection[Any]) -> None:
        if isinstance(connection.driver, Operator):
            pytest.skip("a person keeps no time")
        clock, took = connection.driver.bench.clock, []
        for on in (False, False, True, True, False, False):
            start = clock.now()
            self.switch(connection, on)
            took.append(clock.now() - start)
            clock.sleep(_LOOK_SECONDS)
        usual = sorted(took)[-2]  # the host may stall once
        assert usual <= connection.driver.timing_s + READ_BACK_SECONDS, (
            f"it takes {usual:.2f} s; raise timing_s"
        )


class TestKeys(_Switch):
    PART = "keys"

    def switch(self, connection: Connection[Any], on: bool) -> None:
        connection.call(connection.driver.set_key, connection.driver.wired_keys()[0], on)

    def test_its_keys_are_the_devices(self, connection: Connection[Any]) -> None:
        wired = list(connection.call(connection.driver.wired_keys))
        assert wired, "no key is wired"
        assert sorted(wired) == sorted({*wired} & {*connection.driver.bench.keys})


class TestPower(_Switch):
    PART = "power"

    def switch(self, connection: Connection[Any], on: bool) -> None:
        connection.call(connection.driver.set_power, on)


class _Watching(_Timed):
    @pytest.fixture
    def looks(self, connection: Connection[Any]) -> list[tuple[float, Seen]]:
        """Three seconds of answers, each with the time at which it was asked for."""
        bench, found = connection.driver.bench, []
        for _ in range(_LOOKS):
            bench.clock.sleep(_LOOK_SECONDS)
            asked, seen = bench.clock.now(), connection.call(connection.driver.read)
            if trouble := trouble_in(seen, connection.driver):
                pytest.fail(f"read {trouble}")
            found.append((asked, seen))
        return found

    def test_it_keeps_up_and_never_goes_back(
        self, connection: Connection[Any], looks: list[tuple[float, Seen]]
    ) -> None:
        driver, promised = connection.driver, -float("inf")
        for _, seen in looks:
            for event in seen.events:
                assert event.t >= promised - driver.timing_s, "an event came from before an earlier `until`"
            promised = max(promised, seen.until)
        lag = min(asked - seen.until for asked, seen in looks[_LOOKS // 2 :])
        assert lag <= driver.lag_s + _LOOK_SECONDS, f"`until` trails the clock by {lag:.2f} s; raise lag_s"


class TestDisplay(_Watching):
    PART = "display"


class TestSound(_Watching):
    PART = "sound"


class TestLines(_Watching):
    PART = "lines"

    def test_its_lines_are_the_devices(self, connection: Connection[Any]) -> None:
        assert {*connection.call(connection.driver.wired_lines)} <= {*connection.driver.bench.lines}
