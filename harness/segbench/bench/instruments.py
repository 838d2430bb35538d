"""Opens the instruments that a bench file names."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from segbench.bench.instrument_settings import InstrumentSettings, VisaSettings
from segbench.support.errors import InputError

if TYPE_CHECKING:
    from segbench_fixtures.instruments.link import InstrumentModel, Link
    from segbench_fixtures.instruments.meter import Meter
    from segbench_fixtures.instruments.scope import Scope
    from segbench_fixtures.instruments.supply import PowerSupply


class UnitSupply:
    """The supply once it is on: the driver's own methods, but too high a voltage is bad input."""

    def __init__(self, driver: "PowerSupply", nominal_volts: float) -> None:
        self._driver, self.nominal_volts, self.ceiling_volts = driver, nominal_volts, driver.ceiling_volts
        self.at_most, self.nearest = driver.at_most, driver.nearest
        self.check, self.switch_off = driver.check, driver.switch_off

    def set_volts(self, volts: float) -> None:
        """Sets the nearest voltage that the supply has."""
        from segbench_fixtures.instruments.supply import AboveCeiling

        try:
            self._driver.set_volts(volts)
        except AboveCeiling as error:
            raise InputError(f"{error}; the ceiling is supply.max_volts in the bench file") from None


@dataclass
class Instruments:
    identities: dict[str, str] = field(default_factory=dict)
    supply: UnitSupply | None = None
    meter: "Meter | None" = None
    scope: "Scope | None" = None


@contextmanager
def open_instruments(settings: InstrumentSettings, outlive_us: bool = True) -> Iterator[Instruments]:
    """The supply goes on last, once every instrument has answered, and is off after the block.

    Instruments that this process serves do not outlive it, and so need no watchdog.
    """
    found = Instruments()
    if not (settings.supply or settings.meter or settings.scope):
        yield found
        return

    from segbench_fixtures.instruments import link, meter, scope, supply

    with ExitStack() as stack:

        def connect(model: "InstrumentModel", chosen: VisaSettings) -> "Link":
            opened = link.Link(model, _resource(chosen), chosen.timeout_s)
            found.identities[model.role] = opened.identity
            return stack.enter_context(closing(opened))

        if wanted := settings.supply:
            resource = _resource(wanted)
            driver = stack.enter_context(
                supply.open_supply(
                    wanted.model, resource, wanted.timeout_s, wanted.channel, wanted.max_volts, outlive_us
                )
            )
            found.identities["supply"] = driver.identity
        if settings.meter:
            found.meter = meter.Meter(connect(meter.MODEL, settings.meter))
            found.meter.set_range(settings.meter.range_ma / 1000)
        if settings.scope:
            found.scope = scope.Scope(connect(scope.MODEL, settings.scope))
        if wanted:
            found.supply = UnitSupply(driver, driver.switch_on(wanted.volts, wanted.limit_ma / 1000))
        yield found


def _resource(settings: VisaSettings) -> str:
    assert settings.resource  # the bench file has it, or else a virtual bench has filled it in
    return settings.resource
