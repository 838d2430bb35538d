"""Bench files and options that cannot be used."""

import pytest

from segbench.device.device import load_device


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "give its port"),
        ("[fixture]\nprot = 'COM5'", "did you mean port"),
        ("[fixture]\nport = 'COM5'\nusb_serial = 'A'", "either"),
        ("[fixture]\nport = 'COM5'\n[virtual]", "its own fixture"),
        ("[fixture]\nport = 'COM5'\n[meter]\nmodel = '34461A'", "meter.resource: this setting is missing"),
        ("[virtual]\n[fixture]\nkeys = ['DEAL', 'START']", "lab.toml:3: fixture.keys: DEAL is wired twice"),
        ("[virtual]\n[fixture]\nlines = ['speech_wn']", "did you mean speech_win"),
        ("[virtual.faults]\nstuck_on = ['s40c0']", "not on a glass of 32 SEGs"),
        ("[virtual.faults]\nbridged = [['COM1', 'SEG2']]", "'COM1' is not a SEG pin"),
        (
            "[virtual]\n[analyzer]\ndriver = 'demo'\nchannels = { COM0 = 'D0' }",
            "give a channel for COM0, COM1",
        ),
    ],
)
def test_a_bad_bench_file(cli, bench_file, text, cause):
    outcome = cli("bench", "check", "--bench", bench_file(text))
    assert (outcome.status, cause in outcome.err) == (2, True), outcome.err


def test_a_virtual_bench_says_how_to_stand_in_for_a_device_with_no_firmware(cli, bench_file):
    device = bench_file("name = 'theirs'\nkeys = ['DEAL']\nglass = 'glass.toml'", "device.toml")
    bench_file((load_device("ht113ra").path.parent / "glass.toml").read_text("utf-8"), "glass.toml")
    command = ("run", device, bench_file("wait 1s", "steps"), "--bench")
    refused = cli(*command, "virtual")
    assert (refused.status, "[virtual] and device = " in refused.err) == (2, True), refused.err
    assert cli(*command, bench_file("[virtual]\ndevice = 'ht113ra'")).status == 0


def test_a_real_unit_cannot_be_given_a_rom(cli, bench_file):
    outcome = cli("run", "ht113ra", "--bench", bench_file("[fixture]\nport = 'COM5'"), "--clock-error", 3)
    assert (outcome.status, "not one on this bench" in outcome.err) == (2, True)
