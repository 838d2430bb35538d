"""The steps that leave equipment safe, which a bench and its watchdog both take."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

from segbench.drivers.connection import Connection
from segbench.drivers.instruments import SupplyDriver
from segbench.support.errors import quoted
from segbench_fixtures.errors import BenchError


def let_go(connection: Connection[Any], parts: Sequence[str]) -> BenchError | None:
    """Cuts the power and opens each key. Each step is tried though another fails. Gives the first trouble."""
    driver, troubles = connection.driver, list[BenchError]()

    def tried(method: Callable[..., None], *arguments: object) -> None:
        try:
            connection.call(method, *arguments)
        except BenchError as error:
            troubles.append(error)

    with ExitStack() as steps:  # the last first, and all of them whatever a driver raises
        for key in reversed(driver.wired_keys()) if "keys" in parts else ():
            steps.callback(tried, driver.set_key, key, False)
        if "power" in parts:
            tried(driver.set_power, False)
    return troubles[0] if troubles else None


def switch_output_off(connection: Connection[SupplyDriver]) -> None:
    connection.call(connection.driver.set_output, False)
    if is_on(connection):
        raise BenchError(f"the output of {connection.choice.label} is still on after it was switched off")


def is_on(connection: Connection[SupplyDriver]) -> bool:
    answer = connection.call(connection.driver.get_output)
    if answer not in (True, False):  # neither None nor "0" may be taken for a state
        raise BenchError(f"{connection.choice.label}: get_output gave {quoted(answer)}, not True or False")
    return bool(answer)
