"""The instruments that a bench file names, and the limits that it sets on what they measure."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from segbench.errors import InputError
from segbench.settings import Section

if TYPE_CHECKING:
    from segbench_fixtures.instruments.link import Link, Model
    from segbench_fixtures.instruments.meter import Meter
    from segbench_fixtures.instruments.scope import Scope
    from segbench_fixtures.instruments.supply import Supply

_METER_RANGES_MA = (0.1, 1, 10, 100, 1000)


def _a_meter_range(milliamps: float) -> float:
    if milliamps not in _METER_RANGES_MA:
        raise ValueError(f"must be one of {', '.join(map(str, _METER_RANGES_MA))}, not {milliamps:g}")
    return milliamps


_ANY_CASE = BeforeValidator(lambda name: name.strip().lower() if isinstance(name, str) else name)
_MeterRange = Annotated[float, AfterValidator(_a_meter_range)]


class _Instrument(Section):
    resource: Annotated[str, AfterValidator(str.strip), Field(max_length=300)] | None = None
    timeout_s: float = Field(3, ge=0.01, le=60)


class SupplySettings(_Instrument):
    model: Annotated[Literal["dp832", "e36300"], _ANY_CASE]
    channel: int = Field(1, ge=1, le=3)
    volts: float = Field(3.0, ge=1, le=6)
    max_volts: float = Field(3.4, gt=0, le=6)
    limit_ma: float = Field(20, ge=1, le=1000)

    @model_validator(mode="after")
    def _under_the_ceiling(self) -> Self:
        if self.volts >= self.max_volts:
            raise ValueError(f"volts, {self.volts:g}, must be below max_volts, {self.max_volts:g}")
        return self


class MeterSettings(_Instrument):
    model: Annotated[Literal["34461a"], _ANY_CASE]
    range_ma: _MeterRange = 10
    standby_range_ma: _MeterRange = 1


class ScopeSettings(_Instrument):
    model: Annotated[Literal["ds1000z"], _ANY_CASE]


class Limit(Section):
    min: float | None = None
    max: float | None = None

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("a limit needs min, max or both")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"min, {self.min:g}, is above max, {self.max:g}")
        return self


class Limits(Section):
    running_ua: Limit | None = None
    standby_ua: Limit | None = None
    clock_error_percent: Limit | None = None
    clock_percent_per_volt: Limit | None = None
    lowest_volts: Limit | None = None
    lcd_volts: Limit | None = None
    lcd_offset_mv: Limit | None = None
    frame_hz: Limit | None = None


class InstrumentSettings(Section):
    supply: SupplySettings | None = None
    meter: MeterSettings | None = None
    scope: ScopeSettings | None = None
    limits: Limits = Field(default_factory=Limits)


class UnitSupply:
    def __init__(self, driver: "Supply", nominal_volts: float) -> None:
        self._driver, self.nominal_volts, self.ceiling_volts = driver, nominal_volts, driver.ceiling_volts

    def set_volts(self, volts: float) -> None:
        from segbench_fixtures.instruments.supply import AboveCeiling

        try:
            self._driver.set_volts(volts)
        except AboveCeiling as error:
            raise InputError(f"{error}; the ceiling is supply.max_volts in the bench file") from None

    def check(self) -> None:
        """Raises `BenchError` if the output has tripped or sagged."""
        self._driver.check()

    def switch_off(self) -> None:
        """For good: whatever is asked of it afterwards raises `BenchError`."""
        self._driver.switch_off()


@dataclass
class Instruments:
    identities: dict[str, str] = field(default_factory=dict)
    supply: UnitSupply | None = None
    meter: "Meter | None" = None
    scope: "Scope | None" = None


@contextmanager
def open_instruments(settings: InstrumentSettings) -> Iterator[Instruments]:
    """The supply goes on last, once every instrument has answered, and is off after the block."""
    found = Instruments()
    if not (settings.supply or settings.meter or settings.scope):
        yield found
        return

    from segbench_fixtures.instruments import link, meter, scope, supply

    with ExitStack() as stack:

        def connect(model: "Model", chosen: _Instrument) -> "Link":
            opened = link.Link(model, _resource(model.role, chosen), chosen.timeout_s)
            found.identities[model.role] = opened.identity
            return stack.enter_context(closing(opened))

        if wanted := settings.supply:
            resource = _resource("supply", wanted)
            driver = stack.enter_context(
                supply.open_supply(wanted.model, resource, wanted.timeout_s, wanted.channel, wanted.max_volts)
            )
            found.identities["supply"] = driver.identity
        if settings.meter:
            found.meter = meter.Meter(connect(meter.MODEL, settings.meter))
            found.meter.set_range(settings.meter.range_ma / 1000)
        if settings.scope:
            found.scope = scope.Scope(connect(scope.MODEL, settings.scope))
        if wanted:
            driver.switch_on(wanted.volts, wanted.limit_ma / 1000)
            found.supply = UnitSupply(driver, wanted.volts)
        yield found


def _resource(role: str, settings: _Instrument) -> str:
    if not settings.resource:
        raise InputError(f"{role}.resource is missing: give the instrument's VISA address")
    return settings.resource
