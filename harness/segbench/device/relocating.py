"""A device's file as it must read in another folder."""

from collections.abc import Mapping
from pathlib import Path

import tomlkit

from segbench.device.device import BUILT_IN_DEVICES, Device, built_in_devices, load_device_beside
from segbench.support.files import path_from, read_bytes, read_text
from segbench.support.settings import is_file

_FILES, _CLASSES = ("glass", "sounds", "tour"), ("reader", "spec", "learner")


def is_built_in(path: Path) -> bool:
    return path.resolve().is_relative_to(BUILT_IN_DEVICES.resolve())


def relocated(device: Device, folder: Path, own: Mapping[str, str]) -> tuple[str, dict[str, bytes]]:
    """Its text, and any files to copy with it. `own` has the files of that folder, by setting.

    A built-in device's files may move in any release, so its maps are copied and its classes named.
    """
    settings, home = tomlkit.parse(read_text(device.path)), device.path.parent
    built_in = next((name for name, path in built_in_devices().items() if path == device.path), None)
    files: dict[str, bytes] = {}

    def from_folder(name: str) -> str:
        path = home / name.replace("\\", "/")
        return path_from(folder, path) if is_file(path) else name

    for key, value in list(settings.items()):
        setting = key.lower()
        if setting in own:
            settings[key] = own[setting]
        elif setting in _FILES and built_in:
            files[value] = read_bytes(home / value)
        elif setting in (*_FILES, "board", "face"):
            settings[key] = from_folder(value)
        elif setting in _CLASSES:
            file, colon, name = value.rpartition(":")
            settings[key] = built_in or from_folder(file) + colon + name
        elif setting == "crosscheck" and device.crosscheck.reference:
            reference = load_device_beside(device.path, device.crosscheck.reference).path
            if not is_built_in(reference):
                spelling = next(each for each in value if each.lower() == "reference")
                value[spelling] = path_from(folder, reference)
    return tomlkit.dumps(settings), files
