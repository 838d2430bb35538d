"""The events that tell of the unit's pins, and of the fixture's own troubles."""

from itertools import pairwise

import pytest

from segbench_fixtures.virtual.faults import UnitFaults
from segbench_fixtures.virtual.simavr import SimulatedAvr
from segbench_fixtures.virtual.unit import Lines, Shown
from segbench_fixtures.waveforms.signals import Note
from tests.bench.conformance.rig import KEY1, KEY2, ONOFF, SCAN, play, switched_on
from tests.bench.fixture_host import BLANK, Event, only


def without_repeats(values):
    return [value for before, value in pairwise([None, *values]) if value != before]


class TestEvents:
    def test_they_are_sent_as_they_happen_and_between_commands(self, host):
        host.command("power", 1)
        assert [event.kind for event in host.listen(0.2)] == ["lcd"]
        assert "lcd" in [event.kind for event in host.say(3, 2, "run", 0, 5_000_000, 0, 0, seconds=0.6)]

    def test_pictures_are_those_that_held_for_two_scans(self, host):
        play(switched_on(host))
        host.command("power", 0)
        host.run(0.2)
        shown = only(Shown, host.unit.changes)
        if isinstance(host.fixture, SimulatedAvr):  # its unit reports every scan
            shown = [second for first, second in pairwise(shown) if first.picture == second.picture]
        assert len(host.pictures()) > 10
        assert [BLANK, *host.pictures()] == without_repeats([BLANK, *(each.picture for each in shown)])

    def test_the_picture_is_blank_when_the_coms_rest(self, host):
        switched_on(host).run(0.08, ONOFF)
        host.wait(0.5)
        assert host.unit.halted
        assert host.pictures()[0] != host.pictures()[-1] == BLANK

    def test_a_seg_that_does_not_alternate_is_unknown(self, boot):
        host = switched_on(boot(UnitFaults(open_segs=frozenset({0, 9}))))
        assert host.pictures() == [f"?{host.unit.shown[1:9]}?{host.unit.shown[10:]}"]
        host.command("power", 0)
        host.run(0.2)
        assert host.pictures()[1:] == [BLANK]

    def test_tones_have_their_period_and_are_stamped_with_their_start(self, host):
        play(switched_on(host))
        host.wait(2)
        notes = only(Note, host.unit.changes)
        notes = [note for before, note in pairwise([Note(0, 0), *notes]) if note[1:] != before[1:]]
        tones = host.of("tone")
        assert {note.noise for note in notes} == {False, True}
        delay = tones[0].t - notes[0].t
        assert delay + host.unit.presses[1][0] - host.of("keys")[0].t == pytest.approx(SCAN / 2, abs=SCAN)
        for tone, note in zip(tones, notes, strict=True):
            period, noise = (int(value, 16) for value in tone.values)
            assert period == pytest.approx(note.hz and 1e9 / note.hz, rel=0.002)
            assert noise == (note.noise and note.hz > 0)
            assert tone.t - delay == pytest.approx(note.t, abs=0.005)

    def test_lines(self, host):
        play(switched_on(host))
        events, changes = host.of("lines"), only(Lines, host.unit.changes)
        assert len({change.mask for change in changes}) > 2
        assert [int(event.values[0], 16) for event in events] == [change.mask for change in changes]
        assert [event.t - events[0].t for event in events] == pytest.approx(
            [change.t - changes[0].t for change in changes], abs=100e-6
        )

    def test_garbled_is_sent_once_until_the_coms_rest(self, boot):
        host = boot(UnitFaults(open_coms=frozenset({1})))
        host.hello()
        for on in (1, 0, 1):
            host.command("power", on)
            host.run(1)
        assert [event.kind for event in host.events] == ["power", "garbled", "power", "power", "garbled"]
        assert 0.25 <= host.events[1].t - host.events[0].t < 0.25 + 0.08  # the glass takes a moment to start

    def test_keys_are_opened_when_the_host_is_quiet(self, host):
        done = host.run(3, KEY1, KEY2)
        quiet, keys = host.listen(5)
        assert (quiet.kind, quiet.values, keys.kind, keys.values) == ("quiet", [], "keys", ["0"])
        assert quiet.t - done.t == pytest.approx(2.005, abs=0.006)
        assert host.unit.presses[-1][0] - host.unit.presses[-2][0] == pytest.approx(2.005, abs=0.006)
        assert [mask for _, mask in host.unit.presses[1:]] == [KEY1, KEY2, 0]

    def test_any_command_puts_off_quiet(self, host):
        host.run(0, KEY1, KEY1)
        for words in [(2, 1, "run", KEY1, 0, KEY1, 0), (3, 1, "jump"), (3, 1, "pins")]:
            host.listen(1.5)
            host.say(*words)
        assert host.unit.keys == KEY1
        host.fixture.feed(b"3 1 pins*0000\n")
        host.listen(2.1)
        assert host.unit.keys == 0

    def test_there_is_no_quiet_with_the_keys_open(self, host):
        host.run(0.01, KEY1)
        assert host.listen(5) == []

    def test_an_overrun_is_reported_and_lasts_until_hello(self, host):
        while not host.of("overrun"):
            host.run(0, KEY1, ack=0)
        *kept, overrun = host.events
        assert len(kept) > 200
        assert ({event.kind for event in kept}, overrun.values) == ({"keys"}, [])
        assert only(Event, host.say(host.sequence, 0, "pins")) == host.events
        host.command("power", 1)
        assert host.run(0.2).next == overrun.number + 1
        assert host.events[-1] == overrun
        assert switched_on(host).pictures()
