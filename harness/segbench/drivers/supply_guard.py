"""Keeps any driver of a supply within its settings, and switches its output off whatever happens."""

import logging
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from numbers import Real
from typing import Any

from segbench.drivers.connection import Choice, Connection
from segbench.drivers.instruments import SupplyDriver
from segbench.drivers.switching_off import is_on, switch_output_off
from segbench.drivers.watchdog import watchdog
from segbench.support.errors import InputError, quoted
from segbench_fixtures.errors import BenchError
from segbench_fixtures.instruments.signals import ENDING_SIGNALS, handling, unwinding_on_signals

SETTING_TOLERANCE = 0.0006  # what is sent is a whole number of steps, so it reads back to the thousandth
OUTPUT_TOLERANCE_VOLTS = 0.05
_LOOK_EVERY = 0.05

_log = logging.getLogger(__name__)


class SupplyGuard:
    """The only way to a supply. Each setting is read back, and any error switches the output off."""

    def __init__(self, connection: Connection[SupplyDriver]) -> None:
        self.connection, self._name = connection, connection.choice.label
        self._settings, self._table = connection.choice.settings, connection.choice.table
        self.identity, self.has_ovp = connection.driver.identity, connection.driver.has_ovp
        self.ceiling_volts: float = self._settings.max_volts
        self.may_be_on = True
        self._is_stopped = self._is_paused = self._has_been_on = False
        self._volts = 0.0

    @property
    def nominal_volts(self) -> float:
        return self.nearest(self._settings.volts)

    @property
    def limit_amps(self) -> float:
        return rounded_down(self._settings.limit_ma / 1000, self._driver.step_amps)

    def nearest(self, volts: float) -> float:
        """The nearest voltage that the supply can be set to, under its ceiling."""
        return min(self.at_most(volts + self._driver.step_volts / 2), self.at_most(self.ceiling_volts))

    def at_most(self, volts: float) -> float:
        return rounded_down(volts, self._driver.step_volts)

    def set_up(self) -> None:
        """Sets the nominal voltage and the limits, with the output off."""
        driver = self._driver
        with self._off_on_error():
            self._check_steps()
            if is_on(
                self.connection
            ):  # a driver with on and off swapped must not wake it at its old settings
                switch_output_off(self.connection)
            self.connection.call(driver.prepare)
            self._check_still_off()
            self._volts = self.nominal_volts
            for what, put, get, value in self._levels():
                self.connection.call(put, value)
                self._read_back(what, get, value)

    def switch_on(self) -> None:
        """After `set_up`. All is read once more, since one setting can undo another."""
        with self._off_on_error():
            self._read_all_back()
            self._check_still_off()
            self._has_been_on = True
            self.connection.call(self._driver.set_output, True)
        self.check()

    def set_volts(self, volts: float) -> None:
        """Returns once the output has got to the nearest voltage that it can be set to."""
        if not 0 <= volts <= self.ceiling_volts:
            raise InputError(
                f"the supply may give from 0 to {self.ceiling_volts:g} V, not {volts:g} V; "
                f"the ceiling is {self._table}.max_volts in the bench file"
            )
        with self._off_on_error():
            self._volts = self.nearest(volts)
            self.connection.call(self._driver.set_volts, self._volts)
            self._read_back("voltage", self._driver.get_volts, self._volts)
        self.check()

    def set_output(self, on: bool) -> None:
        """After `switch_on`, where the supply is the unit's power switch too."""
        with self._off_on_error():
            self._is_paused = not on
            if on:
                self._read_all_back()  # it may have restarted, or had its knobs turned, while it was off
                self._has_been_on = True
                self.connection.call(self._driver.set_output, True)
            else:
                switch_output_off(self.connection)

    def check(self) -> None:
        """Raises unless the output is on and at its voltage, so that a unit is not blamed for its supply."""
        with self._off_on_error():
            if self._is_paused:
                return
            if not is_on(self.connection):
                raise BenchError(
                    f"the output of {self._name} is off; if its over-voltage protection has tripped, "
                    "find what else drives the unit's supply, then clear the trip on the front panel"
                )
            found = self._settled_volts()
            if not abs(found - self._volts) <= OUTPUT_TOLERANCE_VOLTS:
                raise BenchError(
                    f"{self._name} gives {found:.2f} V where {self._volts:g} V was set; look for a short "
                    f"circuit or a battery left in the unit, or raise {self._table}.limit_ma"
                )

    def switch_off(self) -> None:
        """For good. If the driver cannot do it, a fresh one is tried."""
        self._is_stopped = True
        if not self.may_be_on:
            return
        with handling([signal.SIGINT, *ENDING_SIGNALS], signal.SIG_IGN):
            try:
                if self._has_been_on or is_on(self.connection):
                    switch_output_off(self.connection)
            except Exception as error:
                _log.info("reopening %s to switch it off: %s", self._name, error)
                try:
                    self.connection = self.connection.reopened()
                    switch_output_off(self.connection)
                except Exception:
                    with suppress(Exception):
                        self.connection.call(self._driver.set_volts, 0.0)
                    # Printed as well as raised, since a caller that is already failing may drop the error.
                    raise BenchError(f"{warn_still_on(self.connection.choice)}: {error}") from None
            self.may_be_on = False

    @property
    def _driver(self) -> SupplyDriver:
        return self.connection.driver

    @contextmanager
    def _off_on_error(self) -> Iterator[None]:
        if self._is_stopped:
            raise BenchError(f"{self._name} was switched off after an earlier error; mend that and run again")
        try:
            yield
        except BaseException:
            self.switch_off()
            raise

    def _levels(self) -> list[tuple[str, Callable[[float], None], Callable[[], float], float]]:
        driver, trip_volts = self._driver, self.at_most(self.ceiling_volts)
        return [
            ("voltage", driver.set_volts, driver.get_volts, self._volts),
            ("current limit", driver.set_limit, driver.get_limit, self.limit_amps),
            *[("over-voltage protection", driver.set_ovp, driver.get_ovp, trip_volts)] * bool(self.has_ovp),
        ]

    def _check_steps(self) -> None:
        driver, table = self._driver, self._table
        for name in ("step_volts", "step_amps"):
            if not is_whole_thousandths(step := getattr(driver, name)):
                raise BenchError(
                    f"the {name} of {self._name} must be a multiple of 0.001, not {quoted(step)}"
                )
        if self.has_ovp and self.nominal_volts >= self.at_most(self.ceiling_volts):
            raise BenchError(
                f"{self._name} has steps of {1000 * driver.step_volts:g} mV, so it would trip at the "
                f"{self.nominal_volts:g} V that it is to give; raise {table}.max_volts"
            )
        if not self.limit_amps:
            raise BenchError(
                f"{self._name} limits its current in steps of {1000 * driver.step_amps:g} mA, so it cannot "
                f"keep to {self._settings.limit_ma:g} mA; raise {table}.limit_ma"
            )

    def _check_still_off(self) -> None:
        if is_on(self.connection):
            raise BenchError(f"the output of {self._name} came on while it was being set up")

    def _read_all_back(self) -> None:
        for what, _, get, value in self._levels():
            self._read_back(what, get, value)

    def _read_back(self, what: str, get: Callable[[], float], value: float) -> None:
        found = number_from(self.connection, get)
        if not abs(found - value) <= SETTING_TOLERANCE:
            raise BenchError(
                f"{self._name} reads back {found:g} after its {what} was set to {value:g}; switch off its "
                f"tracking, timer and list modes, and check [{self._table}] in the bench file"
            )

    def _settled_volts(self) -> float:
        deadline = time.monotonic() + self._settings.timeout_s
        while True:
            is_last_look = time.monotonic() > deadline  # before asking: a slow answer is not a slow output
            found = number_from(self.connection, self._driver.measure_volts)
            is_too_high = found > self.ceiling_volts + OUTPUT_TOLERANCE_VOLTS
            if is_last_look or is_too_high or abs(found - self._volts) <= OUTPUT_TOLERANCE_VOLTS:
                return found
            time.sleep(_LOOK_EVERY)


@contextmanager
def guarded_supply(connection: Connection[SupplyDriver], outlives_us: bool = True) -> Iterator[SupplyGuard]:
    """The output is off after the block, or if the program dies in it. Any thread may begin or end it."""
    guard = SupplyGuard(connection)
    with ExitStack() as stack:
        stack.callback(_close_any_fresh_one, guard, connection)
        watch = (
            stack.enter_context(watchdog(connection.choice, connection.driver.bench)) if outlives_us else None
        )
        stack.enter_context(unwinding_on_signals())
        try:
            yield guard
        finally:
            try:
                guard.switch_off()
            finally:
                if watch and guard.may_be_on:
                    watch.keep()


def _close_any_fresh_one(guard: SupplyGuard, first: Connection[SupplyDriver]) -> None:
    if guard.connection is not first:
        guard.connection.close_quietly()


def number_from(connection: Connection[Any], method: Callable[..., float], *arguments: float) -> float:
    answer: object = connection.call(method, *arguments)
    if not isinstance(answer, Real):
        raise BenchError(f"{connection.choice.label}: {method.__name__} gave {quoted(answer)}, not a number")
    return float(answer)


def is_whole_thousandths(step: object) -> bool:
    return isinstance(step, int | float) and 0.001 <= step <= 1 and round(step * 1000, 6) % 1 == 0


def rounded_down(value: float, step: float) -> float:
    thousandths = round(step * 1000)
    return round(value * 1000, 6) // thousandths * thousandths / 1000


def warn_still_on(choice: Choice[Any]) -> str:
    channel = getattr(choice.settings, "channel", None)
    output = "its output" if channel is None else f"channel {channel}"
    warning = f"THE SUPPLY MAY STILL BE ON. Switch off {output} by hand"
    address = getattr(choice.settings, choice.kind.ADDRESS or "", None)
    print(f"\n*** {warning}: {address or choice.label} ***\n", file=sys.stderr, flush=True)
    return warning
