"""What each command does."""

import pytest

from segbench_fixtures.virtual.faults import UnitFaults
from segbench_fixtures.virtual.unit import Sync
from tests.bench.conformance.rig import DEAL, KEY1, KEY2, LINE_TIME, ONOFF, switched_on
from tests.bench.fixture_host import Reply, only


class TestHello:
    def test_the_fixture_says_that_it_has_started(self, boot):
        host = boot()
        assert host.listen() == ["boot"]
        assert host.listen(1) == []

    def test_it_gives_the_nonce_and_what_the_fixture_has(self, boot):
        reply = boot().hello(0xFEDC_BA98)
        nonce, version, name, *sizes = reply.values
        assert (reply.status, reply.next, nonce, version) == ("done", 0, "fedcba98", "1")
        assert name in ("virtual", "mega2560")
        assert [int(size, 16) for size in sizes] == [32, 4, 10, 6]

    @pytest.mark.parametrize("sequence", [0, 4, 5, 0x9000])
    def test_it_starts_afresh_even_in_a_run_and_whatever_seq_is(self, host, sequence):
        host.command("power", 1)
        host.run(0.2)
        host.command("run", KEY1, 5_000_000, KEY2, 0, seconds=0.3)
        assert (host.unit.keys, host.unit.switched_on) == (KEY1, True)
        host.sequence, host.events = sequence, []
        (reply,) = only(Reply, host.say(sequence, 0, "hello", 8))
        assert (reply.status, reply.sequence, reply.next) == ("done", sequence, 0)
        assert reply.t < LINE_TIME
        assert (host.unit.keys, host.unit.switched_on) == (0, False)
        assert host.say(sequence, 0, "hello", 8) == [reply]  # no events were kept
        assert host.listen(6) == []
        host.command("power", 1)
        assert [(event.number, event.kind) for event in host.events] == [(0, "power")]

    def test_the_glass_counts_as_blank_and_the_buzzer_as_silent(self, host):
        switched_on(host).run(0.08, DEAL)
        assert host.unit.sounding
        host.hello(8)
        host.run(0.5)
        assert host.events == []
        assert host.pins() == [0, 0, 0, 0]
        assert switched_on(host).pictures() == [host.unit.shown]

    def test_a_repeat_does_not_start_afresh(self, host):
        host.listen(0.5)
        assert host.say(1, 0, "hello", 7) == only(Reply, host.lines)[:1]
        assert host.command("pins").t >= 0.5

    def test_a_reboot_opens_everything_and_ends_the_session(self, host):
        switched_on(host).run(0.01, KEY1, KEY1)
        host.fixture.reboot()
        assert host.listen() == ["boot"]
        assert (host.unit.keys, host.unit.switched_on) == (0, False)
        assert host.command("pins").values == ["no-session"]
        assert switched_on(host).pictures()


class TestRun:
    @pytest.mark.parametrize("seconds", [0.001, 0.032768, 0.08, 10])
    def test_keys_are_closed_for_just_that_long(self, host, seconds):
        reply = host.run(seconds, KEY1 | ONOFF, KEY2)
        (closed, first), (opened, second) = host.unit.presses[1:]
        assert (first, second) == (KEY1 | ONOFF, KEY2)
        assert opened - closed == pytest.approx(seconds, abs=50e-6)
        down, up = host.events
        assert [(each.kind, int(each.values[0], 16)) for each in host.events] == [
            ("keys", first),
            ("keys", second),
        ]
        assert up.t - down.t == pytest.approx(seconds, abs=50e-6)
        assert up.t <= reply.t < up.t + LINE_TIME
        assert reply.values == []

    def test_each_key_has_its_bit(self, host):
        for key in range(10):
            host.run(0.001, 1 << key, 1 << key)
        assert [mask for _, mask in host.unit.presses[1:]] == [1 << key for key in range(10)]
        assert [int(event.values[0], 16) for event in host.events] == [1 << key for key in range(10)]

    def test_a_wait_of_no_time_still_ends(self, host):
        assert host.run(0, KEY1, KEY2).t < 2 * LINE_TIME
        assert host.unit.keys == KEY2

    def test_a_picture_ends_the_wait_only_on_request(self, host):
        start = switched_on(host).run(0).t
        assert host.run(1).t >= start + 1
        seen = len(host.pictures())
        assert seen > 1
        reply = host.run(5, stop=1, after=KEY1)
        (picture,) = host.of("lcd")[seen:]
        assert picture.t <= host.of("keys")[0].t <= reply.t < picture.t + LINE_TIME
        assert host.unit.keys == KEY1

    def test_other_events_do_not_end_the_wait(self, host):
        assert host.run(0.5, KEY1, stop=1).t >= 0.5


class TestOtherVerbs:
    def test_power(self, host):
        for on in (1, 1, 0, 0):
            assert host.command("power", on).values == []
            assert host.unit.switched_on == on
        assert [(event.kind, event.values) for event in host.events] == [("power", ["1"]), ("power", ["0"])]

    def test_pins_reports_what_happened_since_it_last_did(self, host):
        host.run(0.2)
        assert host.pins() == [0, 0, 0, 0]
        switched_on(host).pins()
        host.run(1)
        coms, segs, scans, dropped = host.pins()
        assert (coms, segs, dropped) == (0xF, 0xFFFF_FFFF, 0)
        assert scans == pytest.approx(64, abs=1)
        host.command("power", 0)
        host.run(0.2)
        host.pins()
        host.run(0.2)
        assert host.pins() == [0, 0, 0, 0]

    def test_pins_shows_those_that_do_not_move(self, boot):
        host = switched_on(boot(UnitFaults(open_coms=frozenset({2}), open_segs=frozenset({0, 31}))))
        coms, segs, scans, dropped = host.pins()
        assert (coms, segs, scans) == (0b1011, 0x7FFF_FFFE, 0)
        assert dropped > 5

    def test_sync(self, host):
        host.run(0.1, KEY1)
        reply = host.command("sync")
        *_, rise, fall = only(Sync, host.unit.changes)
        assert (rise.high, fall.high) == (True, False)
        assert fall.t - rise.t == pytest.approx(0.001, abs=50e-6)
        origin = host.unit.presses[1][0] - host.events[0].t
        assert int(reply.values[0], 16) / 1e6 == pytest.approx(rise.t - origin, abs=20e-6)
