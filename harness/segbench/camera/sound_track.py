"""The buzzer's tones, from a film's sound track or a microphone's stream."""

import av
import numpy as np

from segbench.trace.events import Tone
from segbench_fixtures.hearing.decoder import BLUR, LOUD_ROOM, Hearing, SoundDecoder
from segbench_fixtures.hearing.pitch import RATE, Floats

TIMING = 2 * BLUR
"""How late a tone may be stamped, against the times of the frames."""

MIN_RATE = 22_050
"""With fewer samples a second, a high note has only one harmonic, or is taken for silence."""

_MAX_SLIP = 0.05  # a frame that comes later than this follows lost samples
_MAX_FILLED = 0.5
_FOLLOWING = 0.05  # of a smaller slip, at each frame


class SoundTrack:
    """Takes audio frames of any rate, layout and format, in order. Where samples are lost, it cannot tell."""

    def __init__(self, start: float = 0.0) -> None:
        """From `start` until the first frame, it cannot tell."""
        self._decoder = SoundDecoder()
        self._resampler: av.AudioResampler | None = None
        self._shape: object = None
        self._origin: float | None = None  # the time of the decoder's first sample
        self._seconds = 0.0  # that it has been given
        self.until = start
        """No tone before this time is still to come."""
        self.silent_for = 0.0
        """For how many seconds every sample has been the same."""

    @property
    def has_heard_a_buzzer(self) -> bool:
        """If it has not by the end, the track shows nothing, and its tones are best left out."""
        return self._decoder.has_heard_a_buzzer

    def feed(self, frame: av.AudioFrame, t: float) -> list[Tone]:
        """`t` is the time of the frame's first sample."""
        tones = []
        if self._origin is None:
            self._origin, tones = t, [Tone.by_ear(self.until, 0.0, False, LOUD_ROOM)]
        slip = t - self._origin - self._seconds
        if slip > _MAX_SLIP:
            lost = min(slip, _MAX_FILLED)
            tones += self._hear(np.zeros(round(lost * RATE), np.float32))
            self._seconds += lost
            self._origin += slip - lost
        else:
            self._origin += slip * (_FOLLOWING if slip > -_MAX_SLIP else 1)
        seconds = frame.samples / frame.sample_rate
        self._seconds += seconds
        for samples in self._mono(frame):
            self.silent_for = 0.0 if (samples != samples[0]).any() else self.silent_for + len(samples) / RATE
            tones += self._hear(samples)
        return tones

    def finish(self) -> list[Tone]:
        """The last of them says that nothing more can be heard."""
        if self._origin is None:
            return []
        end = max(self.until, self._origin + self._seconds)
        tones = self._timed(self._decoder.finish())
        for tone in tones:
            tone.t = min(tone.t, end)
        self.until = end
        return tones

    def _mono(self, frame: av.AudioFrame) -> list[Floats]:
        """The first channel alone: two microphones added together would cancel some harmonics."""
        shape = frame.format.name, frame.layout.name, frame.sample_rate
        if self._resampler is None or shape != self._shape:
            self._resampler, self._shape = av.AudioResampler("flt", frame.layout, RATE), shape
        frame.pts = None
        channels = len(frame.layout.channels)
        blocks = [
            np.frombuffer(memoryview(each.planes[0]), np.float32, each.samples * channels)
            for each in self._resampler.resample(frame)
            if each.samples
        ]
        return [self._first_alive(block.reshape(-1, channels)) for block in blocks]

    def _first_alive(self, block: Floats) -> Floats:
        channel = block[:, 0] if block[:, 0].any() else block[:, block.any(axis=0).argmax()]
        return channel if np.abs(channel).max() < 100 else np.zeros_like(channel)  # a damaged frame

    def _hear(self, samples: Floats) -> list[Tone]:
        return self._timed(self._decoder.feed(samples))

    def _timed(self, heard: list[Hearing]) -> list[Tone]:
        assert self._origin is not None
        origin = self._origin + BLUR / 2  # so that no note is stamped before it began
        tones = [Tone.by_ear(max(self.until, origin + each.t), *each[1:]) for each in heard]
        self.until = max(self.until, origin + self._decoder.settled_until)
        return tones
