"""Plays notes in a simulated room, to the code that hears a film's sound track."""

import heapq
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import av

from segbench.camera.sound_track import TIMING, SoundTrack
from segbench.dut.session import Session
from segbench.emulation.target import EmulatorOptions
from segbench.observe.sound.listener import heard_in
from segbench.trace.events import Key, Tone
from segbench.trace.trace_file import Trace, read_trace
from segbench.validation.limits import Limits
from segbench.validation.runner import soak_unit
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


def random_play(device, seconds, seed):
    """The trace of an emulated unit, whose clock is within 15%, at the pace of a bench with a microphone."""
    device = replace(device, press_seconds=device.press_seconds + TIMING)
    options = EmulatorOptions(seed=seed, clock_error=Random(seed).uniform(-15, 15))
    with TemporaryDirectory() as folder:
        with Session.emulated(device, options) as session:
            session.record_to(Path(folder, "play.jsonl"))
            soak_unit(session, Limits(seconds=seconds, seed=seed))
        return read_trace(Path(folder, "play.jsonl"))


def tones_of(trace):
    return [each for each in trace.events if type(each) is Tone]


def with_tones(trace, tones, **header):
    others = [each for each in trace.events if type(each) is not Tone]
    tones = [each for each in tones if each.t < trace.duration]
    events = heapq.merge(tones, others, key=attrgetter("t"))
    return Trace(trace.path, {**trace.header, **header}, list(events), {**trace.counts, "tones": len(tones)})


def by_ear(trace, room="quiet", seed=0, aac=False):
    """The trace, had a microphone heard its buzzer and the clicks of its keys."""
    notes = [ToneChange(each.t, each.tone, each.noise) for each in tones_of(trace)]
    clicks = [each.t for each in trace.events if type(each) is Key]
    probed = replace(trace.coverage.stated, timing={"sound": TIMING}).statement
    return with_tones(trace, heard_through(notes, trace.duration, room, seed, clicks, aac), probed=probed)


def _hearings(trace, sounds, name):
    starts = heard_in(tones_of(trace), sounds)
    return [(each.t, after.t) for each, after in pairwise(starts) if each.name == name]


def without_effect(trace, sounds, name):
    spans = _hearings(trace, sounds, name)
    kept = [each for each in tones_of(trace) if not (each.tone and any(a <= each.t < b for a, b in spans))]
    return with_tones(trace, kept)


def with_wrong_note(trace, sounds, name):
    """The effect's second pitch is a third too high."""
    tones = [replace(each) for each in tones_of(trace)]
    for start, end in _hearings(trace, sounds, name):
        for tone in [each for each in tones if start <= each.t < end and each.tone][1:2]:
            tone.tone *= 1.26
    return with_tones(trace, tones)


def microphone_bench(room="quiet", virtual="", faults="", sound=""):
    """The fixture does all else, which is much quicker to simulate than a camera."""
    simulated = f"[virtual]\nroom = '{room}'\n{virtual}\n[virtual.faults]\n{faults}\n"
    return f"{simulated}[sound]\ndriver = 'microphone'\n{sound}\n"
