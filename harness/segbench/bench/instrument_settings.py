"""The bench file's instruments, and the limits that it sets on what they measure."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from segbench.support.settings import Section

INSTRUMENT_ROLES = ("supply", "meter", "scope")
_METER_RANGES_MA = (0.1, 1, 10, 100, 1000)


def _a_meter_range(milliamps: float) -> float:
    if milliamps not in _METER_RANGES_MA:
        raise ValueError(f"must be one of {', '.join(map(str, _METER_RANGES_MA))}, not {milliamps:g}")
    return milliamps


ANY_CASE = BeforeValidator(lambda name: name.strip().lower() if isinstance(name, str) else name)
_MeterRange = Annotated[float, AfterValidator(_a_meter_range)]


class VisaSettings(Section):
    resource: Annotated[str, AfterValidator(str.strip), Field(max_length=300)] | None = None
    timeout_s: float = Field(3, ge=0.01, le=60)


class SupplySettings(VisaSettings):
    model: Annotated[Literal["dp832", "e36300"], ANY_CASE]
    channel: int = Field(1, ge=1, le=3)
    volts: float = Field(3.0, ge=1, le=6)
    max_volts: float = Field(3.4, gt=0, le=6)
    limit_ma: float = Field(20, ge=1, le=1000)

    @model_validator(mode="after")
    def _under_the_ceiling(self) -> Self:
        if self.volts >= self.max_volts:
            raise ValueError(f"volts, {self.volts:g}, must be below max_volts, {self.max_volts:g}")
        return self


class MeterSettings(VisaSettings):
    model: Annotated[Literal["34461a"], ANY_CASE]
    range_ma: _MeterRange = 10
    standby_range_ma: _MeterRange = 1


class ScopeSettings(VisaSettings):
    model: Annotated[Literal["ds1000z"], ANY_CASE]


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


class LimitSettings(Section):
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
    limits: LimitSettings = Field(default_factory=LimitSettings)
