"""A virtual unit with instruments on loopback, for the tests of drivers and measurements."""

from functools import cache

from segbench.bench.instrument_settings import InstrumentSettings
from segbench.device import load_device
from segbench.emulation.firmware import load_firmware
from segbench_fixtures.virtual.instruments import MODELS, serve
from segbench_fixtures.virtual.server import LOOPBACK
from segbench_fixtures.virtual.unit import UnitDesign, VirtualUnit
from tests.bench.lan_servers import TRANSPORTS


@cache
def design():
    unit = load_device("ht113ra").emulated()
    rom = load_firmware(unit.firmware, unit.model).rom
    return UnitDesign(unit.board, rom, unit.sound, list(unit.board.keys), list(unit.board.lines))


def address(server):
    return getattr(server, "address", f"TCPIP::{LOOPBACK}::{server.port}::SOCKET")


class Rig:
    """Each of `supply`, `meter` and `scope` is the simulated instrument, for a test to inspect or spoil."""

    def __init__(
        self, supply="dp832", meter="34461a", scope="ds1000z", delay=None, faults=None, transport=None, **unit
    ):
        self.unit = VirtualUnit(design(), faults, **unit)
        self.servers, self._tables = {}, {}
        for role, model in {"supply": supply, "meter": meter, "scope": scope}.items():
            if model:
                instrument = MODELS[model](self.unit)
                setattr(self, role, instrument)
                self.servers[role] = (
                    TRANSPORTS[transport](instrument)
                    if transport
                    else serve(instrument, LOOPBACK, delay=delay)
                )
                self._tables[role] = {"model": model, "resource": address(self.servers[role])}

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for server in self.servers.values():
            server.close()

    def settings(self, **changes):
        tables = {name: self._tables.get(name, {}) | changes.get(name, {}) for name in self._tables | changes}
        return InstrumentSettings.model_validate(tables)
