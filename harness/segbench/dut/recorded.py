"""A device joined to a recording."""

from collections.abc import Mapping
from pathlib import Path

from segbench.device.device import Device
from segbench.dut.moments import Moment
from segbench.dut.session import Session
from segbench.observe.expectation import Expectation
from segbench.recording.doubts import Doubts
from segbench.recording.opening import open_recording
from segbench.recording.target import RecordingTarget
from segbench.support.errors import NoVerdict, UnitFailure
from segbench.support.inputs import refuse_if_among


class RecordedSession(Session):
    """Moves along a recording, and fails a test only for what that recording proves."""

    _target: RecordingTarget

    def __init__(self, device: Device, path: Path) -> None:
        recording = open_recording(path, device)
        super().__init__(device, lambda sink: RecordingTarget(recording, sink))
        self._doubts = Doubts(self._target)
        self._has_told_the_time = False

    def __exit__(self, *exception: object) -> None:
        error = exception[1]
        is_the_tests_own = isinstance(error, AssertionError) and not isinstance(error, UnitFailure)
        doubt = self.doubt_of_assertion() if is_the_tests_own else None
        self.close()
        if doubt:
            raise NoVerdict(f"{error}\nBut {doubt}.")

    @property
    def time(self) -> float:
        self._has_told_the_time = True  # as it also is for a golden trace
        return self._target.time

    @property
    def recording_path(self) -> Path:
        return self._target.recording.path

    @property
    def unrecorded_keys(self) -> list[str]:
        """Those that the test pressed to no effect, since the recording has none."""
        return list(dict.fromkeys(self._target.unrecorded_keys))

    def hold(self, key: str) -> None:
        self._before_a_press(self._device.key(key))
        super().hold(key)

    def doubt_of_assertion(self) -> str | None:
        return next(self._doubts.of_assertion(self._has_told_the_time), None)

    def save_trace(self, path: Path) -> None:
        refuse_if_among(path, [self.recording_path])
        super().save_trace(path)

    def _press(self, key: str, times: int, seconds: float | None) -> None:
        for count in range(times):
            self._before_a_press(key)
            self._target.tap(key, seconds, is_repeat=count > 0)
        self._deliver()

    def _before_a_press(self, key: str) -> None:
        self._check_open()
        self._deliver()
        if self._target.recording.left_out_keys(key):
            self._observer.note_input(self._target.time)  # or an earlier sound would pass for its answer

    def _why_blind(self, picture: str, field: str, expected: object = None) -> str | None:
        return super()._why_blind(picture, field, expected) or self._target.delays.why_unsure(field)

    def _why_unknown(self, moment: Moment, field: str, expected: object) -> str | None:
        if (
            field in self._device.reader.FIELDS
            and moment.readings[field] is None
            and not self._doubts.is_fresh
        ):
            return f"the Reader did not know {field}, and the recording starts in mid-play"
        return super()._why_unknown(moment, field, expected)

    def _why_stopped(self) -> str:
        return self._target.why_stopped()

    def _look(self, seconds: float) -> bool:
        self._check_open()
        return self._target.look(seconds)

    def _note_met(self, expectation: Expectation, start: float) -> None:
        if doubt := self._doubts.of_pass(expectation, start):
            raise NoVerdict(f"{expectation} was met at {self._target.time:.3f} s, but {doubt}")
        super()._note_met(expectation, start)
        self._target.note_cue(was_awaited=self._target.time > start)
        self._doubts.note_met(expectation)

    def _doubt_of(self, expectation: Expectation, start: float, readings: Mapping[str, object]) -> str | None:
        return next(self._doubts.of_expectation(expectation, start, readings), None)

    def _note_watched(self, expectation: Expectation) -> None:
        super()._note_watched(expectation)
        self._target.note_wait(expectation.within)

    def _doubt_of_breach(self, expectation: Expectation, start: float, moment: Moment) -> str | None:
        doubts = self._doubts.of_breach(expectation, start, moment.t, moment.readings)
        return next(doubts, None) or super()._doubt_of_breach(expectation, start, moment)

    def _doubt_of_watching(self, expectation: Expectation) -> str | None:
        doubts = self._doubts.of_watching(self._observer.answered_keys)
        return super()._doubt_of_watching(expectation) or next(doubts, None)
