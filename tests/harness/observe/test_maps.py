"""The glass map, flashing and the sound map, on made-up input."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from segbench.device.device import load_device
from segbench.observe.sound.listener import Listener
from segbench.trace.events import Key, Picture, Tone

DEVICE = load_device("ht113ra")


def picture_of(*labels):
    segments = {label: segment for segment, label in DEVICE.glass.labels.items()}
    return f"{sum(1 << segments[label] for label in labels):032x}"[::-1]


def strokes(cell, letters):
    return [f"{cell}.{letter}" for letter in letters]


def test_a_picture_becomes_lamps_and_text():
    labels = ["win", *strokes("readout[4]", "bc"), *strokes("readout[5]", "abc")]
    screen = DEVICE.glass.read(picture_of(*labels, *strokes("card2[0]", "abcdefi"), "card2[1].h"))
    assert (screen.lit, screen.unreadable) == ({"win"}, ())
    assert [screen.text[name] for name in ("readout", "card1", "card2")] == ["17", "", "10H"]


def test_an_unknown_or_unprobed_pattern_is_reported_not_guessed():
    screen = DEVICE.glass.read("?" + picture_of(*strokes("readout[5]", "abcde"))[1:])
    assert (screen.text["readout"], screen.text["card1"], screen.text["card2"]) == (None, None, "")
    assert screen.unreadable == ("readout[5] shows the unknown pattern abcde", "card1[0] was not probed")


def test_a_dead_last_digit_is_not_read_as_a_smaller_number():
    observer = DEVICE.observer()
    observer(Picture(0, picture_of("poker", *strokes("readout[5]", "bc"))))
    assert observer.fields(0)["bank"] == 1
    observer(Picture(1, picture_of("poker", *strokes("readout[4]", "bc"))))
    assert (observer.fields(1)["screen"], observer.fields(1)["bank"]) == ("unreadable", None)


@pytest.mark.parametrize(
    ("changes", "key_at", "now", "expected"),
    [
        ([0, 0.3, 0.6], None, 0.8, {"win"}),
        ([0, 0.3], None, 0.5, set()),
        ([0, 0.3, 0.6], None, 1.5, set()),
        ([0, 3, 3.3], None, 3.4, set()),
        ([0, 0.3, 0.6], 0.25, 0.7, set()),
    ],
)
def test_flashing(changes, key_at, now, expected):
    events = [Picture(t, picture_of("poker", *["win"] * (1 - n % 2))) for n, t in enumerate(changes)]
    observer = DEVICE.observer()
    for event in sorted(events + [Key(key_at, "DEAL", True)] * bool(key_at), key=lambda event: event.t):
        observer(event)
    assert observer.fields(now)["flashing"] == expected


def heard(effects, clock=1.0):
    """Each effect is a name and how many of its notes sound."""
    found, t = [], 0.0
    listener = Listener(DEVICE.sounds, found.append)
    for name, count in effects:
        effect = DEVICE.sounds[name]
        for note in effect.notes[:count]:
            listener.hear(Tone(t, note.hz * clock, effect.noise))
            t += note.seconds / clock
    listener.hear(Tone(t, 0))
    listener.pass_time(t + 1)
    return [(each.name, each.whole) for each in found]


@given(st.permutations(list(DEVICE.sounds)), st.floats(0.8, 1.2))
def test_effects_are_named_back_to_back_at_any_clock(names, clock):
    assert heard([(name, None) for name in names], clock) == [(name, True) for name in names]


def test_an_effect_that_is_cut_short_is_named_if_it_can_be():
    assert heard([("natural", 3), ("wrong_key", None)]) == [("natural", False), ("wrong_key", True)]
    assert heard([("natural", 1)]) == [("unknown", False)]


def test_a_clock_far_out_of_range_is_not_guessed_at():
    assert {name for name, _ in heard([("wrong_key", None)], clock=0.6)} == {"unknown"}


@pytest.mark.parametrize("into_last_note", [0.01, 0.2, 0.33])
def test_an_effect_that_breaks_in_on_the_same_pitch_is_named(into_last_note):
    sounds, found, t = load_device("three-card-poker").sounds, [], 0.0
    *before, (last_hz, _) = sounds["game_over"].notes
    (first_hz, first_seconds), *after = sounds["new_game"].notes
    assert last_hz == first_hz
    listener = Listener(sounds, found.append)
    for hz, seconds in [*before, (last_hz, into_last_note + first_seconds), *after, (0, 0)]:
        listener.hear(Tone(t, hz * 0.8))
        t += seconds / 0.8
    assert ([each.name for each in found], found[-1].whole) == (["game_over", "new_game"], True)


def heard_notes(notes):
    found, t = [], 0.0
    listener = Listener(DEVICE.sounds, found.append)
    for hz, seconds in [*notes, (0, 1), (0, 0)]:
        listener.hear(Tone(t, hz))
        t += seconds
    return found


@pytest.mark.parametrize("into_first_note", [0.04, 0.07])
def test_an_effect_that_starts_again_in_the_note_before_its_rest_is_named(into_first_note):
    (hz, seconds), *rest = DEVICE.sounds["prompt"].notes
    cut, whole = heard_notes([(hz, into_first_note + seconds), *rest])
    assert ("prompt" in cut.could_be, cut.whole, whole.name, whole.whole) == (True, False, "prompt", True)


def test_a_last_note_that_is_too_long_is_not_put_down_to_another_effect():
    *notes, (hz, seconds) = DEVICE.sounds["good_hand"].notes
    assert hz == DEVICE.sounds["prompt"].notes[0].hz
    assert [each.could_be for each in heard_notes([*notes, (hz, seconds + 0.08)])] == [set()]
