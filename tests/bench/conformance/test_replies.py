"""Replies, refusals and repeats."""

import pytest

from segbench_fixtures.virtual.fixture import VirtualFixture
from tests.bench.conformance.rig import DEAL, HOLD_BACK, KEY1, KEY2, LINE_TIME, switched_on
from tests.bench.fixture_host import Event, Reply, only


def refusal(lines):
    (reply,) = only(Reply, lines)
    assert reply.status == "error"
    return reply.values[0]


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
