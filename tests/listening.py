"""Plays notes in a simulated room, to the code that hears a film's sound track."""

import av

from segbench.camera.sound_track import SoundTrack
from segbench_fixtures.virtual.room import ROOMS, sound_track
from segbench_fixtures.waveforms.signals import ToneChange

RATE = 48_000


def played(effect, t, clock=1.0):
    notes = []
    for hz, seconds in effect.notes:
        notes.append(ToneChange(t, hz * clock, effect.noise and hz > 0))
        t += seconds / clock
    return [*notes, ToneChange(t, 0)]


def frames_of(blocks, rate=RATE):
    sample = 0
    for block in blocks:
        frame = av.AudioFrame.from_ndarray(block[None], "fltp", "mono")
        frame.sample_rate, frame.pts = rate, sample
        sample += len(block)
        yield frame


def _through_aac(frames):
    encoder, decoder = av.CodecContext.create("aac", "w"), av.CodecContext.create("aac", "r")
    encoder.sample_rate, encoder.layout, encoder.format, encoder.bit_rate = RATE, "mono", "fltp", 64_000
    encoder.options = {"aac_coder": "fast"}
    encoder.open()
    decoder.extradata = encoder.extradata
    for frame in (*frames, None):
        for packet in encoder.encode(frame):
            yield from decoder.decode(packet)


def tones_in(frames):
    track = SoundTrack()
    tones = [tone for frame in frames for tone in track.feed(frame, frame.pts / frame.sample_rate)]
    return tones + track.finish()


def heard_through(notes, seconds, room="quiet", seed=0, clicks=(), aac=False):
    frames = frames_of(sound_track(notes, seconds, ROOMS[room], seed, RATE, clicks))
    return tones_in(_through_aac(frames) if aac else frames)
