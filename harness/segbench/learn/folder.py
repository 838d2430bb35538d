"""Writes the device folder, and never loses what a person put there."""

import hashlib
import inspect
import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

from segbench.device import BUILT_IN_DEVICES, Device, built_in_devices
from segbench.errors import InputError
from segbench.files import explaining, make_folder, read_text, replacing
from segbench.learn.glass_file import toml_text
from segbench.reader import Reader

GLASS, FACE, DEVICE, SOUNDS = "glass.toml", "face.svg", "device.toml", "sounds.toml"
_SOUNDS_SETTING = f'sounds = "{SOUNDS}"'
_LARGEST_FILE = 16 << 20


def device_files(
    folder: Path, like: Device | None, words: Mapping[str, str] | None, has_lines: bool
) -> dict[str, str]:
    """device.toml, and a file for each class that it takes from a built-in device.

    With no `words`, not even an empty mapping, the Reader keeps its own.
    """
    name = folder.resolve().name.encode(errors="replace").decode() or "learned"
    lines = ["version = 1", f"name = {toml_text(name)}", f'glass = "{GLASS}"']
    lines += [*[_SOUNDS_SETTING] * (folder / SOUNDS).is_file(), f'face = "{FACE}"']
    files = {}
    for setting, (path, class_name) in _classes_of(like).items():
        if path.is_relative_to(BUILT_IN_DEVICES.resolve()):  # which moves whenever segbench is installed anew
            parts = path.relative_to(BUILT_IN_DEVICES.resolve()).with_suffix("").parts
            module = ".".join(["segbench", "devices", *parts]).removesuffix(".__init__")
            files[reference := f"{setting}.py"] = f"from {module} import {class_name}  # noqa: F401\n"
            if setting == "reader" and words is not None:
                files[reference] = (
                    f"from {module} import {class_name}\n\n\n"
                    f"class LearnedReader({class_name}):\n    WORDS = {dict(words)!r}\n"
                )
                class_name = "LearnedReader"
        else:
            reference = _from(folder, path)
        lines.append(f"{setting} = {toml_text(f'{reference}:{class_name}')}")
    if like:
        lines += _settings_like(like, folder, words, has_lines)
    return {DEVICE: "\n".join(lines) + "\n", **files}


def _settings_like(like: Device, folder: Path, words: Mapping[str, str] | None, has_lines: bool) -> list[str]:
    def listed(names: Iterable[str]) -> str:
        return f"[{', '.join(map(toml_text, names))}]"

    lines = [f"press_ms = {like.press_seconds * 1000:g}"]
    lines += [f"keys = {listed(like.keys)}"] * bool(like.keys)
    lines += [f"lines = {listed(like.lines)}"] * has_lines
    for title, table in (("aliases", like.aliases), ("steps", like.steps)):
        settings = [f"{toml_text(name)} = {toml_text(value)}" for name, value in table.items()]
        lines += ["", f"[{title}]", *settings] * bool(table)
    if like.crosscheck.fields and like.unit:
        built_in = {path: name for name, path in built_in_devices().items()}
        reference = built_in.get(like.path) or _from(folder, like.path.resolve())
        lines += ["", "[crosscheck]", f"reference = {toml_text(reference)}"]
        tells_results = words is None or {"lose", "tie"} <= set(words.values())
        fields = [name for name in like.crosscheck.fields if tells_results or name not in ("result", "win")]
        lines.append(f"fields = {listed(fields)}")
    return lines


def write_sounds(folder: Path, text: str) -> list[str]:
    """Also names the map in device.toml. Gives the files that it left because they had been edited."""
    files, device = {SOUNDS: text}, read_text(folder / DEVICE)
    if _SOUNDS_SETTING not in device:
        files[DEVICE] = device.partition("\n")[2].replace("\nface = ", f"\n{_SOUNDS_SETTING}\nface = ", 1)
    return _write_unedited(folder, files)


def _classes_of(like: Device | None) -> dict[str, tuple[Path, str]]:
    classes = {}
    if like and like.reader is not Reader:
        classes["reader"] = Path(inspect.getfile(like.reader)).resolve(), like.reader.__name__
    if like and like.spec:
        classes["spec"] = like.spec.path, like.spec.name
    return classes


def _from(folder: Path, path: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder.resolve())).as_posix()
    except ValueError:  # on another Windows drive
        return path.as_posix()


def check_folder(folder: Path) -> None:
    with explaining("write", folder):
        if folder.exists() and not folder.is_dir():
            raise InputError("this is a file, but learn writes a folder", folder)
        for name in (GLASS, DEVICE):
            if _is_someone_elses(folder / name) and (name == GLASS or not (folder / GLASS).exists()):
                cause = "learn did not write this, or it has been edited; move it, or choose another folder"
                raise InputError(cause, folder / name)


def write_folder(folder: Path, files: Mapping[str, str]) -> list[str]:
    """Writes all the files or none. Gives the names of any that it left because they had been edited."""
    check_folder(folder)
    make_folder(folder)
    return _write_unedited(folder, files)


def _write_unedited(folder: Path, files: Mapping[str, str]) -> list[str]:
    kept = [name for name in files if _is_someone_elses(folder / name)]
    with ExitStack() as stack:
        for name, text in files.items():
            if name not in kept:
                stack.enter_context(replacing(folder / name)).write_bytes(
                    f"{_stamp(name, text)}\n{text}".encode()
                )
    return kept


def _stamp(name: str, text: str) -> str:
    remark = f"Written by segbench learn, which overwrites it only while it is unedited ({_digest(text)})."
    return f"<!-- {remark} -->" if name.endswith(".svg") else f"# {remark}"


def _digest(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]


def _is_someone_elses(path: Path) -> bool:
    with explaining("read", path):
        if not path.exists():
            return False
    first, _, rest = read_text(path, _LARGEST_FILE).partition("\n")
    return first != _stamp(path.name, rest)
