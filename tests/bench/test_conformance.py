"""docs/protocol.md, held against both the model of the fixture and its real firmware."""

import re
import struct
from binascii import crc_hqx
from itertools import pairwise

import pytest

from segbench_fixtures.serial_fixture.protocol import WRAP, framed
from segbench_fixtures.virtual.faults import UnitFaults
from segbench_fixtures.virtual.fixture import VirtualFixture
from segbench_fixtures.virtual.simavr import SimulatedAvr
from segbench_fixtures.virtual.unit import Lines, Shown, Sync, VirtualUnit
from segbench_fixtures.waveforms.signals import Note
from tests.bench.avr_tools import needs_simavr
from tests.bench.fixture_host import BLANK, Event, Host, Reply, only
from tests.bench.instrument_rig import design

KEY1, KEY2, DEAL, ONOFF = (1 << design().keys.index(name) for name in ["KEY1", "KEY2", "DEAL", "ONOFF"])
SCAN = 1 / 64
HOLD_BACK = 0.1
LINE_TIME = 0.005  # for a command and its reply to cross the serial line


class WatchedUnit(VirtualUnit):
    """Keeps what really happened at its pins."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.changes, self.presses = [], [(0.0, 0)]
        self.analyzer = self.changes.extend

    def set_keys(self, mask):
        super().set_keys(mask)
        if 0 < self.time - self.presses[-1][0] < 5e-6 and len(self.presses) > 1:  # they are on two ports
            self.presses.pop()
        if mask != self.keys:
            self.presses.append((self.time, mask))

    @property
    def keys(self):
        return self.presses[-1][1]


@pytest.fixture(params=["model", pytest.param("firmware", marks=needs_simavr)])
def boot(request):
    def start(faults=None):
        real = request.param == "firmware"
        unit = WatchedUnit(design(), faults, every_scan=real)
        host = Host((SimulatedAvr if real else VirtualFixture)(unit), unit)
        host.unit = unit
        request.addfinalizer(host.fixture.close)
        return host

    return start


@pytest.fixture
def host(boot):
    host = boot()
    host.hello()
    return host


def switched_on(host):
    host.hello()
    host.command("power", 1)
    host.run(0.2)
    return host


def play(host):
    """The start tune, then a shuffle and a deal, with their noise and speech."""
    for seconds in (1, 2.5):
        host.run(0.08, DEAL)
        host.wait(seconds)


def renumber(fixture, number):
    """Reaches in after two `keys` events, both acknowledged, since 65,536 real ones take too long."""
    if isinstance(fixture, VirtualFixture):
        fixture._next_event = number
        return
    memory, place_in_store = fixture._mega.memory, 18
    before, after = (struct.pack("<HH", place_in_store, each) for each in (2, number))
    assert bytes(memory).count(before) == 3  # the oldest, the first unsent and the next
    memory[:] = bytes(memory).replace(before, after)


def refusal(lines):
    (reply,) = only(Reply, lines)
    assert reply.status == "error"
    return reply.values[0]


def without_repeats(values):
    return [value for before, value in pairwise([None, *values]) if value != before]


class TestLines:
    def test_every_line_is_words_and_a_checksum(self, host):
        play(switched_on(host))
        host.pins()
        *lines, rest = bytes(host.received).split(b"\n")
        assert len(lines) > 30
        assert not rest
        for line in lines:
            body, checksum = re.fullmatch(rb"([0-9a-z?]+(?: [0-9a-z?]+)*)\*([0-9a-f]{4})", line).groups()
            assert int(checksum, 16) == crc_hqx(body, 0)

    @pytest.mark.parametrize(
        "line",
        [
            b"\n",
            b"*0000\n",
            b"2 0 power 1\n",
            framed(2, 0, "power", 1).replace(b"r 1", b"r 0"),
            framed(2, 0, "power", 1)[1:],
            framed(2, 0, "power", 1)[:-2] + b"\n",
            framed(2, 0, "power", "1".zfill(66)),
            b"x" * 81 + framed(2, 0, "power", 1),
            bytes(range(11, 256)) * 3 + b"\n",
            framed("power", 1),
            framed(2, 0),
        ],
        ids=range(11),
    )
    def test_a_bad_line_is_ignored_in_silence(self, host, line):
        host.fixture.feed(line)
        assert host.listen() == []
        assert not host.unit.switched_on
        assert host.command("power", 1).status == "done"

    def test_a_command_may_have_80_characters(self, host):
        words = [2, 0, "run", "0" * 32, "0" * 30, 0, 0]
        assert len(framed(*words)) == 80 + 1
        assert [reply.status for reply in host.say(*words)] == ["done"]

    def test_a_command_may_come_in_pieces(self, host):
        for byte in framed(2, 0, "power", 1):
            assert not host.unit.switched_on
            host.fixture.feed(bytes([byte]))
            host.listen()
        assert host.unit.switched_on

    def test_times_are_microseconds_since_hello(self, host):
        host.wait(3)
        assert host.hello(8).t < LINE_TIME
        start = host.unit.time
        assert host.wait(2.5).t == pytest.approx(host.unit.time - start, abs=LINE_TIME)

    def test_sequence_numbers_wrap(self, host):
        host.sequence = WRAP - 3
        host.hello()
        assert [host.command("pins")[:2] for _ in range(3)] == [("done", WRAP - 1), ("done", 0), ("done", 1)]
        assert host.say(WRAP - 1, 0, "power", 1) == []

    def test_event_numbers_wrap(self, host):
        host.run(0, KEY1)
        host.command("pins")
        renumber(host.fixture, WRAP - 1)
        last, first, done = host.say(4, WRAP - 1, "run", KEY1, 0, 0, 0)
        assert (last.number, first.number, done.next) == (WRAP - 1, 0, 1)
        assert host.say(4, WRAP - 1, "pins") == [last, first, done]
        assert host.say(4, 0, "pins") == [first, done]
        assert host.say(4, 1, "pins") == [done]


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


class TestReplies:
    def test_every_event_up_to_time_has_a_number_below_next(self, host):
        switched_on(host)
        for step in range(110):
            host.run(0.023, DEAL if step % 30 < 4 else 0, DEAL if step % 30 < 3 else 0)
        host.wait(1)
        replies = only(Reply, host.lines)
        assert len(host.of("tone")) > 20
        assert [reply.t for reply in replies] == sorted(reply.t for reply in replies)
        for reply in replies:
            later = [event for event in host.events if event.number >= reply.next]
            assert all(event.t >= reply.t for event in later)
            # The model takes no time over a command, so what the next one does has the same stamp.
            ties = {event.kind for event in later if event.t == reply.t}
            assert ties <= ({"keys", "power"} if isinstance(host.fixture, VirtualFixture) else set())
            sent_before = only(Event, host.lines[: host.lines.index(reply)])
            assert len(sent_before) >= reply.next

    def test_done_is_not_held_back_long(self, host):
        switched_on(host)
        for step in range(110):
            start = host.unit.time
            host.run(0.023, DEAL if step % 30 < 4 else 0, DEAL if step % 30 < 3 else 0)
            assert 0.023 - 1e-6 <= host.unit.time - start < 0.023 + HOLD_BACK + LINE_TIME

    @pytest.mark.parametrize("words", [("power", 1), ("run", 1, 1, 1, 0), ("pins",), ("sync",)])
    def test_no_session(self, boot, words):
        host = boot()
        host.listen()
        assert refusal(host.say(1, 0, *words)) == "no-session"
        assert (host.unit.keys, host.unit.switched_on) == (0, False)

    def test_seq_may_not_skip_ahead(self, host):
        (reply,) = host.say(3, 0, "power", 1)
        assert (reply.status, reply.sequence, reply.values) == ("error", 3, ["sequence"])
        assert not host.unit.switched_on

    def test_the_last_command_must_be_over(self, host):
        host.command("run", KEY1, 500_000, 0, 0, seconds=0.1)
        assert refusal(host.say(3, 0, "power", 1, seconds=0.1)) == "sequence"
        assert [reply[:2] for reply in only(Reply, host.listen())] == [("done", 2)]
        assert not host.unit.switched_on
        assert host.command("power", 1).status == "done"

    @pytest.mark.parametrize(
        ("command", "code"),
        [
            ("jump", "verb"),
            ("PINS", "verb"),
            ("powers 1", "verb"),
            ("power", "argument"),
            ("power 2", "argument"),
            ("power 1 1", "argument"),
            ("power  1", "argument"),
            ("power -1", "argument"),
            ("power 100000001", "argument"),
            ("pins 0", "argument"),
            ("hello", "argument"),
            ("hello 100000000", "argument"),
            ("run 400 1 0 0", "argument"),
            ("run 1 1 400 0", "argument"),
            ("run 1 989681 0 0", "argument"),
            ("run 1 A 0 0", "argument"),
            ("run 1 1 0 2", "argument"),
            ("run 1 1 0", "argument"),
        ],
    )
    def test_a_refused_command_does_nothing_and_leaves_its_seq(self, host, command, code):
        assert refusal(host.say(2, 0, command)) == code
        assert (host.unit.presses[1:], host.unit.switched_on) == ([], False)
        assert host.command("power", 1)[:2] == ("done", 2)


class TestRepeats:
    def test_one_that_is_over_gets_its_events_from_ack_and_the_same_done(self, host):
        host.run(0.01, KEY1)
        first = host.say(3, 0, "run", KEY2, 1000, 0, 0)
        down, up, done = first
        host.listen(0.1)
        assert host.say(3, 0, "run", KEY2, 1000, 0, 0) == [*host.events[:2], down, up, done]
        assert host.say(3, 3, "run", KEY2, 1000, 0, 0) == [up, done]
        assert host.say(3, 4, "run", KEY2, 1000, 0, 0) == [done]
        assert [mask for _, mask in host.unit.presses[1:]] == [KEY1, 0, KEY2, 0]

    def test_one_that_is_running_gets_busy(self, host):
        words = (2, 0, "run", KEY1, 500_000, 0, 0)
        (down,) = host.say(*words, seconds=0.2)
        again, busy = host.say(*words, seconds=0.1)
        assert (again, busy.status, busy.sequence, busy.next, busy.values) == (down, "busy", 2, 1, [])
        assert busy.t == pytest.approx(0.2, abs=2 * LINE_TIME)
        up, done = host.listen()
        assert (done.status, up.t - down.t) == ("done", pytest.approx(0.5, abs=50e-6))
        assert len(host.unit.presses[1:]) == 2

    def test_it_is_the_seq_that_makes_a_repeat(self, host):
        done = host.command("sync")
        assert host.say(2, 0, "power", 1) == [done]
        assert not host.unit.switched_on

    def test_an_older_seq_is_ignored(self, host):
        host.run(0.01, KEY1)
        host.command("pins")
        assert host.say(2, 0, "run", KEY1, 10_000, 0, 0) == []
        assert len(host.unit.presses[1:]) == 2

    def test_an_event_goes_once_an_ack_passes_it(self, host):
        host.run(0.01, KEY1)
        done = host.command("pins", ack=1)
        assert host.say(3, 0, "pins") == [host.events[1], done]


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
