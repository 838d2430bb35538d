import pytest

from segbench.device.device import load_device
from tests.harness.filmed.plays import played


@pytest.fixture(scope="session")
def three_card():
    return load_device("three-card-poker")


@pytest.fixture(scope="session")
def hands(ht113ra):
    return played(ht113ra, 4)


@pytest.fixture
def saved(tmp_path):
    def save(trace, name="trace.jsonl"):
        (tmp_path / name).write_text(trace.text)
        return tmp_path / name

    return save
