import shutil

import pytest

from segbench.device import BUILT_IN_DEVICES
from segbench.emulation.unit import BUILT_IN_BOARDS


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A copy of the HT113RA as a user's own device, in the working directory."""
    shutil.copytree(BUILT_IN_DEVICES / "ht113ra", tmp_path, dirs_exist_ok=True)
    shutil.copytree(BUILT_IN_BOARDS / "ht113ra", tmp_path, dirs_exist_ok=True)
    device = tmp_path / "device.toml"
    device.write_text(device.read_text().replace('board = "ht113ra"', 'board = "board.toml"'))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def edit(folder):
    """Replaces text in one of that folder's files, and returns the line number."""

    def replace(name, old, new):
        text = (folder / name).read_text()
        (folder / name).write_text(text.replace(old, new, 1))
        return text[: text.index(old)].count("\n") + 1

    return replace
