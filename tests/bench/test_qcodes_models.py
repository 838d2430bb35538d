"""The drivers against QCoDeS's pyvisa-sim models of a sister meter and a sister scope.

A model takes one spelling of each header, and has no error queue. So a message that it covers is respelt
for it, and our own simulated instrument gets the rest.
"""

import re
from contextlib import closing, contextmanager

import pytest
import pyvisa
import yaml

from segbench.bench.instruments import open_instruments
from segbench_fixtures.errors import BenchError
from segbench_fixtures.instruments import meter, scope
from segbench_fixtures.instruments.link import Link
from tests.bench.instrument_rig import Rig
from tests.outside import QCODES_MODELS, needs_qcodes

pytestmark = needs_qcodes
METER, SCOPE, ADDRESS = "Keysight_34465A.yaml", "Rigol_DS1074Z.yaml", "GPIB::1::INSTR"


def short_form(message):
    """Of its header. DC is the default where it may be left out."""
    return re.sub(r"[a-z]|^:|:DC", "", message.split()[0])


@contextmanager
def standing_in(instrument, file):
    """Gives the model, and the headers that it has been sent."""
    [device] = yaml.safe_load((QCODES_MODELS / file).read_text(encoding="utf-8"))["devices"].values()
    known = [
        each[way]["q"] for each in device["properties"].values() for way in each.keys() & {"getter", "setter"}
    ]
    spellings, sent, ours = {short_form(each): each.split()[0] for each in known}, set(), instrument.obey

    def obey(message):
        answer = ours(message)
        if (header := short_form(message)) not in spellings:
            return answer
        sent.add(header)
        model.write(" ".join([spellings[header], *message.split()[1:]]))
        return model.read_raw() if header.endswith("?") else None

    with closing(pyvisa.ResourceManager(f"{QCODES_MODELS / file}@sim")) as manager:
        model = manager.open_resource(ADDRESS, read_termination="\n", write_termination="\n")
        instrument.obey = obey
        yield model, sent


@pytest.mark.parametrize(
    ("driver", "file", "said"),
    [
        (meter, METER, "Keysight, 34465A.*not a Keysight 34461A"),
        (scope, SCOPE, "DS1074Z.*not a Rigol DS1000Z"),
    ],
)
def test_a_model_is_asked_who_it_is(driver, file, said, monkeypatch):
    monkeypatch.setenv("PYVISA_LIBRARY", f"{QCODES_MODELS / file}@sim")
    with pytest.raises(BenchError, match=said):
        Link(driver.MODEL, ADDRESS, 30)


def test_the_meter():
    with (
        Rig(None, scope=None) as rig,
        standing_in(rig.meter, METER) as (model, sent),
        open_instruments(rig.settings()) as instruments,
    ):
        model.write("SENSe:CURR:NPLC 1")
        instruments.meter.set_range(0.01)
        assert float(model.query("SENSe:CURR:NPLC?")) == 10
        with pytest.raises(BenchError, match=r"measures 'VOLT.*not DC current"):  # it has no CONFigure
            instruments.meter.amps()
        model.write('SENSe:FUNCtion "CURR"')
        assert instruments.meter.amps() == float(model.query("READ?"))
    assert sent == {"SENS:CURR:NPLC", "SENS:FUNC?", "READ?"}


def test_the_scope():
    with (
        Rig(None, None) as rig,
        standing_in(rig.scope, SCOPE) as (model, sent),
        open_instruments(rig.settings()) as instruments,
    ):
        instruments.scope.capture(0.12, 0.5, 6000)
        assert (sent, model.query(":WAVeform:SOURce?")) == ({"WAV:SOUR"}, "CHAN2")
