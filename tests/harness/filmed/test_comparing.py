"""diff, expect and the exports, on what a camera saw."""

import csv
from dataclasses import replace

import pytest

from segbench import NoVerdict, UnitFailure, open_dut
from segbench.diff.compare import compare
from segbench.trace.events import Picture
from segbench.trace.picture import bits, picture_of
from tests.harness.filmed.lens import Optics, filmed


def changed(trace, mask, start=0):
    """With those segments the other way about, from that time."""

    def flipped(each):
        return replace(each, lcd=picture_of(bits(each.lcd)[0] ^ mask, 0, len(each.lcd)))

    events = [flipped(x) if type(x) is Picture and x.t >= start else x for x in trace.events]
    return replace(trace, events=events)


@pytest.fixture
def dollar(ht113ra):
    return ht113ra.glass.mask_of("dollar")


@pytest.mark.parametrize("keys", [True, False])
def test_a_play_matches_its_films(ht113ra, hands, keys):
    one, other = (filmed(hands, each, keys) for each in (Optics(finger_every=20, seed=1), Optics(0.27, 0.5)))
    for pair in ((hands, one), (other, hands), (one, other)):
        found = compare(*pair, keys=ht113ra.keys)
        assert (found.difference, found.doubt) == (None, None)


def test_one_wrong_segment_differs_only_where_it_could_be_seen(ht113ra, hands, dollar):
    wrong = changed(hands, dollar, 10)
    beside = dollar << 1 if (dollar.bit_length() - 1) % 4 < 3 else dollar >> 1  # in the same hex digit
    seen = compare(hands, filmed(wrong, Optics(hidden=((9, 20, beside),))), keys=ht113ra.keys)
    assert seen.difference.channel == "lcd"
    assert 10 <= seen.difference.t_a < 20
    assert "".join(seen.difference.values).isascii()
    hidden = compare(hands, filmed(wrong, Optics(hidden=((9, 1e6, dollar),))), keys=ht113ra.keys)
    assert (hidden.difference, "could not be seen" in hidden.doubt) == (None, True)
    assert not compare(hands, filmed(wrong, Optics(off_glass=dollar)), keys=ht113ra.keys).difference


def test_segments_that_were_never_seen_are_left_out_unless_they_are_most(ht113ra, hands, dollar):
    one, every = (compare(hands, filmed(hands, Optics(hidden=((0, 1e6, mask),)))) for mask in (dollar, -1))
    assert (one.doubt, one.missed_by_b) == (None, ("1 segment that the camera never saw",))
    assert "never seen" in every.doubt


def test_a_film_with_keys_at_other_times_gives_no_verdict(ht113ra, hands):
    later = replace(hands, events=[replace(each, t=each.t + 30 * (each.t > 10)) for each in hands.events])
    found = compare(hands, filmed(later, keys=False, tones=False), keys=ht113ra.keys)
    assert (found.difference, "validate --from-trace" in found.doubt) == (None, True)


def test_expect_fails_only_for_what_was_seen(trace_of, saved, dollar):
    trace = trace_of("press DEAL; wait 12s")

    def expect(optics, **fields):
        with open_dut("ht113ra", from_trace=saved(filmed(trace, optics))) as dut:
            dut.press("DEAL")
            dut.wait(6)
            dut.expect(**fields, within=2)

    glare = Optics(hidden=((3, 1e6, dollar),))
    expect(Optics(), bank=2000)
    expect(glare, lit="black_jack")
    with pytest.raises(UnitFailure):
        expect(Optics(), bank=1000)
    for fields in ({"bank": 1000}, {"bank": 2000}, {"lit": "dollar"}):
        with pytest.raises(NoVerdict, match="could not be seen"):
            expect(glare, **fields)


def test_exports_give_an_unknown_segment_as_unknown(cli, trace_of, saved, dollar, tmp_path):
    film = saved(filmed(trace_of("press DEAL; wait 3s"), Optics(hidden=((5, 1e6, dollar),))))
    assert cli("export", film, "-o", tmp_path / "fields.csv").status == 0
    *_, before, after = csv.DictReader((tmp_path / "fields.csv").read_text("ascii").splitlines())
    assert (before["bank"], after["bank"], after["lcd"].count("?")) == ("2000", "", 1)
    done = cli("export", film, "-o", tmp_path / "pins.vcd")
    assert (done.status, "Left out" in done.err, "camera missed" in done.err) == (0, True, True)


def test_a_glass_that_is_long_a_blur_does_not_match(ht113ra, hands):
    film = filmed(hands, Optics())
    events = [each for each in film.events if type(each) is not Picture or each.t < 3]
    blur = Picture(3, "?" * hands.panel.digits, changing=True)
    found = compare(hands, replace(film, events=sorted([*events, blur], key=lambda each: each.t)))
    assert (found.difference, "could not be seen" in found.doubt) == (None, True)
