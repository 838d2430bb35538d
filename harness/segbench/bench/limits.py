"""The limits that a bench file sets on what its instruments and its camera measure."""

from typing import Self

from pydantic import Field, model_validator

from segbench.support.settings import Section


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


class _LeastPercent(Section):
    min: float = Field(ge=0, le=80)


class _MostPercent(Section):
    max: float = Field(ge=10)


class LimitSettings(Section):
    running_ua: Limit | None = None
    standby_ua: Limit | None = None
    clock_error_percent: Limit | None = None
    clock_percent_per_volt: Limit | None = None
    lowest_volts: Limit | None = None
    lcd_volts: Limit | None = None
    lcd_offset_mv: Limit | None = None
    frame_hz: Limit | None = None
    lit_segment_percent: _LeastPercent | None = None
    dark_segment_percent: _MostPercent | None = None
