"""A recording as a target: it lets a test make the inputs that were recorded, and no others."""

from collections.abc import Mapping, Sequence

from segbench.recording.cursor import Cursor
from segbench.recording.delays import DelayWatch
from segbench.recording.filmed_frame import filmed_jpeg
from segbench.recording.recording import INSTANT, Recording, in_words
from segbench.recording.stacking import RecordedStacking
from segbench.support.errors import MissingCapability, NoVerdict
from segbench.target import Capability, Target
from segbench.trace.events import End, Event, Key, Power, Sink, Supply
from segbench.trace.probes import POWER, Signal
from segbench.variables import Value

RESOLUTION = 0.05  # a picture is timed to a scan or two, and a relay no better
_MAX_EARLY = 0.1
_MAX_LATE, _LAG_OF_A_WAIT = 0.4, 0.2  # as on a bench with relays and a decoder; any later is a delay
_TAP_TOLERANCE, _KEY_RESOLUTION = 0.25, 0.002
_VOLTS_RESOLUTION = 0.011  # a bench's supply gives its nearest step


class RecordingTarget(Target):
    """Its time is the recording's. What it lets pass, but cannot answer for in a failure, is in `doubts`."""

    def __init__(self, recording: Recording, sink: Sink) -> None:
        self.recording, self._sink = recording, sink
        self.delays = DelayWatch(recording)
        self.cursor = Cursor(recording, self._report)
        self.stacking = RecordedStacking(recording, self.cursor)
        self.doubts: list[str] = []
        self.inputs: list[Event] = []  # the recorded ones that the test has made
        self.unrecorded_keys: list[str] = []
        self.late = self.early = 0.0  # the sums of how far those inputs were from the test's own timing
        self.owed = 0.0  # how far the test's clock has run on past the stop
        self.waited = 0.0  # since the last input, at the test's own request
        self.overheld = 0.0  # how much longer the last press was than the test's, until a cue is awaited
        self.answerable = self.time  # when the test could first have looked after its last input
        self._waits = 0
        self._is_timed = False  # whether the last step was a wait, and not a cue
        self._pressed: dict[str, float] = {}
        self._is_on = True

    @property
    def origin(self) -> Mapping[str, object]:
        return self.recording.origin

    @property
    def time(self) -> float:
        return self.cursor.time

    def wait(self, seconds: float, or_until_picture: bool = False) -> None:
        self._pass(seconds)
        self.note_wait(seconds)
        if self.owed > _MAX_EARLY:
            raise NoVerdict(f"the test waits until {self.time + self.owed:.3f} s, but {self.why_stopped()}")

    def note_wait(self, seconds: float) -> None:
        """The test has let that long pass, so the next input follows the clock."""
        self.waited, self._waits, self._is_timed = self.waited + seconds, self._waits + 1, True

    def look(self, seconds: float) -> bool:
        """Moves on for an expectation. False if there is no more to see before the stop."""
        self._check_order()
        if self.cursor.stop.t - self.time < INSTANT:
            return self.cursor.catch_up()
        self.cursor.move_to(self.time + seconds)
        return True

    def camera_jpeg(self, t: float) -> bytes | None:
        return filmed_jpeg(self.recording.trace, t)

    def note_cue(self, was_awaited: bool) -> None:
        """An expectation was met, so the next input follows that and not the clock."""
        self._is_timed, self.answerable = False, self.time
        self.overheld *= not was_awaited

    def why_stopped(self) -> str:
        stop = self.cursor.stop
        return self.recording.what_it_does(stop) + ", which the test has not done" * (type(stop) is not End)

    def tap(self, key: str, seconds: float | None, is_repeat: bool) -> None:
        """A press and the pause after it. With no `seconds`, any ordinary press will do."""
        if self._leaves_out(key):
            return
        usual, late = self.recording.device.press_seconds, self.late
        self.set_key(key, True)
        if is_repeat and self.late - late > _MAX_LATE:
            self.doubts.append(f"the recording repeats {key} at {self.time:.3f} s, later than the test does")
        down = self._pressed[key]
        if seconds is None:
            self._pass(usual)
            release = self._make(Key(0, key, False))
            del self._pressed[key]
            if release.t - down > usual + _MAX_LATE:
                self.doubts.append(f"at {down:.3f} s the recording holds {key} for {release.t - down:.3f} s")
        else:
            self.wait(seconds)
            self.set_key(key, False)
        self.overheld = max(0.0, self.time - down - (seconds or usual))
        self._pass(usual)
        self.answerable = min(self.time, down + (seconds or usual) + usual)

    def set_key(self, key: str, down: bool) -> None:
        if down == (key in self._pressed) or self._leaves_out(key):
            return
        if not self.recording.coverage.is_probed(Signal("keys", key)):
            raise NoVerdict(f"the test presses {key}, but the recording has other keys, and did not probe it")
        if down:
            self._pressed[key] = self._make(Key(0, key, True)).t
        else:
            self._release(key)

    def set_power(self, on: bool) -> None:
        if on == self._is_on and self._find(Power(0, on)) is None:
            return
        if not self.recording.coverage.is_probed(POWER):
            raise MissingCapability("the power cannot be switched: this recording did not probe it")
        self._make(Power(0, on))
        self._is_on = on

    def set_supply(self, volts: float) -> None:
        self.require("supply")
        self._make(Supply(0, volts))

    def stack(self, variable: str, values: Sequence[Value]) -> None:
        self.stacking.stack(variable, values)

    def require(self, capability: Capability) -> None:
        if capability == "stacking":
            self.stacking.require()
        elif not any(type(event) is Supply for event in self.recording.events):
            raise MissingCapability("the supply cannot be set: it was never changed in this recording")

    def require_sight(self, signal: Signal) -> None:
        if reason := self.recording.coverage.why_unseen([signal]):
            raise NoVerdict(reason)

    def _report(self, event: Event) -> None:
        self.delays(event)
        self._sink(event)

    def _leaves_out(self, key: str) -> bool:
        if is_left_out := self.recording.left_out_keys(key):
            self.unrecorded_keys.append(key)
        return is_left_out

    def _check_order(self) -> None:
        if self.cursor.is_out_of_order:
            raise NoVerdict(f"the test {in_words(self.inputs[-1])} alone, but {self.why_stopped()}")

    def _pass(self, seconds: float) -> None:
        self._check_order()
        until = self.time + self.owed + seconds
        self.cursor.move_to(until)
        self.owed = max(0.0, until - self.time)

    def _find(self, wanted: Event) -> int | None:
        def is_wanted(event: Event) -> bool:
            if type(event) is Supply and type(wanted) is Supply:
                return abs(event.volts - wanted.volts) <= _VOLTS_RESOLUTION
            return in_words(event) == in_words(wanted)

        return self.cursor.find(is_wanted)

    @property
    def _allowance(self) -> float:
        return _MAX_LATE + _LAG_OF_A_WAIT * self._waits

    def _release(self, key: str) -> None:
        down, allowance = self._pressed.pop(key), self._allowance
        asked = max(0.0, self.time + self.owed - down)
        is_timed = self._is_timed or asked < INSTANT
        held = self._make(Key(0, key, False)).t - down
        if asked < self.recording.device.press_seconds - INSTANT:  # the test is of how short a press counts
            error = abs(held - asked) + self.recording.coverage.stated.key_timing
            is_alike = error <= max(_TAP_TOLERANCE * asked, _KEY_RESOLUTION)
        else:
            is_alike = asked / 2 <= held <= asked + allowance
        if is_timed and not is_alike:
            rough = self.recording.coverage.stated.key_timing
            raise NoVerdict(
                f"the test holds {key} for {asked:.3f} s, but at {down:.3f} s the recording holds it for "
                f"{held:.3f} s{f', give or take {rough:g} s' * bool(rough)}"
            )

    def _make(self, wanted: Event) -> Event:
        """Moves to that input, and notes how well it keeps the test's timing."""
        if (place := self._find(wanted)) is None:
            raise NoVerdict(f"the test {in_words(wanted)}, but {self.why_stopped()}")
        event, start = self.recording.events[place], self.time
        before = self.delays.state(start)
        moved = self.delays.skip(self.cursor, self._allowance)
        late, after = self.time - start, self.delays.state(self.time)
        what = self.recording.what_it_does(event)
        if not (self.recording.power_up or self.inputs or self._waits) and self.delays.is_dark(self.time):
            late = 0.0  # the unit was off, and the test had nothing to count its time from
        if self._is_timed and late > RESOLUTION and not moved:
            # A test that times its input may mean to the digit. A blank may only be a flash's dark phase.
            moved = [name for name in before if before[name] and after[name] and before[name] != after[name]]
            moved = [name for name in moved if name not in ("lit", "lcd")]
        if moved:
            delay = f"{what}, {late:.3f} s later than the test, and by then {', '.join(moved)} had changed"
            if "ready" in moved and not (type(event) is Key and not event.down):
                raise NoVerdict(f"{delay}; if the test is to wait for that, give it an `expect` there")
            self.doubts.append(delay)
        since = start - self.inputs[-1].t if self.inputs else start - self.recording.start
        if self.owed > min(since, RESOLUTION if self._is_timed else since) + _KEY_RESOLUTION:
            self.doubts.append(f"{what}, {self.owed:.3f} s sooner than the test")
        if type(event) is Key and event.late:
            self.doubts.append(f"{what}, but its switch was slow to answer")
        self.cursor.make(place)
        self.inputs.append(event)
        self.late, self.early, self.answerable = self.late + late, self.early + self.owed, self.time
        self.owed = self.waited = self.overheld = 0.0
        self._waits, self._is_timed = 0, False
        return event
