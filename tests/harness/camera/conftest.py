import pytest

from segbench.device.device import load_device
from tests.harness.aim.meter import meter


@pytest.fixture(scope="session")
def voltmeter(tmp_path_factory):
    return load_device(meter(tmp_path_factory.mktemp("camera") / "meter"))
