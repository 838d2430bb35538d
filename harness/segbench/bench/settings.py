"""The bench file. docs/reference/bench.md describes it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from segbench.bench.instrument_settings import ANY_CASE, INSTRUMENT_ROLES, InstrumentSettings
from segbench.device.device import Device
from segbench.emulation.target import MAX_CLOCK_ERROR
from segbench.support import formats
from segbench.support.errors import InputError, unknown
from segbench.support.names import known_name
from segbench.support.settings import FileSettings, Section, SettingsFile, is_file

BUILT_IN_BENCHES = {name: Path(__file__).with_name(f"{name}.toml") for name in ("virtual", "simavr")}
NOT_WIRED = "-"

_Chance = Annotated[float, Field(ge=0, le=1)]


class FixtureSettings(Section):
    port: str | None = Field(None, min_length=1)
    usb_serial: str | None = None
    usb_location: str | None = None
    timeout_s: float = Field(10, ge=0.1, le=600)
    keys: list[str] | None = Field(None, max_length=256)
    lines: list[str] | None = Field(None, max_length=32)


class AnalyzerSettings(Section):
    driver: str = Field(min_length=1)
    channels: dict[str, Annotated[str, Field(pattern=r"^[^,=]+$")]]
    sample_rate_hz: int = Field(50_000, ge=10_000, le=10_000_000)
    command: list[str] = Field(["sigrok-cli"], min_length=1)


class FaultSettings(Section):
    stuck_on: list[str] = []
    stuck_off: list[str] = []
    bridged: list[tuple[str, str]] = []
    dead_keys: list[str] = []
    dead_buzzer: bool = False
    leak_ua: float = Field(0, ge=0, le=1e6)
    dead_pins: list[str] = []
    open_pins: list[str] = []
    lose: _Chance = 0
    repeat: _Chance = 0
    corrupt: _Chance = 0
    reboot_after: int | None = Field(None, ge=0)
    disconnect_after: int | None = Field(None, ge=0)
    slow_instrument_s: float = Field(0, ge=0, le=60)
    slow_instrument_every: int = Field(5, ge=1)


class _VirtualUnit(Section):
    rom: str | None = None
    clock_error: float | None = Field(None, ge=-MAX_CLOCK_ERROR, le=MAX_CLOCK_ERROR)
    faults: FaultSettings = Field(default_factory=FaultSettings)


class _UnitOfLot(_VirtualUnit):
    serial: str


class VirtualSettings(_VirtualUnit):
    fixture: Annotated[Literal["model", "simavr"], ANY_CASE] = "model"
    device: str | None = None
    seed: int = 0
    drive: Annotated[Literal["a", "b"], ANY_CASE] = "a"
    free_running: bool = False
    bootloader: bool = False
    units: list[_UnitOfLot] = []


class BenchSettings(FileSettings, InstrumentSettings):
    fixture: FixtureSettings = Field(default_factory=FixtureSettings)
    analyzer: AnalyzerSettings | None = None
    virtual: VirtualSettings | None = None


@dataclass(frozen=True)
class BenchFile:
    """A bench file that has been read, and what it says is wired to what."""

    source: SettingsFile
    settings: BenchSettings

    def with_virtual(self, **changes: object) -> "BenchFile":
        assert self.settings.virtual
        virtual = self.settings.virtual.model_copy(update=changes)
        return replace(self, settings=self.settings.model_copy(update={"virtual": virtual}))

    def holding(self, serial: str, seed: int, seated_before: bool) -> "BenchFile":
        """The virtual bench with that unit of a lot in it. Seating a unit again cures its bad contact."""
        if (virtual := self.settings.virtual) is None:
            return self
        changes: dict[str, object] = {"seed": virtual.seed + seed}
        for unit in (unit for unit in virtual.units if unit.serial.casefold() == serial.casefold()):
            changes |= {name: getattr(unit, name) for name in unit.model_fields_set - {"serial"}}
            if seated_before and "faults" in changes:
                changes["faults"] = unit.faults.model_copy(update={"open_pins": []})
        return self.with_virtual(**changes)

    def wired_keys(self, device: Device) -> list[str]:
        """The key on each of the fixture's switches."""
        return self._wired("keys", self.settings.fixture.keys or device.keys, device.key)

    def wired_lines(self, device: Device) -> list[str]:
        named = self.settings.fixture.lines
        lines = device.lines if named is None else named
        return self._wired("lines", lines, lambda line: known_name("line", line, device.lines))

    def analyzer_channels(self, device: Device) -> dict[str, str]:
        """The analyzer's channel for each pin: the COMs, the SEGs that are probed, and SYNC."""
        assert self.settings.analyzer
        panel, where = device.face.panel, ["analyzer", "channels"]
        named = {pin.upper(): channel for pin, channel in self.settings.analyzer.channels.items()}
        coms, segs = [f"COM{n}" for n in range(panel.coms)], [f"SEG{n}" for n in range(panel.segs)]
        for pin, channel in named.items():
            if pin not in (*coms, *segs, "SYNC"):
                raise self.source.error(where, f"{pin} is not SYNC, nor a COM or SEG of this glass")
            if list(named.values()).count(channel) > 1:
                raise self.source.error(where, f"the channel {channel} is given twice")
        if not named.keys() > {*coms, "SYNC"}:
            raise self.source.error(where, f"give a channel for {', '.join(coms)}, SYNC and a SEG at least")
        return {pin: named[pin] for pin in (*coms, *segs, "SYNC") if pin in named}

    def _wired(self, setting: str, typed: Iterable[str], own_name: Callable[[str], str]) -> list[str]:
        try:
            names = [name if name == NOT_WIRED else own_name(name) for name in typed]
        except InputError as error:
            raise self.source.error(["fixture", setting], error.cause) from None
        for name in names:
            if name != NOT_WIRED and names.count(name) > 1:
                raise self.source.error(["fixture", setting], f"{name} is wired twice")
        return names


def load_bench(name: str) -> BenchFile:
    path = BUILT_IN_BENCHES.get(name.lower(), Path(name))
    if not path.suffix and not is_file(path):
        raise InputError(f"{unknown('bench', name, BUILT_IN_BENCHES)} (or give a TOML file)")
    file = SettingsFile(path)
    settings = file.load_toml(BenchSettings, formats.BENCH)
    fixture = settings.fixture
    by_usb = fixture.usb_serial is not None or fixture.usb_location is not None
    if fixture.port and by_usb:
        raise file.error(["fixture", "port"], "give either the port or its USB serial number and location")
    if settings.virtual and (fixture.port or by_usb):
        raise file.error(["virtual"], "a virtual bench has its own fixture, so [fixture] cannot name a port")
    if not (settings.virtual or fixture.port or by_usb):
        raise file.error(["fixture"], "give its port, usb_serial or usb_location, or add a [virtual] table")
    for role in INSTRUMENT_ROLES:
        instrument = getattr(settings, role)
        if instrument and bool(instrument.resource) == bool(settings.virtual):
            missing = "this setting is missing; give the instrument's VISA address"
            cause = "a virtual bench has its own instruments" if settings.virtual else missing
            raise file.error([role, "resource"], cause)
    return BenchFile(file, settings)
