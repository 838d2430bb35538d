import shutil

import pytest

from segbench.jobs.new_device.importing import import_brick
from tests.harness.jobs.new_device.faces import write_brick


@pytest.fixture(scope="session")
def brick(tmp_path_factory):
    return write_brick(tmp_path_factory.mktemp("brick"))


@pytest.fixture(scope="session")
def imported_once(brick, tmp_path_factory):
    return import_brick(brick, tmp_path_factory.mktemp("imported") / "toy").folder


@pytest.fixture
def toy(imported_once, tmp_path):
    """An imported folder, moved away from where it was written."""
    return shutil.copytree(imported_once, tmp_path / "toy")
