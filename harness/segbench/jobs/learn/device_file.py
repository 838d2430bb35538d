"""Writes a learned folder's device.toml, and its reader.py if the unit has words of its own."""

import inspect
from collections.abc import Iterable, Mapping
from pathlib import Path

from segbench.device.device import BUILT_IN_DEVICES, Device, built_in_devices
from segbench.devices.ht113ra.reader import Ht113raReader
from segbench.jobs.learn.folder import DEVICE, FACE, GLASS, READER, SOUNDS, SOUNDS_SETTING, is_as_written
from segbench.jobs.learn.glass_file import toml_text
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
    lines = [f"version = {formats.DEVICE.version}", f"name = {toml_text(name)}", f'glass = "{GLASS}"']
    if is_file(folder / SOUNDS):
        lines.append(SOUNDS_SETTING)
    lines.append(f'face = "{FACE}"')
    files = {}
    if like:
        words = _words_to_write(like.reader, words)
        if words is not None:
            files[READER] = _reader_source(words)
            lines.append(f'reader = "{READER}:LearnedReader"')
        elif like.reader is not Reader:
            lines.append(f"reader = {_class_setting(folder, _file_of(like.reader), like.reader.__name__)}")
        if like.spec:
            lines.append(f"spec = {_class_setting(folder, like.spec.path, like.spec.name)}")
        lines += _controls(like, has_lines) + _crosscheck(like, folder, words)
    return {DEVICE: "\n".join(lines) + "\n", **files}


def _words_to_write(reader: type[Reader], stated: Words | None) -> Words | None:
    """None if the Reader is to be used as it is, as one that a person wrote always is."""
    if reader is Ht113raReader:
        return stated
    if issubclass(reader, Ht113raReader) and is_as_written(_file_of(reader)):
        return reader.WORDS if stated is None else stated
    return None


def _reader_source(words: Words) -> str:
    # The escapes that TOML needs are all valid in Python too.
    pairs = ", ".join(f"{toml_text(word)}: {toml_text(meaning)}" for word, meaning in words.items())
    return _READER_SOURCE.format(words=f"{{{pairs}}}")


def _file_of(reader: type[Reader]) -> Path:
    return Path(inspect.getfile(reader)).resolve()


def _class_setting(folder: Path, path: Path, class_name: str) -> str:
    """A built-in class goes by its device's name, since its file may move in any release."""
    for name, device_file in built_in_devices().items():
        if path.is_relative_to(device_file.parent.resolve()):
            return toml_text(name)
    return toml_text(f"{path_from(folder, path)}:{class_name}")


def _controls(like: Device, has_lines: bool) -> list[str]:
    lines = [f"press_ms = {like.press_seconds * 1000:g}"]
    if like.keys:
        lines.append(f"keys = {_array(like.keys)}")
    if has_lines:
        lines.append(f"lines = {_array(like.lines)}")
    for title, table in (("aliases", like.aliases), ("steps", like.steps)):
        if table:
            lines += ["", f"[{title}]"]
            lines += [f"{toml_text(name)} = {toml_text(value)}" for name, value in table.items()]
    return lines


def _crosscheck(like: Device, folder: Path, words: Words | None) -> list[str]:
    if not (like.crosscheck.fields and like.unit):
        return []
    reference = like.name if like.path.is_relative_to(BUILT_IN_DEVICES) else path_from(folder, like.path)
    tells_results = words is None or {"lose", "tie"} <= set(words.values())
    fields = [name for name in like.crosscheck.fields if tells_results or name not in ("result", "win")]
    return ["", "[crosscheck]", f"reference = {toml_text(reference)}", f"fields = {_array(fields)}"]


def _array(names: Iterable[str]) -> str:
    return f"[{', '.join(map(toml_text, names))}]"
