"""The small device that `segbench new` writes: a counter of one digit."""

import re
from pathlib import Path

import tomlkit

from segbench.jobs.learn.folder import DEVICE
from segbench.jobs.new_device.folder import device_name, write_new

_FILES = Path(__file__).with_name("starter_files")
_AS_THEY_ARE = ("main.asm", "board.toml", "glass.toml", "face.svg")


def write_starter(folder: Path) -> list[Path]:
    name = device_name(folder)
    settings = tomlkit.parse((_FILES / DEVICE).read_text("utf-8"))
    settings["name"] = name
    # pytest cannot collect two test files of one name, so each device's has its own.
    test = f"test_{re.sub('[^a-z0-9]+', '_', name.lower()).strip('_')[:40] or 'device'}.py"
    files = {each: (_FILES / each).read_text("utf-8") for each in _AS_THEY_ARE}
    first_test = (_FILES / "first_test.txt").read_text("utf-8")
    return write_new(folder, {DEVICE: tomlkit.dumps(settings), **files, test: first_test})
