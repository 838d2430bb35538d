"""The drivers through pyvisa-py's raw sockets, VXI-11 and HiSLIP, with the link broken at each step."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from segbench.bench.instruments import open_instruments
from segbench_fixtures.errors import BenchError
from segbench_fixtures.instruments import link, meter, scope
from segbench_fixtures.instruments.link import Link
from segbench_fixtures.instruments.supply import open_supply
from tests.bench.instrument_rig import Rig, address
from tests.bench.lan_servers import TRANSPORTS

every_transport = pytest.mark.parametrize("transport", TRANSPORTS)
WARNING = "THE SUPPLY MAY STILL BE ON"


@pytest.fixture(autouse=True)
def no_pause_before_reconnecting(monkeypatch):
    monkeypatch.setattr(link, "_RECONNECT_PAUSE", 0)


def supply_session(transport, mishap, timeout=30):
    """Gives the steps taken, the volts that the unit had in turn, and any error."""
    volts, error = [], None
    with Rig(meter=None, scope=None, transport=transport) as rig:
        server = rig.servers["supply"]
        server.mishap = mishap
        try:
            with open_supply("dp832", server.address, timeout, 1, 3.4, outlives_us=False) as supply:
                supply.switch_on(3, 0.02)
                volts.append(rig.unit.volts)
                supply.set_volts(2.5)
                volts.append(rig.unit.volts)
        except BenchError as failure:
            error = str(failure)
    return server.steps, [*volts, rig.unit.volts], error


def every_step(transport):
    steps, volts, error = supply_session(transport, lambda step, request: None)
    assert (volts, error, steps > 20) == ([3, 2.5, 0], None, True)
    return range(steps)


def once(kind, at):
    return lambda step, request: kind if step == at else None


def for_good(kind, at):
    return lambda step, request: kind if step >= at else None


@every_transport
def test_all_three_instruments_work(transport):
    with Rig(transport=transport) as rig:
        with open_instruments(rig.settings(), outlive_us=False) as instruments:
            rig.unit.set_power(True)
            rig.unit.wait(1)
            assert 1e-4 < instruments.meter.amps() < 2e-3
            com, _ = instruments.scope.capture(0.6, 0.5)
        assert rig.unit.volts == 0
    assert (len(com.volts), com.interval) == (60_000, pytest.approx(1e-5))
    assert np.percentile(com.volts, [5, 30, 70, 95]) == pytest.approx([0, 1, 2, 3], abs=0.12)


@pytest.mark.parametrize(
    ("transport", "kind"),
    [
        *((each, "reset") for each in TRANSPORTS),
        ("hislip", "close"),
        ("hislip", "garble"),
        ("vxi11", "garble"),
    ],
)
def test_a_link_that_breaks_at_any_step_is_mended(transport, kind):
    for step in every_step(transport):
        assert supply_session(transport, once(kind, step))[1:] == ([3, 2.5, 0], None), step


@pytest.mark.parametrize(
    ("transport", "kind"), [("socket", "reset"), ("vxi11", "garble"), ("hislip", "close")]
)
def test_a_link_that_is_lost_for_good_at_any_step_leaves_the_supply_off_or_says_not(transport, kind, capsys):
    left_on = 0
    for step in every_step(transport):
        _, volts, error = supply_session(transport, for_good(kind, step))
        printed = capsys.readouterr().err
        assert error or volts == [3, 2.5, 0], step
        if volts[-1]:
            assert (WARNING in error, WARNING in printed) == (True, True), step
            left_on += 1
    assert left_on > 5


def test_a_link_that_stalls_at_any_step_is_mended(monkeypatch):
    """All at once, since each is spent waiting. A busy machine may add time-outs, so there are more tries."""
    monkeypatch.setattr(link, "ATTEMPTS", 20)
    monkeypatch.setattr(sys, "stdout", sys.stdout)  # which threads that open HiSLIP links may leave swapped
    # pyvisa-py waits a fixed 5 s in the first two steps and the last, which open and close the link.
    cases = [(each, once("stall", step), 0.3) for each in TRANSPORTS for step in every_step(each)[2:-1]]
    with ThreadPoolExecutor(len(cases)) as pool:
        outcomes = list(pool.map(lambda case: supply_session(*case), cases))
    assert [each[1:] for each in outcomes] == [([3, 2.5, 0], None)] * len(cases)


@every_transport
def test_the_supply_goes_off_though_it_hangs_up_on_the_command_to_do_so(transport, capsys):
    with Rig(meter=None, scope=None, transport=transport) as rig:
        server, kinds = rig.servers["supply"], iter(["close"])
        with open_supply("dp832", server.address, 30, 1, 3.4, outlives_us=False) as supply:
            supply.switch_on(3, 0.02)
            server.mishap = lambda step, request: next(kinds, None) if b"CH1,OFF" in request else None
            supply._link._connection.set_timeout(0.05)  # of this connection only, so that load is no matter
            supply._link.timeout = 0.3
        assert (rig.unit.volts, next(kinds, None), WARNING in capsys.readouterr().err) == (0, None, False)


@every_transport
def test_an_instrument_that_is_not_there_gets_advice(transport):
    with Rig(None, scope=None, transport=transport) as rig:
        resource = address(rig.servers["meter"])
        rig.servers["meter"].mishap = for_good("reset", 0)
        with pytest.raises(BenchError, match=r"did not answer \*IDN\? in 3 tries .*check that it is on"):
            Link(meter.MODEL, resource, 30)


def test_a_hislip_server_that_prefers_overlap_adds_nothing_to_the_output(capsys):
    with Rig(None, scope=None, transport="hislip") as rig:
        rig.servers["meter"].prefers_overlap = True
        Link(meter.MODEL, rig.servers["meter"].address, 30).close()
    assert capsys.readouterr().out == ""


def with_blocks(rig, change):
    obey = rig.scope.obey
    rig.scope.obey = lambda message: change(obey(message)) if "DATA" in message else obey(message)


@every_transport
@pytest.mark.parametrize("ending", [b"\n", b""])
def test_a_block_is_read_exactly_with_or_without_its_line_feed(transport, ending):
    codes = bytes([10, 200, 10, 10]) * 1500  # 10 is a line feed
    with Rig(None, None, transport=transport) as rig:
        rig.scope.most_sent = 2500
        rig.scope.on("WAVeform:PREamble?", lambda: "0,2,1200,1,1e-4,0,0,1,0,0")
        with closing(Link(scope.MODEL, address(rig.servers["scope"]), 5)) as scope_link:

            def of_codes(answer):
                start = rig.scope._first - 1
                return answer[:11] + codes[start : start + int(answer[2:11])] + ending

            with_blocks(rig, of_codes)
            waveforms = scope.Scope(scope_link).capture(0.6, 0.5, 6000)
    assert [each.volts.tolist() for each in waveforms] == [list(codes)] * 2


@every_transport
@pytest.mark.parametrize(
    "spoil",
    [
        lambda block: block[:100],
        lambda block: block[:-2] + b"\n",
        lambda block: block[:50] + b"??" + block[50:],
    ],
    ids=["cut off", "a byte short", "too long"],
)
def test_a_block_that_is_not_as_long_as_it_says_is_read_again(transport, spoil):
    with Rig(None, None, transport=transport) as rig:
        spoilers = iter([spoil])
        with_blocks(rig, lambda block: next(spoilers, bytes)(block))
        with closing(Link(scope.MODEL, address(rig.servers["scope"]), 0.5)) as scope_link:
            first, _ = scope.Scope(scope_link).capture(0.6, 0.5, 6000)
        held = np.frombuffer(rig.scope._channels[0].codes, np.uint8)
    assert first.volts == pytest.approx((held - 127.0 + 88) * 0.02)
