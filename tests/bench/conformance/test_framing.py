"""Lines, their checksums and their numbers."""

import re
import struct
from binascii import crc_hqx

import pytest

from segbench_fixtures.serial_fixture.protocol import WRAP, framed
from segbench_fixtures.virtual.fixture import VirtualFixture
from tests.bench.conformance.rig import (
    KEY1,
    LINE_TIME,
    play,
    switched_on,
)


def renumber(fixture, number):
    """Reaches in after two `keys` events, both acknowledged, since 65,536 real ones take too long."""
    if isinstance(fixture, VirtualFixture):
        fixture._next_event = number
        return
    memory, place_in_store = fixture._mega.memory, 18
    before, after = (struct.pack("<HH", place_in_store, each) for each in (2, number))
    assert bytes(memory).count(before) == 3  # the oldest, the first unsent and the next
    memory[:] = bytes(memory).replace(before, after)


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
