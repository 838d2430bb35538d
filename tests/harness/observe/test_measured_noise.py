"""Noise from a bench or a capture: what its edges cannot show is forgiven, and nothing else."""

from pathlib import Path

import pytest

from segbench.device.device import load_device
from segbench.diff.compare import compare
from segbench.observe.sound.listener import Listener
from segbench.trace.events import End, Picture, Tone
from segbench.trace.trace_file import Trace, TraceWriter, read_trace
from segbench_fixtures.waveforms.signals import ToneChange
from tests.campaigns.noise_hearing import by_the_capture_decoder, by_the_fixture, mistakes
from tests.fixtures.serial_fixture.avr_rig import needs_simavr

SOUNDS = load_device("ht113ra").sounds
DEAL = [(1333, 40), (800, 40), (500, 20)]
SHUFFLE = [(note.hz, 1000 * note.seconds) for note in SOUNDS["shuffle"].notes]
MISHEARD_DEALS = {
    "the last note at half its rate": [(1333, 40), (800, 40), (250, 18)],
    "no last note": [(1333, 40), (800, 37)],
    "an early start": [(1333, 47), (800, 40), (500, 20)],
    "a scrap at the start": [(667, 4), (1333, 36), (800, 40), (500, 20)],
    "a rest within": [(1333, 36), (0, 12), (800, 32), (500, 20)],
}
OTHER_SOUNDS = {
    "other rates": [(2400, 40), (2000, 40), (3000, 20)],
    "far too long": [(1333, 40), (800, 40), (500, 120)],
}


def noise(notes, make=Tone.from_edges):
    tones, t = [], 0.1
    for hz, milliseconds in [*notes, (0, 0)]:
        tones.append(make(t, hz, hz > 0))
        t += milliseconds / 1000
    return tones


def heard(tones):
    found = []
    listener = Listener(SOUNDS, found.append)
    begun = sum(listener.hear(tone) for tone in tones)
    listener.pass_time(tones[-1].t + 1)
    assert begun == len(found)
    return [(each.name, each.whole, set(each.could_be)) for each in found]


def differs(played, tones):
    traces = [Trace(Path("t"), {}, [Picture(0, "0"), *each, End(3)]) for each in (noise(played, Tone), tones)]
    return compare(*traces, known_ratio=1.0).difference is not None


@pytest.mark.parametrize("notes", MISHEARD_DEALS.values(), ids=MISHEARD_DEALS)
def test_what_edges_cannot_show_is_forgiven(notes):
    assert heard(noise(notes)) == [("deal", True, {"deal"})]
    assert not differs(DEAL, noise(notes))


@pytest.mark.parametrize("case", ["the last note at half its rate", "no last note", "a rest within"])
def test_noise_that_was_not_measured_is_held_to_every_note(case):
    tones = noise(MISHEARD_DEALS[case], Tone)
    assert ("deal", True, {"deal"}) not in heard(tones)
    assert differs(DEAL, tones)


@pytest.mark.parametrize("notes", OTHER_SOUNDS.values(), ids=OTHER_SOUNDS)
def test_another_noise_is_no_effect(notes):
    assert heard(noise(notes)) == [("unknown", False, set())]
    assert differs(DEAL, noise(notes))


def test_silence_a_tone_or_a_lost_rest_is_a_difference():
    assert differs(DEAL, [Tone(0.1, 0)])
    assert differs(DEAL, [Tone(0.1, 1333), Tone(0.2, 0)])
    assert differs(SHUFFLE, noise([(533, 96), *SHUFFLE[2:]]))


def test_an_effect_that_is_cut_short_is_not_whole():
    assert heard(noise(SHUFFLE[:9])) == [("shuffle", False, {"shuffle"})]
    assert heard(noise([(1333, 40), (800, 10)])) == [("deal", False, {"deal"})]
    assert heard(noise([(400, 8)])) == [("(unclear)", False, set())]


@pytest.mark.parametrize("before", [DEAL, SHUFFLE, SHUFFLE[:5], SHUFFLE[:6]])
def test_one_noise_may_follow_or_break_into_another(before):
    assert [name for name, _, _ in heard(noise(before + DEAL))] == [
        "deal" if before is DEAL else "shuffle",
        "deal",
    ]


def test_a_trace_keeps_which_noise_was_measured(tmp_path):
    tones = [Tone.from_edges(0, 500, True), Tone(1, 600, True), Tone.from_edges(2, 700, False)]
    writer = TraceWriter(tmp_path / "t.jsonl", {})
    for tone in tones:
        writer(tone)
    writer.close()
    assert [tone.measured for tone in read_trace(tmp_path / "t.jsonl").events] == [True, False, False]


@pytest.mark.parametrize("hear", [by_the_capture_decoder, pytest.param(by_the_fixture, marks=needs_simavr)])
@pytest.mark.parametrize(
    ("device", "name", "trials"), [("ht113ra", "deal", 200), ("las-vegas", "shuffle", 20)]
)
def test_varied_noise_is_named_and_matches(hear, device, name, trials):
    found = mistakes(hear, device, name, trials)
    assert (found["misnamed"], found["differs"]) == (0, 0)
    assert found["misheard"] or name != "deal"  # or the trials would be too easy to show anything


@pytest.mark.parametrize(
    ("hz", "ms", "before"), [(667, 6, []), (1067, 6, ["(unclear)"]), (1067, 24, ["unknown"])]
)
def test_a_tone_just_before_noise_counts_only_if_noise_could_not_have_made_it(hz, ms, before):
    tones = [Tone(0.1 - ms / 1000, hz), *noise(DEAL)]
    assert [name for name, _, _ in heard(tones)] == [*before, "deal"]
    assert differs(DEAL, tones) == (before == ["unknown"])


@pytest.mark.parametrize("hear", [by_the_capture_decoder, pytest.param(by_the_fixture, marks=needs_simavr)])
def test_noise_among_other_effects_is_never_misnamed(hear):
    found = mistakes(hear, "poker-3in1", "deal", 60, setting="in a medley")
    assert (found["trials"] > 50, found["misnamed"], found["differs"]) == (True, 0, 0)


def test_a_brief_rest_between_two_notes_of_one_pitch_is_no_tone():
    notes = [ToneChange(0.01, 1800), ToneChange(0.026, 0), ToneChange(0.042, 1800), ToneChange(0.058, 0)]
    assert [round(tone.tone, -1) for tone in by_the_capture_decoder(notes)] == [1800, 0, 1800, 0]
