"""The buzzer, from a microphone or a phone's stream."""

from pydantic import Field

from segbench.camera.sound_track import MIN_RATE, TIMING, SoundTrack
from segbench.drivers.driver import Context
from segbench.drivers.parts import Seen, SoundDriver
from segbench.drivers.stream_driver import SourceName, StreamDriver
from segbench.drivers.webcams import microphone_source
from segbench_fixtures.errors import BenchError
from segbench_fixtures.hearing.decoder import LAG

_DEAD_SECONDS = 3.0
_WARM_UP_LOOKS, _LOOK_SECONDS = 5, 0.1


class Microphone(StreamDriver, SoundDriver):
    """The buzzer, from a microphone or a phone's stream."""

    class Settings(StreamDriver.Settings):
        source: SourceName | None = Field(
            None, description="a microphone's name, such as default on Linux, or a stream's URL"
        )
        delay_s: float = Field(0.05, ge=0, le=5)

    settings: Settings
    is_acoustic = True

    def __init__(self, settings: Settings, bench: Context) -> None:
        super().__init__(settings, bench)
        self.timing_s = round(settings.delay_s + TIMING, 3)

    def open(self) -> None:
        settings, clock = self.settings, self.bench.clock
        source = microphone_source(self._source_name("the microphone's name or URL"), settings.options)
        self._stream = stream = self._open_stream(source, "audio")
        for _ in range(_WARM_UP_LOOKS):  # to find which frames come soonest
            clock.sleep(_LOOK_SECONDS)
            for _, frame in stream.take():
                if frame.sample_rate < MIN_RATE:
                    raise BenchError(
                        f"the microphone gives {frame.sample_rate:,} samples a second; "
                        f"set it to {MIN_RATE:,} or more"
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
