"""Writes a learned folder's device.toml, and its reader.py if the unit has words of its own."""

import inspect
import json
from collections.abc import Mapping
from pathlib import Path

import tomlkit

from segbench.device.device import BUILT_IN_DEVICES, Device, built_in_devices
from segbench.devices.ht113ra.reader import Ht113raReader
from segbench.jobs.learn.folder import DEVICE, FACE, GLASS, READER, SOUNDS, is_as_written
from segbench.observe.reader import Reader
from segbench.support import formats
from segbench.support.files import path_from
from segbench.support.settings import is_file

Words = Mapping[str, str]  # what each means to the HT113RA's Reader

_READER_SOURCE = """\
from segbench import built_in_reader


class LearnedReader(built_in_reader("ht113ra")):
    WORDS = {words}
"""


def device_files(folder: Path, like: Device | None, words: Words | None, has_lines: bool) -> dict[str, str]:
    """With no `words`, not even an empty mapping, the Reader keeps those that it has."""
    name = folder.resolve().name.encode(errors="replace").decode() or "learned"
    settings: dict[str, object] = {"version": formats.DEVICE.version, "name": name, "glass": GLASS}
    if is_file(folder / SOUNDS):
        settings["sounds"] = SOUNDS
    settings["face"] = FACE
    files = {}
    if like:
        words = _words_to_write(like.reader, words)
        if words is not None:
            files[READER] = _READER_SOURCE.format(words=json.dumps(words, ensure_ascii=False))
            settings["reader"] = f"{READER}:LearnedReader"
        elif like.reader is not Reader:
            settings["reader"] = _class_setting(folder, _file_of(like.reader), like.reader.__name__)
        if like.spec:
            settings["spec"] = _class_setting(folder, like.spec.path, like.spec.name)
        settings |= _controls(like, has_lines) | _crosscheck(like, folder, words)
    return {DEVICE: tomlkit.dumps(settings), **files}


def _words_to_write(reader: type[Reader], stated: Words | None) -> Words | None:
    """None if the Reader is to be used as it is, as one that a person wrote always is."""
    if reader is Ht113raReader:
        return stated
    if issubclass(reader, Ht113raReader) and is_as_written(_file_of(reader)):
        return reader.WORDS if stated is None else stated
    return None


def _file_of(reader: type[Reader]) -> Path:
    return Path(inspect.getfile(reader)).resolve()


def _class_setting(folder: Path, path: Path, class_name: str) -> str:
    """A built-in class goes by its device's name, since its file may move in any release."""
    for name, device_file in built_in_devices().items():
        if path.is_relative_to(device_file.parent.resolve()):
            return name
    return f"{path_from(folder, path)}:{class_name}"


def _controls(like: Device, has_lines: bool) -> dict[str, object]:
    controls = {
        "press_ms": tomlkit.value(f"{like.press_seconds * 1000:g}"),
        "keys": like.keys or None,
        "lines": like.lines if has_lines else None,
        "aliases": like.aliases or None,
        "steps": like.steps or None,
    }
    return {name: value for name, value in controls.items() if value is not None}


def _crosscheck(like: Device, folder: Path, words: Words | None) -> dict[str, object]:
    if not (like.crosscheck.fields and like.unit):
        return {}
    reference = like.name if like.path.is_relative_to(BUILT_IN_DEVICES) else path_from(folder, like.path)
    tells_results = words is None or {"lose", "tie"} <= set(words.values())
    fields = [name for name in like.crosscheck.fields if tells_results or name not in ("result", "win")]
    return {"crosscheck": {"reference": reference, "fields": fields}}
