"""Verdicts on traces whose tones a microphone heard."""

from dataclasses import replace

import pytest

from segbench.diff.compare import compare
from segbench.spec.record import given
from segbench.trace.events import End, Key, Tone
from segbench.trace.trace_file import Trace
from segbench.validation.limits import Limits
from segbench.validation.recorded import validate_trace
from tests.listening import by_ear, played, tones_of, with_tones, with_wrong_note, without_effect

START = "wait 1s;press DEAL;wait 3s"


def verdicts(device, trace):
    record = validate_trace(device, trace, Limits())
    return given("pass", record), given("fail", record) + given("noted", record), record.remarks


def as_if_heard(trace, *more):
    tones = [Tone.by_ear(each.t, each.tone, each.noise, "") for each in tones_of(trace)]
    return with_tones(trace, sorted([*tones, *more], key=lambda each: each.t))


def test_a_clear_tune_passes_its_clause_and_an_unclear_one_neither_passes_nor_fails(ht113ra, trace_of):
    trace = trace_of(START)
    passed, failed, _ = verdicts(ht113ra, by_ear(trace))
    assert ("sound.start" in passed, failed) == (True, [])
    passed, failed, remarks = verdicts(ht113ra, with_tones(trace, [Tone.by_ear(0, 0, False, "room")]))
    assert ([name for name in passed if name.startswith(("sound", "mute"))], failed) == ([], [])
    assert "The sound was unclear for 100% of the time" in " ".join(remarks)


@pytest.mark.parametrize("has_map", [True, False])
def test_only_the_units_own_sound_breaks_the_mute(ht113ra, trace_of, faulty_rom, has_map):
    device = ht113ra if has_map else replace(ht113ra, sounds={})
    steps = f"{START};press MUTE;wait 1s;press KEY1;wait 2s"
    good = trace_of(steps)
    t = good.duration - 2
    beep = Tone.by_ear(t, 2000, False, ""), Tone.by_ear(t + 0.2, 0, False, "")
    passed, failed, _ = verdicts(device, as_if_heard(good, *beep))
    assert ("mute.silences" in passed, failed) == (False, [])
    assert "mute.silences" in verdicts(device, as_if_heard(good))[0]
    assert "mute.silences" in verdicts(device, by_ear(trace_of(steps, faulty_rom("mute-ignored"))))[1]


def test_a_wrong_note_fails_once_it_has_been_heard_three_times(ht113ra, trace_of):
    for times, failed in ((1, []), (3, ["sound.known"])):
        trace = trace_of(";press RESET;".join([START] * times))
        trace = with_tones(
            trace, [replace(e, tone=e.tone * 1.26) if 340 < e.tone < 380 else e for e in tones_of(trace)]
        )
        passes, failures, _ = verdicts(ht113ra, as_if_heard(trace))
        assert ("sound.start" in passes, failures) == (False, failed)


def test_diff_finds_a_wrong_note_and_a_missing_noise_but_gives_no_verdict_in_a_loud_room(ht113ra, trace_of):
    trace = trace_of(f"{START};press KEY5;wait 1s;press DEAL;wait 3s;press KEY1")
    for room in ("quiet", "loud"):
        same = compare(trace, by_ear(trace, room))
        assert (same.difference, bool(same.doubt)) == (None, room == "loud")
        assert "brief and unclear sounds" in same.not_compared
    for spoil, name in ((with_wrong_note, "start"), (without_effect, "deal")):
        assert compare(trace, by_ear(spoil(trace, ht113ra.sounds, name))).difference.channel == "tone"


def test_diff_allows_for_a_tune_that_runs_on_through_a_later_key(ht113ra, trace_of):
    trace = trace_of("wait 1s")
    pictures = [each for each in trace.events if type(each) not in (Tone, End)]

    def with_key_at(t):
        keys = [
            Key(4, "KEY1", True),
            Key(4.1, "KEY1", False),
            Key(t, "KEY2", True),
            Key(t + 0.1, "KEY2", False),
        ]
        events = sorted([*pictures, *keys, End(t + 4)], key=lambda each: each.t)
        tune = [Tone(*each) for each in played(ht113ra.sounds["game_over"], 4.12)]
        return with_tones(Trace(trace.path, trace.header, events, {**trace.counts, "keys": 4}), tune)

    assert compare(with_key_at(4.6), as_if_heard(with_key_at(5.1)), known_ratio=1).difference is None


def test_a_tune_whose_start_was_unclear_is_not_taken_for_the_answer_to_a_later_key(ht113ra, trace_of):
    trace = trace_of("wait 1s;press DEAL;wait 20ms;press KEY5;wait 3s")
    later_key = max(each.t for each in trace.events if type(each) is Key and each.down)
    rest = [each for each in tones_of(as_if_heard(trace)) if each.t > later_key]
    opening = Tone.by_ear(0, 0, False, ""), Tone.by_ear(later_key - 0.2, 0, False, "sound")
    assert verdicts(ht113ra, with_tones(trace, [*opening, *rest]))[1] == []
