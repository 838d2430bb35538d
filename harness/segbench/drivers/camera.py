"""The glass, from a webcam or a phone's stream."""

import math
from collections.abc import Callable
from tempfile import TemporaryFile
from typing import Annotated

import cv2
from pydantic import Field

from segbench.camera.album import Album
from segbench.camera.frames import Frame
from segbench.camera.pictures import PictureFinder, timing_for
from segbench.camera.reader import GlassReader
from segbench.camera.reading import Reading
from segbench.drivers.driver import Context
from segbench.drivers.parts import DisplayDriver, Seen
from segbench.drivers.stream_driver import SourceName, StreamDriver
from segbench.drivers.webcams import source_of
from segbench.observe.lcd.face import Face
from segbench.trace.events import Event, Picture
from segbench.trace.picture import Panel
from segbench_fixtures.errors import BenchError

_WARM_UP_LOOKS, _LOOK_SECONDS = 10, 0.1
_MIN_RATE = 5  # frames a second
_LEAST_GAP = 0.023  # seconds between frames that are read; more of them would only cost time
_FROZEN_SECONDS, _LOST_SECONDS = 3.0, 5.0
_AWAY_SECONDS = 2.0  # between two calls of `read`
_Pixels = Annotated[int, Field(ge=64, le=4096)]


class Camera(StreamDriver, DisplayDriver):
    """The glass, from a webcam or a phone's stream."""

    class Settings(StreamDriver.Settings):
        source: SourceName | None = Field(None, description="a webcam's number or name, or a stream's URL")
        size: tuple[_Pixels, _Pixels] | None = None
        frames_a_second: float = Field(30, ge=_MIN_RATE, le=240)
        delay_s: float = Field(0.07, ge=0, le=5)

    settings: Settings

    def __init__(self, settings: Settings, bench: Context) -> None:
        super().__init__(settings, bench)
        self.viewers: list[Callable[[Frame], None]] = []
        """Each is called from `read` with every fresh frame, even if there is no face."""
        self.reading_viewers: list[Callable[[Frame, Reading], None]] = []
        self.latest_frame: Frame | None = None
        self.latest_reading: Reading | None = None
        self.needs_the_glass = True
        """Whether `read` fails once the glass has been out of view for a while."""
        self._reader: GlassReader | None = None
        self._held: list[Event] = []
        self._until = self._fresh = self._found = self._asked = -math.inf
        self._keep_time(settings.frames_a_second)

    def open(self) -> None:
        settings, clock = self.settings, self.bench.clock
        name = self._source_name("the camera's number, name or URL")
        source = source_of(name, settings.size, settings.frames_a_second, settings.options)
        self._stream = stream = self._open_stream(source, "video")
        self._album = Album(self._resources.enter_context(TemporaryFile(buffering=0)))  # noqa: SIM115
        for _ in range(_WARM_UP_LOOKS):  # while its exposure settles, and to learn its real rate
            clock.sleep(_LOOK_SECONDS)
            stream.take()
        if (rate := round(1 / max(stream.period, 0.001))) < _MIN_RATE:
            raise BenchError(
                f"the camera gives under {_MIN_RATE} frames a second; add light, or lower its size"
            )
        self._keep_time(rate)
        self.use_face(self.bench.face)

    def use_face(self, face: Face | None) -> None:
        """With none, or one that has no artwork, it reads no segments and only serves `viewers`."""
        self._reader, self.latest_reading, self._asked = None, None, -math.inf
        self.off_glass = self.unprobed = 0
        if face and face.path:
            self._reader = reader = GlassReader(face)
            self._finder = PictureFinder(face.panel, self._period, reader.unseen)
            self.off_glass, self.unprobed = reader.off_glass, reader.unseen

    def frame_at(self, t: float) -> Frame | None:
        """One from about then, on the bench's clock, that shows the picture of that time."""
        return self._album.at(t)

    def read(self) -> Seen:
        """`until` stands still while the camera is frozen or has lost the glass, so nothing is judged."""
        now = self.bench.clock.now()
        if now - self._asked > _AWAY_SECONDS:  # what happened meanwhile, as units were changed, is no fault
            self._watching_since = now
        for t, video in self._stream.take():
            if t - self._fresh > _LEAST_GAP:
                self._take(Frame.from_video(t, video))
        self._asked = self.bench.clock.now()
        self._check(now)
        if self._reader is None:
            unknown = "?" * Panel(self.bench.segs, self.bench.coms).digits  # or it would count as dark
            return Seen([Picture(self._fresh, unknown)] * math.isfinite(self._fresh), self._fresh)
        if self._found < self._fresh and self.needs_the_glass:
            return Seen([], self._until)
        events, self._held, self._until = self._held, [], max(self._until, self._finder.until)
        return Seen(events, self._until)

    def _keep_time(self, rate: float) -> None:
        self._period = period = math.ceil(_LEAST_GAP * rate) / rate
        timing = timing_for(period)
        self.shortest_picture_s = timing.shortest
        self.timing_s = round(timing.late + self.settings.delay_s, 3)
        self.lag_s = timing.shortest + 2 * period

    def _take(self, frame: Frame) -> None:
        last = self.latest_frame
        if last and last.grey.shape == frame.grey.shape and not cv2.norm(last.grey, frame.grey, cv2.NORM_INF):
            return  # a sensor's noise is never the same twice
        self.latest_frame, self._fresh = frame, frame.t
        for viewer in self.viewers:
            viewer(frame)
        if self._reader is None:
            return
        self.latest_reading = reading = self._reader.read(frame)
        pictures = self._finder.feed(reading)
        self._held += pictures
        self._album.offer(frame, pictures[-1].t if pictures else None)
        if reading.pose is not None:
            self._found = frame.t
        for reading_viewer in self.reading_viewers:
            reading_viewer(frame, reading)

    def _check(self, now: float) -> None:
        if now - max(self._fresh, self._watching_since) > _FROZEN_SECONDS:
            raise BenchError(
                f"the camera is frozen: it has sent no new image for {_FROZEN_SECONDS:g} s; "
                "plug it in again, or restart its app"
            )
        reading = self.latest_reading
        if reading and self.needs_the_glass and now - max(self._found, self._watching_since) > _LOST_SECONDS:
            advice = "; ".join(reading.troubles.values()) or "aim it at the unit"
            raise BenchError(f"the glass has been out of the camera's view for {_LOST_SECONDS:g} s: {advice}")
