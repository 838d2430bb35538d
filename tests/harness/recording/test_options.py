"""Choosing a recording, from the command line, pytest and Python."""

import json
import shutil

import pytest

from segbench import InputError, MissingCapability, open_dut
from segbench.capture import decoding
from tests.harness.recording.portable import run_tests

PLAY = "expect screen demo; press START; expect bank 2000; wait 1.5s"
STARTS = "def test_starts(dut):\n    dut.press('START')\n    dut.expect(bank=2000)\n"


@pytest.fixture
def trace(recorder, tmp_path):
    return shutil.copy(recorder.trace(PLAY), tmp_path / "start.jsonl")


@pytest.mark.parametrize(
    ("steps", "status", "words"),
    [
        (PLAY, 0, "PASS  2 expectations met"),
        ("press START; expect bank 1 within 1s", 1, "FAIL"),
        ("press START; expect bank 1", 3, "But the recording ends at 1.7"),
    ],
)
def test_run_gives_each_verdict(cli, recorder, trace, steps, status, words):
    done = cli("run", "ht113ra", recorder.scenario(steps), "--from-trace", trace)
    assert (done.status, words in done.out, f"on the recording {trace}" in done.out) == (status, True, True)


def test_the_tour_runs_on_its_own_trace_and_on_no_other(cli, trace, tmp_path):
    cli("run", "ht113ra", "--trace", tmp_path / "tour.jsonl")
    done = cli(
        "run", "ht113ra", "--from-trace", tmp_path / "tour.jsonl", "--trace", tmp_path / "copy", "--json"
    )
    assert (done.status, json.loads(done.out)["target"]) == (0, "recording")
    assert cli("diff", tmp_path / "tour.jsonl", tmp_path / "copy").status == 0
    done = cli("run", "ht113ra", "--from-trace", trace)
    assert (done.status, "give a SCENARIO without such steps" in done.err) == (2, True)


def test_a_copy_does_not_vouch_for_keys_that_were_taken_out(cli, recorder, trace, tmp_path):
    lines = trace.read_text().splitlines(keepends=True)
    trace.write_text("".join(line for line in lines if '"key"' not in line))
    done = cli("run", "ht113ra", recorder.scenario(PLAY), "--from-trace", trace, "--trace", tmp_path / "copy")
    assert (done.status, "no keys, so pressing DEAL did nothing" in done.out) == (0, True)
    recorder.check(tmp_path / "copy", "press GAME; expect game poker within 1s", "has no keys")


@pytest.mark.parametrize(
    "option", ["--bench=virtual", "--rom=x.bin", "--seed=1", "--clock-error=0", "--strict", "--every-scan"]
)
def test_options_for_a_live_unit_are_refused(cli, trace, option):
    done = cli("run", "ht113ra", "--from-trace", trace, option)
    assert (done.status, f"{option.partition('=')[0]} is for a live unit" in done.err) == (2, True)


def test_the_recording_is_never_written_over(cli, recorder, trace):
    before = trace.read_bytes()
    for option in ("--trace", "--wav", "--log"):
        assert (
            cli("run", "ht113ra", recorder.scenario(PLAY), "--from-trace", trace, option, trace).status == 2
        )
    for _ in range(2):  # the second time, it is not read again
        with pytest.raises(InputError, match="overwrite"):
            open_dut(from_trace=trace, trace=trace)
    assert trace.read_bytes() == before


def test_a_failed_test_s_own_trace_can_be_replayed_where_it_lies(tmp_path):
    text = STARTS.replace("2000", "1, within=0.5")
    assert run_tests(tmp_path, text=text)[0] == 1
    [saved] = (tmp_path / "segbench-results").glob("*.jsonl")
    before = saved.read_bytes()
    assert run_tests(tmp_path, "--segbench-from-trace", saved, text=text) == (1, {"test_starts": "fail"})
    assert saved.read_bytes() == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot read it"),
        ("", "the file is empty"),
        ('{"verdict": "pass"}\n', "this is not a trace file"),
        ('# a note\n{"format": "segbench-trace", "version": 1}\n', "this is not a trace file"),
        ('{"format": "segbench-trace", "version": 1}\n', "it has no picture"),
        ("Time [s],D0,D1\n0,0,0\n1,1,0\n", "found no LCD drive"),
    ],
)
def test_a_file_that_is_no_recording_is_refused(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "file").write_text(content)
    with pytest.raises(InputError, match=cause) as refusal:
        open_dut(from_trace=tmp_path / "file")
    assert refusal.value.path == tmp_path / "file"


def test_a_recording_of_another_device_is_refused(recorder, trace, tmp_path):
    other = tmp_path / "device.toml"
    other.write_text('version = 1\nname = "other"\nglass = "glass.toml"\nkeys = ["SET"]')
    (tmp_path / "glass.toml").write_text(
        'version = 1\nsegs = 32\ncoms = 4\nfonts.digits = {strokes = "ab", glyphs = {a = "1"}}\n'
        'text.count = [{font = "digits", at = "s0c0 s0c1"}]'
    )
    with pytest.raises(InputError, match="'KEY_DEAL' is no key of other"):
        open_dut(other, from_trace=recorder.export(trace))
    with pytest.raises(InputError, match="not of other"):
        open_dut(other, from_trace=trace)
    with pytest.raises(InputError, match="cannot be read as the glass of other"):
        open_dut(other, from_trace=recorder.export(recorder.trace("wait 3s")))


def test_a_recording_has_no_debugger(trace):
    with open_dut(from_trace=trace) as dut, pytest.raises(MissingCapability, match="recording"):
        _ = dut.debugger


def test_a_capture_is_decoded_once_until_it_changes(recorder, trace, tmp_path, monkeypatch):
    calls, decode = [], decoding.decode_to_trace
    monkeypatch.setattr(decoding, "decode_to_trace", lambda *given: calls.append(1) or decode(*given))
    capture = shutil.copy(recorder.export(trace), tmp_path / "start.sr")
    marked = f"import pytest\npytestmark = pytest.mark.segbench(from_trace='start.sr')\n{STARTS}"
    assert run_tests(tmp_path, text=marked + STARTS.replace("test_starts", "test_again"))[0] == 0
    assert len(calls) == 1
    shutil.copy(recorder.export(recorder.trace("wait 3s")), capture)
    recorder.check(capture, "expect bank 2000", "the recording ends")


def test_markers_golden_traces_and_plain_failures_under_pytest(recorder, tmp_path):
    golden = "def test_golden(dut, golden):\n    dut.press('START')\n    dut.wait(1)\n    golden()\n"
    assert run_tests(tmp_path, "--segbench-update", text=golden)[0] == 0
    own, late = recorder.trace("press START; wait 1.5s"), recorder.trace("wait 2s; press START; wait 1.5s")
    assert run_tests(tmp_path, "--segbench-from-trace", own, text=golden)[0] == 0
    [accepted] = tmp_path.glob("golden/*/*.jsonl")
    accepted.write_text(accepted.read_text().replace("fffb", "fff0"))
    assert run_tests(tmp_path, "--segbench-from-trace", own, text=golden)[0] == 1
    text = f"""import pytest
{golden}
@pytest.mark.segbench(clock_error=-20)
def test_slow(dut): pass
@pytest.mark.segbench(from_trace=None)
def test_live(dut): dut.stack_deck("AS")
@pytest.mark.segbench(from_trace="x.jsonl", seed=3)
def test_both(dut): pass
def test_timed(dut):
    dut.press("START")
    assert dut.time < 1
def test_gives_up(dut):
    dut.press("START")
    pytest.fail(f"at {{dut.time}}")
"""
    unjudged = dict.fromkeys(["test_golden", "test_both", "test_timed", "test_gives_up"], "no verdict")
    verdicts = unjudged | {"test_slow": "skip", "test_live": "pass"}
    assert run_tests(tmp_path, "--segbench-from-trace", late, text=text) == (3, verdicts)


@pytest.mark.parametrize(
    "option", ["--segbench-from-trace=", "--bench=virtual", "--segbench-seed=1", "--segbench-clock-error=0"]
)
def test_pytest_options_that_do_not_fit_give_no_verdict(trace, tmp_path, option):
    assert run_tests(tmp_path, "--segbench-from-trace", trace, option, text=STARTS)[0] == 3
