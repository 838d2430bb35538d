"""The CSV that the real sigrok-cli writes, with each of its options, holds what went in."""

import subprocess
from itertools import cycle, product

import numpy as np
import pytest

from segbench_fixtures.errors import CaptureError
from tests.captures.reading import every_row
from tests.captures.trials import open_capture
from tests.captures.writers import sr_metadata, write_sr, write_vcd, write_zip
from tests.outside import needs_program

pytestmark = needs_program("sigrok-cli")

BITS = np.repeat(np.random.default_rng(1).integers(0, 2, (60, 3), np.uint8), 4, axis=0)
VOLTS = np.repeat(np.random.default_rng(1).uniform(0, 3, (60, 2)).round(2), 4, axis=0)
# Its period is rounded down at 3 kHz, 600 kHz and 24 MHz, and is 1 at 1 kHz.
RATES = [1000, 3000, 20_000, 600_000, 24_000_000]
STYLES = ["", ":value=;", ":value=\t", ":comment=#", ":comment=//:value=|", ":record=\r\n"]


def exported(source, options, *more):
    command = ["sigrok-cli", "-i", source, *more, "-O", f"csv:{options}"]
    path = source.with_suffix(".csv")
    path.write_bytes(subprocess.run(command, capture_output=True, check=True, timeout=60).stdout)
    return path


def resampled(path, rate, given=None):
    capture, times, values = every_row(path, given)
    assert (times[-1] - times[0]) * rate == pytest.approx(len(BITS) - 1)
    return capture, values[(times - times[0]).searchsorted((np.arange(len(BITS)) + 0.5) / rate) - 1]


@pytest.mark.parametrize("names", [["COM0", "X", "SEG 1"], ["0", "1", "2"], ["P"]], ids="-".join)
@pytest.mark.parametrize("label", ["units", "channel", "off"])
def test_every_option(tmp_path, names, label):
    table = BITS[:, : len(names)]
    choices = product(["time=false", "time=true", "time=true:dedup=true"], ["false", "true"])
    for (time, trigger), rate, style in zip(choices, cycle(RATES), STYLES):
        options = f"label={label}:{time}:trigger={trigger}{style}"
        source = write_sr(tmp_path / "c.sr", names, table, rate, chunk=100)
        capture, values = resampled(exported(source, options), rate)
        assert ([each.name for each in capture.channels], values.tolist()) == (names, table.tolist()), options
        assert ("trigger" in " ".join(capture.remarks)) == (trigger == "true"), options


@pytest.mark.parametrize("label", ["units", "channel", "off"])
@pytest.mark.parametrize("time", ["time=false", "time=true", "time=true:dedup=true"])
def test_without_its_header_the_rate_is_asked_for_or_said_to_be_rough(tmp_path, label, time):
    source = write_sr(tmp_path / "c.sr", ["P", "Q", "R"], BITS, 600_000)
    path = exported(source, f"header=false:label={label}:{time}")
    capture = open_capture(path)
    assert not capture.timed or "give --sample-rate" in capture.remarks[0]
    assert resampled(path, 600_000, 600_000)[1].tolist() == BITS.tolist()


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("options", ["time=false", "time=true", "label=off"])
def test_analog(tmp_path, count, options):
    source = write_sr(tmp_path / "c.sr", ["A", "B"][:count], VOLTS[:, :count], 3000)
    capture, values = resampled(exported(source, options), 3000)
    assert [(each.name, each.analog) for each in capture.channels] == [("A", True), ("B", True)][:count]
    assert values == pytest.approx(VOLTS[:, :count])


def test_analog_beside_logic_comes_under_its_own_name(tmp_path):
    levels = {"A": 1.25, "B": 2.5}
    members = {
        "version": "2",
        "metadata": sr_metadata(["P", "Q", "R"], 1000).replace("analog=0", "analog=2")
        + "analog4=A\nanalog5=B\n",
        "logic-1-1": np.packbits(BITS, axis=1, bitorder="little").tobytes(),
        **{
            f"analog-1-{n}-1": np.full(len(BITS), v, "<f4").tobytes()
            for n, v in enumerate(levels.values(), 4)
        },
    }
    capture, values = resampled(exported(write_zip(tmp_path / "c.sr", members), "time=true"), 1000)
    assert values[:, :3].tolist() == BITS.tolist()
    assert {x.name: values[0, n] for n, x in enumerate(capture.channels) if x.analog} == levels
    assert "wrong headings" in capture.remarks[0]


def test_a_rate_that_comes_after_the_header(tmp_path):
    source, vcd = write_vcd(tmp_path / "c.vcd", ["P", "Q", "R"], BITS, 1000), ("-I", "vcd:downsample=1000000")
    for options in ("time=false", "time=true", "time=true:label=off"):
        assert resampled(exported(source, options, *vcd), 1000)[1].tolist() == BITS.tolist(), options
    with pytest.raises(CaptureError, match="repeated rows seem to be left out"):
        open_capture(exported(source, "time=true:dedup=true", *vcd))
