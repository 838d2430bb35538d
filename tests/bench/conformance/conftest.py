"""docs/reference/protocol.md is held against both the model of the fixture and its real firmware."""

import pytest

from segbench_fixtures.virtual.fixture import VirtualFixture
from segbench_fixtures.virtual.simavr import SimulatedAvr
from tests.bench.avr_rig import needs_simavr
from tests.bench.conformance.rig import WatchedUnit
from tests.bench.fixture_host import Host
from tests.bench.instrument_rig import design


@pytest.fixture(params=["model", pytest.param("firmware", marks=needs_simavr)])
def boot(request):
    def start(faults=None):
        real = request.param == "firmware"
        unit = WatchedUnit(design(), faults, every_scan=real)
        # These tests time every note, which not all noise allows.
        host = Host(SimulatedAvr(unit, varied_noise=False) if real else VirtualFixture(unit), unit)
        host.unit = unit
        request.addfinalizer(host.fixture.close)
        return host

    return start


@pytest.fixture
def host(boot):
    host = boot()
    host.hello()
    return host
