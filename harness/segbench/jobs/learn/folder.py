"""Writes the files of a learned folder, and never loses what a person put there."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import tomlkit

from segbench.support import formats
from segbench.support.errors import InputError
from segbench.support.files import MEGABYTE, explaining, make_folder, read_text, replacing
from segbench.support.settings import is_file

GLASS, FACE, DEVICE, SOUNDS, READER = "glass.toml", "face.svg", "device.toml", "sounds.toml", "reader.py"
PIECES = "pieces.svg"  # the face through which a live camera read the glass while it was being learned
_FORMATS = {GLASS: formats.GLASS, DEVICE: formats.DEVICE, SOUNDS: formats.SOUNDS}
_LARGEST_FILE = 16 * MEGABYTE


@dataclass(frozen=True)
class Saved:
    """What became of the files of a run. Its fields are keys of the report's JSON."""

    folder: Path
    written: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # left alone, because they had been edited

    def with_written(self, *names: str) -> "Saved":
        return Saved(self.folder, [*self.written, *names], self.kept)

    def kept_lines(self) -> list[str]:
        return [f"Kept {self.folder / name}, which has been edited." for name in self.kept]


def check_folder(folder: Path) -> None:
    """Refuses, before any work is done, a folder in which a glass map could not be saved."""
    with explaining("write", folder):
        if folder.exists() and not folder.is_dir():
            raise InputError("this is a file, but learn writes a folder; choose another name", folder)
    _check_versions(folder)
    # An edited device.toml is welcome beside a learned map. Without one, this is another device's folder.
    _check_unedited(folder / (GLASS if is_file(folder / GLASS) else DEVICE))


def check_folder_for_sounds(folder: Path) -> None:
    if not is_file(folder / DEVICE):
        raise InputError("there is no device here yet; learn its glass first, without --sounds", folder)
    _check_versions(folder)
    _check_unedited(folder / SOUNDS)


def write_folder(folder: Path, files: Mapping[str, str]) -> Saved:
    check_folder(folder)
    make_folder(folder)
    return _write_unedited(folder, files)


def write_sounds(folder: Path, text: str) -> Saved:
    """Also names the map in device.toml."""
    files, device = {SOUNDS: text}, tomlkit.parse(read_text(folder / DEVICE))
    if device.get("sounds") != SOUNDS:
        device["sounds"] = SOUNDS
        _, _, files[DEVICE] = tomlkit.dumps(device).partition("\n")  # less the old stamp
    return _write_unedited(folder, files)


def unused_name(folder: Path, stem: str) -> str:
    """The first of stem1, stem2 and so on that no file has, whatever its suffix."""
    names = (f"{stem}{number}" for number in count(1))
    return next(name for name in names if not any(folder.glob(f"{name}.*")))


def is_as_written(path: Path) -> bool:
    """Whether learn wrote this file, and nobody has edited it since."""
    first, _, rest = read_text(path, _LARGEST_FILE).partition("\n")
    return first == _stamp(path.name, rest)


def unstamped(text: str) -> str:
    """A TOML file's text, less the line that says learn wrote it."""
    return re.sub(r"\A# Written by segbench learn, .*\n", "", text)


def _check_versions(folder: Path) -> None:
    """A later release stamps its files as we do, so they would pass for ours to overwrite."""
    for name, file_format in _FORMATS.items():
        text = read_text(folder / name, _LARGEST_FILE) if is_file(folder / name) else ""
        if found := re.search(r"^version = ([0-9]{1,9})$", text, re.M):
            file_format.check_version(int(found[1]), folder / name)


def _check_unedited(path: Path) -> None:
    if _is_someone_elses(path):
        cause = "learn did not write this, or it has been edited; move it, or choose another folder"
        raise InputError(cause, path)


def _write_unedited(folder: Path, files: Mapping[str, str]) -> Saved:
    """Writes all of those or none."""
    kept = [name for name in files if _is_someone_elses(folder / name)]
    written = [name for name in files if name not in kept]
    with ExitStack() as stack:
        for name in written:
            scratch = stack.enter_context(replacing(folder / name))
            scratch.write_bytes(f"{_stamp(name, files[name])}\n{files[name]}".encode())
    return Saved(folder, written, kept)


def _stamp(name: str, text: str) -> str:
    """Its wording is part of the format: a file with any other counts as edited."""
    digest = hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]
    remark = f"Written by segbench learn, which overwrites it only while it is unedited ({digest})."
    return f"<!-- {remark} -->" if name.endswith(".svg") else f"# {remark}"


def _is_someone_elses(path: Path) -> bool:
    with explaining("read", path):
        return path.exists() and not is_as_written(path)
