"""Waveforms, read back by sigrok-cli, GTKWave and our own decoder."""

import json
import subprocess
import tracemalloc
import zipfile

import numpy as np
import pytest

from segbench.export.schedule import schedule
from segbench.trace.events import Key, Picture
from segbench.trace.trace_file import read_trace
from tests.outside import needs_program

END = {"end": True}
RATE = 51_200  # a hundred samples to half a slot, at 64 Hz and 4 COMs


needs_sigrok = needs_program("sigrok-cli")


def run_sigrok(path, *options):
    done = subprocess.run(["sigrok-cli", "-i", path, *options], capture_output=True, text=True, check=True)
    assert not done.stderr
    return done.stdout


def sigrok(path):
    """Each channel's samples as sigrok-cli reads them."""
    channels = {}
    for line in run_sigrok(path, "-O", "bits").splitlines():
        name, colon, samples = line.partition(":")
        if colon and " " not in name and set(samples) <= set("01 "):
            channels[name] = channels.get(name, "") + samples.replace(" ", "")
    return {name: np.array(list(samples), int) for name, samples in channels.items()}


def analog(path):
    with zipfile.ZipFile(path) as archive:
        lines = [line.split("=") for line in archive.read("metadata").decode().splitlines()]
        return {
            line[1]: np.frombuffer(archive.read(f"analog-1-{line[0][6:]}-1"), "<f4")
            for line in lines
            if line[0].startswith("analog")
        }


# SEG0 is lit on COM0 and COM2. These are two scans, a digit for each half slot.
LEVELS = {
    "A": {"COM0": "03212121" * 2, "COM3": "21212103" * 2, "SEG0": "30123012" * 2},
    "B": {"COM0": "0022222233111111", "COM3": "2222220011111133", "SEG0": "3311331100220022"},
}


@pytest.mark.parametrize("drive", "AB")
def test_analog_pins_take_the_four_levels_of_the_drive(drive, cli, trace, tmp_path):
    options = ["--drive", drive, "--volts", "4.5V", "--sample-rate", RATE]
    assert cli("export", trace((2 / 64, "5")), "-o", tmp_path / "a.sr", *options).status == 0
    volts = analog(tmp_path / "a.sr")
    for pin, levels in LEVELS[drive].items():
        assert volts[pin][:1600].tolist() == [1.5 * int(level) for level in levels for _ in range(100)]
    assert (volts["SEG0"] - volts["COM0"])[:1600].mean() == 0


@pytest.mark.parametrize(
    ("drive", "threshold", "lowest"), [("A", "middle", 2), ("A", "high", 3), ("B", "low", 1)]
)
@needs_sigrok
def test_sigrok_reads_the_drive_cut_at_the_threshold(drive, threshold, lowest, cli, trace, tmp_path):
    options = ["--drive", drive, "--threshold", threshold, "--sample-rate", RATE]
    cli("export", trace((2 / 64, "5")), "-o", tmp_path / "a.sr", *options)
    bits = sigrok(tmp_path / "a.sr")
    for pin, levels in LEVELS[drive].items():
        assert bits[pin][:1600].tolist() == [int(level) >= lowest for level in levels for _ in range(100)]


@pytest.mark.parametrize("name", ["a.sr", "a.vcd"])
@needs_sigrok
def test_sigrok_reads_keys_lines_and_the_buzzer(name, cli, trace, tmp_path):
    path = trace(
        (0.05, "5?a"),
        (0.1, {"key": "ON OFF", "down": True}),
        (0.2, {"key": "ON OFF", "down": False}),
        (0.2, {"tone": 500}),
        (0.25, {"line": "speech", "on": True}),
        (0.3, {"tone": 0}),
        (0.4, END),
    )
    result = cli("export", path, "-o", tmp_path / name, "--sample-rate", "10kHz")
    assert "Left out 1 SEG," in result.err
    bits = sigrok(tmp_path / name)
    assert list(bits) == [
        "COM0",
        "COM1",
        "COM2",
        "COM3",
        "SEG0",
        "SEG2",
        "BUZZER",
        "KEY_ON_OFF",
        "LINE_speech",
    ]
    assert bits["KEY_ON_OFF"].tolist() == [1] * 1000 + [0] * 1000 + [1] * 2000
    assert bits["LINE_speech"].tolist() == [0] * 2500 + [1] * 1500
    assert bits["BUZZER"].tolist() == [0] * 2000 + ([1] * 10 + [0] * 10) * 50 + [0] * 1000


@needs_sigrok
def test_a_window_is_that_part_of_the_whole_in_both_formats(cli, tour, tmp_path):
    cli("export", tour, "-o", tmp_path / "whole.sr", "--to", "4.3s", "--sample-rate", "10k")
    whole = sigrok(tmp_path / "whole.sr")
    for name in ("part.sr", "part.vcd"):
        cli("export", tour, "-o", tmp_path / name, "--from", "3700ms", "--to", "4.3s", "--sample-rate", "10k")
        part = sigrok(tmp_path / name)
        assert len(part) == 51
        assert all(np.array_equal(part[pin], whole[pin][37_000:]) for pin in whole)


@needs_sigrok
def test_sigrok_opens_analog_pins(cli, trace, tmp_path):
    cli("export", trace((0.1, "5a"), (0.2, END)), "-o", tmp_path / "a.sr", "--volts", "3")
    shown = run_sigrok(tmp_path / "a.sr", "--show")
    assert "- SEG1: analog" in shown
    assert "Analog sample count: 20000" in shown


@needs_program("vcd2fst")
@pytest.mark.parametrize("options", [(), ("--volts", "3")])
def test_gtkwave_keeps_every_change(options, cli, tour, tmp_path):
    cli("export", tour, "-o", tmp_path / "a.vcd", "--to", "0.5s", *options)
    subprocess.run(["vcd2fst", tmp_path / "a.vcd", tmp_path / "a.fst"], check=True, capture_output=True)
    back = subprocess.run(["fst2vcd", tmp_path / "a.fst"], check=True, capture_output=True, text=True).stdout

    def changes(text):
        lines = text.partition("$enddefinitions")[2].splitlines()
        return [line for line in lines if line[:1] == "#"], sum(line[:1] in ("0", "1", "r") for line in lines)

    assert changes(back) == changes((tmp_path / "a.vcd").read_text())
    assert changes(back)[1] > 5000


def decoded(cli, capture):
    result = cli("decode", capture, "-o", capture.with_suffix(".jsonl"))
    assert result.status == 0, result.err
    return read_trace(capture.with_suffix(".jsonl")).events


def assert_same_pictures(found, wanted, within):
    found, wanted = ([each for each in events if isinstance(each, Picture)] for events in (found, wanted))
    assert [each.lcd for each in found] == [each.lcd for each in wanted]
    assert [each.t for each in found] == pytest.approx([each.t for each in wanted], abs=within)


def test_the_tour_decodes_to_the_same_pictures_and_keys_at_the_same_times(cli, tour, tmp_path):
    cli("export", tour, "-o", tmp_path / "tour.sr", "--sample-rate", "20kHz")
    found, wanted = decoded(cli, tmp_path / "tour.sr"), read_trace(tour).events
    assert_same_pictures(found, wanted, within=0.002)
    keys = [[(each.key, each.down) for each in events if isinstance(each, Key)] for events in (found, wanted)]
    assert keys[0] == keys[1]


@pytest.mark.parametrize(
    ("name", "coms", "options"),
    [
        ("a.vcd", 4, ()),
        ("a.sr", 4, ("--drive", "b")),
        ("a.sr", 8, ("--volts", "3")),
        ("a.vcd", 3, ("--threshold", "low")),
    ],
)
def test_pictures_of_two_scans_come_back(name, coms, options, cli, trace, tmp_path):
    pictures = ["1234", "7650", "0000", "1111", "7654", "0123"] * 4
    path = trace(
        *((0.047 + 0.04 * index, each) for index, each in enumerate(pictures)), coms=coms, frame_hz=50
    )
    cli("export", path, "-o", tmp_path / name, *options)
    assert_same_pictures(decoded(cli, tmp_path / name), read_trace(path).events, within=0.002)


def test_a_blank_glass_is_not_driven_when_the_unit_is_off(cli, trace, tmp_path):
    events = [(0.125, "5"), (0.25, "0"), (0.3125, "5"), (0.5, "0"), (1, "5"), (1.2, {"power": False})]
    cli("export", trace(*events, (1.25, "0"), (1.3125, "5")), "-o", tmp_path / "a.sr", "--volts", "3")
    com = analog(tmp_path / "a.sr")["COM0"]
    driven = [com[round(t * 1e5) :][:1600].any() for t in (0, 0.25, 0.5, 0.9, 1, 1.25, 1.3)]
    assert driven == [False, True, False, False, True, False, True]


def test_rounding_to_the_scans_never_shortens_a_picture_below_two():
    plan = schedule([(index * 1.9 / 64, bytes([index + 1])) for index in range(20)], [], 1, 64)
    assert np.diff([showing.scan for showing in plan.showings]).min() == 2
    assert plan.showings[0].origin >= 0


def test_what_cannot_be_carried_is_said(cli, trace, tmp_path):
    path = trace((0.1, "1"), (0.11, "2"), (0.2, "3"), (0.2, {"tone": 3000}))
    said = cli("export", path, "-o", tmp_path / "a.sr", "--sample-rate", "4k").err
    assert "1 picture that lasted under two scans" in said
    assert "Left out BUZZER" in said
    done = cli("export", path, "-o", tmp_path / "a.sr", "--sample-rate", "4k", "--json")
    assert json.loads(done.out) == {
        "warnings": [line.removeprefix("segbench: ") for line in said.splitlines()],
        "written": {"output": str(tmp_path / "a.sr")},
    }


def test_ten_times_the_length_takes_no_more_memory(cli, trace, tmp_path):
    peaks = []
    for seconds in (8, 8, 80):  # the first run also imports
        tracemalloc.start()
        cli("export", trace((0.1, "5a" * 16), (seconds, END)), "-o", tmp_path / "a.sr")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.1 * peaks[1]
