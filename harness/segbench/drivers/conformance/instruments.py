"""What the bench relies on in a supply, a meter and a scope.

These are safe with a unit attached: no voltage is above the file's `volts`, and no limit above `limit_ma`.
"""

import math
from collections.abc import Iterator

import numpy as np
import pytest

from segbench.drivers.conformance import Conformance
from segbench.drivers.connection import Connection
from segbench.drivers.instruments import MeterDriver, ScopeDriver, SupplyDriver
from segbench.drivers.measuring import Meter, Scope
from segbench.drivers.supply_guard import (
    SETTING_TOLERANCE,
    SupplyGuard,
    guarded_supply,
    is_whole_thousandths,
    number_from,
)
from segbench.drivers.switching_off import is_on

_OVER_RANGE = 1.25
_LOWER = 0.75  # of the nominal voltage


class TestSupply(Conformance):
    PART = "supply"

    @pytest.fixture
    def supply(self, connection: Connection[SupplyDriver]) -> Iterator[SupplyGuard]:
        with guarded_supply(connection, outlives_us=False) as guard:
            yield guard

    def test_its_steps_are_whole_millivolts_and_milliamps(self, connection: Connection[SupplyDriver]) -> None:
        assert is_whole_thousandths(connection.driver.step_volts), "step_volts is not a multiple of 0.001"
        assert is_whole_thousandths(connection.driver.step_amps), "step_amps is not a multiple of 0.001"

    def test_switching_off_bears_repeats(self, connection: Connection[SupplyDriver]) -> None:
        for _ in range(2):
            connection.call(connection.driver.set_output, False)
            assert not is_on(connection), "the output is on after set_output(False)"

    def test_neighbouring_steps_read_back_and_leave_the_output_off(self, supply: SupplyGuard) -> None:
        supply.set_up()
        connection, driver = supply.connection, supply.connection.driver
        levels = [
            (driver.set_volts, driver.get_volts, supply.nominal_volts - driver.step_volts),
            (driver.set_limit, driver.get_limit, supply.limit_amps - driver.step_amps),
            *[(driver.set_ovp, driver.get_ovp, supply.nominal_volts)] * bool(driver.has_ovp),
        ]
        for put, get, value in levels:
            if (value := round(value, 3)) > 0:
                connection.call(put, value)
                found = number_from(connection, get)
                assert abs(found - value) <= SETTING_TOLERANCE, f"{put.__name__}({value:g}) gave {found:g}"
            assert not is_on(connection), f"{put.__name__} switched the output on"

    def test_the_output_goes_on_follows_its_setting_and_goes_off(self, supply: SupplyGuard) -> None:
        supply.set_up()
        supply.switch_on()
        supply.set_volts(_LOWER * supply.nominal_volts)
        supply.connection.call(supply.connection.driver.set_output, False)
        assert not is_on(supply.connection), "the output is on after set_output(False)"

    def test_a_fresh_driver_finds_the_settings_and_can_switch_off(self, supply: SupplyGuard) -> None:
        """As the watchdog does. A driver that answers from memory fails here."""
        supply.set_up()
        supply.switch_on()
        supply.set_volts(volts := supply.nearest(_LOWER * supply.nominal_volts))
        fresh = supply.connection = supply.connection.reopened()
        for get, value in ((fresh.driver.get_volts, volts), (fresh.driver.get_limit, supply.limit_amps)):
            found = number_from(fresh, get)
            assert abs(found - value) <= SETTING_TOLERANCE, f"{get.__name__} gave {found:g}, not {value:g}"
        assert is_on(fresh), "get_output says that the output is off, though it was left on"
        fresh.call(fresh.driver.set_output, False)
        assert not is_on(fresh), "the output is on after set_output(False)"


class TestMeter(Conformance):
    PART = "meter"

    def test_it_says_how_finely_it_reads(self, connection: Connection[MeterDriver]) -> None:
        assert 100 <= connection.driver.counts < math.inf, "counts is the number of steps in a range"

    def test_it_takes_both_ranges_in_either_order(self, connection: Connection[MeterDriver]) -> None:
        meter = Meter(connection)
        for milliamps in (meter.settings.standby_range_ma, meter.settings.range_ma) * 2:
            meter.set_range(milliamps / 1000)
            assert meter.range_amps >= 0.999 * milliamps / 1000

    def test_a_reading_is_in_amps_or_else_infinite(self, connection: Connection[MeterDriver]) -> None:
        meter = Meter(connection)
        for milliamps in (meter.settings.standby_range_ma, meter.settings.range_ma):
            meter.set_range(milliamps / 1000)
            amps = abs(meter.amps())
            assert amps <= _OVER_RANGE * meter.range_amps or amps == math.inf, f"{amps:g} A is off its range"


class TestScope(Conformance):
    PART = "scope"

    @pytest.mark.parametrize(("seconds", "scale", "points"), [(0.6, 0.5, 60_000), (0.12, 2.0, 6000)])
    def test_a_sweep_has_two_channels_in_volts_and_seconds(
        self, connection: Connection[ScopeDriver], seconds: float, scale: float, points: int
    ) -> None:
        for interval, volts in Scope(connection).capture(seconds, scale, points):
            assert interval * len(volts) <= 10 * seconds, "its interval is not in seconds"
            divisions = volts[~np.isnan(volts)] / scale
            assert (abs(divisions - 3.5) <= 6).all(), "a sample is far off the screen, so it is not in volts"
