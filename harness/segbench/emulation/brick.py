"""Opens BrickEmuPy's device files."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from ht1130.board.config import BoardConfig
from ht1130.models import MODELS, Model
from ht1130.sound import SOUND_ROM_SIZE, SoundOptions
from segbench.emulation.unit import EmulatedUnit
from segbench.observe.lcd.artwork import ids_in
from segbench.observe.lcd.face import Face
from segbench.support.files import read_bytes
from segbench.support.inputs import note_input
from segbench.support.settings import Location, SettingsFile, is_file

_CORES = ("HT943", "HTG12N0")


class _Foreign(BaseModel):
    """Another program's format, so settings that we have no use for are passed over."""

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class _Button(_Foreign):
    port: str
    mask: int = 0
    level: int = 0


class _Peripherals(_Foreign):
    model_config = ConfigDict(extra="allow")
    direct_input: dict[str, _Button] = {}


class _MaskOptions(_Foreign):
    rom_path: str
    sound_rom_path: str | None = None
    port_pullup: dict[str, int] = {}
    port_wakeup: dict[str, int] = {}
    timer_clock_div: int
    rtc_clock_div: int | None = None
    sound_freq_div: int = Field(64, ge=1, le=65536)
    sound_speed_div: list[Annotated[int, Field(ge=0, le=127)]] = Field(
        [64] * 16, min_length=16, max_length=16
    )
    sound_effect: list[int] = Field([0] * 16, min_length=16, max_length=16)


class _Brick(_Foreign):
    core: Literal["HT943", "HTG12N0"]
    face_path: str
    clock: float
    peripherals: _Peripherals = Field(default_factory=_Peripherals)
    mask_options: _MaskOptions


# Where a board's settings come from, so that an error points into the .brick file.
_ORIGINS: dict[str, Location] = {
    "clock": ["clock"],
    "keys": ["peripherals", "direct_input"],
    "timer_divider": ["mask_options", "timer_clock_div"],
    "rtc_divider": ["mask_options", "rtc_clock_div"],
    "wake": ["mask_options", "port_wakeup"],
    "pull_ups": ["mask_options", "port_pullup"],
}


class _BrickFile(SettingsFile):
    def asset(self, location: Location, name: str) -> Path:
        """Paths are relative to BrickEmuPy's root, above `assets`; a copy may have its files beside it."""
        folder, relative = self.path.absolute().parent, Path(name.replace("\\", "/"))
        for path in (folder.parent / relative, folder / relative, folder / relative.name):
            if is_file(path):
                note_input(path)
                return path
        raise self.error(location, f"there is no file {folder.parent / relative}")


def _translated(location: Location) -> Location:
    inner = location[1:] if location[0] == "mask" else location
    return [*_ORIGINS[str(inner[0])], *(part for part in inner[1:2] if part != "hz")]


def load_brick(path: Path) -> tuple[EmulatedUnit, Face]:
    file = _BrickFile(path)
    content = file.load_json()
    if isinstance(content, dict) and content.get("core", _CORES[0]) not in _CORES:
        raise file.error(["core"], f"{content['core']} is not of the HT1130 family ({' or '.join(_CORES)})")
    brick = file.validate(_Brick, content)
    for name in brick.peripherals.model_extra or {}:
        raise file.error(["peripherals", name], "only direct_input is supported")
    options = brick.mask_options
    rom = file.asset(["mask_options", "rom_path"], options.rom_path)
    face_path = file.asset(["face_path"], brick.face_path)
    model = _model_of(brick, ids_in(face_path))

    settings = {
        "model": model.name,
        "firmware": str(rom),
        "clock": {"hz": brick.clock},
        "mask": {
            "timer_divider": options.timer_clock_div,
            "rtc_divider": options.rtc_clock_div if model.banked else None,
            "wake": options.port_wakeup,
            "pull_ups": options.port_pullup,
        },
        "keys": {
            name: {
                "pin": "RES" if button.port == "RES" else f"{button.port}{button.mask}",
                "level": button.level,
            }
            for name, button in brick.peripherals.direct_input.items()
        },
    }
    board = file.validate(BoardConfig, settings, _translated)
    if problem := board.problem():
        raise file.error(_translated(problem[0]), problem[1])
    unit = EmulatedUnit(board, rom, _sound_of(file, options))
    first_address = model.display_start if model.banked else 0
    segment_of_id = {
        f"{address - first_address}_{bit}": 4 * digit + bit
        for digit, address in enumerate(model.pin_order)
        for bit in range(4)
    }
    return unit, Face(unit.panel, face_path, segment_of_id)


def brick_files(path: Path) -> dict[str, Path]:
    """Its ROMs, by the settings that name them."""
    file = _BrickFile(path)
    options = file.validate(_Brick, file.load_json()).mask_options
    names = {"rom_path": options.rom_path, "sound_rom_path": options.sound_rom_path}
    return {each: file.asset(["mask_options", each], name) for each, name in names.items() if name}


def _model_of(brick: _Brick, face_ids: list[str]) -> Model:
    """One core stands for two models, and only the face's segment addresses tell them apart."""
    if brick.core == "HTG12N0":
        return MODELS["htg12n0"]
    only_on_ht1190 = range(MODELS["ht1190"].display_start, MODELS["ht1130"].display_start)
    larger = not {f"{address}_{bit}" for address in only_on_ht1190 for bit in range(4)}.isdisjoint(face_ids)
    return MODELS["ht1190" if larger else "ht1130"]


def _sound_of(file: _BrickFile, options: _MaskOptions) -> SoundOptions:
    rom = b""
    if options.sound_rom_path:
        location = ["mask_options", "sound_rom_path"]
        rom = read_bytes(file.asset(location, options.sound_rom_path))
        if len(rom) > SOUND_ROM_SIZE:
            raise file.error(location, f"the sound ROM is {len(rom):,} bytes, but must be {SOUND_ROM_SIZE}")
    speeds = tuple(speed or 64 for speed in options.sound_speed_div)  # 0 marks a channel that is not used
    return SoundOptions(
        rom.ljust(SOUND_ROM_SIZE, b"\0"), options.sound_freq_div, speeds, tuple(options.sound_effect)
    )
