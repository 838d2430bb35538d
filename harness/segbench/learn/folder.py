"""Writes the device folder, and never loses what a person put there."""

import hashlib
import inspect
import os
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from segbench.device import BUILT_IN_DEVICES, Device
from segbench.errors import InputError
from segbench.files import explaining, make_folder, read_text, replacing
from segbench.learn.glass_file import toml_text
from segbench.reader import Reader

GLASS, FACE, DEVICE = "glass.toml", "face.svg", "device.toml"
_LARGEST_FILE = 16 << 20


def device_files(folder: Path, like: Device | None) -> dict[str, str]:
    """device.toml, and a file for each class that it takes from a built-in device."""
    name = folder.resolve().name.encode(errors="replace").decode() or "learned"
    lines = ["version = 1", f"name = {toml_text(name)}", f'glass = "{GLASS}"', f'face = "{FACE}"']
    files = {}
    for setting, (path, class_name) in _classes_of(like).items():
        if path.is_relative_to(BUILT_IN_DEVICES.resolve()):  # which moves whenever segbench is installed anew
            parts = path.relative_to(BUILT_IN_DEVICES.resolve()).with_suffix("").parts
            module = ".".join(["segbench", "devices", *parts]).removesuffix(".__init__")
            files[reference := f"{setting}.py"] = f"from {module} import {class_name}  # noqa: F401\n"
        else:
            reference = _from(folder, path)
        lines.append(f"{setting} = {toml_text(f'{reference}:{class_name}')}")
    if like:
        lines.append(f"press_ms = {like.press_seconds * 1000:g}")
    if like and like.aliases:
        lines += ["", "[aliases]", *(f"{toml_text(a)} = {toml_text(key)}" for a, key in like.aliases.items())]
    return {DEVICE: "\n".join(lines) + "\n", **files}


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
