"""From samples to tones, and from tones to effects."""

from itertools import pairwise

import av
import numpy as np
import pytest

from segbench.observe.sound.listener import heard_in
from segbench.observe.sound.source import SourceWatch
from segbench.trace.events import Key, Tone
from segbench_fixtures.virtual.room import ROOMS, sound_track
from segbench_fixtures.waveforms.signals import ToneChange
from tests.listening import RATE, frames_of, heard_through, played, tones_in

TUNE = [ToneChange(0.5, 200), ToneChange(0.7, 533), ToneChange(0.9, 1600), ToneChange(1.1, 0)]


def samples(seconds=2.0, rate=RATE):
    return np.concatenate(list(sound_track(TUNE, seconds, ROOMS["quiet"], 0, rate)))


def in_blocks(sound, size=1024):
    return [sound[first : first + size] for first in range(0, len(sound), size)]


def at(tones, t):
    return [tone for tone in tones if tone.t <= t][-1]


def assert_is_the_tune(tones):
    notes = [tone for tone in tones if tone.tone]
    assert [each.tone for each in notes] == pytest.approx([200, 533, 1600], rel=0.003)
    assert [each.t for each in notes] == pytest.approx([0.515, 0.715, 0.915], abs=0.016)


@pytest.mark.parametrize("aac", [False, True])
def test_notes_are_heard_at_their_fundamental_and_time(aac):
    tones = heard_through(TUNE, 2, aac=aac)
    assert_is_the_tune(tones)
    assert (at(tones, 1.6).tone, at(tones, 1.6).unclear) == (0, "")


def test_a_note_too_high_to_show_its_harmonics_is_unclear_and_not_noise():
    tones = heard_through(
        [ToneChange(0.4, 533), ToneChange(0.7, 0), ToneChange(1, 5333), ToneChange(1.3, 0)], 1.6
    )
    assert not any(tone.noise for tone in tones)
    assert at(tones, 1.15).unclear == "sound"


def test_silence_is_not_claimed_before_the_buzzer_has_been_heard_nor_after_the_end():
    tones = heard_through(TUNE, 2)
    assert at(tones, 0.3).unclear == tones[-1].unclear == "room"


def test_stereo_integers_at_another_rate_are_heard_though_one_channel_is_dead():
    def stereo(frame):
        right = (frame.to_ndarray()[0] * 32767).astype(np.int16)
        both = av.AudioFrame.from_ndarray(np.stack([0 * right, right]), "s16p", "stereo")
        both.sample_rate, both.pts = frame.sample_rate, frame.pts
        return both

    assert_is_the_tune(tones_in(map(stereo, frames_of(in_blocks(samples(rate=44_100)), 44_100))))


@pytest.mark.parametrize("gain", [0, 0.05])
def test_a_microphone_that_is_muted_or_turned_down_does_not_hear_silence(gain):
    sound = samples(3)
    sound[2 * RATE :] *= gain
    tones = tones_in(frames_of(in_blocks(sound)))
    assert (at(tones, 1.8).unclear, at(tones, 2.6).unclear) == ("", "room")


def test_lost_samples_are_unclear():
    frames = [each for each in frames_of(in_blocks(samples(3))) if not 2 < each.pts / RATE < 2.3]
    tones = tones_in(frames)
    assert (at(tones, 1.8).unclear, at(tones, 2.15).unclear) == ("", "room")


def test_a_knock_that_could_hide_a_note_is_unclear():
    sound, t = samples(3), np.arange(RATE // 4) / RATE
    sound[2 * RATE : 2 * RATE + len(t)] += np.random.default_rng(0).normal(0, 0.3, len(t)) * np.exp(-t / 0.03)
    tones = tones_in(frames_of(in_blocks(sound)))
    assert at(tones, 2.08).unclear
    assert_is_the_tune(tones)


@pytest.mark.parametrize(("room", "least_named"), [("quiet", 6), ("office", 3), ("loud", 0)])
def test_an_effect_is_named_rightly_or_not_at_all(ht113ra, room, least_named):
    names = ["start", "deal", "prompt", "wrong_key", "blackjack_won", "good_hand"]
    notes = [note for n, name in enumerate(names) for note in played(ht113ra.sounds[name], 1 + 1.5 * n, 0.9)]
    tones = heard_through(notes, 10.5, room)
    named = [each for each in heard_in(tones, ht113ra.sounds) if not each.is_doubtful]
    assert [each.name for each in named] == [names[int((each.t - 0.9) / 1.5)] for each in named]
    assert len(named) >= least_named
    for note, after in pairwise(notes):
        heard = at(tones, (note.t + after.t) / 2 + 0.015)
        assert heard.tone or heard.unclear or not note.hz or after.t - note.t < 0.045


def note(t, hz=0.0, unclear=""):
    return Tone.by_ear(t, hz, False, unclear)


@pytest.mark.parametrize(
    ("events", "is_the_units"),
    [
        ([Tone(5, 800)], True),
        ([note(0), note(5, 800)], False),
        ([note(0), Key(4.9, "DEAL", True), note(5, 800)], True),
        ([Key(4.9, "DEAL", True), note(4.95, unclear="sound"), note(5, 235)], False),
        ([note(5, 800), note(5.1), note(5.2, 800), note(5.3, 1067)], True),
        ([note(5, 800), note(5.1, unclear="sound"), note(5.2, 800), note(5.3, 1067)], False),
    ],
)
def test_a_lone_note_is_the_units_only_if_it_answers_a_key(events, is_the_units):
    assert list(map(SourceWatch().is_the_units, events))[-1] == is_the_units


@pytest.mark.parametrize(("hiss", "is_sure"), [(0.0005, True), (0.03, False)])
def test_two_lines_are_a_high_note_only_if_a_lower_notes_others_would_have_shown(hiss, is_sure):
    t = np.arange(2 * RATE) / RATE
    lines = (0.05 * np.sin(2 * np.pi * 2450 * t) + 0.03 * np.sin(2 * np.pi * 7350 * t)) * (abs(t - 1.2) < 0.2)
    sound = (lines + np.random.default_rng(0).normal(0, hiss, len(t))).astype(np.float32)
    heard = at(tones_in(frames_of(in_blocks(sound))), 1.2)
    assert (round(heard.tone), bool(heard.unclear)) == ((2450, False) if is_sure else (0, True))


def names_in(sounds, *tones):
    """After a whole tune, which shows the unit's clock."""
    opening = [note(each.t, each.hz) for each in played(sounds["start"], 1, 1.104)]
    return [each.name for each in heard_in([note(0), *opening, *tones, note(20)], sounds) if each.t > 9]


def test_a_note_that_a_click_makes_noisy_is_not_named_as_noise(ht113ra):
    noisy = Tone.by_ear(10.07, 1472, True, "")
    tones = note(10, unclear="sound"), noisy, note(10.1, unclear="sound"), note(10.3)
    assert names_in(ht113ra.sounds, *tones) == ["(unclear)"]


def test_notes_of_two_effects_are_not_joined_across_an_unclear_stretch(ht113ra):
    cut_short = note(9.8, unclear="room"), note(10, 1178), note(10.075, unclear="sound")
    whole = note(10.3, 1178), note(10.37, unclear="room"), note(10.405, 1472), note(10.48, unclear="room")
    assert names_in(ht113ra.sounds, *cut_short, *whole) == ["(unclear)"]
