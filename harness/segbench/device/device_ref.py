"""Names a device so that a worker elsewhere opens the very same one, or refuses."""

import hashlib
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from segbench.device.device import Device, built_in_devices, load_device
from segbench.emulation.unit import BUILT_IN_BOARDS
from segbench.support.errors import InputError
from segbench.support.files import MEGABYTE, read_text
from segbench.support.settings import is_file
from segbench.support.user_code import files_imported_by

_LARGEST_PART = 64 * MEGABYTE


@dataclass(frozen=True)
class DeviceRef:
    name: str  # a built-in name, or the full path of a device file
    files: str  # a digest of a user's device; a built-in one is part of the build
    build: str

    @classmethod
    def of(cls, device: Device) -> "DeviceRef":
        for name, path in built_in_devices().items():
            if path == device.path:
                return cls(name, "", build_digest())
        return cls(str(device.path.resolve()), _digest(_parts_of(device)), build_digest())

    def open(self) -> Device:
        return _opened(self)


@lru_cache(maxsize=4)
def _opened(wanted: DeviceRef) -> Device:
    if wanted.build != build_digest():
        raise InputError("a worker has another version of segbench; install the same one everywhere")
    try:
        device = load_device(wanted.name)
    except InputError as error:
        raise InputError(
            f"a worker cannot open the device; each needs it at the same path: {error}"
        ) from None
    if DeviceRef.of(device).files != wanted.files:
        raise InputError(
            "a worker's copy of the device differs, or it was edited during the run", device.path
        )
    return device


@cache
def build_digest() -> str:
    """Of the installed source, since the version number stays the same from commit to commit."""
    packages = BUILT_IN_BOARDS.parent, Path(__file__).parents[1]
    files = [path for package in packages for kind in ("*.py", "*.toml") for path in package.rglob(kind)]
    # Sorted by content, as the order of paths differs between systems.
    return _digest(sorted(path.read_text("utf-8") for path in files))


def _parts_of(device: Device) -> list[str]:
    """The text of the device file, of the files that it names, and of the Python files that those import."""
    text = read_text(device.path)
    if device.path.suffix.lower() == ".brick":  # which is JSON
        return [text]
    names = [value for value in tomllib.loads(text).values() if isinstance(value, str)]
    paths: list[Path] = []
    beside: list[Path] = []
    for name in names:
        file_name = name.rpartition(":")[0] if ".py:" in name else name
        path = device.path.parent / file_name.replace("\\", "/")
        paths += sorted(path.parent.glob("*.py")) if path.name == "__init__.py" else [path]
        if file_name.endswith(".py") and is_file(path):
            own = path.resolve().parent if path.name == "__init__.py" else path.resolve()
            beside += [each for each in files_imported_by(path.resolve()) if not each.is_relative_to(own)]
    paths += sorted(set(beside) - {path.resolve() for path in paths})
    sound_rom = [device.unit.sound.rom.hex()] if device.unit and device.unit.board.sound.rom else []
    return [text, *(read_text(path, _LARGEST_PART) for path in paths if is_file(path)), *sound_rom]


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:16]
