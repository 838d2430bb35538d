"""What a board file holds. docs/reference/device-files.md describes it."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

from ht1130.models import MODELS
from ht1130.sound import CHANNEL_LENGTHS, STATE_OF_COUNT, SoundOptions

_UPPER = BeforeValidator(lambda value: value.upper() if isinstance(value, str) else value)
_LOWER = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)

Nibble = Annotated[int, Field(ge=0, le=15)]
InputPort = Annotated[Literal["PM", "PS", "PP"], _UPPER]
Name = Annotated[str, Field(pattern=r"^\S+$")]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Mask(_Section):
    timer_divider: int = Field(16, ge=1, le=65536)
    rtc_divider: int | None = Field(None, ge=16, le=1 << 24)
    wake: dict[InputPort, Nibble] = {}
    pull_ups: dict[InputPort, Nibble] = {}

    @field_validator("timer_divider")
    @classmethod
    def _power_of_two(cls, divider: int) -> int:
        if divider & (divider - 1):
            raise ValueError(f"must be a power of two, not {divider}")
        return divider


class Oscillator(_Section):
    hz: float = Field(ge=10_000, le=20_000_000)
    tolerance_percent: float = Field(0, ge=0, le=50)
    jitter_percent: float = Field(0, ge=0, le=10)
    percent_per_volt: float = Field(0, ge=-50, le=50)


class SupplyConfig(_Section):
    volts: float = Field(3.0, gt=0, le=6)
    minimum_volts: float = Field(2.0, gt=0, le=6)


class Lcd(_Section):
    frame_hz: float = Field(64, ge=10, le=500)


class Contacts(_Section):
    bounce_ms: float = Field(0, ge=0, le=100)
    diodes: bool = False


class KeyConfig(_Section):
    pin: Annotated[str, _UPPER]
    row: Annotated[Literal["PA0", "PA1", "PA2", "PA3"] | None, _UPPER] = None
    level: Literal[0, 1] = 0

    @field_validator("pin")
    @classmethod
    def _an_input(cls, pin: str) -> str:
        if pin != "RES" and not (pin[:2] in ("PM", "PS", "PP") and pin[2:] in ("0", "1", "2", "3")):
            raise ValueError(
                f"must be RES or an input from PM0 to PM3, PS0 to PS3 or PP0 to PP3, not {pin!r}"
            )
        return pin

    @model_validator(mode="after")
    def _rows_pull_low(self) -> Self:
        if self.row and (self.pin == "RES" or self.level):
            raise ValueError("a key with a row pulls an input low, so it cannot have pin RES or level 1")
        return self


class OutputLine(_Section):
    port: Annotated[Literal["PA", "PB", "PC"], _UPPER] = "PA"
    mask: Nibble = 15
    equals: Nibble


class TuneConfig(_Section):
    speed: int = Field(ge=1, le=127)
    notes: list[Annotated[int, Field(ge=0, le=127)]] = []
    noise: bool = False


class SoundConfig(_Section):
    rom: str | None = None
    divider: int = Field(64, ge=1, le=65536)
    channels: list[TuneConfig] = Field([], max_length=16)

    @field_validator("channels")
    @classmethod
    def _notes_fit(cls, channels: list[TuneConfig]) -> list[TuneConfig]:
        for number, (channel, room) in enumerate(zip(channels, CHANNEL_LENGTHS, strict=False)):
            if len(channel.notes) > room:
                raise ValueError(f"channel {number} has {len(channel.notes)} notes, but room for {room}")
        return channels

    def options(self, rom: bytes | None = None) -> SoundOptions:
        """`rom` is the content of the file that the settings name, if they name one."""
        channels = self.channels + [TuneConfig(speed=1, notes=[])] * (16 - len(self.channels))
        notes = b"".join(
            bytes(STATE_OF_COUNT[count] for count in channel.notes).ljust(room, b"\0")
            for channel, room in zip(channels, CHANNEL_LENGTHS, strict=True)
        )
        speeds = tuple(STATE_OF_COUNT[channel.speed] for channel in channels)
        effects = tuple(int(channel.noise) for channel in channels)
        return SoundOptions(notes if rom is None else rom, self.divider, speeds, effects)


class BoardConfig(_Section):
    version: Literal[1] = 1
    model: Annotated[Literal["ht1130", "ht1190", "htg12n0"], _LOWER] = "ht1130"
    firmware: str
    clock: Oscillator
    mask: Mask = Field(default_factory=Mask)
    supply: SupplyConfig = Field(default_factory=SupplyConfig)
    lcd: Lcd = Field(default_factory=Lcd)
    contacts: Contacts = Field(default_factory=Contacts)
    keys: dict[Name, KeyConfig] = Field({}, max_length=256)
    lines: dict[Name, OutputLine] = Field({}, max_length=32)
    sound: SoundConfig = Field(default_factory=SoundConfig)

    def problem(self) -> tuple[tuple[str | int, ...], str] | None:
        """The first setting that the model cannot have, and why."""
        model = MODELS[self.model]
        ports: dict[tuple[str, ...], str] = {
            **{("keys", name): key.pin[:2] for name, key in self.keys.items() if key.pin != "RES"},
            **{("lines", name): line.port for name, line in self.lines.items()},
            **{("mask", "wake", port): port for port in self.mask.wake},
        }
        for setting, port in ports.items():
            if port not in model.inputs + model.outputs:
                return setting, f"an {model.name} has no port {port}"
        if self.mask.rtc_divider and not model.banked:
            return ("mask", "rtc_divider"), f"an {model.name} has no crystal"
        for number, channel in enumerate(self.sound.channels):
            if ("notes" in channel.model_fields_set) == (self.sound.rom is not None):
                cause = (
                    "this setting is missing"
                    if self.sound.rom is None
                    else "sound.rom has the notes; give only one"
                )
                return ("sound", "channels", number, "notes"), cause
        return None
