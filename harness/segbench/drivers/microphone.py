"""The buzzer, from a microphone or a phone's stream."""

from contextlib import closing

from pydantic import Field

from segbench.camera.sound_track import TIMING, SoundTrack
from segbench.drivers.driver import BadSetting, Context, Driver
from segbench.drivers.live_stream import LiveStream
from segbench.drivers.parts import Seen, SoundDriver
from segbench.drivers.stream_settings import Options, SourceName, check_scheme
from segbench.drivers.webcams import is_url, microphone_source
from segbench_fixtures.errors import BenchError
from segbench_fixtures.hearing.decoder import LAG

_MIN_RATE = 22_050  # below this, a high note has only one harmonic
_DEAD_SECONDS = 3.0
_WARM_UP_LOOKS, _LOOK_SECONDS = 5, 0.1


class Microphone(SoundDriver):
    """The buzzer, from a microphone or a phone's stream."""

    class Settings(Driver.Settings):
        source: SourceName | None = Field(
            None, description="a microphone's name, such as default on Linux, or a stream's URL"
        )
        delay_s: float = Field(0.05, ge=0, le=5)
        options: Options = {}

    ADDRESS = "source"
    NEVER_HANGS = True
    settings: Settings

    def __init__(self, settings: Settings, bench: Context) -> None:
        super().__init__(settings, bench)
        check_scheme(settings.source)
        self.timing_s = round(settings.delay_s + TIMING, 3)

    def open(self) -> None:
        settings, clock = self.settings, self.bench.clock
        if settings.source is None:
            raise BadSetting("source", "give the microphone's name or URL")
        source = microphone_source(settings.source, settings.options)
        stream = LiveStream(source, "audio", clock, settings.timeout_s)
        self._stream = self._resources.enter_context(closing(stream))
        self.identity = "a stream" if is_url(settings.source) else source.shown
        for _ in range(_WARM_UP_LOOKS):  # to find which frames come soonest
            clock.sleep(_LOOK_SECONDS)
            for _, frame in stream.take():
                if frame.sample_rate < _MIN_RATE:
                    raise BenchError(
                        f"the microphone gives {frame.sample_rate:,} samples a second; "
                        f"set it to {_MIN_RATE:,} or more"
                    )
        self._track = SoundTrack(start=clock.now() - 2 * stream.period)
        self.lag_s = LAG + 2 * stream.period

    def read(self) -> Seen:
        track = self._track
        tones = [tone for t, frame in self._stream.take() for tone in track.feed(frame, t)]
        if track.silent_for > _DEAD_SECONDS:
            raise BenchError(
                f"the microphone has given no signal at all for {_DEAD_SECONDS:g} s; unmute it, let this "
                "program use it, and turn off its noise suppression"
            )
        return Seen(tones, track.until)
