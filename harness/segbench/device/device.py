"""Devices: a glass, its sounds, its Reader and, if it can be emulated, its board."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Annotated

from pydantic import Field

from segbench.cards.stacking import StackingSettings
from segbench.emulation.firmware import SOURCE_SUFFIXES
from segbench.emulation.unit import BUILT_IN_BOARDS, EmulatedUnit, load_board
from segbench.observe.lcd.face import Face
from segbench.observe.lcd.glass import GlassMap, load_glass
from segbench.observe.observer import Observer, Vocabulary
from segbench.observe.reader import Reader
from segbench.observe.reader_feed import ReaderFeed
from segbench.observe.sound.sound_map import SoundMap, load_sounds
from segbench.support import formats
from segbench.support.errors import InputError, unknown
from segbench.support.names import find_name, known_key, known_name
from segbench.support.settings import FileSettings, Section, SettingsFile, is_file
from segbench.support.user_code import UserClass
from segbench.variables import VariableSettings

BUILT_IN_DEVICES = Path(__file__).parents[1] / "devices"
_DEFAULT_PRESS_MS = 100
_Name = Annotated[str, Field(pattern=r"^\S+$")]


class CrosscheckSettings(Section):
    fields: list[str] | None = None
    reference: str | None = None


class _Steps(Section):
    standby: str | None = None
    tune: str | None = None
    all_segments: str | None = None
    rare_keys: str | None = None


class _DeviceFile(FileSettings):
    name: str = Field(min_length=1)
    board: str | None = None
    glass: str | None = None
    sounds: str | None = None
    face: str | None = None
    reader: str | None = None
    spec: str | None = None
    learner: str | None = None
    tour: str | None = None
    imported: bool = False
    press_ms: float = Field(_DEFAULT_PRESS_MS, gt=0, le=10_000)
    keys: list[_Name] | None = Field(None, max_length=256)
    lines: list[_Name] | None = Field(None, max_length=32)
    aliases: dict[str, str] = {}
    variables: dict[_Name, VariableSettings] = Field({}, max_length=256)
    stacking: StackingSettings | None = None
    steps: _Steps = Field(default_factory=_Steps)
    crosscheck: CrosscheckSettings = Field(default_factory=CrosscheckSettings)


@dataclass(frozen=True)
class Device:
    """All that segbench knows of one design of product. A unit is one example of it, real or emulated."""

    name: str
    path: Path
    face: Face
    unit: EmulatedUnit | None
    glass: GlassMap | None = None
    sounds: SoundMap = field(default_factory=dict)
    reader: type[Reader] = Reader
    tour: Path | None = None
    press_seconds: float = _DEFAULT_PRESS_MS / 1000
    aliases: Mapping[str, str] = field(default_factory=dict)
    spec: UserClass | None = None  # loaded only by the commands that judge
    keys: Sequence[str] = ()
    lines: Sequence[str] = ()
    steps: Mapping[str, str] = field(default_factory=dict)  # scenario text, by purpose
    crosscheck: CrosscheckSettings = field(default_factory=CrosscheckSettings)
    learner: UserClass | None = None  # loaded only by `learn`
    is_another_makers: bool = False
    is_imported: bool = False  # so `learn` adds to its glass map, and keeps the rest
    glass_path: Path | None = None

    @property
    def runs_its_firmware(self) -> bool:
        """Whether a unit of this device is taken to run the ROM that the emulator has."""
        return self.unit is not None and not self.is_another_makers

    def emulated(self) -> EmulatedUnit:
        if self.unit is None:
            raise InputError("this device names no board, so it cannot be emulated", self.path)
        return self.unit

    def firmware_source(self) -> Path:
        firmware = self.emulated().firmware
        if firmware.suffix.lower() not in SOURCE_SUFFIXES:
            raise InputError(f"its firmware, {firmware.name}, is a ROM image and has no source", self.path)
        return firmware

    @property
    def labels(self) -> Mapping[int, str]:
        """What each mapped segment is part of."""
        return self.glass.labels if self.glass else {}

    def segment_name(self, segment: int) -> str:
        label = self.labels.get(segment)
        return self.face.panel.name(segment) + (f" ({label})" if label else "")

    @property
    def mapped(self) -> int:
        """The mask of those segments."""
        return sum(1 << segment for segment in self.labels)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.glass, self.sounds, self.lines, self.reader)

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {**self.aliases, **{key: key for key in self.keys}}

    def key(self, name: str) -> str:
        """The key's own name, from any spelling of it or of an alias."""
        return self._keys[known_key(str(name), self._keys)]

    def unmapped(self) -> "Device":
        """Another maker's unit of the same kind: the same keys, but nothing known of its glass or tunes."""
        face = Face(self.face.panel)
        return replace(
            self, face=face, glass=None, sounds={}, reader=Reader, spec=None, is_another_makers=True
        )

    def reader_feed(self) -> ReaderFeed:
        return ReaderFeed(self.glass, self.reader)

    def observer(self) -> Observer:
        return Observer(self.glass, self.sounds, self.reader)


def built_in_devices() -> dict[str, Path]:
    paths = sorted(BUILT_IN_DEVICES.glob("*/device.toml"))
    return {path.parent.name.replace("_", "-"): path for path in paths}  # the folders are Python packages


def _built_in_path(name: str, folder: Path = Path()) -> Path | None:
    """A user's own device in `folder` gives way only to a built-in one of just that spelling."""
    devices = built_in_devices()
    if name not in devices and is_file(folder / name / "device.toml"):
        return None
    return devices.get(find_name(name, devices) or "")


def built_in_reader(name: str) -> type[Reader]:
    """A built-in device's Reader, to subclass for a unit whose screens differ a little."""
    devices = built_in_devices()
    return _load_device_file(devices[known_name("device", name, devices)]).reader


def load_device(name_or_path: str | PathLike[str]) -> Device:
    """Opens a built-in name, a device file or its folder, or a BrickEmuPy `.brick` file."""
    name = str(name_or_path)
    path = _built_in_path(name) or Path(name)
    if is_file(path / "device.toml"):
        path /= "device.toml"
    if not path.suffix and not is_file(path):
        cause = unknown("device", name, built_in_devices())
        raise InputError(f"{cause} (or give a device.toml or .brick file)")
    if path.suffix.lower() != ".brick":
        return _load_device_file(path)

    from segbench.emulation.brick import load_brick

    unit, face = load_brick(path)
    aliases = {key.removeprefix("btn"): key for key in unit.board.keys}
    return Device(path.stem, path, face, unit, aliases=aliases, keys=tuple(unit.board.keys))


def load_device_beside(file: Path, name: str) -> Device:
    """The device that another file names."""
    return load_device(_built_in_path(name, file.parent) or file.parent / name.replace("\\", "/"))


def _load_device_file(path: Path) -> Device:
    file = SettingsFile(path)
    settings = file.load_toml(_DeviceFile, formats.DEVICE)

    def part(setting: str) -> Path | None:
        name = getattr(settings, setting)
        return None if name is None else file.beside([setting], name)

    unit = None
    if settings.board is not None:
        built_in = BUILT_IN_BOARDS / settings.board.lower() / "board.toml"
        board = built_in if is_file(built_in) else file.beside(["board"], settings.board)
        unit = _with_variables(load_board(board), settings, file)
    glass = load_glass(glass_path) if (glass_path := part("glass")) else None
    if unit and glass and unit.panel != glass.panel:
        sizes = [f"{panel.segs} SEGs and {panel.coms} COMs" for panel in (glass.panel, unit.panel)]
        raise file.error(["glass"], f"the glass has {sizes[0]}, but an {unit.model.name} drives {sizes[1]}")
    panel = glass.panel if glass else unit.panel if unit else None
    if panel is None:
        raise file.error([], "a device needs a board, a glass or both")
    if settings.reader and not glass:
        raise file.error(["reader"], "a Reader needs a glass to read")

    keys = _parts(file, "keys", settings.keys and [key.upper() for key in settings.keys], unit)
    lines = _parts(file, "lines", settings.lines and [line.lower() for line in settings.lines], unit)
    aliases = {alias.upper(): key.upper() for alias, key in settings.aliases.items()}
    for alias, key in aliases.items():
        if keys and key not in keys:
            raise file.error(["aliases", alias.lower()], unknown("key", key, keys))
    return Device(
        settings.name,
        path,
        Face(panel, part("face")),
        unit,
        glass,
        load_sounds(sounds_path) if (sounds_path := part("sounds")) else {},
        _class_named(file, "reader", settings.reader).load(Reader) if settings.reader else Reader,
        part("tour"),
        settings.press_ms / 1000,
        aliases,
        _class_named(file, "spec", settings.spec) if settings.spec else None,
        keys,
        lines,
        settings.steps.model_dump(exclude_none=True),
        settings.crosscheck,
        _class_named(file, "learner", settings.learner) if settings.learner else None,
        is_imported=settings.imported,
        glass_path=glass_path,
    )


def _with_variables(unit: EmulatedUnit, settings: _DeviceFile, file: SettingsFile) -> EmulatedUnit:
    stacking = settings.stacking
    variables = {each.name: each for each in stacking.variables()} if stacking else {}
    for name, each in settings.variables.items():
        if find_name(name, ["card", "move", *variables]):
            raise file.error(["variables", name], f"the name {name} is taken; choose another")
        variables[name] = each.variable(name)
    return replace(unit, variables=variables, decisions=stacking.decisions() if stacking else ())


def _class_named(file: SettingsFile, setting: str, reference: str) -> UserClass:
    """The reference is a file and a class, or a built-in device whose class to take."""
    if path := _built_in_path(reference):
        built_in = SettingsFile(path)
        if not (its_own := getattr(built_in.load_toml(_DeviceFile, formats.DEVICE), setting)):
            raise file.error([setting], f"{reference} has no {setting}")
        file, reference = built_in, its_own
    return UserClass.named_in(file, setting, reference)


def _parts(
    file: SettingsFile, setting: str, named: list[str] | None, unit: EmulatedUnit | None
) -> tuple[str, ...]:
    """The keys or the lines: those that the file names, or else the board's."""
    on_board = tuple(getattr(unit.board, setting)) if unit else ()
    for index, name in enumerate(named or ()):
        if unit and name not in on_board:
            raise file.error([setting], unknown(setting.removesuffix("s"), name, on_board))
        if named and named.index(name) != index:
            raise file.error([setting], f"{name} is given twice")
    return on_board if named is None else tuple(named)
