"""The device folder, its symbol file and its scenario. They owe nothing to the built-in devices."""

import ast
import io
import json
from pathlib import Path

import pytest
from PIL import Image

import segbench
from segbench.device import scenario
from segbench.device.device import load_device
from segbench.observe.sound.sound_map import Note

pytestmark = pytest.mark.usefixtures("v1_copy")


@pytest.fixture
def tally(v1_copy):
    return load_device("tally")


def test_the_device_file(tally):
    assert (tally.name, tally.press_seconds, tally.key("plus")) == ("tally", 0.08, "UP")
    assert (tally.keys, tally.lines) == (("UP", "DRAW", "RESET"), ("voice",))
    assert (tally.steps["tune"], tally.steps["standby"], len(tally.steps)) == ("wait 1s\npress UP", "", 4)
    assert (tally.crosscheck.fields, tally.crosscheck.reference) == (["screen", "bank"], "device.toml")
    card, bank = tally.unit.variable("card"), tally.unit.variable("bank")
    assert (bank.addresses, card.suit_codes) == (("count",), (1, 2, 4, 8))
    assert tally.unit.decisions[0].values == (1, 2)


def test_the_board(tally):
    board = tally.unit.board
    assert tuple(dict(board.clock).values()) == (256_000, 2, 0.1, 10)
    assert (board.supply.minimum_volts, board.lcd.frame_hz) == (2.2, 50)
    assert (board.contacts.bounce_ms, board.contacts.diodes) == (2, True)
    assert (board.mask.wake, board.mask.pull_ups) == ({"PS": 1}, {"PS": 15, "PM": 15})
    assert (board.keys["SPARE"].row, board.keys["SPARE"].pin, board.lines["voice"].mask) == ("PA0", "PM0", 8)
    assert [(each.notes, each.noise) for each in board.sound.channels] == [
        ([16, 0, 8], False),
        ([20, 32], True),
    ]


def test_the_glass_with_its_undecided_parts(tally):
    screen = tally.glass.read("fe20033".ljust(32, "0"))
    assert (screen.lit, screen.text) == ({"full", "heart", "battery"}, {"digit": "9", "sign": "+"})
    half_a_group = tally.glass.read("000001".ljust(32, "0"))
    assert half_a_group.unreadable == ("battery is not mapped well enough for this picture",)


def test_the_sounds(tally):
    assert tally.sounds["beep"].notes == [Note(1000, 0.02), Note(0, 0.02), Note(2000, 0.02)]
    assert (tally.sounds["beep"].noise, tally.sounds["swish"].noise) == (False, True)


def test_the_face(tally):
    image = Image.open(io.BytesIO(tally.face.png("f42".ljust(32, "0"), longer_side=100))).convert("L")
    top_stroke, upper_left_stroke, part_for_a_heart = (25, 7), (7, 20), (94, 34)
    assert image.getpixel(top_stroke) == image.getpixel(part_for_a_heart) == 0
    assert image.getpixel(upper_left_stroke) > 200


def test_the_scenario_has_every_step_and_passes(cli):
    lines = [line for path in Path().glob("*.scenario") for line in path.read_text().splitlines()]
    assert {line.partition(" ")[0] for line in lines} >= set(scenario._STEPS)
    result = json.loads(cli("run", "tally", "every_step.scenario", "--json").out)
    assert (result["verdict"], result["expectations_met"], result["fields"]["bank"]) == ("pass", 16, 3)


def test_the_checks_over_time_pass(cli):
    result = json.loads(cli("run", "tally", "checks.scenario", "--json").out)
    assert (result["verdict"], result["expectations_met"]) == ("pass", 8)


def test_variables_are_set(cli):
    result = json.loads(cli("run", "variables.toml", "--json").out)
    assert (result["verdict"], result["expectations_met"]) == ("pass", 2)


def test_the_symbol_file_lets_its_rom_be_stacked(cli):
    assert cli("run", "tally", "--rom", "rom/tally.bin").status == 0
    Path("rom/tally.sym").unlink()
    assert "no symbol file" in cli("run", "tally", "--rom", "rom/tally.bin").err


def test_the_source_still_assembles_to_its_rom(cli):
    assert cli("asm", "tally", "-o", "new.bin").status == 0
    assert Path("new.bin").read_bytes() == Path("rom/tally.bin").read_bytes()


def test_the_spec_passes_the_unit(cli):
    result = json.loads(cli("validate", "tally", "--json").out)
    assert [clause["verdict"] for clause in result["clauses"]] == ["pass"] * 6


def test_the_spec_catches_the_faults(cli):
    result = cli("mutate", "tally", "--flips", 0, "--jobs", 1)
    assert (result.status, "caught: 2 of 2" in result.out) == (0, True)


@pytest.mark.parametrize("name", ["reader.py", "spec.py"])
def test_the_code_imports_only_public_names(name):
    tree = ast.parse(Path("tally", name).read_text())
    [statement] = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert statement.module == "segbench"
    assert {each.name for each in statement.names} <= set(segbench.__all__)
