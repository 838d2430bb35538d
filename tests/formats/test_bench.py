"""Bench files of version 1."""

import json
from pathlib import Path

import pytest

from segbench import open_dut
from segbench.bench.plan import plan_parts
from segbench.bench.serving import serving
from segbench.bench.settings import load_bench
from segbench.device.device import load_device
from segbench.emulation.target import EmulatorOptions

pytestmark = pytest.mark.usefixtures("v1_copy")


def values(section, names):
    return [getattr(section, name) for name in names.split()]


def test_a_wired_bench():
    file, device = load_bench("benches/wired.toml"), load_device("ht113ra")
    settings = file.settings
    assert values(file.settings_of("fixture"), "port timeout_s") == ["no-such-port", 4]
    drivers = plan_parts(file, file.context(device)).drivers
    fixture, analyzer = drivers["fixture"], drivers["analyzer"]
    assert (fixture.switches, fixture.inputs) == (["DEAL", "-", "KEY5"], ["-", "speech_win"])
    assert values(analyzer.settings, "driver sample_rate_hz") == ["fx2lafw", 100_000]
    assert analyzer.settings.command == ["sigrok-cli", "--loglevel=1"]
    assert list(analyzer.channels.items())[3:] == [
        ("COM3", "D3"),
        ("SEG9", "D4"),
        ("SYNC", "D7"),
    ]
    supply, meter, scope = map(file.settings_of, ["supply", "meter", "scope"])
    assert values(supply, "model timeout_s channel") == ["e36300", 2, 2]
    assert values(supply, "volts max_volts limit_ma") == [2.9, 3.3, 15]
    assert values(meter, "model timeout_s range_ma standby_range_ma") == ["34461a", 5, 100, 0.1]
    assert values(scope, "model timeout_s") == ["ds1000z", 6]
    addresses = [each.resource for each in (supply, meter, scope)]
    assert [address.split("::")[3] for address in addresses] == ["SUPPLY", "METER", "SCOPE"]
    assert {name: (limit.min, limit.max) for name, limit in settings.limits if limit} == {
        "running_ua": (50, 300),
        "standby_ua": (None, 3),
        "clock_error_percent": (-16, 17),
        "clock_percent_per_volt": (-15, 14),
        "lowest_volts": (None, 2.4),
        "lcd_volts": (2.8, 3.2),
        "lcd_offset_mv": (-50, 40),
        "frame_hz": (50, None),
    }


def test_a_fixture_that_is_found_by_usb():
    fixture = load_bench("benches/by_usb.toml").settings_of("fixture")
    assert values(fixture, "port usb_serial usb_location timeout_s") == [None, "55736303", "1-2", 10]


def test_a_virtual_bench():
    file = load_bench("benches/virtual.toml")
    virtual, faults = file.settings.virtual, file.settings.virtual.faults
    assert values(virtual, "fixture device rom") == ["model", "../tally", "../rom/tally.bin"]
    assert values(virtual, "seed clock_error drive free_running") == [7, -5, "b", False]
    assert values(faults, "stuck_on stuck_off bridged") == [["s30c1"], ["s29c0"], [("SEG30", "SEG31")]]
    assert values(faults, "dead_keys dead_buzzer leak_ua open_pins") == [["DRAW"], True, 12, ["SEG28"]]
    assert values(faults, "lose repeat corrupt") == [0.01, 0.02, 0.03]
    assert values(faults, "reboot_after disconnect_after") == [100_000, 200_000]
    assert values(faults, "slow_instrument_s slow_instrument_every") == [0.01, 9]
    unit = file.holding("u07", 0, seated_before=False).settings.virtual
    assert values(unit, "rom clock_error") == ["../tally/tally.asm", 11]
    assert values(unit.faults, "open_pins leak_ua") == [["COM1"], 4]


def test_the_virtual_bench_runs_with_its_faults():
    with open_dut("tally", bench="benches/virtual.toml") as dut:
        dut.wait(1)
        open_pin, stuck_off, stuck_on, bridged = dut.fields["lcd"][28:]
    assert (open_pin, int(stuck_off, 16) & 1, int(stuck_on, 16)) == ("?", 0, int(bridged, 16) | 2)


def test_a_newer_version_is_refused_before_its_settings_are(cli):
    Path("lab.toml").write_text("version = 2\n[robot]\narms = 2")
    outcome = cli("bench", "check", "--bench", "lab.toml")
    assert outcome.status == 2
    assert "lab.toml:1: this bench file has version 2" in outcome.err
    assert "upgrade segbench" in outcome.err


def test_the_file_for_a_served_bench_has_its_version_and_works(cli):
    file, device = load_bench("virtual"), load_device("ht113ra")
    with serving(file, device, EmulatorOptions(), "127.0.0.1", 0, free_running=False) as (_, text):
        Path("served.toml").write_text(text)
        Path("steps").write_text("wait 0.3s\nexpect screen demo")
        outcome = cli("run", "ht113ra", "steps", "--bench", "served.toml", "--json")
    assert "\nversion = 1\n" in text
    assert (outcome.status, json.loads(outcome.out)["verdict"]) == (0, "pass")
    assert load_bench("served.toml").settings.limits == file.settings.limits


def test_a_bench_of_parts():
    file = load_bench("benches/parts.toml")
    plan = plan_parts(file, file.context(load_device("ht113ra")))
    parts = {part: choice.name for choice in plan.choices for part in choice.parts}
    analyzer, relays = dict.fromkeys(["display", "sound"], "analyzer"), plan.drivers["keys"]
    assert parts == analyzer | {"keys": "relay", "power": "operator", "supply": "scpi-supply"}
    assert values(relays, "keys timing_s model") == [["DEAL", "-", "KEY5"], 0.04, "numato"]
    assert (plan.drivers["analyzer"].timing_s, file.settings_of("power").timeout_s) == (0.02, 60)


def test_a_bench_with_a_camera():
    file, device = load_bench("benches/camera.toml"), load_device("ht113ra")
    camera, virtual = file.settings_of("display"), file.settings.virtual
    assert values(camera, "size frames_a_second delay_s") == [(1280, 720), 15, 0.2]
    assert camera.options == {"input_format": "mjpeg"}
    assert plan_parts(file, file.context(device)).drivers["keys"].keys == list(device.keys)
    assert values(virtual.camera, "size frames_a_second delay_s glare negative") == [
        (800, 600),
        20,
        0.1,
        0.5,
        True,
    ]
    assert values(virtual.faults, "missing faint faint_level always_visible") == [
        ["s1c0"],
        ["s2c1"],
        0.3,
        ["s3c2"],
    ]
    faults = ("unplugged", "frozen", "silent", "knocked")
    assert [getattr(virtual.faults, f"camera_{each}_s") for each in faults] == [10, 11, 12, 13]
