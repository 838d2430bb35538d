"""A host that talks to a simulated fixture line by line, with none of the driver's recovery."""

from typing import NamedTuple

from segbench_fixtures.serial_fixture.protocol import WRAP, LineReader, framed

BLANK = "0" * 32


class Event(NamedTuple):
    number: int
    t: float
    kind: str
    values: list[str]


class Reply(NamedTuple):
    status: str
    sequence: int
    t: float
    next: int
    values: list[str]


def parsed(words):
    if words == ["boot"]:
        return "boot"
    first, number, t, *rest = words
    if first == "e":
        return Event(int(number, 16), int(t, 16) / 1e6, rest[0], rest[1:])
    return Reply(first, int(number, 16), int(t, 16) / 1e6, int(rest[0], 16), rest[1:])


class Host:
    """`clock` is whatever has the simulation's `time`."""

    def __init__(self, fixture, clock):
        self.fixture, self.clock, self.reader = fixture, clock, LineReader(200)
        self.sequence, self.received = 0, bytearray()
        self.events, self.lines = [], []

    def listen(self, seconds=None):
        """What the fixture sends until it is no longer busy; or, given a time, in all of that."""
        data = b""
        if seconds is None:
            for _ in range(15):
                data += self.fixture.advance(1) if self.fixture.busy else b""
            assert not self.fixture.busy
        else:
            end = self.clock.time + seconds
            while end - self.clock.time > 1e-5:
                data += self.fixture.advance(end - self.clock.time)
        self.received += data
        lines = [parsed(words) for words in self.reader.feed(data)]
        assert not self.reader.damaged
        for line in lines:
            if isinstance(line, Event) and line.number == len(self.events) % WRAP:
                self.events.append(line)
        self.lines += lines
        return lines

    def say(self, *words, seconds=None):
        self.fixture.feed(framed(*words))
        return self.listen(seconds)

    def command(self, *words, ack=None, seconds=None):
        """Sends the next command, and gives the reply if there was one."""
        self.sequence = (self.sequence + 1) % WRAP
        ack = len(self.events) % WRAP if ack is None else ack
        replies = only(Reply, self.say(self.sequence, ack, *words, seconds=seconds))
        assert len(replies) == 1 or seconds
        return replies[0] if replies else None

    def hello(self, nonce=7):
        self.listen()
        self.events, self.lines = [], []
        return self.command("hello", nonce)

    def run(self, seconds, keys=0, after=0, stop=0, **options):
        reply = self.command("run", keys, round(seconds * 1e6), after, stop, **options)
        assert reply.status == "done"
        return reply

    def wait(self, seconds):
        for _ in range(int(seconds)):
            self.run(1)
        return self.run(seconds % 1)

    def pins(self):
        return [int(value, 16) for value in self.command("pins").values]

    def of(self, kind):
        return [event for event in self.events if event.kind == kind]

    def pictures(self):
        return [event.values[0] for event in self.of("lcd")]


def only(kind, lines):
    return [line for line in lines if isinstance(line, kind)]
