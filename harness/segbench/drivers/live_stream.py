"""A camera's or a microphone's frames as they come, through PyAV, stamped on the bench's clock."""

import math
import re
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from statistics import median
from typing import Any, Literal, NamedTuple

import av

from segbench.drivers.driver import Clock
from segbench_fixtures.errors import BenchError

_MAX_WAITING_BYTES = 256 << 20  # beyond this the oldest frames are dropped
_LOOK_SECONDS = 0.1
_DUE = 1.25  # in periods
_FIRST_PERIOD, _PERIODS_KEPT = 0.25, 31
_CRYSTALS_DIFFER = 0.001  # ten times what is usual
_LATE_SECONDS, _LATE_FOR_SECONDS = 0.3, 3.0
_NO_TIMES = ("mpjpeg", "mjpeg", "h264", "hevc")  # formats for which FFmpeg makes times up
_QUICK_START = {"fpsprobesize": "0"}


class Source(NamedTuple):
    """The arguments of `av.open`."""

    name: str
    format: str | None = None
    options: Mapping[str, str] = {}

    @property
    def shown(self) -> str:
        """For messages and reports."""
        return without_secrets(self.name)


def without_secrets(address: str) -> str:
    """A URL's scheme, host and port alone, since cameras take a password in the path or the query too."""
    scheme, mark, rest = address.partition("://") if "://" in address else ("", "", address)
    if not (mark or re.search(r":.*@|[?&]", rest)):
        return address  # a device's name
    before, at, after = rest.rpartition("@")
    host = "" if at and re.search("[/?]", before) else re.split("[/?#&]", after)[0]  # or else it is unsure
    return f"{scheme}{mark}{host or '...'}"


class _Arrival(NamedTuple):
    frame: Any  # None if it came spoilt
    start: float  # by the stream's own clock
    end: float
    arrived: float  # by the bench's
    size: int


class LiveStream:
    """Goes by the frames that reach us soonest. Their delay is unknown, so every time is that much late.

    A thread receives them, since a device that is left unread loses frames or falls behind.
    """

    def __init__(self, source: Source, kind: Literal["audio", "video"], clock: Clock, timeout: float) -> None:
        self._source, self._kind, self._clock, self._timeout = source, kind, clock, timeout
        self._device = f"the {'camera' if kind == 'video' else 'microphone'}"
        self._changed = threading.Condition()
        self._waiting, self._bytes = deque[_Arrival](), 0
        self._failure: str | None = None
        self._is_closing = False
        self._offset = math.inf  # from the stream's clock to the bench's
        self._end = self._whole_end = -math.inf  # of the last that was taken, and of the last good one
        self._gaps = deque[float](maxlen=_PERIODS_KEPT)
        self._late_since: float | None = None
        self._receiver = threading.Thread(target=self._receive, name=self._device, daemon=True)
        self._receiver.start()
        try:
            self._await(lambda: bool(self._waiting))
        except BaseException:
            self._is_closing = True
            raise
        self._offset = self._waiting[0].arrived - self._waiting[0].end

    @property
    def period(self) -> float:
        """The usual time from one frame to the next."""
        return median(self._gaps) if self._gaps else _FIRST_PERIOD

    def take(self) -> list[tuple[float, Any]]:
        """The frames since the last call, each with the time of its start.

        A clock that stands still between sleeps is waited for, so that the host's speed changes nothing.
        """
        now = self._clock.now()
        due = now - _DUE * self.period - self._offset
        if self._end >= due:
            return []
        self._await(lambda: bool(self._waiting and self._waiting[-1].end >= due), now)
        taken: list[_Arrival] = []
        with self._changed:
            while self._waiting and (not taken or taken[-1].end < due):
                taken.append(self._waiting.popleft())
                self._bytes -= taken[-1].size
        if taken:
            self._keep_time(taken)
        return [(each.start + self._offset, each.frame) for each in taken if each.frame is not None]

    def close(self) -> None:
        """The thread ends at the next frame, and only then is the device free."""
        self._is_closing = True
        with suppress(BenchError):
            for _ in range(10):
                if self._receiver.is_alive():
                    self._clock.sleep(0.1)
                    self._receiver.join(0.1)

    def _await(self, has_come: Callable[[], bool], only_at: float | None = None) -> None:
        silent_looks = 0  # counted, so that a host that is suspended blames nothing
        with self._changed:
            while not has_come():
                if self._failure:
                    raise BenchError(self._failure)
                if only_at is not None and self._clock.now() != only_at:
                    return
                silent_looks = 0 if self._changed.wait(_LOOK_SECONDS) else silent_looks + 1
                if silent_looks * _LOOK_SECONDS >= self._timeout:
                    state = f"{self._source.shown} sent" if only_at is None else "is frozen: it has sent"
                    raise BenchError(
                        f"{self._device} {state} nothing for {self._timeout:g} s; check it and its connection"
                    )

    def _keep_time(self, taken: list[_Arrival]) -> None:
        before = self._end
        for each in taken:
            self._end = each.end
            if each.frame is not None:
                if math.isfinite(self._whole_end):
                    self._gaps.append(each.end - self._whole_end)
                self._whole_end = each.end
        late = min(each.arrived - each.end for each in taken) - self._offset
        if late < 0:
            self._offset += late
        elif late > (_DUE + 0.25) * self.period and math.isfinite(before):
            self._offset += min(late, _CRYSTALS_DIFFER * (self._end - before))
        if late <= _LATE_SECONDS + _DUE * self.period:
            self._late_since = None
        elif self._late_since is None:
            self._late_since = taken[-1].arrived
        elif taken[-1].arrived - self._late_since > _LATE_FOR_SECONDS:
            raise BenchError(
                f"{self._device} has fallen {late:.1f} s behind; lower its size or rate, or use a better link"
            )

    def _receive(self) -> None:
        source, is_open = self._source, False
        try:
            with av.open(
                source.name, format=source.format, options={**_QUICK_START, **source.options}
            ) as file:
                if not getattr(file.streams, self._kind):
                    self._fail(f"{source.shown} has no {self._kind}")
                    return
                is_open = True
                self._queue(self._decoded(file), has_times=file.format.name not in _NO_TIMES)
            cause = "its stream ended"
        except Exception as error:  # or else it would be lost with this thread
            cause = getattr(error, "strerror", None) or type(error).__name__
        if is_open:
            self._fail(f"{self._device} was unplugged or cut off ({cause}); check its connection")
        else:
            self._fail(f"cannot open {self._device} {source.shown}: {cause}")

    def _decoded(self, file: Any) -> Iterator[tuple[float | None, Any]]:
        """Each frame with its time. Webcams and Wi-Fi spoil one now and then."""
        while not self._is_closing:
            try:
                for packet in file.demux(getattr(file.streams, self._kind)[0]):
                    if self._is_closing:
                        return
                    try:
                        yield from ((frame.time, frame) for frame in packet.decode())
                    except (av.InvalidDataError, av.ArgumentError):
                        if packet.dts is not None:
                            yield float(packet.dts * packet.time_base), None
                return
            except av.BlockingIOError:  # macOS's devices do not wait for a frame
                time.sleep(0.002)

    def _queue(self, frames: Iterator[tuple[float | None, Any]], has_times: bool) -> None:
        last, jumped = -math.inf, 0.0
        for t, frame in frames:
            arrived = self._clock.now()
            length = frame.samples / frame.sample_rate if frame and self._kind == "audio" else 0
            start = t + jumped if has_times and t is not None else arrived - length
            if start < last:  # its clock has started again
                start, jumped = last, jumped + last - start
            last, size = start, sum(plane.buffer_size for plane in frame.planes) if frame else 1024
            with self._changed:
                self._waiting.append(_Arrival(frame, start, start + length, arrived, size))
                self._bytes += size
                while self._bytes > _MAX_WAITING_BYTES and len(self._waiting) > 1:
                    self._bytes -= self._waiting.popleft().size
                self._changed.notify()

    def _fail(self, cause: str) -> None:
        with self._changed:
            self._failure = cause
            self._changed.notify()
