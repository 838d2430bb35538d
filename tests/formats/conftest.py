import shutil
from pathlib import Path

import pytest


@pytest.fixture
def v1_copy(tmp_path, monkeypatch):
    """The version 1 samples as the working directory, so that a test can alter them."""
    folder = shutil.copytree(Path(__file__).parent / "v1", tmp_path / "v1")
    monkeypatch.chdir(folder)
    return folder
