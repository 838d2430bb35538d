"""Writes what the buzzer did as a WAV file."""

import wave
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from segbench.support.errors import InputError
from segbench.support.files import replacing
from segbench.trace.events import End, Event, Sink, Tone

SAMPLE_RATE = 44100
MAX_HOURS = 6
_AMPLITUDE = 6000
_NOISE_STEPS = 4096


@contextmanager
def recording_wav(path: Path) -> Iterator[Sink]:
    """Gives a sink for events. A tone is a square wave; noise takes a random level at each edge."""
    noise = np.random.default_rng(0).integers(0, 2, _NOISE_STEPS)
    playing = Tone(0, 0)
    written = 0

    with replacing(path) as scratch, scratch.open("wb") as raw, wave.open(raw, "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))

        def take(event: Event) -> None:
            nonlocal playing, written
            if not isinstance(event, Tone | End):
                return
            if event.t > MAX_HOURS * 3600:
                raise InputError(f"a WAV file holds {MAX_HOURS} hours at most", path)
            end = round(event.t * SAMPLE_RATE)
            for start in range(written, end, SAMPLE_RATE):
                seconds = np.arange(start, min(start + SAMPLE_RATE, end)) / SAMPLE_RATE - playing.t
                edges = (seconds * 2 * playing.tone).astype(np.int64)
                high = noise[edges % _NOISE_STEPS] if playing.noise else edges % 2
                file.writeframesraw(
                    ((2 * high - 1) * _AMPLITUDE * (playing.tone > 0)).astype(np.int16).tobytes()
                )
            written = end
            if isinstance(event, Tone):
                playing = event

        yield take
