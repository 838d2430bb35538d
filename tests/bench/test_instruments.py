"""The drivers, over real pyvisa-py connections to the simulated instruments."""

import math
import signal
import socket
import subprocess
import sys
import threading
from contextlib import closing
from itertools import product

import numpy as np
import pytest
from pydantic import ValidationError

from segbench.bench.instrument_settings import InstrumentSettings
from segbench.bench.instruments import open_instruments
from segbench.errors import InputError
from segbench_fixtures.errors import BenchError
from segbench_fixtures.instruments import meter
from segbench_fixtures.instruments.link import Link
from segbench_fixtures.virtual.instruments import MODELS, Slowness, serve
from segbench_fixtures.virtual.server import LOOPBACK, Server
from tests.bench.instrument_rig import Rig, address

both_supplies = pytest.mark.parametrize("model", ["dp832", "e36300"])


def overhear(instrument, listener):
    """Calls the listener after each message."""
    obey = instrument.obey

    def obey_and_tell(message):
        answer = obey(message)
        listener(message.strip())
        return answer

    instrument.obey = obey_and_tell


def meter_link(rig, timeout=10):
    return closing(Link(meter.MODEL, address(rig.servers["meter"]), timeout))


@both_supplies
def test_the_output_is_never_on_without_its_limits(model):
    with Rig(model) as rig:
        output, while_on = rig.supply.outputs[0], set()
        rig.supply.obey("VOLT 5.5")  # as the last user left it
        overhear(
            rig.supply,
            lambda _: (
                output.on and while_on.add((output.volts, output.amps, output.trip_volts, output.protected))
            ),
        )
        with open_instruments(rig.settings()) as instruments:
            assert rig.unit.volts == instruments.supply.nominal_volts == 3
            assert list(instruments.identities) == ["supply", "meter", "scope"]
            instruments.supply.set_volts(2.5)
            assert rig.unit.volts == 2.5
        assert while_on == {(3, 0.02, 3.4, True), (2.5, 0.02, 3.4, True)}
        assert rig.unit.volts == 0


@both_supplies
def test_only_the_chosen_channel_is_touched(model):
    with Rig(model) as rig:
        rig.supply.obey("INST:NSEL 3")
        with open_instruments(rig.settings(supply={"channel": 2})):
            assert [(each.on, each.volts) for each in rig.supply.outputs] == [
                (False, 0),
                (True, 3),
                (False, 0),
            ]


@pytest.mark.parametrize("volts", [3.41, 5, -1, math.nan])
def test_a_voltage_beyond_the_ceiling_is_never_sent(volts):
    with Rig() as rig, open_instruments(rig.settings()) as instruments:
        with pytest.raises(InputError, match=r"0 to 3\.4 V.*supply\.max_volts"):
            instruments.supply.set_volts(volts)
        assert rig.supply.outputs[0].volts == 3


@pytest.mark.parametrize(
    ("model", "volts", "trip", "lower"), [("dp832", 3.05, 3.4, 2.18), ("e36300", 3.046, 3.409, 2.175)]
)
def test_settings_are_whole_steps_of_the_supply_and_limits_are_rounded_down(model, volts, trip, lower):
    with Rig(model) as rig:
        settings = rig.settings(supply={"volts": 3.0456, "max_volts": 3.4099, "limit_ma": 20.9})
        with open_instruments(settings, outlive_us=False) as instruments:
            supply, output = instruments.supply, rig.supply.outputs[0]
            assert (supply.nominal_volts, output.volts) == (volts, volts)
            assert (output.trip_volts, output.amps) == (trip, 0.02)
            for asked, given in ((2.175, lower), (3.4099, trip)):
                supply.set_volts(asked)
                assert rig.unit.volts == supply.nearest(asked) == given


def test_a_dp832a_is_set_to_the_millivolt():
    with Rig() as rig:
        rig.supply.on("*IDN?", lambda: "RIGOL TECHNOLOGIES,DP832A,VIRTUAL,segbench")
        with open_instruments(rig.settings(), outlive_us=False) as instruments:
            assert instruments.supply.nearest(2.175) == 2.175


def test_a_ceiling_within_a_step_of_the_voltage_is_refused():
    with Rig() as rig:
        settings = rig.settings(supply={"max_volts": 3.005})
        with pytest.raises(BenchError, match=r"steps of 10 mV.*max_volts"), open_instruments(settings, False):
            pass


def test_a_meter_that_has_restarted_is_not_believed():
    with Rig() as rig, open_instruments(rig.settings(), outlive_us=False) as instruments:
        rig.meter.obey = MODELS["34461a"](rig.unit).obey
        with pytest.raises(BenchError, match="measures 'VOLT', not DC current"):
            instruments.meter.amps()


@pytest.mark.parametrize(("header", "found"), [("ACQuire:MDEPth", "12000"), ("WAVeform:MODE", "NORM")])
def test_a_scope_that_ignores_a_setting_is_not_believed(header, found):
    with Rig() as rig, open_instruments(rig.settings(), outlive_us=False) as instruments:
        rig.scope.on(header, lambda word: None)
        with pytest.raises(BenchError, match=f"reads back '{found}' after"):
            instruments.scope.capture(0.6, 0.5)


def test_a_limit_that_does_not_read_back_keeps_the_output_off():
    with Rig() as rig:
        heard = []
        overhear(rig.supply, heard.append)
        rig.supply.on("SOURce1:CURRent", lambda amps: None)
        with (
            pytest.raises(BenchError, match=r"reads back 3 after :SOUR1:CURR 0\.020"),
            open_instruments(rig.settings()),
        ):
            pass
        assert ":OUTP CH1,ON" not in heard


@both_supplies
@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_the_supply_is_off_after_an_error(model, error):
    before = signal.getsignal(signal.SIGTERM), signal.getsignal(signal.SIGINT)
    with Rig(model) as rig:
        with pytest.raises(error), open_instruments(rig.settings()):
            raise error
        assert not rig.supply.outputs[0].on
    assert (signal.getsignal(signal.SIGTERM), signal.getsignal(signal.SIGINT)) == before


_HOLD_THE_SUPPLY_ON = """
import signal, sys, time
from segbench_fixtures.instruments.supply import open_supply
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
with open_supply("dp832", sys.argv[1], 10, 1, 3.4) as supply:
    supply.switch_on(3, 0.02)
    print("on", flush=True)
    while True:
        supply.check()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize(
    ("name", "transport"), [("SIGTERM", None), *product(["SIGINT", "SIGKILL"], [None, "vxi11", "hislip"])]
)
def test_the_supply_is_off_after_a_signal_in_mid_conversation(name, transport):
    with Rig(transport=transport) as rig:
        command = [sys.executable, "-c", _HOLD_THE_SUPPLY_ON, address(rig.servers["supply"])]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
            assert child.stdout.readline() == "on\n"
            assert rig.unit.volts == 3
            child.send_signal(getattr(signal, name))
            assert "MAY STILL BE ON" not in child.communicate(timeout=120)[1]
        assert rig.unit.volts == 0


def test_the_supply_is_reconnected_to_switch_it_off():
    with Rig() as rig:
        with open_instruments(rig.settings(supply={"timeout_s": 0.5})):
            rig.servers["supply"].close()
            rig.servers["supply"] = serve(rig.supply, LOOPBACK, rig.servers["supply"].port)
            assert rig.unit.volts == 3
        assert rig.unit.volts == 0


def test_a_supply_that_cannot_be_switched_off_is_announced(capsys):
    with Rig() as rig:
        settings = rig.settings(supply={"timeout_s": 0.5})
        with pytest.raises(BenchError, match="MAY STILL BE ON"), open_instruments(settings):
            rig.servers.pop("supply").close()
    assert "THE SUPPLY MAY STILL BE ON. Switch off channel 1 by hand" in capsys.readouterr().err


def test_a_tripped_output_is_noticed_and_stays_off():
    with Rig() as rig, open_instruments(rig.settings()) as instruments:
        rig.supply.obey("OUTP:OVP:VAL CH1,1")
        with pytest.raises(BenchError, match="over-voltage protection"):
            instruments.supply.check()
        with pytest.raises(BenchError, match="switched off after an earlier error"):
            instruments.supply.set_volts(3)


@pytest.mark.parametrize(
    ("role", "other", "found"),
    [("supply", "meter", "34461A.*not a Rigol DP832"), ("scope", "meter", "34461A.*not a Rigol DS1000Z")],
)
def test_a_wrong_instrument_is_named_and_told_nothing(role, other, found):
    with Rig() as rig:
        heard = []
        overhear(getattr(rig, other), heard.append)
        wrong = getattr(rig.settings(), role).model_copy(update={"resource": address(rig.servers[other])})
        settings = rig.settings().model_copy(update={role: wrong, other: None})
        with pytest.raises(BenchError, match=rf"{found}; correct {role}\.model"), open_instruments(settings):
            pass
        assert heard == ["*IDN?"]
        assert rig.unit.volts == 0


def test_an_absent_instrument_gets_advice():
    with socket.socket() as unanswered:
        unanswered.bind((LOOPBACK, 0))
        resource = f"TCPIP::{LOOPBACK}::{unanswered.getsockname()[1]}::SOCKET"
        with pytest.raises(BenchError, match=r"the meter at TCPIP.*check that it is on.*meter\.resource"):
            Link(meter.MODEL, resource, 0.2)
    with pytest.raises(BenchError, match=r"cannot open the meter at TCPIP::.*should be like"):
        Link(meter.MODEL, "TCPIP::::::::SOCKET", 0.2)


def test_a_silent_port_times_out():
    server = Server(lambda client: client.makefile("rb").read())
    with closing(server), pytest.raises(BenchError, match=r"no answer in 0\.05 s"):
        Link(meter.MODEL, address(server), 0.05)


def test_a_late_answer_is_not_taken_for_the_next():
    with Rig() as rig, meter_link(rig, timeout=0.5) as link:
        answers = iter(["1", "2", "3"])
        timed_out, ready = threading.Event(), link._ready

        def answer():
            timed_out.wait(60)
            return next(answers)

        def ready_again():
            if not link._in_step:
                timed_out.set()
            return ready()

        rig.meter.on("READ?", answer)
        link._ready = ready_again
        assert [link.number("READ?"), link.number("READ?")] == [2, 3]


def test_a_slow_instrument_gives_the_right_answers():
    with Rig(meter=None, scope=None, delay=Slowness(11, 0.6)) as rig:
        with open_instruments(rig.settings(supply={"timeout_s": 0.4})) as instruments:
            instruments.supply.set_volts(2.4)
            assert rig.unit.volts == 2.4
        assert rig.unit.volts == 0


def test_the_error_queue_is_read_and_then_emptied():
    with Rig() as rig:
        rig.meter.obey("LEFT:BY:ANOTHER")
        with meter_link(rig) as link:
            link.command(":CONF:CURR:DC 0.01")
            with pytest.raises(BenchError, match=r"refused :BOGUS.*-113"):
                link.command(":BOGUS", ":CONF:CURR:DC 99")
            link.command("configure:current 0.1")
            assert link.number("SENS:CURR:RANG?") == 0.1


@pytest.mark.parametrize(
    ("message", "error"),
    [
        ("VOLTA 1", -113),
        ("VOLT", -109),
        ("VOLT 1,2", -108),
        ("VOLT one", -104),
        ("VOLT 31", -222),
        ("VOLT nan", -222),
        ("OUTP ON,(@1)", -224),
        ("SOUR4:VOLT?", -224),
    ],
)
def test_a_simulated_instrument_is_strict(message, error):
    with Rig(meter=None, scope=None) as rig:
        assert rig.supply.obey(message) is None
        assert [int(rig.supply.obey("SYST:ERR?").split(b",")[0]) for _ in range(2)] == [error, 0]


@pytest.mark.parametrize(
    ("answer", "value"),
    [("+9.90000000E+37", math.inf), ("-9.9E37", -math.inf), ("9.91E37", math.nan), ("+1.5E-04\r", 1.5e-4)],
)
def test_overload_and_nan_are_not_numbers(answer, value):
    with Rig() as rig, meter_link(rig) as link:
        rig.meter.on("READ?", lambda: answer)
        assert link.number("READ?") == pytest.approx(value, nan_ok=True)


def test_nonsense_for_a_number_is_quoted():
    with Rig() as rig, meter_link(rig) as link:
        rig.meter.on("READ?", lambda: b"\xff1,2")
        with pytest.raises(BenchError, match=r"it answered '.1,2'"):
            link.number("READ?")


@pytest.mark.parametrize(("points", "most_sent"), [(600_000, 250_000), (60_000, 7001)])
def test_a_waveform_is_whole_whatever_the_blocks(points, most_sent):
    with Rig() as rig, open_instruments(rig.settings()) as instruments:
        rig.unit.set_power(True)
        rig.unit.wait(1)
        rig.scope.most_sent = most_sent
        com, _ = instruments.scope.capture(0.6, 0.5, points)
    period = round(1 / 64 / com.interval * 2)
    assert len(com.volts) == points
    assert np.percentile(com.volts, [5, 30, 70, 95]) == pytest.approx([0, 1, 2, 3], abs=0.12)
    assert np.percentile(abs(com.volts[period:] - com.volts[:-period]), 98) < 0.15


def test_a_scope_that_runs_dry_is_not_believed():
    with Rig() as rig, open_instruments(rig.settings()) as instruments:
        rig.scope.most_sent = 0
        with pytest.raises(BenchError, match="sent only 0 of 6,000 points"):
            instruments.scope.capture(0.6, 0.5, 6000)


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"supply": {"model": "dp832", "volts": 5}}, "must be below max_volts"),
        ({"supply": {"model": "34461a"}}, "'dp832' or 'e36300'"),
        ({"meter": {"model": "34461A", "range_ma": 5}}, "must be one of 0.1, 1, 10"),
        ({"limits": {"standby_ua": {}}}, "needs min, max or both"),
        ({"limits": {"frame_hz": {"min": 80, "max": 50}}}, "is above max"),
        ({"limits": {"frame_hz": {"max": math.nan}}}, "finite"),
    ],
)
def test_bad_settings_are_refused(tables, cause):
    with pytest.raises(ValidationError, match=cause) as refusal:
        InstrumentSettings.model_validate(tables)
    assert refusal.value.error_count() == 1


def test_a_bench_with_no_instruments_does_not_import_pyvisa():
    program = """
import sys
from segbench.bench.instrument_settings import InstrumentSettings
from segbench.bench.instruments import open_instruments
with open_instruments(InstrumentSettings()) as found:
    print(found.supply, found.identities, "pyvisa" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "None {} False\n"
